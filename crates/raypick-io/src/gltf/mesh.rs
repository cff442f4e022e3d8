//! Meshes: each primitive becomes a part.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::buffers::Data;
use super::draco::Draco;
use super::schema::{Attributes, Int, Primitive};
use super::vertices::{Source, Usage, Vertices};
use super::{SHARE_OF_READING, checked, each, features, indices};
use crate::limits::Budget;
use crate::source::Context;
use crate::{Error, Mesh, Part, Topology};

/// The vertices of each set of attributes and targets, since primitives often share one.
type VertexSets<'a> = HashMap<(&'a Attributes, &'a [Attributes]), Vertices>;

/// Needs the model's materials.
pub(super) fn read(data: &mut Data, context: &mut Context) -> Result<Vec<Mesh>, Error> {
    let root = data.root;
    let skinned: HashSet<_> = root.nodes.iter().filter_map(|node| node.skin.and(node.mesh)).collect();
    let (mut vertex_sets, mut left_out, mut first_place) = (VertexSets::new(), Vec::new(), None);
    let meshes = each("meshes", &root.meshes, |done, mesh| {
        let share = done as f32 / root.meshes.len() as f32;
        (context.report)(SHARE_OF_READING + (1.0 - SHARE_OF_READING) * share);
        let is_skinned = skinned.contains(&Int(done));
        let parts = mesh.primitives.iter().enumerate().map(|(index, primitive)| {
            let part = part(primitive, context, is_skinned, data, &mut vertex_sets, &mut left_out);
            if !left_out.is_empty() {
                first_place.get_or_insert((done, index));
            }
            part.map_err(|cause| format!("primitives[{index}]: {cause}"))
        });
        let name = mesh.name.clone().unwrap_or_default();
        let mesh = Mesh { name, parts: parts.collect::<Result<_, _>>()? };
        let targets = mesh.morph_target_count();
        if mesh.parts.iter().any(|part| ![0, targets].contains(&part.morph_targets.len())) {
            return Err("its primitives have different numbers of morph targets".into());
        }
        Ok(mesh)
    })?;
    // An exporter that writes one bad attribute writes many, so they share a warning.
    if let Some((mesh, primitive)) = first_place {
        let what = match left_out.len() {
            1 => "an attribute that no pick depends on is left out".to_owned(),
            count => format!("{count} attributes that no pick depends on are left out; the first"),
        };
        context.warn(format!("{what}: meshes[{mesh}]: primitives[{primitive}]: {}", left_out[0]));
    }
    Ok(meshes)
}

/// Adds to `left_out` the cause of each attribute that the part does without.
fn part<'a>(
    primitive: &'a Primitive,
    context: &mut Context,
    is_skinned: bool,
    data: &mut Data,
    vertex_sets: &mut VertexSets<'a>,
    left_out: &mut Vec<String>,
) -> Result<Part, String> {
    // It is not drawn, but it keeps its place in the count.
    if !primitive.attributes.contains_key("POSITION") {
        return Ok(Part::default());
    }
    let materials = &context.model.materials;
    let material = checked("materials", materials, primitive.material)?;
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|extension| Draco::decode(extension, data)).transpose()?;
    let source = Source::new(primitive, draco.as_ref(), data);
    let (vertices, (topology, indices)) = if let Some(draco) = &draco {
        (source.vertices()?, (Topology::Triangles, Some(Arc::new(draco.indices()))))
    } else {
        let key = (&primitive.attributes, &primitive.targets[..]);
        let vertices = vertex_sets.get(&key).cloned().map_or_else(|| source.vertices(), Ok)?;
        vertex_sets.insert(key, vertices.clone());
        let indices = indices::read(primitive, vertices.count(), data)?;
        (vertices, indices)
    };
    let usage = Usage { topology, material: material.map(|index| &materials[index]), is_skinned };
    let mut part = Part { topology, indices, material, ..vertices.into_part(&usage, left_out)? };

    let (count, corners) = (part.positions.len(), part.primitive_count() * topology.corners());
    match features::read(primitive, count, &mut Source::new(primitive, draco.as_ref(), data), context) {
        Ok(ids) => part.feature_ids = ids,
        Err(cause) if cause.ends_with(&Budget::exceeded()) => return Err(cause),
        Err(cause) => left_out.push(cause),
    }
    // Shared data costs no memory again, but it does cost time, here and in a scene.
    let influences = part.influences.as_ref().map_or(0, |influences| influences.per_vertex);
    data.budget.spend(corners, 1 + part.morph_targets.len() + 2 * influences)?;
    let highest = part.indices.as_ref().and_then(|indices| indices.iter().copied().max());
    if let Some(index) = highest.filter(|&index| index as usize >= count) {
        return Err(format!("vertex {index} is out of range: there are {count}"));
    }
    if let Some(splatting) = &primitive.extensions.splatting {
        return super::splats::of_points(part, primitive, splatting, data);
    }
    // Some exporters give every primitive the whole model's vertices, which each pick would scan.
    if corners < count / 2 {
        data.budget.spend(corners, part.bytes_per_vertex())?;
        part = part.unindexed();
    }
    Ok(part)
}
