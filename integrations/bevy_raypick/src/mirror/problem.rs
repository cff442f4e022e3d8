//! Meshes that cannot be picked.

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, MeshAccessError};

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
    /// It is made of lines or points.
    #[error("is made of lines or points, which this backend does not pick")]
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
    /// Whether it is likely a surprise. Loading takes time, and nobody expects to pick a grid of lines.
    pub(super) fn is_worth_a_warning(&self) -> bool {
        !matches!(self, Self::NotLoaded | Self::NoTriangles)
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
