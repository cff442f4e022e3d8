//! Meshes: each primitive becomes a part.

use std::collections::HashMap;
use std::sync::Arc;

use super::buffers::Data;
use super::draco::Draco;
use super::schema::{Attributes, Int, Primitive};
use super::{SHARE_OF_READING, checked, each, indices, item, skin};
use crate::source::Context;
use crate::{Error, Mesh, MorphTarget, Part, Topology};

/// The vertices of each set of attributes and targets, since primitives often share one.
type VertexSets<'a> = HashMap<(&'a Attributes, &'a [Attributes]), Part>;

pub(super) fn read(data: &mut Data, context: &Context) -> Result<Vec<Mesh>, Error> {
    let meshes = &data.root.meshes;
    let mut vertex_sets = VertexSets::new();
    each("meshes", meshes, |done, mesh| {
        let share = done as f32 / meshes.len() as f32;
        (context.report)(SHARE_OF_READING + (1.0 - SHARE_OF_READING) * share);
        let parts = mesh.primitives.iter().enumerate().map(|(index, primitive)| {
            part(primitive, data, &mut vertex_sets).map_err(|cause| format!("primitives[{index}]: {cause}"))
        });
        let name = mesh.name.clone().unwrap_or_default();
        let mesh = Mesh { name, parts: parts.collect::<Result<_, _>>()? };
        let targets = mesh.morph_target_count();
        if mesh.parts.iter().any(|part| ![0, targets].contains(&part.morph_targets.len())) {
            return Err("its primitives have different numbers of morph targets".into());
        }
        Ok(mesh)
    })
}

fn part<'a>(primitive: &'a Primitive, data: &mut Data, vertex_sets: &mut VertexSets<'a>) -> Result<Part, String> {
    // It is not drawn, but it keeps its place in the count.
    if !primitive.attributes.contains_key("POSITION") {
        return Ok(Part::default());
    }
    let material = checked("materials", &data.root.materials, primitive.material)?;
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|extension| Draco::decode(extension, data)).transpose()?;
    let mut source = Source { primitive, draco: draco.as_ref(), data, count: None };
    let (vertices, (topology, indices)) = if let Some(draco) = &draco {
        (source.vertices()?, (Topology::Triangles, Some(Arc::new(draco.indices()))))
    } else {
        let key = (&primitive.attributes, &primitive.targets[..]);
        let vertices = vertex_sets.get(&key).cloned().map_or_else(|| source.vertices(), Ok)?;
        vertex_sets.insert(key, vertices.clone());
        let indices = indices::read(primitive, vertices.positions.len(), data)?;
        (vertices, indices)
    };
    let mut part = Part { topology, indices, material, ..vertices };

    let (count, corners) = (part.positions.len(), part.primitive_count() * topology.corners());
    // Shared data costs no memory again, but it does cost time, here and in a scene.
    let influences = part.influences.as_ref().map_or(0, |influences| influences.per_vertex);
    data.budget.spend(corners, 1 + part.morph_targets.len() + 2 * influences)?;
    let highest = part.indices.as_ref().and_then(|indices| indices.iter().copied().max());
    if let Some(index) = highest.filter(|&index| index as usize >= count) {
        return Err(format!("vertex {index} is out of range: there are {count}"));
    }
    // Some exporters give every primitive the whole model's vertices, which each pick would scan.
    if corners < count / 2 {
        data.budget.spend(corners, part.bytes_per_vertex())?;
        part = part.unindexed();
    }
    Ok(part)
}

/// The attributes of one primitive.
pub(super) struct Source<'a, 'b> {
    primitive: &'a Primitive,
    draco: Option<&'a Draco<'a>>,
    pub(super) data: &'a mut Data<'b>,
    /// The length of the first attribute that was read, which the others must match.
    count: Option<usize>,
}

type Array<const N: usize> = Arc<Vec<[f32; N]>>;

impl Source<'_, '_> {
    fn vertices(&mut self) -> Result<Part, String> {
        let positions = self.attribute("POSITION")?.unwrap_or_default();
        let mut uv_sets = Vec::new();
        while let Some(uvs) = self.attribute(&format!("TEXCOORD_{}", uv_sets.len()))? {
            uv_sets.push(uvs);
        }
        let targets = self.primitive.targets.iter().map(|target| self.target(target, positions.len()));
        Ok(Part {
            morph_targets: targets.collect::<Result<_, _>>()?,
            normals: self.attribute("NORMAL")?,
            colors: self.colors()?,
            influences: skin::influences(self)?,
            positions,
            uv_sets,
            ..Part::default()
        })
    }

    pub(super) fn attribute<const N: usize>(&mut self, name: &str) -> Result<Option<Array<N>>, String> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let accessor = item("accessors", &self.data.root.accessors, index)?;
        let budget = &mut self.data.budget;
        let compressed = self.draco.map(|draco| draco.attribute(name, accessor, budget));
        let array = match compressed.transpose()?.flatten() {
            Some(array) => Arc::new(array),
            None => self.data.shared(index)?,
        };
        self.matching(name, array).map(Some)
    }

    fn matching<const N: usize>(&mut self, name: &str, array: Array<N>) -> Result<Array<N>, String> {
        let (own, count) = (array.len(), *self.count.get_or_insert(array.len()));
        if own != count {
            return Err(format!("{name} has {own} elements, for {count} vertices"));
        }
        Ok(array)
    }

    fn colors(&mut self) -> Result<Option<Array<4>>, String> {
        let Some(&index) = self.primitive.attributes.get("COLOR_0") else { return Ok(None) };
        if item("accessors", &self.data.root.accessors, index)?.width() != 3 {
            return self.attribute("COLOR_0");
        }
        let colors = self.attribute("COLOR_0")?.unwrap_or_default();
        self.data.budget.spend(colors.len(), size_of::<[f32; 4]>())?;
        Ok(Some(Arc::new(colors.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect())))
    }

    fn target(&mut self, target: &Attributes, count: usize) -> Result<MorphTarget, String> {
        let mut offsets = |name: &str| {
            let Some(&index) = target.get(name) else { return Ok(None) };
            let offsets = self.data.shared(index)?;
            self.matching(&format!("a morph target's {name}"), offsets).map(Some)
        };
        let normals = offsets("NORMAL")?;
        let positions = match offsets("POSITION")? {
            Some(positions) => positions,
            None => self.data.once("zeros", Int(count), |data| {
                data.budget.spend(count, size_of::<[f32; 3]>())?;
                Ok(Arc::new(vec![[0.0; 3]; count]))
            })?,
        };
        Ok(MorphTarget { positions, normals })
    }
}
