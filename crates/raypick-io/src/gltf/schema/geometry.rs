//! Meshes, and the data behind them.

use serde::Deserialize;

use super::{Attributes, Int, TextureInfo};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Mesh {
    pub(crate) name: Option<String>,
    pub(crate) primitives: Vec<Primitive>,
    pub(crate) weights: Vec<f32>,
}

#[derive(Deserialize)]
pub(crate) struct Primitive {
    pub(crate) attributes: Attributes,
    pub(crate) indices: Option<Int>,
    pub(crate) material: Option<Int>,
    pub(crate) mode: Option<Int>,
    #[serde(default)]
    pub(crate) targets: Vec<Attributes>,
    #[serde(default)]
    pub(crate) extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(crate) draco: Option<Draco>,
    #[serde(rename = "KHR_gaussian_splatting")]
    pub(crate) splatting: Option<Splatting>,
    #[serde(rename = "EXT_mesh_features")]
    pub(crate) features: Features,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Features {
    pub(crate) feature_ids: Vec<FeatureSet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FeatureSet {
    /// Drafts of the extension, whose sets mean something else, lack it.
    pub(crate) feature_count: Option<Int>,
    pub(crate) null_feature_id: Option<Int>,
    pub(crate) attribute: Option<Int>,
    pub(crate) texture: Option<FeatureTexture>,
}

#[derive(Deserialize)]
pub(crate) struct FeatureTexture {
    #[serde(flatten)]
    pub(crate) info: TextureInfo,
    pub(crate) channels: Option<Vec<Int>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Draco {
    pub(crate) buffer_view: Int,
    pub(crate) attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Splatting {
    pub(crate) color_space: Option<String>,
    /// Compression goes here.
    pub(crate) extensions: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Accessor {
    pub(crate) buffer_view: Option<Int>,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) component_type: Int,
    #[serde(default)]
    pub(crate) normalized: bool,
    pub(crate) count: Int,
    #[serde(rename = "type")]
    pub(crate) shape: String,
    pub(crate) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(crate) struct Sparse {
    pub(crate) count: Int,
    pub(crate) indices: SparseIndices,
    pub(crate) values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseIndices {
    pub(crate) buffer_view: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) component_type: Int,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SparseValues {
    pub(crate) buffer_view: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BufferView {
    pub(crate) buffer: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) byte_length: Int,
    #[serde(default)]
    pub(crate) byte_stride: Int,
    #[serde(default)]
    pub(crate) extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(crate) meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Meshopt {
    pub(crate) buffer: Int,
    #[serde(default)]
    pub(crate) byte_offset: Int,
    pub(crate) byte_length: Int,
    pub(crate) byte_stride: Int,
    pub(crate) count: Int,
    pub(crate) mode: String,
    pub(crate) filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Buffer {
    pub(crate) uri: Option<String>,
    pub(crate) byte_length: Int,
    #[serde(default)]
    pub(crate) extensions: BufferExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct BufferExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(crate) meshopt: Fallback,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fallback {
    pub(crate) fallback: bool,
}
