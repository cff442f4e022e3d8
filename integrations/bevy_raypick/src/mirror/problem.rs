//! Meshes that cannot be picked, and textures that cannot be read.

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_mesh::{Mesh, MeshAccessError};
use wgpu_types::TextureFormat;

/// Why a mesh cannot be picked. It prints as the rest of a sentence about the mesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshProblem {
    /// The mesh or its bind poses have not arrived, or its entity has not been drawn yet.
    #[error("is not loaded yet")]
    NotLoaded,
    /// Bevy keeps it on the GPU only.
    #[error("has no data on the CPU; add RenderAssetUsages::MAIN_WORLD to it, or give its entity a SimplifiedMesh")]
    NoCpuData,
    /// It is made of lines or points, and has joints or morph targets.
    #[error("is made of lines or points that have joints or morph targets, which this backend does not pick")]
    NoTriangles,
    /// Its positions are missing, or in another format.
    #[error("has no ATTRIBUTE_POSITION of three f32s")]
    NoPositions,
    /// One of its skin's joints has no transform.
    #[error("is skinned to entity {0}, which is gone or has no GlobalTransform")]
    NoJoint(Entity),
    /// Its data, pose or transform makes no sense.
    #[error("cannot be used: {0}")]
    Invalid(#[from] raypick::Error),
}

impl MeshProblem {
    /// Whether it is likely a surprise. Loading takes time.
    pub(super) fn is_worth_a_warning(&self) -> bool {
        !matches!(self, Self::NotLoaded)
    }
}

impl From<MeshAccessError> for MeshProblem {
    fn from(error: MeshAccessError) -> Self {
        match error {
            MeshAccessError::ExtractedToRenderWorld => Self::NoCpuData,
            MeshAccessError::NotFound => Self::NoPositions,
        }
    }
}

/// A mesh that should be pickable is not. This is written, and logged as a warning, once for each mesh and kind of
/// problem. Entities with `Pickable::IGNORE` do not cause it.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnpickableMesh {
    /// The first entity that it was found on.
    pub entity: Entity,
    /// The mesh.
    pub mesh: AssetId<Mesh>,
    /// What is wrong.
    pub problem: MeshProblem,
}

/// Why a texture's alpha cannot be read. It prints as the rest of a sentence about the texture.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureProblem {
    /// Bevy keeps it on the GPU only.
    #[error("has no data on the CPU; add RenderAssetUsages::MAIN_WORLD to it")]
    NoCpuData,
    /// It is a render target or a storage texture, so its copy on the CPU is not what is drawn.
    #[error("is written by the GPU")]
    WrittenByGpu,
    /// Its format is compressed, or is another that Bevy cannot read on the CPU.
    #[error("has the format {0:?}, which cannot be read on the CPU")]
    Format(TextureFormat),
}

/// A material tests a texture's alpha, but that cannot be read, so its clear parts are picked too. This is written, and logged
/// as a warning, once for each texture. Entities with `Pickable::IGNORE` do not cause it.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnreadableTexture {
    /// The first entity that it was found on.
    pub entity: Entity,
    /// The texture.
    pub image: AssetId<Image>,
    /// What is wrong.
    pub problem: TextureProblem,
}
