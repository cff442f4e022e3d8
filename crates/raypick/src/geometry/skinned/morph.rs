//! Morph targets.

use crate::error::{Result, require_length};
use crate::geometry::positions::finite_bounds;
use crate::geometry::{Buffer, IntoVectors};
use crate::math::{Aabb, Vec3};

/// An offset for each vertex, which a pose scales by a weight and adds before any skinning. Also called a blend shape.
#[derive(Clone, Debug)]
pub struct MorphTarget {
    positions: Buffer<[f32; 3]>,
    normals: Option<Buffer<[f32; 3]>>,
    /// Around zero and the finite offsets.
    pub(super) bounds: Aabb,
}

impl MorphTarget {
    /// A target that moves the positions.
    pub fn new(offsets: impl IntoVectors<3>) -> Self {
        let positions = offsets.into_vectors();
        Self { bounds: finite_bounds(&positions).union(Aabb::around([Vec3::ZERO])), positions, normals: None }
    }

    /// Adds an offset for each vertex normal.
    pub fn with_normals(self, offsets: impl IntoVectors<3>) -> Result<Self> {
        let normals = offsets.into_vectors();
        require_length(normals.len(), self.positions.len(), "normal offsets in a morph target")?;
        Ok(Self { normals: Some(normals), ..self })
    }

    /// The offsets of the positions.
    #[inline]
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The offsets of the normals, if it has them.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        self.normals.as_deref()
    }
}
