//! What an animation channel sets: a property of its node, or whatever `KHR_animation_pointer` points to.

use super::schema::{self, Int, Root};
use crate::{CameraProperty, MaterialProperty, NodeProperty, Property, Target};

/// What a channel of the file sets.
#[derive(Clone, Copy)]
pub(super) enum Pointee {
    /// A property that core glTF can animate.
    Core(Int, Property),
    /// One that only a pointer reaches.
    Other(Target),
    /// All of a mesh's morph weights, or one of them. They count in each node that has none of its own.
    MeshWeights { mesh: usize, only: Option<usize> },
}

/// Nothing for a property that is not drawn or picked, or that the file does not have.
pub(super) fn resolve(target: &schema::Target, root: &Root) -> Option<Pointee> {
    let Some(extension) = &target.extensions.pointer else {
        return Some(Pointee::Core(target.node?, core_property(&target.path)?));
    };
    let (list, rest) = extension.pointer.strip_prefix('/')?.split_once('/')?;
    let (index, path) = rest.split_once('/')?;
    let index: usize = index.parse().ok()?;
    Some(match list {
        "nodes" => match core_property(path) {
            Some(property) => Pointee::Core(Int(index), property),
            None => Pointee::Other(Target::Node(index, root.nodes.get(index).and(node_property(path))?)),
        },
        "meshes" if path == "weights" => Pointee::MeshWeights { mesh: index, only: None },
        "meshes" => Pointee::MeshWeights { mesh: index, only: Some(weight_index(path)?) },
        "materials" => Pointee::Other(Target::Material(index, material_property(root.materials.get(index)?, path)?)),
        "cameras" => Pointee::Other(Target::Camera(index, camera_property(root.cameras.get(index)?, path)?)),
        _ => return None,
    })
}

fn core_property(path: &str) -> Option<Property> {
    Some(match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        _ => return None,
    })
}

fn node_property(path: &str) -> Option<NodeProperty> {
    Some(match path {
        "extensions/KHR_node_visibility/visible" => NodeProperty::Visible,
        "extensions/KHR_node_selectability/selectable" => NodeProperty::Selectable,
        _ => NodeProperty::MorphWeight(weight_index(path)?),
    })
}

fn weight_index(path: &str) -> Option<usize> {
    path.strip_prefix("weights/")?.parse().ok()
}

fn material_property(material: &schema::Material, path: &str) -> Option<MaterialProperty> {
    if path == "alphaCutoff" {
        return Some(MaterialProperty::AlphaCutoff);
    }
    // Only the surface that is read counts: the other is a fallback.
    let color = match material.extensions.specular_glossiness {
        Some(_) => "extensions/KHR_materials_pbrSpecularGlossiness/diffuse",
        None => "pbrMetallicRoughness/baseColor",
    };
    Some(match path.strip_prefix(color)? {
        "Factor" => MaterialProperty::BaseColor,
        "Texture/extensions/KHR_texture_transform/offset" => MaterialProperty::UvOffset,
        "Texture/extensions/KHR_texture_transform/rotation" => MaterialProperty::UvRotation,
        "Texture/extensions/KHR_texture_transform/scale" => MaterialProperty::UvScale,
        _ => return None,
    })
}

fn camera_property(camera: &schema::Camera, path: &str) -> Option<CameraProperty> {
    let lens = if camera.perspective.is_some() { "perspective/" } else { "orthographic/" };
    Some(match path.strip_prefix(lens)? {
        "yfov" => CameraProperty::VerticalFov,
        "aspectRatio" => CameraProperty::Aspect,
        "xmag" => CameraProperty::HalfWidth,
        "ymag" => CameraProperty::HalfHeight,
        "znear" => CameraProperty::Near,
        "zfar" => CameraProperty::Far,
        _ => return None,
    })
}
