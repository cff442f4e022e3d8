//! The nearest hit on indexed triangles. Nearly every ray asks just this, so the kernel is compiled once more for it, with
//! nothing to call out to.

use std::borrow::Borrow;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::List;
use crate::bvh::{
    ANYWHERE, Child, EdgeTest, LeafRef, NodeTest, Nodes, Order, PACKET, Packet, PacketVisitor, RayTest, Strided,
};
use crate::bvh::{TraversalRay, prefetch, set_bits, traverse};
use crate::geometry::triangle::ExactTest;
use crate::geometry::{Block, LocalCast, LocalHit};
use crate::math::{Affine, Ray};

impl List<3> {
    /// Puts the first of the hits that `intersect` would report into `nearest`, which starts empty. Returns `false`,
    /// having done nothing, if there is no tree.
    #[inline(always)]
    pub fn find_nearest(&self, cast: &LocalCast, nearest: &mut Option<LocalHit>) -> bool {
        let (level, Some(tree)) = (Level::new(), self.tree.get().filter(|tree| !tree.nodes.is_empty())) else {
            return false;
        };
        // With cold caches, the root then arrives while the traversal's own code is being fetched.
        prefetch(&tree.nodes, 0);
        if let Some(blocks) = self.blocks.get() {
            let (nodes, blocks) = (Nodes::new(&tree.nodes, Strided::of(blocks)), &blocks[..]);
            dispatch!(level, simd => self.descend(simd, nodes, #[inline(always)] |leaf| &blocks[leaf], cast, nearest));
        } else {
            let (nodes, view, ids) =
                (Nodes::new(&tree.nodes, Strided::of(&tree.leaves)), self.view(), &tree.leaves[..]);
            dispatch!(level, simd => self.descend(simd, nodes, #[inline(always)] |leaf| view.block(ids[leaf]), cast, nearest));
        }
        true
    }

    #[inline(always)]
    fn descend<S: Simd, B: Borrow<Block<3>>>(
        &self,
        simd: S,
        nodes: Nodes,
        block_of: impl Fn(usize) -> B,
        cast: &LocalCast,
        nearest: &mut Option<LocalHit>,
    ) {
        let Some(ray) = &TraversalRay::new(cast.origin - self.positions.origin(), cast.direction) else { return };
        let (test, mut exact) =
            (RayTest::new(ray, cast.start, self.reach, None), ExactTest::beside(ray, [cast.start, cast.end]));
        traverse(
            simd,
            nodes,
            (Child::Node(0), ANYWHERE),
            (ray.depth_after(cast.end), Order::DepthFirst),
            #[inline(always)]
            |node, bound| test.boxes(simd, node, bound),
            #[inline(always)]
            |leaf, _, bound| {
                let block = block_of(leaf.index());
                let lanes = leaf.lanes() & test.edges.candidates(simd, &block.borrow().corners);
                if keep_nearest(block.borrow(), lanes, &mut exact, nearest) {
                    ray.depth_after(exact.end)
                } else {
                    bound
                }
            },
        );
    }

    /// [`find_nearest`](Self::find_nearest) for a packet of world rays, as `limit` cuts them. Returns `false`, having done
    /// nothing, unless the list is prepared and the rays run close together.
    pub fn find_nearest_together(
        &self,
        rays: &[Ray; PACKET],
        limit: impl Fn(&Ray) -> Ray,
        world_from_local: &Affine,
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> bool {
        let (Some(tree), Some(blocks)) = (self.tree.get(), self.blocks.get()) else { return false };
        let mut lines = ArrayVec::<(TraversalRay, [f64; 2]), PACKET>::new();
        for ray in rays.iter().map(limit) {
            let Some(local) = world_from_local.localize_solid(&ray) else { return false };
            let Some(line) = TraversalRay::new(local.origin - self.positions.origin(), local.direction) else {
                return false;
            };
            if lines.first().is_some_and(|(first, _)| !first.runs_beside(&line, &self.bounds)) {
                return false;
            }
            lines.push((line, [ray.start, ray.end]));
        }
        let Some(lines) = lines.first_chunk() else { return false };
        dispatch!(Level::new(), simd => {
            let mut visitor = NearestOfEach { simd, lines, blocks, reach: self.reach, nearest };
            tree.traverse_packet(simd, Packet::new(lines), &mut visitor);
        });
        true
    }
}

/// Puts some of a block's triangles to the deciding test. Returns whether one of them is the new nearest.
#[inline(always)]
fn keep_nearest(block: &Block<3>, lanes: u32, exact: &mut ExactTest, nearest: &mut Option<LocalHit>) -> bool {
    let mut is_new = false;
    for lane in set_bits(lanes) {
        if let Some(hit) = exact.intersect(block.primitives[lane], &(block, lane))
            && nearest.as_ref().is_none_or(|nearest| hit.precedes(nearest))
        {
            (exact.end, *nearest, is_new) = (exact.end.min(hit.biased_distance()), Some(hit), true);
        }
    }
    is_new
}

struct NearestOfEach<'a, S> {
    simd: S,
    lines: &'a [(TraversalRay, [f64; 2]); PACKET],
    blocks: &'a [Block<3>],
    reach: f64,
    nearest: &'a mut [Option<LocalHit>; PACKET],
}

impl<S: Simd> PacketVisitor for NearestOfEach<'_, S> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, ray: usize, limit: f32) -> f32 {
        let ((line, [start, end]), nearest, block) =
            (&self.lines[ray], &mut self.nearest[ray], &self.blocks[leaf.index()]);
        let lanes = leaf.lanes() & EdgeTest::new(line, self.reach).candidates(self.simd, &block.corners);
        let end = nearest.as_ref().map_or(*end, |nearest| end.min(nearest.biased_distance()));
        let mut exact = ExactTest::beside(line, [*start, end]);
        if keep_nearest(block, lanes, &mut exact, nearest) { line.depth_after(exact.end) } else { limit }
    }

    #[inline(always)]
    fn prefetch(&self, leaf: LeafRef) {
        prefetch(self.blocks, leaf.index());
    }
}
