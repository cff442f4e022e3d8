//! The triangles of an object, and the parts that they become.

use std::ops::Range;
use std::sync::Arc;

use crate::geometry::{Linear, Source, Sourced, keep_digits, recentre};
use crate::limits::{VERTICES, at_most};
use crate::source::Context;
use crate::{Material, Part};

/// Red, green and blue, in sRGB.
pub(super) type Color = [u8; 3];

const WHITE: Color = [u8::MAX; 3];

#[derive(Default)]
pub(super) struct Mesh {
    vertices: Vec<[f64; 3]>,
    corners: Vec<u32>,
    /// One for each corner, or none if no corner has a colour.
    colors: Vec<Color>,
}

impl Mesh {
    #[inline]
    pub(super) fn add_vertex(&mut self, vertex: [f64; 3]) -> Result<(), String> {
        self.vertices.push(vertex);
        at_most(self.vertices.len(), VERTICES, "vertices")
    }

    #[inline]
    pub(super) fn add_triangle(&mut self, corners: [u32; 3], colors: [Option<Color>; 3]) -> Result<(), String> {
        let count = self.vertices.len();
        if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
            return Err(format!("vertex {corner} is out of range: the object has {count}, from 0"));
        }
        if colors != [None; 3] || !self.colors.is_empty() {
            self.colors.resize(self.corners.len(), WHITE);
            self.colors.extend(colors.map(|color| color.unwrap_or(WHITE)));
        }
        self.corners.extend(corners);
        at_most(self.corners.len(), VERTICES, "corners")
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.corners.len() / 3
    }

    /// For each range of its triangles, the parts that draw them.
    pub(super) fn into_parts(self, ranges: &[Range<usize>], context: &mut Context) -> Result<Vec<Vec<Part>>, String> {
        let (all, linear) = (recentre(&self.vertices)?, Linear::new(255.0));
        let linear = |color: &Color| linear.color(color.map(f64::from));
        let is_split = ranges.len() > 1;
        let parts = ranges.iter().map(|triangles| {
            let range = 3 * triangles.start..3 * triangles.end;
            let (corners, colors) = (Arc::new(self.corners[range.clone()].to_vec()), self.colors.get(range));
            let mut part = Part { indices: Some(corners.clone()), ..all.clone() };
            part.primitive_ids = is_split.then(|| Arc::new(triangles.clone().map(|index| index as u32).collect()));
            let colors = match colors.unwrap_or_default() {
                [] => None,
                [first, rest @ ..] if rest.iter().all(|color| color == first) => {
                    let materials = &mut context.model.materials;
                    part.material = Some(materials.len());
                    materials.push(Material { base_color: linear(first), double_sided: true, ..Material::default() });
                    None
                }
                several => Some(Arc::new(several.iter().map(linear).collect())),
            };
            vec![match is_split || colors.is_some() {
                true => Sourced { part: Part { colors, ..part.unindexed() }, source: Source::Listed(corners) },
                false => Sourced { part, source: Source::From(0) },
            }]
        });
        let parts = parts.collect();
        Ok(keep_digits(&self.vertices, parts, context))
    }
}
