//! The two stores for the leaves of a mesh's tree.

use std::borrow::Borrow;

use super::Mesh;
use super::triangles::TriangleView;
use crate::bvh::{Bvh8, WIDTH, address_of};
use crate::geometry::triangle_block::TriangleBlock;

/// Where the corners of a leaf's triangles come from.
pub(super) trait LeafStore {
    fn block(&self, leaf: usize) -> impl Borrow<TriangleBlock>;

    /// The first memory that [`block`](Self::block) reads.
    fn address(&self, leaf: usize) -> *const u8;
}

impl LeafStore for &[TriangleBlock] {
    #[inline(always)]
    fn block(&self, leaf: usize) -> impl Borrow<TriangleBlock> {
        &self[leaf]
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        address_of(self, leaf)
    }
}

/// Triangle numbers, and the caller's own buffers.
pub(super) struct Compact<'a> {
    ids: &'a [[u32; WIDTH]],
    triangles: TriangleView<'a>,
}

impl Mesh {
    #[inline(always)]
    pub(super) fn compact<'a>(&'a self, tree: &'a Bvh8) -> Compact<'a> {
        Compact { ids: &tree.leaves, triangles: self.triangles().view() }
    }
}

impl LeafStore for Compact<'_> {
    #[inline(always)]
    fn block(&self, leaf: usize) -> impl Borrow<TriangleBlock> {
        self.triangles.block(self.ids[leaf])
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        address_of(self.ids, leaf)
    }
}
