//! Positions and indices, read as triangles.

use crate::bvh::Item;
use crate::geometry::positions::finite_bounds;
use crate::geometry::{Indices, Positions};
use crate::math::{Aabb, Vec3};

/// A triangle list whose indices are in range.
#[derive(Clone, Debug)]
pub(crate) struct Triangles {
    pub positions: Positions,
    pub indices: Indices,
}

impl Triangles {
    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len(self.positions.len()) / 3
    }

    /// A triangle's stored offsets.
    #[inline(always)]
    pub fn corners(&self, triangle: usize) -> [[f32; 3]; 3] {
        let ([a, b, c], offsets) = (self.indices.primitive(triangle), self.positions.offsets());
        [offsets[a as usize], offsets[b as usize], offsets[c as usize]]
    }

    /// Whether it uses a small part of its vertices, as when many meshes share one buffer. Work is then done by corner
    /// and not by vertex.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        3 * self.len() < self.positions.len()
    }

    /// A triangle's box, unless a vertex is not finite.
    #[inline]
    pub fn item(&self, triangle: usize) -> Option<Item> {
        Item::around(self.corners(triangle), triangle as u32)
    }

    /// A box around the finite offsets.
    pub fn bounds(&self) -> Aabb {
        if !self.is_sparse() {
            return finite_bounds(self.positions.offsets());
        }
        let corners = (0..self.len()).flat_map(|triangle| self.corners(triangle));
        Aabb::around(corners.map(Vec3::of).filter(|corner| corner.is_finite()))
    }
}
