//! Positions and indices, read as triangles.

use crate::bvh::{PrimRef, WIDTH};
use crate::geometry::indices::IndexView;
use crate::geometry::triangle_block::TriangleBlock;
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
        self.view().corners(triangle)
    }

    /// Its buffers as plain slices, for a loop over many triangles.
    #[inline(always)]
    pub fn view(&self) -> TriangleView<'_> {
        TriangleView { offsets: self.positions.offsets(), indices: self.indices.view() }
    }

    /// Whether it uses a small part of its vertices, as when many meshes share one buffer. Work is then done by corner
    /// and not by vertex.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        3 * self.len() < self.positions.len()
    }

    /// A box around the finite offsets.
    pub fn bounds(&self) -> Aabb {
        self.positions.bounds_among(&self.indices)
    }
}

/// [`Triangles`], with no pointer left to follow.
#[derive(Clone, Copy)]
pub(crate) struct TriangleView<'a> {
    offsets: &'a [[f32; 3]],
    indices: IndexView<'a>,
}

impl TriangleView<'_> {
    /// A triangle's stored offsets.
    #[inline(always)]
    pub fn corners(&self, triangle: usize) -> [[f32; 3]; 3] {
        let [a, b, c] = self.indices.primitive(triangle);
        [self.offsets[a as usize], self.offsets[b as usize], self.offsets[c as usize]]
    }

    /// Eight triangles, as lanes.
    #[inline(always)]
    pub fn block(&self, triangles: [u32; WIDTH]) -> TriangleBlock {
        TriangleBlock::gather(triangles, |triangle| self.corners(triangle))
    }

    /// A triangle's box, unless a vertex is not finite.
    #[inline(always)]
    pub fn item(&self, triangle: usize) -> Option<PrimRef> {
        PrimRef::around(self.corners(triangle), triangle as u32)
    }
}

/// Whether a triangle has an area. One that is not finite has none.
#[inline]
pub(crate) fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let area = (b - a).cross(c - a);
    area != Vec3::ZERO && area.is_finite()
}
