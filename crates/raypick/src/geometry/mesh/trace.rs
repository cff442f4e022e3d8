//! A ray through a mesh, by the fastest route that exists so far. Every route ends in the same deciding test.

use fearless_simd::{Level, Simd, dispatch};

use super::index::FEW_TRIANGLES;
use super::{Mesh, Triangles};
use crate::bvh::{LeafRef, MAX_COORDINATE, Node, Probe, RayVisitor, SlabTest, Tree, WIDTH, prefetch};
use crate::geometry::scan::scan;
use crate::geometry::triangle::Decider;
use crate::geometry::triangle_block::{EdgeTest, TriangleBlock};
use crate::geometry::{Indices, LocalCast, Receiver, Work};

impl Mesh {
    pub(crate) fn trace(&self, cast: &LocalCast, receiver: &mut dyn Receiver) {
        let cast = cast.about(self.positions().origin());
        let Some(probe) = Probe::new(cast.origin, cast.direction) else { return };
        let decider = &mut Decider::new(&cast, receiver);
        match self.0.index.tree.get() {
            Some(tree) if cast.watched => {
                dispatch!(Level::new(), simd => self.walk::<_, true>(simd, tree, &probe, cast.start, decider));
            }
            Some(tree) => {
                dispatch!(Level::new(), simd => self.walk::<_, false>(simd, tree, &probe, cast.start, decider))
            }
            None => {
                self.scan(&probe, decider);
                if cast.watched {
                    decider.report(Work::Primitives(self.triangle_count()));
                }
                self.note_scan(cast.indexing);
            }
        }
    }

    fn scan(&self, probe: &Probe, decider: &mut Decider) {
        let triangles = self.triangles();
        if (triangles.len() <= FEW_TRIANGLES || triangles.is_sparse()) && self.0.reach <= MAX_COORDINATE {
            return dispatch!(Level::new(), simd => scan_blocks(EdgeTest::new(simd, probe, self.0.reach), triangles, decider));
        }
        let (offsets, position) = (triangles.positions.offsets(), |&offset: &[f32; 3]| offset);
        match &triangles.indices {
            Indices::None => scan(probe, offsets, position, None::<&[u32]>, decider),
            Indices::U16(indices) => scan(probe, offsets, position, Some(indices), decider),
            Indices::U32(indices) => scan(probe, offsets, position, Some(indices), decider),
        }
    }

    #[inline(always)]
    fn walk<S: Simd, const WATCHED: bool>(
        &self,
        simd: S,
        tree: &Tree,
        probe: &Probe,
        start: f64,
        decider: &mut Decider,
    ) {
        let limit = probe.depth_after(decider.end());
        let mut leaves = Leaves::<S, WATCHED> {
            edges: EdgeTest::new(simd, probe, self.0.reach),
            triangles: self.triangles(),
            ids: &tree.leaves,
            blocks: self.0.index.blocks.get().map(Vec::as_slice),
            probe,
            decider,
        };
        tree.trace(&SlabTest::new(simd, probe, start), limit, &mut leaves);
    }
}

/// Tests the triangles eight at a time, in order. It allocates nothing, and reads no vertex that is not used.
#[inline(always)]
fn scan_blocks<S: Simd>(edges: EdgeTest<S>, triangles: &Triangles, decider: &mut Decider) {
    let count = triangles.len();
    for first in (0..count).step_by(WIDTH) {
        let primitives = std::array::from_fn(|lane| (first + lane).min(count - 1) as u32);
        let block = TriangleBlock::gather(primitives, |triangle| triangles.corners(triangle));
        edges.run(&block, (1 << WIDTH.min(count - first)) - 1, decider);
    }
}

struct Leaves<'a, 'r, S: Simd, const WATCHED: bool> {
    edges: EdgeTest<S>,
    triangles: &'a Triangles,
    ids: &'a [[u32; WIDTH]],
    blocks: Option<&'a [TriangleBlock]>,
    probe: &'a Probe,
    decider: &'a mut Decider<'r>,
}

impl<S: Simd, const WATCHED: bool> RayVisitor for Leaves<'_, '_, S, WATCHED> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, limit: f32) -> f32 {
        let gathered;
        let block = if let Some(blocks) = self.blocks {
            &blocks[leaf.index()]
        } else {
            gathered = TriangleBlock::gather(self.ids[leaf.index()], |triangle| self.triangles.corners(triangle));
            &gathered
        };
        let end = self.decider.end();
        self.edges.run(block, leaf.lanes(), self.decider);
        if WATCHED {
            self.decider.report(Work::Primitives(leaf.len()));
        }
        if self.decider.end() < end { self.probe.depth_after(self.decider.end()) } else { limit }
    }

    #[inline(always)]
    fn prefetch(&self, leaf: LeafRef) {
        match self.blocks {
            Some(blocks) => prefetch(blocks, leaf.index()),
            None => prefetch(self.ids, leaf.index()),
        }
    }

    #[inline(always)]
    fn node(&mut self, node: &Node, met: u32) {
        if WATCHED {
            self.decider.report(Work::Boxes { node, met });
        }
    }
}
