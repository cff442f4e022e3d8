//! A ray through a mesh, by the fastest route that exists so far. Every route ends in the same deciding test.

use std::borrow::Borrow;

use fearless_simd::{Level, Simd, dispatch};

use super::index::FEW_TRIANGLES;
use super::leaves::{Compact, LeafStore};
use super::{Mesh, Triangles};
use crate::bvh::{Bvh8, LeafRef, MAX_COORDINATE, Node, RayVisitor, SlabTest, TraversalRay, WIDTH};
use crate::geometry::scan::scan;
use crate::geometry::triangle::TriangleIntersector;
use crate::geometry::triangle_block::{EdgeTest, TriangleBlock};
use crate::geometry::{HitSink, Indices, LocalCast, Work};

impl Mesh {
    pub(crate) fn trace(&self, cast: &LocalCast, sink: &mut dyn HitSink) {
        let cast = &cast.about(self.positions().origin());
        let Some(probe) = &TraversalRay::new(cast.origin, cast.direction) else { return };
        let intersector = &mut TriangleIntersector::new(cast, sink);
        if let Some(tree) = self.0.index.tree.get() {
            dispatch!(Level::new(), simd => self.walk(simd, tree, probe, cast, intersector));
        } else {
            self.scan(probe, intersector);
            if cast.watched {
                intersector.report(Work::Primitives(self.triangle_count()));
            }
            self.note_scan(cast.indexing);
        }
    }

    fn scan(&self, probe: &TraversalRay, intersector: &mut TriangleIntersector) {
        let triangles = self.triangles();
        if (triangles.len() <= FEW_TRIANGLES || triangles.is_sparse()) && self.0.reach <= MAX_COORDINATE {
            return dispatch!(Level::new(), simd => scan_blocks(EdgeTest::new(simd, probe, self.0.reach), triangles, intersector));
        }
        let (offsets, ranges, position) = (triangles.positions.offsets(), &self.0.ranges, |&offset: &[f32; 3]| offset);
        match &triangles.indices {
            Indices::None => scan(probe, offsets, position, None::<&[u32]>, ranges, intersector),
            Indices::U16(indices) => scan(probe, offsets, position, Some(indices), ranges, intersector),
            Indices::U32(indices) => scan(probe, offsets, position, Some(indices), ranges, intersector),
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        tree: &Bvh8,
        probe: &TraversalRay,
        cast: &LocalCast,
        intersector: &mut TriangleIntersector,
    ) {
        let mut leaves = Leaves {
            edges: EdgeTest::new(simd, probe, self.0.reach),
            compact: self.compact(tree),
            blocks: self.0.index.blocks.get().map(Vec::as_slice),
            watched: cast.watched,
            probe,
            intersector,
        };
        tree.trace(&SlabTest::new(simd, probe, cast.start), probe.depth_after(cast.end), &mut leaves);
    }
}

/// Tests the triangles eight at a time, in order. It allocates nothing, and reads no vertex that is not used.
#[inline(always)]
fn scan_blocks<S: Simd>(edges: EdgeTest<S>, triangles: &Triangles, intersector: &mut TriangleIntersector) {
    let (count, triangles) = (triangles.len(), triangles.view());
    for first in (0..count).step_by(WIDTH) {
        let primitives = std::array::from_fn(|lane| (first + lane).min(count - 1) as u32);
        edges.run(&triangles.block(primitives), (1 << WIDTH.min(count - first)) - 1, intersector);
    }
}

struct Leaves<'a, 'r, S: Simd> {
    edges: EdgeTest<S>,
    compact: Compact<'a>,
    blocks: Option<&'a [TriangleBlock]>,
    watched: bool,
    probe: &'a TraversalRay,
    intersector: &'a mut TriangleIntersector<'r>,
}

impl<S: Simd> RayVisitor for Leaves<'_, '_, S> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, limit: f32) -> f32 {
        let gathered;
        let block = if let Some(blocks) = self.blocks {
            &blocks[leaf.index()]
        } else {
            gathered = self.compact.block(leaf.index());
            gathered.borrow()
        };
        let end = self.intersector.end();
        self.edges.run(block, leaf.lanes(), self.intersector);
        if self.watched {
            self.intersector.report(Work::Primitives(leaf.len()));
        }
        if self.intersector.end() < end { self.probe.depth_after(self.intersector.end()) } else { limit }
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        self.blocks.map_or(self.compact.address(leaf), |blocks| blocks.address(leaf))
    }

    #[inline(always)]
    fn node(&mut self, node: &Node, met: u32) {
        if self.watched {
            self.intersector.report(Work::Boxes { node, met });
        }
    }
}
