//! `EXT_mesh_features`: the things, such as buildings, that were merged into one glTF primitive.

use std::sync::Arc;

use super::Texture;

/// How to find the feature at a place on a [`Part`](super::Part). [`ModelScene::feature`](crate::ModelScene::feature)
/// does it for a hit.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureIds {
    /// Where the ids are.
    pub source: FeatureSource,
    /// The id that stands for no feature.
    pub null: Option<u32>,
}

/// Where a part's feature ids are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FeatureSource {
    /// A vertex's id is its [number in the file](super::Part::vertex_in_file).
    Implicit,
    /// One for each vertex, by that number.
    Attribute(Arc<Vec<[f32; 1]>>),
    /// In the nearest texel of a texture.
    Texture {
        /// The texture.
        texture: Texture,
        /// The channels, from 0 for red to 3 for alpha, that hold the id's bytes. The lowest byte comes first.
        channels: Vec<u8>,
    },
}
