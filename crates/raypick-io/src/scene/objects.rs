//! From parts to objects. Parts that share their arrays share a mesh, and so an index.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use raypick::{
    Buffer, Geometry, Indices, Lines, Mesh, MorphTarget, Object, Points, Positions, Presence, Rig, Sides, Skin,
};

use super::Outcome;
use super::cutout::{self, Cutouts};
use crate::{Format, Influences, Model, Part, Splats, Target, Topology};

pub(super) struct Objects<'a> {
    model: &'a Model,
    cutouts: Cutouts<'a>,
    /// By the addresses of the arrays that went into each.
    made: HashMap<Key, Geometry>,
    animated_materials: HashSet<usize>,
}

type Key = (Topology, [usize; 8], Option<[usize; 3]>);
type Shared<T> = Arc<Vec<T>>;

impl<'a> Objects<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let channels = model.clips.iter().flat_map(|clip| &clip.pointer_channels);
        let materials = channels.filter_map(|channel| match channel.target {
            Target::Material(material, _) => Some(material),
            _ => None,
        });
        Self { model, cutouts: Cutouts::new(model), made: HashMap::new(), animated_materials: materials.collect() }
    }

    pub(super) fn into_warnings(self) -> Vec<String> {
        self.cutouts.warnings
    }

    /// Nothing for a part that draws nothing in any pose.
    pub(super) fn of(&mut self, node: usize, part: &Part) -> Outcome<Option<Object>> {
        let material = self.model.own_material(part);
        let is_surface = part.topology == Topology::Triangles;
        let is_clear = !is_surface && material.is_some_and(cutout::is_clear);
        let may_fade_in = part.material.is_some_and(|material| self.animated_materials.contains(&material));
        if part.primitive_count() == 0 || (is_clear && !may_fade_in) {
            return Ok(None);
        }
        let cutout = if is_surface { self.cutouts.of(part)? } else { None };
        let uvs = part.uv_sets.get(material.and_then(|material| material.texture).map_or(0, |texture| texture.uv_set));
        let colors = part.colors.as_ref().filter(|_| cutout.is_some());

        let node_deforms = self.model.nodes[node].deforms(part);
        let influences = part.influences.as_ref().filter(|_| self.model.nodes[node].skin.is_some());
        let arrays = [
            address(Some(&part.positions)),
            address(part.indices.as_ref()),
            address(part.normals.as_ref()),
            address(uvs),
            address(colors),
            address(influences.map(|influences| &influences.weights)),
            if node_deforms { part.morph_targets.as_ptr().addr() } else { 0 },
            // Lines and points are posed by moving their vertices, which moves all who share them.
            if node_deforms && !is_surface { node + 1 } else { 0 },
        ];
        let key = (part.topology, arrays, part.splats.as_ref().map(splat_addresses));
        let geometry = match self.made.get(&key) {
            Some(geometry) => geometry.clone(),
            None if part.topology == Topology::Lines => Lines::new(positions(part)?, indices(part))?.into(),
            None if part.topology == Topology::Points => points(part)?,
            None if node_deforms => rig(mesh(part, uvs, colors)?, part, influences)?.into(),
            None => mesh(part, uvs, colors)?.into(),
        };
        self.made.insert(key, geometry.clone());

        let double_sided = material.map_or(self.model.format != Format::Gltf, |material| material.double_sided);
        let mut object = Object::new(sized(geometry, part)).with_id(node as u64);
        (object.sides, object.cutout) = (if double_sided { Sides::Both } else { Sides::Front }, cutout);
        Ok(Some(object.with_presence(if is_clear { Presence::Hidden } else { Presence::Visible })))
    }
}

fn sized(geometry: Geometry, part: &Part) -> Geometry {
    match geometry {
        Geometry::Lines(lines) => lines.with_width(part.drawn_size()).into(),
        Geometry::Points(points) => points.with_size(part.drawn_size()).into(),
        surface => surface,
    }
}

fn address<T>(array: Option<&Shared<T>>) -> usize {
    array.map_or(0, |array| Arc::as_ptr(array).addr())
}

fn splat_addresses(Splats { scales, rotations, opacities, .. }: &Splats) -> [usize; 3] {
    [address(Some(scales)), address(Some(rotations)), address(Some(opacities))]
}

fn points(part: &Part) -> raypick::Result<Geometry> {
    Ok(match part.splats.clone() {
        Some(it) => raypick::Splats::new(positions(part)?, it.scales, it.rotations, it.opacities)?.into(),
        None => Points::indexed(positions(part)?, indices(part))?.into(),
    })
}

fn positions(part: &Part) -> raypick::Result<Positions> {
    Positions::around(part.origin, part.positions.clone())
}

fn indices(part: &Part) -> Indices {
    part.indices.clone().map_or(Indices::None, Indices::from)
}

fn mesh(part: &Part, uvs: Option<&Shared<[f32; 2]>>, colors: Option<&Shared<[f32; 4]>>) -> raypick::Result<Mesh> {
    let mut mesh = Mesh::new(positions(part)?, indices(part))?;
    if let Some(normals) = &part.normals {
        mesh = mesh.with_normals(normals.clone())?;
    }
    if let Some(uvs) = uvs {
        mesh = mesh.with_uvs(uvs.clone())?;
    }
    if let Some(colors) = colors {
        mesh = mesh.with_alphas(colors.iter().map(|color| color[3]).collect::<Buffer<f32>>())?;
    }
    if let Some(face_ids) = &part.face_ids {
        mesh = mesh.with_face_ids(face_ids.clone())?;
    }
    Ok(mesh)
}

fn rig(mesh: Mesh, part: &Part, influences: Option<&Influences>) -> raypick::Result<Rig> {
    let targets = part.morph_targets.iter().map(|target| {
        let offsets = MorphTarget::new(target.positions.clone());
        match target.normals.clone().filter(|_| part.normals.is_some()) {
            Some(normals) => offsets.with_normals(normals),
            None => Ok(offsets),
        }
    });
    let rig = Rig::new(mesh).with_morph_targets(targets.collect::<raypick::Result<Vec<_>>>()?)?;
    match influences {
        Some(Influences { per_vertex, joints, weights }) => rig.with_skin(Skin::new(*per_vertex, joints, weights)?),
        None => Ok(rig),
    }
}
