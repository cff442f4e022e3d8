//! A list's tree. Its leaves hold the numbers of the finite primitives, and the vertices stay in the caller's buffers.

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch, mask32x8, prelude::*};

use super::edit::Moved;
use super::view::View;
use crate::bvh::{Bvh8, INSIDE, Nodes, PrimRef, Strided, TimeSlice, Touched};
use crate::bvh::{bounds_of_corners, prefetch, set_bits, three_corners, total_area};
use crate::geometry::{Block, Demand, Traversal, is_sound};
use crate::math::Vec3;
use crate::parallel;

#[derive(Clone)]
pub(super) struct Tree<const N: usize> {
    /// A leaf's flags mark its triangles that have no area. They stay in the tree, since an edit may give them one.
    pub bvh: Bvh8,
    /// A copy of each leaf's primitives, which makes queries faster and a tree of triangles five times as large.
    pub blocks: OnceLock<Vec<Block<N>>>,
    /// Whether its triangles are [closed](super::closed), once a batch has asked.
    pub is_closed: OnceLock<bool>,
    /// The area of its boxes as they were built, once an edit has asked; and what edits have added to it.
    area: Option<f64>,
    growth: f64,
}

impl<const N: usize> Tree<N> {
    /// Over those of `count` primitives that `has` takes.
    pub async fn build(
        view: View<'_, N>,
        count: usize,
        has: impl Fn(usize) -> bool + Sync,
        time: &mut TimeSlice,
    ) -> Self {
        let item = |primitive| view.prim_ref(primitive).filter(|_| has(primitive));
        let level = Level::new();
        let flag = |&ids: &_| if N == 3 { dispatch!(level, simd => without_area(simd, &view.block(ids))) } else { 0 };
        let bvh = Bvh8::build(count, &item, &flag, time).await;
        Self { bvh, blocks: OnceLock::new(), is_closed: OnceLock::new(), area: None, growth: 0.0 }
    }

    /// Copies the primitives into its leaves, on every core.
    pub fn add_blocks(&self, view: View<N>) {
        let leaves = &self.bvh.leaves;
        if self.blocks.get().is_none() {
            _ = self.blocks.set(parallel::tabulate(leaves.len(), 1024, move |leaf| {
                leaves.get(leaf + 8).inspect(|later| view.prefetch_indices(*later));
                leaves.get(leaf + 4).inspect(|later| view.prefetch_vertices(*later));
                view.block(leaves[leaf])
            }));
        }
    }

    pub fn traverse(&self, view: View<N>, traversal: &mut Traversal) {
        let (Bvh8 { nodes, leaves, flags }, blocks) = (&self.bvh, self.blocks.get());
        let read = blocks.map_or(Strided::of(leaves), |blocks| Strided::of(blocks));
        let inside = if matches!(traversal.demand, Demand::Numbers(_)) { Strided::of(leaves) } else { read };
        let nodes = Nodes { inside, wants_all: traversal.demand.is_for_all(), ..Nodes::new(nodes, read) };
        traversal.test.traverse(nodes, traversal.bound, &mut |leaf, cost| {
            traversal.are_all_sound = flags.get(leaf.index()).is_none_or(|&flags| flags == 0);
            match (&mut traversal.demand, blocks) {
                (Demand::Numbers(take), _) if cost == INSIDE && traversal.are_all_sound => take(self.bvh.ids(leaf)),
                (_, Some(blocks)) => traversal.block(&blocks[leaf.index()], leaf.len(), cost),
                (_, None) => traversal.block(&view.block(leaves[leaf.index()]), leaf.len(), cost),
            }
            traversal.bound
        });
    }

    /// Refits the leaves that may use some vertices. Returns whether a triangle has gained or lost its area.
    pub fn follow(&mut self, view: View<N>, moved: &[Moved]) -> bool {
        let (Bvh8 { nodes, leaves, flags }, mut blocks) = (&mut self.bvh, self.blocks.get_mut());
        self.is_closed.take();
        self.area.get_or_insert_with(|| total_area(nodes));
        let touched = Touched::find(nodes, &moved.iter().map(|it| it.from).collect::<Vec<_>>());
        let places: Vec<_> = touched.leaves().map(|(leaf, _)| leaf.index()).collect();
        let (mut boxes, mut has_changed, level) = (Vec::with_capacity(places.len()), false, Level::new());
        // The ids, the indices and the vertices each wait for memory, so each is asked for some leaves ahead of the next.
        const AHEAD: usize = 4;
        for step in 0..places.len() + 3 * AHEAD {
            let place = |stage: usize| places.get(step.wrapping_sub(stage * AHEAD)).copied();
            place(0).inspect(|&leaf| prefetch(leaves, leaf));
            place(1).inspect(|&leaf| view.prefetch_indices(&leaves[leaf]));
            place(2).inspect(|&leaf| view.prefetch_all_vertices(&leaves[leaf]));
            place(2).zip(blocks.as_ref()).inspect(|&(leaf, blocks)| prefetch(blocks, leaf));
            let Some(leaf) = place(3) else { continue };
            let block = view.block(leaves[leaf]);
            let new = dispatch!(level, simd => {
                let [min, max] = bounds_of_corners(simd, &block.corners, 0.0);
                let (min, max) = ([min[0].reduce_min(), min[1].reduce_min(), min[2].reduce_min()], [max[0].reduce_max(), max[1].reduce_max(), max[2].reduce_max()]);
                boxes.push(PrimRef::new(min, max, 0));
                without_area(simd, &block)
            });
            blocks.iter_mut().for_each(|blocks| blocks[leaf] = block);
            if new != flags.get(leaf).copied().unwrap_or(0) {
                flags.resize(leaves.len(), 0);
                (flags[leaf], has_changed) = (new, true);
            }
        }
        self.growth += touched.refit(nodes, &boxes);
        has_changed
    }

    /// Whether edits have made its boxes so much larger that a new tree would pay.
    pub fn is_worn_out(&self) -> bool {
        self.area.is_some_and(|area| self.growth > 2.0 * area)
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        self.bvh.memory() + self.blocks.get().map_or(0, |blocks| size_of_val(&blocks[..]))
    }
}

/// A bit for each of eight finite primitives that is a triangle with no area.
#[inline(always)]
fn without_area<S: Simd, const N: usize>(simd: S, block: &Block<N>) -> u8 {
    let ([a, b, c], mut has_some) = (three_corners(simd, &block.corners), mask32x8::splat(simd, N != 3));
    // Mostly some component of the normal is far more than the rounding of its two terms.
    for (i, j) in [(0, 1), (1, 2), (2, 0)] {
        let (left, right) = ((b[i] - a[i]) * (c[j] - a[j]), (b[j] - a[j]) * (c[i] - a[i]));
        has_some |= (left - right).abs().simd_gt(left.abs().mul_add(1.0 / 65536.0, f32::MIN_POSITIVE));
    }
    let corners = |lane: usize| block.corners.each_ref().map(|[x, y, z]| Vec3::of([x[lane], y[lane], z[lane]]));
    set_bits(!has_some.to_bitmask() as u8 as u32)
        .fold(0, |lanes, lane| lanes | u8::from(!is_sound(&corners(lane))) << lane)
}
