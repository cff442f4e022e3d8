//! The part of a pose that is not a transform: single weights, flags, materials and lenses.

use std::collections::{BTreeMap, BTreeSet};

use super::Pose;
use super::sample::sample_pointer;
use crate::model::UvTransform;
use crate::{
    AlphaMode, Camera, CameraProperty, Lens, Material, MaterialProperty, Model, Node, NodeProperty, Part,
    PointerChannel, Target,
};

impl Pose {
    /// One of [`Model::cameras`], with the lens that it has in this pose.
    pub fn camera<'a>(&'a self, model: &'a Model, camera: usize) -> Option<&'a Camera> {
        self.cameras.get(&camera).or(model.cameras.get(camera))
    }

    /// A part's own material, as it is in this pose.
    pub(crate) fn own_material<'a>(&'a self, model: &'a Model, part: &Part) -> Option<&'a Material> {
        self.materials.get(&part.material?).or(model.own_material(part))
    }

    /// Sets the nodes' flags, and all that the channels point to.
    pub(super) fn play_pointers(&mut self, model: &Model, channels: &[PointerChannel], seconds: f64) {
        let flagged = |flag: fn(&Node) -> bool| -> BTreeSet<usize> {
            (0..model.nodes.len()).filter(|&node| flag(&model.nodes[node])).collect()
        };
        let (mut hidden, mut unselectable) = (flagged(|node| node.hidden), flagged(|node| node.unselectable));
        let mut uv_transforms = BTreeMap::<usize, UvTransform>::new();
        for channel in channels {
            let value = sample_pointer(channel, seconds).unwrap_or_default();
            let Some(&number) = value.first() else { continue };
            let set_if_zero = |nodes: &mut BTreeSet<usize>, node| match number == 0.0 {
                true => _ = nodes.insert(node),
                false => _ = nodes.remove(&node),
            };
            match channel.target {
                Target::Node(node, NodeProperty::Visible) => set_if_zero(&mut hidden, node),
                Target::Node(node, NodeProperty::Selectable) => set_if_zero(&mut unselectable, node),
                Target::Node(node, NodeProperty::MorphWeight(index)) => {
                    if let Some(weight) = self.morph_weights.get_mut(node).and_then(|all| all.get_mut(index)) {
                        *weight = number as f32;
                    }
                }
                Target::Material(index, property) => {
                    if let Some(material) = changed(&mut self.materials, &model.materials, index) {
                        set_material(material, uv_transforms.entry(index).or_default(), property, &value);
                    }
                }
                Target::Camera(index, property) => {
                    if let Some(camera) = changed(&mut self.cameras, &model.cameras, index) {
                        set_camera(camera, property, number);
                    }
                }
            }
        }
        [self.hidden, self.unselectable] = [hidden, unselectable].map(|tops| match tops.is_empty() {
            true => tops,
            false => model.descend(tops.into_iter()).into_iter().collect(),
        });
    }
}

/// The pose's own copy of an item of the model, which is made when it is first asked for.
fn changed<'a, T: Clone>(copies: &'a mut BTreeMap<usize, T>, originals: &[T], index: usize) -> Option<&'a mut T> {
    let original = originals.get(index)?;
    Some(copies.entry(index).or_insert_with(|| original.clone()))
}

fn set_material(material: &mut Material, uv: &mut UvTransform, property: MaterialProperty, value: &[f64]) {
    let value: Vec<f32> = value.iter().map(|&component| component as f32).collect();
    match (property, &value[..], &mut material.alpha_mode) {
        (MaterialProperty::BaseColor, &[red, green, blue, alpha], _) => {
            material.base_color = [red, green, blue, alpha].map(|channel| channel.clamp(0.0, 1.0));
            return;
        }
        (MaterialProperty::AlphaCutoff, &[cutoff], mode @ AlphaMode::Mask { .. }) => {
            *mode = AlphaMode::mask(cutoff);
            return;
        }
        (MaterialProperty::UvOffset, &[u, v], _) => uv.offset = [u, v],
        (MaterialProperty::UvRotation, &[radians], _) => uv.rotation = radians,
        (MaterialProperty::UvScale, &[u, v], _) => uv.scale = [u, v],
        _ => return,
    }
    if let Some(texture) = &mut material.texture {
        texture.uv_transform = uv.columns();
    }
}

fn set_camera(camera: &mut Camera, property: CameraProperty, value: f64) {
    match (property, &mut camera.lens) {
        (CameraProperty::VerticalFov, Lens::Perspective { vertical_fov_radians, .. }) => *vertical_fov_radians = value,
        (CameraProperty::Aspect, Lens::Perspective { aspect, .. }) => *aspect = Some(value),
        (CameraProperty::HalfWidth, Lens::Orthographic { width, .. }) => *width = 2.0 * value.abs(),
        (CameraProperty::HalfHeight, Lens::Orthographic { height, .. }) => *height = 2.0 * value.abs(),
        (CameraProperty::Near, _) => camera.near = value,
        (CameraProperty::Far, _) => camera.far = Some(value),
        _ => {}
    }
}
