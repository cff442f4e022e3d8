//! Nodes, cameras, skins and animations.

use serde::Deserialize;

use super::{Attributes, Int};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct RootExtensions {
    #[serde(rename = "CESIUM_RTC")]
    pub(crate) relative_to_center: RelativeToCenter,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct RelativeToCenter {
    pub(crate) center: [f64; 3],
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scene {
    pub(crate) nodes: Vec<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    pub(crate) name: Option<String>,
    pub(crate) children: Vec<Int>,
    pub(crate) matrix: Option<Box<[f64; 16]>>,
    pub(crate) translation: Option<[f64; 3]>,
    pub(crate) rotation: Option<[f64; 4]>,
    pub(crate) scale: Option<[f64; 3]>,
    pub(crate) mesh: Option<Int>,
    pub(crate) skin: Option<Int>,
    pub(crate) camera: Option<Int>,
    pub(crate) weights: Option<Vec<f32>>,
    pub(crate) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(crate) instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub(crate) visibility: Visibility,
    #[serde(rename = "KHR_node_selectability")]
    pub(crate) selectability: Selectability,
}

#[derive(Default, Deserialize)]
pub(crate) struct Visibility {
    pub(crate) visible: Option<bool>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Selectability {
    pub(crate) selectable: Option<bool>,
}

#[derive(Deserialize)]
pub(crate) struct Instancing {
    pub(crate) attributes: Attributes,
}

#[derive(Deserialize)]
pub(crate) struct Camera {
    pub(crate) name: Option<String>,
    pub(crate) perspective: Option<Perspective>,
    pub(crate) orthographic: Option<Orthographic>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Perspective {
    pub(crate) yfov: f64,
    pub(crate) aspect_ratio: Option<f64>,
    pub(crate) znear: f64,
    pub(crate) zfar: Option<f64>,
}

#[derive(Deserialize)]
pub(crate) struct Orthographic {
    pub(crate) xmag: f64,
    pub(crate) ymag: f64,
    pub(crate) znear: f64,
    pub(crate) zfar: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Skin {
    pub(crate) joints: Vec<Int>,
    pub(crate) inverse_bind_matrices: Option<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Animation {
    pub(crate) name: Option<String>,
    pub(crate) channels: Vec<Channel>,
    pub(crate) samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub(crate) struct Channel {
    pub(crate) sampler: Int,
    pub(crate) target: Target,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub(crate) node: Option<Int>,
    pub(crate) path: String,
    #[serde(default)]
    pub(crate) extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub(crate) pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub(crate) struct Pointer {
    pub(crate) pointer: String,
}

#[derive(Deserialize)]
pub(crate) struct AnimationSampler {
    pub(crate) input: Int,
    pub(crate) output: Int,
    pub(crate) interpolation: Option<String>,
}
