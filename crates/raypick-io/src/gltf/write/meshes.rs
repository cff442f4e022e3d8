//! Any model as a GLB of named meshes.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine2, DMat4, DVec3, Vec2, Vec3};
use raypick::Matrix4;
use serde_json::{Value, json};

use super::container::{Glb, append};
use super::materials::Materials;
use super::splats;
use super::transform::factor;
use crate::geometry::dmat4;
use crate::{Error, Model, Part, Pose, Topology};

/// Writes the objects of a model, as they stand in `pose`, to one GLB file, whole or not at all.
///
/// Names, transforms, colours, textures, visibility and selectability are kept, so that it is drawn and picked as the
/// model is. The hierarchy, cameras and clips are left out, and a skinned or morphed mesh is frozen in its pose. The result
/// has a line for each image that is left out because it does not decode, and one if splats lose their harmonics.
pub fn save_meshes(path: impl AsRef<Path>, model: &Model, pose: &Pose) -> Result<Vec<String>, Error> {
    crate::refuse_stray_buffers(model)?;
    let document = json!({"asset": {"version": "2.0", "generator": "raypick"}, "scene": 0, "scenes": [{}]});
    let mut writer =
        Writer { glb: Glb { document, binary: Vec::new() }, model, pose, materials: Materials::new(model, pose) };
    let mut shared = HashMap::new();
    for index in model.objects() {
        let node = &model.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let world_from_node = dmat4(pose.world_from_node[index]);
        let joints = node.skin.map(|skin| pose.joint_matrices(&model.skins[skin]));
        let (weights, is_mirrored) = (&pose.morph_weights[index], pose.mirrors_skin(model, index));
        let shape = Shape { weights, joints: joints.as_deref(), world_from_node, is_mirrored };
        let written = match joints.is_none() && shape.weights.is_empty() {
            true => shared.entry(mesh).or_insert_with(|| writer.meshes(mesh, &shape)).clone(),
            false => writer.meshes(mesh, &shape),
        };
        let mut copies: Vec<_> = node.instances.iter().map(|&copy| world_from_node * dmat4(copy)).collect();
        if copies.is_empty() || joints.is_some() {
            copies = vec![if joints.is_some() { DMat4::IDENTITY } else { world_from_node }];
        }
        for world_from_mesh in copies {
            for &(mesh, origin) in &written {
                writer.place(index, mesh, world_from_mesh * DMat4::from_translation(origin));
            }
        }
    }
    writer.materials.left_out.extend(splats::left_out(model));
    writer.glb.save(path.as_ref()).map(|()| writer.materials.left_out)
}

/// How a node deforms its mesh.
struct Shape<'a> {
    weights: &'a [f32],
    joints: Option<&'a [Matrix4]>,
    world_from_node: DMat4,
    /// A mirror that goes into the vertices is in no node's transform, so the triangles must be turned over.
    is_mirrored: bool,
}

impl Shape<'_> {
    /// A vertex and its normal: in the world if the node has a skin, and otherwise in the node's space.
    fn vertex(&self, part: &Part, vertex: usize) -> (DVec3, Vec3) {
        let mut position = DVec3::from(part.origin) + Vec3::from(part.positions[vertex]).as_dvec3();
        let mut normal = part.normals.as_ref().map_or(Vec3::ZERO, |normals| normals[vertex].into());
        for (target, &weight) in part.morph_targets.iter().zip(self.weights) {
            position += (Vec3::from(target.positions[vertex]) * weight).as_dvec3();
            normal += target.normals.as_ref().map_or(Vec3::ZERO, |normals| normals[vertex].into()) * weight;
        }
        let Some(joints) = self.joints else { return (position, normal) };
        let matrix = part.influences.as_ref().map_or(self.world_from_node, |influences| {
            let slots = vertex * influences.per_vertex..(vertex + 1) * influences.per_vertex;
            let joint = |slot: usize| dmat4(joints[usize::from(influences.joints[slot])]);
            slots.map(|slot| joint(slot) * f64::from(influences.weights[slot])).sum()
        });
        let normal = glam::DMat3::from_mat4(matrix).try_inverse().unwrap_or_default().transpose() * normal.as_dvec3();
        ((matrix * position.extend(1.0)).truncate(), normal.as_vec3())
    }
}

struct Writer<'a> {
    glb: Glb,
    model: &'a Model,
    pose: &'a Pose,
    materials: Materials<'a>,
}

impl Writer<'_> {
    fn place(&mut self, source: usize, mesh: usize, world_from_mesh: DMat4) {
        let (outer, inner) = factor(world_from_mesh);
        let name = &self.model.nodes[source].name;
        let mut node = json!({"name": name, "mesh": mesh});
        if self.pose.hidden.contains(&source) {
            self.glb.extend(&mut node, "KHR_node_visibility", json!({"visible": false}));
        }
        if self.pose.unselectable.contains(&source) {
            self.glb.extend(&mut node, "KHR_node_selectability", json!({"selectable": false}));
        }
        if let Some(inner) = inner {
            inner.write(&mut node);
            node = json!({"name": format!("{name} (moved)"), "children": [self.glb.add("nodes", node)]});
        }
        outer.write(&mut node);
        let index = self.glb.add("nodes", node);
        append(&mut self.glb.document["scenes"][0]["nodes"], index.into());
    }

    /// The index of each written mesh and the point that it is relative to. Floats share one origin in a glTF mesh, so
    /// parts with origins of their own become meshes of their own.
    fn meshes(&mut self, index: usize, shape: &Shape<'_>) -> Vec<(usize, DVec3)> {
        let mesh = &self.model.meshes[index];
        let written = mesh.parts.chunk_by(|one, next| one.origin == next.origin).filter_map(|parts| {
            let origin = match shape.joints.and_then(<[Matrix4]>::first) {
                Some(joint) => joint.translation().to_array().into(),
                None => parts[0].origin.into(),
            };
            let primitives: Vec<_> = parts.iter().filter_map(|part| self.primitive(part, shape, origin)).collect();
            (!primitives.is_empty())
                .then(|| (self.glb.add("meshes", json!({"name": mesh.name, "primitives": primitives})), origin))
        });
        written.collect()
    }

    /// Takes only the vertices that the part uses, and no primitive with one that is not finite.
    fn primitive(&mut self, part: &Part, shape: &Shape<'_>, origin: DVec3) -> Option<Value> {
        let (mut positions, mut normals, mut used, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut renumbered = HashMap::new();
        let corners = part.topology.corners();
        for first in (0..part.primitive_count()).map(|primitive| primitive * corners) {
            let vertices =
                (first..first + corners).map(|at| part.indices.as_ref().map_or(at, |list| list[at] as usize));
            let length = indices.len();
            indices.extend(vertices.map_while(|vertex| {
                *renumbered.entry(vertex).or_insert_with(|| {
                    let (position, normal) = shape.vertex(part, vertex);
                    positions.push(Some((position - origin).as_vec3()).filter(|position| position.is_finite())?);
                    normals.extend(normal.try_normalize());
                    used.push(vertex);
                    Some(positions.len() as u32 - 1)
                })
            }));
            if indices.len() < length + corners {
                indices.truncate(length);
            } else if shape.is_mirrored && part.topology == Topology::Triangles {
                indices.swap(length + 1, length + 2);
            }
        }
        indices.first()?;

        let (model, pose, mut attributes) = (self.model, self.pose, json!({}));
        let mut attribute = |name: &str, shape: &str, numbers: &mut dyn Iterator<Item = f32>| {
            let accessor = self.accessor(numbers.flat_map(f32::to_le_bytes), FLOAT, shape, positions.len());
            attributes[name] = accessor.into();
            accessor
        };
        let position = attribute("POSITION", "VEC3", &mut positions.iter().flat_map(Vec3::to_array));
        // glTF has no way to leave out one vertex's normal.
        if normals.len() == positions.len() {
            attribute("NORMAL", "VEC3", &mut normals.iter().flat_map(Vec3::to_array));
        }
        if let Some(colors) = &part.colors {
            let channels = used.iter().flat_map(|&vertex| colors[vertex]);
            attribute("COLOR_0", "VEC4", &mut channels.map(|channel| channel.clamp(0.0, 1.0)));
        }
        // The texture's own transform goes into the coordinates, where every reader follows it.
        let texture = pose.own_material(model, part).and_then(|material| material.texture);
        if let Some(uvs) = part.uv_sets.get(texture.map_or(0, |texture| texture.uv_set)) {
            let image_from_uv = texture.map_or(Affine2::IDENTITY, |it| Affine2::from_cols_array_2d(&it.uv_transform));
            let uvs = used.iter().map(|&vertex| image_from_uv.transform_point2(uvs[vertex].into()));
            let mut numbers = uvs.flat_map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }.to_array());
            attribute("TEXCOORD_0", "VEC2", &mut numbers);
        }
        splats::write_attributes(part, &used, &mut attribute);
        let accessor = &mut self.glb.document["accessors"][position];
        accessor["min"] = json!(positions.iter().copied().reduce(Vec3::min)?.to_array());
        accessor["max"] = json!(positions.iter().copied().reduce(Vec3::max)?.to_array());
        if part.splats.is_some() {
            return Some(splats::primitive(attributes, &mut self.glb));
        }

        let indices =
            self.accessor(indices.iter().flat_map(|index| index.to_le_bytes()), UNSIGNED_INT, "SCALAR", indices.len());
        let material = self.materials.of(part, &mut self.glb);
        let mode = match part.topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        Some(json!({"attributes": attributes, "indices": indices, "material": material, "mode": mode}))
    }

    fn accessor(&mut self, bytes: impl Iterator<Item = u8>, component: u32, shape: &str, count: usize) -> usize {
        let view = self.glb.add_view(bytes);
        self.glb
            .add("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }
}

const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
