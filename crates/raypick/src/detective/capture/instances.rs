//! A file's geometry, made once for all its instances, and counted against the limits.

use std::collections::HashMap;

use super::buffers::Unpacker;
use super::error::{CaptureError, Result, at_most};
use super::schema::Geometry as Saved;
use super::{Capture, geometry};
use crate::geometry::Geometry;

pub(super) struct Instances<'a> {
    pub unpacker: Unpacker<'a>,
    /// Whether a capture's limits apply.
    pub is_limited: bool,
    /// By its text in the file, with its number of primitives.
    known: HashMap<Vec<u8>, (Geometry, usize)>,
    /// The primitives so far, counting each instance. The time of a replay grows with them.
    all: usize,
    /// The same, counting instances once. The memory of indexes grows with these.
    distinct: usize,
    buffer_bytes: usize,
}

impl<'a> Instances<'a> {
    pub fn new(buffers: &'a [String]) -> Self {
        let buffer_bytes = buffers.iter().map(String::len).sum();
        Self {
            unpacker: Unpacker::new(buffers),
            is_limited: true,
            known: HashMap::new(),
            all: 0,
            distinct: 0,
            buffer_bytes,
        }
    }

    pub fn read(&mut self, saved: &Saved) -> Result<Geometry> {
        let key = serde_json::to_vec(saved).map_err(CaptureError::damaged)?;
        let (geometry, count) = match self.known.get(&key) {
            Some(known) => known.clone(),
            None => {
                let geometry = geometry::read(saved, &mut self.unpacker)?;
                let count = self.count(saved, &geometry)?;
                // A shape has no index, and a caller's has answers of its own in each instance.
                if !matches!(geometry, Geometry::Shape(_)) {
                    self.known.insert(key, (geometry.clone(), count));
                }
                self.distinct = self.distinct.saturating_add(count);
                (geometry, count)
            }
        };
        if !self.is_limited {
            return Ok(geometry);
        }
        self.all = self.all.saturating_add(count);
        at_most(self.all, Capture::MAX_PRIMITIVES, "triangles, segments and points")?;
        let reused = self.distinct.saturating_sub(self.buffer_bytes);
        at_most(reused, Capture::MAX_REUSED_PRIMITIVES, "primitives that reuse buffers and are not instances")?;
        Ok(geometry)
    }

    fn count(&mut self, saved: &Saved, geometry: &Geometry) -> Result<usize> {
        Ok(match (saved, geometry) {
            (Saved::Custom(custom), _) => {
                let buffers = custom.approximations.iter().map(|it| it.triangles);
                let buffers = buffers.chain(custom.by_box.iter().map(|it| it.triangles));
                let mut sizes = buffers.map(|buffer| self.unpacker.get::<[[f64; 3]; 3]>(buffer));
                sizes.try_fold(0, |most, triangles| triangles.map(|triangles| triangles.len().max(most)))?
            }
            (_, Geometry::Mesh(mesh)) => mesh.triangle_count(),
            (_, Geometry::Heightfield(field)) => field.triangle_count(),
            (_, Geometry::Lines(lines)) => lines.segment_count(),
            (_, Geometry::Points(points)) => points.point_count(),
            (_, Geometry::Sprites(sprites)) => sprites.points.point_count(),
            (_, Geometry::Splats(splats)) => splats.splat_count(),
            _ => 1,
        })
    }
}
