//! The nearest hit on indexed triangles. Nearly every ray asks just this, so the kernel is compiled once more for it, with
//! nothing to call out to.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};

use super::List;
use crate::bvh::{ANYWHERE, Bvh8, Child, NodeTest, Nodes, Order, PACKET, Packet, RayLanes, RayTest, Strided};
use crate::bvh::{TraversalRay, WIDTH, prefetch, set_bits, traverse};
use crate::geometry::triangle::ExactTest;
use crate::geometry::{Block, LocalCast, LocalHit};
use crate::math::lesser;

impl List<3> {
    /// The tree and the blocks of its leaves, if it has both and they hold anything.
    #[inline(always)]
    pub fn prepared(&self) -> Option<(&Bvh8, &[Block<3>])> {
        let tree = self.tree()?;
        Some((&tree.bvh, tree.blocks.get().filter(|blocks| !blocks.is_empty())?))
    }

    /// Puts the first of the hits that `intersect` would report into `nearest`, which starts empty. Returns `false`,
    /// having done nothing, if there is no tree.
    #[inline(always)]
    pub fn find_nearest(&self, cast: &LocalCast, nearest: &mut Option<LocalHit>) -> bool {
        let (level, Some(tree)) = (Level::new(), self.tree().filter(|tree| !tree.bvh.nodes.is_empty())) else {
            return false;
        };
        let (blocks, tree) = (tree.blocks.get(), &tree.bvh);
        // With cold caches, the root then arrives while the traversal's own code is being fetched.
        prefetch(&tree.nodes, 0);
        if let Some(blocks) = blocks {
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
    fn descend<S: Simd, B: std::borrow::Borrow<Block<3>>>(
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

    /// [`find_nearest`](Self::find_nearest) for a packet of rays in stored coordinates. Returns a bit for each ray whose place
    /// in `nearest` it has written; or `None`, unless the list is prepared and the rays run close together.
    pub fn find_nearest_together(&self, rays: &RayLanes, nearest: &mut [Option<LocalHit>; PACKET]) -> Option<u32> {
        let (tree, blocks) = self.prepared()?;
        dispatch!(Level::new(), simd => {
            let (packet, mut found) = (RefCell::new(Packet::new(simd, rays, &self.bounds, self.reach)?), 0);
            let bound = packet.borrow().bound(simd);
            traverse(
                simd,
                Nodes::new(&tree.nodes, Strided::of(blocks)),
                (Child::Node(0), ANYWHERE),
                (bound, Order::DepthFirst),
                #[inline(always)]
                |node, bound| packet.borrow().boxes(simd, node, bound),
                #[inline(always)]
                |leaf, _, bound| {
                    let (block, packet) = (&blocks[leaf.index()], &mut *packet.borrow_mut());
                    keep_nearest_of_each(simd, packet, (block, leaf.lanes(), bound), (rays, nearest, &mut found));
                    packet.bound(simd)
                },
            );
            Some(found)
        })
    }
}

/// Tests some of a block's triangles against a packet. `found` has a bit for each ray that has a nearest hit so far.
#[inline(always)]
fn keep_nearest_of_each<S: Simd>(
    simd: S,
    packet: &mut Packet,
    (block, lanes, bound): (&Block<3>, u32, f32),
    (rays, nearest, found): (&RayLanes, &mut [Option<LocalHit>; PACKET], &mut u32),
) {
    // All the pairs are listed first, so that one loop of one unknown length decides them.
    let (boxes, mut pairs) = (packet.triangle_boxes(simd, &block.corners, bound), 0u128);
    for lane in set_bits(lanes & boxes.mask) {
        pairs |= u128::from(packet.candidates(simd, &block.corners, lane, boxes.costs[lane])) << (PACKET * lane);
    }
    while pairs != 0 {
        let (lane, ray) = (pairs.trailing_zeros() as usize / PACKET, pairs.trailing_zeros() as usize % PACKET);
        pairs &= pairs - 1;
        let line = &packet.line(ray).0;
        let exact = ExactTest::beside(line, [rays.range[0][ray], rays.range[1][ray]]);
        if let Some(hit) = exact.intersect(block.primitives[lane % WIDTH], &(block, lane))
            && (*found >> ray & 1 == 0 || nearest[ray].as_ref().is_none_or(|nearest| hit.precedes(nearest)))
        {
            packet.limits[ray] = line.depth_after(lesser(hit.biased_distance(), exact.end));
            (nearest[ray], *found) = (Some(hit), *found | 1 << ray);
        }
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
