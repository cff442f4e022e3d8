//! The nearest crossing of an indexed mesh. Nearly every ray asks just this, so it has a walk that calls out to nothing.

use std::borrow::Borrow;

use fearless_simd::{Level, Simd, dispatch};

use super::Mesh;
use super::leaves::LeafStore;
use crate::bvh::{Bvh8, LeafRef, RayVisitor, SlabTest, TraversalRay, prefetch, set_bits};
use crate::geometry::triangle::ExactTest;
use crate::geometry::triangle_block::{EdgeTest, TriangleBlock};
use crate::geometry::{LocalCast, LocalHit};

impl Mesh {
    /// Puts the first of the crossings that [`trace`](Self::trace) would report into `nearest`, which starts empty.
    /// Returns `false`, having done nothing, if there is no tree.
    #[inline(always)]
    pub(crate) fn find_nearest(&self, cast: &LocalCast, nearest: &mut Option<LocalHit>) -> bool {
        let (level, index) = (Level::new(), &self.0.index);
        let Some(tree) = index.tree.get() else { return false };
        // With cold caches, the root then arrives while the walk's own code is being fetched.
        prefetch(&tree.nodes, 0);
        match index.blocks.get() {
            Some(blocks) => dispatch!(level, simd => self.walk_to_nearest(simd, tree, &blocks[..], cast, nearest)),
            None => dispatch!(level, simd => self.walk_to_nearest(simd, tree, self.compact(tree), cast, nearest)),
        }
        true
    }

    #[inline(always)]
    fn walk_to_nearest<S: Simd>(
        &self,
        simd: S,
        tree: &Bvh8,
        store: impl LeafStore,
        cast: &LocalCast,
        nearest: &mut Option<LocalHit>,
    ) {
        let cast = cast.about(self.positions().origin());
        let Some(probe) = &TraversalRay::new(cast.origin, cast.direction) else { return };
        let (edges, exact) =
            (EdgeTest::new(simd, probe, self.0.reach), ExactTest::beside(probe, [cast.start, cast.end]));
        let mut visitor = Nearest { edges, exact, store, probe, nearest };
        tree.trace(&SlabTest::new(simd, probe, cast.start), probe.depth_after(cast.end), &mut visitor);
    }
}

/// Keeps the first of the crossings in the leaves that it visits.
pub(super) struct Nearest<'a, S: Simd, L> {
    pub edges: EdgeTest<S>,
    pub exact: ExactTest,
    pub store: L,
    pub probe: &'a TraversalRay,
    pub nearest: &'a mut Option<LocalHit>,
}

impl<S: Simd, L: LeafStore> RayVisitor for Nearest<'_, S, L> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, mut limit: f32) -> f32 {
        let block = self.store.block(leaf.index());
        let block: &TriangleBlock = block.borrow();
        for lane in set_bits(leaf.lanes() & self.edges.candidates(block)) {
            if let Some(crossing) = self.exact.cross(block.primitive(lane), &block.lane(lane))
                && self.nearest.as_ref().is_none_or(|nearest| crossing.precedes(nearest))
            {
                self.exact.end = self.exact.end.min(crossing.biased_distance());
                limit = self.probe.depth_after(self.exact.end);
                *self.nearest = Some(crossing);
            }
        }
        limit
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        self.store.address(leaf)
    }
}
