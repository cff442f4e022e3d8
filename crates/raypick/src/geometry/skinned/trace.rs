//! A ray or a region through a posed mesh, by the fastest route that exists so far.
//!
//! Every route skins a vertex by the same steps and ends in the same deciding test, so all give the same bits.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::clusters::{Clusters, Member};
use super::walk::{Search, Walk};
use super::{Mesh, PosedMesh};
use crate::bvh::{ConvexVolume, Indexing, Node, Overlap, SlabTest, TraversalRay, WIDTH};
use crate::geometry::triangle::TriangleIntersector;
use crate::geometry::triangle_block::{EdgeTest, TriangleBlock};
use crate::geometry::{HitSink, LocalCast, Work};
use crate::math::Vec3;

enum Route<'a> {
    /// Each triangle is skinned and tested.
    Few,
    /// Every vertex has been skinned.
    Skinned(&'a Mesh),
    Clusters(&'a Clusters),
}

impl PosedMesh {
    fn route(&self, indexing: Indexing) -> Route<'_> {
        let rig = self.rig();
        if rig.is_small() {
            return Route::Few;
        }
        if let Some(mesh) = self.prepared() {
            return Route::Skinned(mesh);
        }
        match rig.0.clusters.get() {
            Some(clusters) if self.skinning().is_moderate => Route::Clusters(clusters),
            _ => {
                rig.note_scan(indexing);
                Route::Skinned(self.skinned())
            }
        }
    }

    pub(crate) fn trace(&self, cast: &LocalCast, sink: &mut dyn HitSink) {
        let stored = cast.about(self.origin());
        let Some(probe) = &TraversalRay::new(stored.origin, stored.direction) else { return };
        match self.route(cast.indexing) {
            // Scans earn the rig its clusters, and not this one pose a tree.
            Route::Skinned(mesh) => mesh.trace(&LocalCast { indexing: Indexing::Manual, ..*cast }, sink),
            Route::Few => {
                let (mut intersector, count) =
                    (TriangleIntersector::new(&stored, sink), self.rig().mesh().triangle_count());
                (0..count)
                    .for_each(|triangle| intersector.offer(triangle as u32, self.corners(triangle).map(Vec3::of)));
                if cast.watched {
                    intersector.report(Work::Primitives(count));
                }
            }
            Route::Clusters(clusters) => dispatch!(Level::new(), simd => {
                _ = Walk::new(self, clusters).run(&mut RaySearch {
                    simd,
                    posed: self,
                    probe,
                    slabs: SlabTest::new(simd, probe, cast.start),
                    edges: EdgeTest::new(simd, probe, self.skinning().bounds.reach()),
                    intersector: TriangleIntersector::new(&stored, sink),
                    limit: probe.depth_after(cast.end),
                    watched: cast.watched,
                });
            }),
        }
    }

    /// Visits each triangle that may touch `volume`, in no set order, until `visit` breaks. The volume is in the space of
    /// the posed offsets. Triangles that are not finite may be among them.
    pub(crate) fn visit(
        &self,
        volume: &ConvexVolume,
        indexing: Indexing,
        visit: &mut dyn FnMut(u32, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self.route(indexing) {
            Route::Skinned(mesh) => mesh.visit(volume, Indexing::Manual, visit),
            Route::Few => (0..self.rig().mesh().triangle_count() as u32).try_for_each(|id| visit(id, Overlap::Partial)),
            Route::Clusters(clusters) => Walk::new(self, clusters).run(&mut VolumeSearch { volume, visit }),
        }
    }
}

/// The walk is recursive, so it cannot be inlined into the SIMD dispatch: each step enters that again.
struct RaySearch<'a, S: Simd> {
    simd: S,
    posed: &'a PosedMesh,
    probe: &'a TraversalRay,
    slabs: SlabTest<S>,
    edges: EdgeTest<S>,
    intersector: TriangleIntersector<'a>,
    limit: f32,
    watched: bool,
}

impl<S: Simd> Search for RaySearch<'_, S> {
    fn meet(&mut self, node: &Node) -> (u32, [f32; WIDTH]) {
        let (met, depths) = self.simd.vectorize(
            #[inline(always)]
            || self.slabs.meet(node, self.limit),
        );
        if self.watched {
            self.intersector.report(Work::Boxes { node, met });
        }
        (met, *depths.as_array())
    }

    fn wants(&self, depth: f32) -> bool {
        depth <= self.limit
    }

    fn triangles(&mut self, members: &[Member], vertices: &[u32], _depth: f32) -> ControlFlow<()> {
        let (binding, mut offsets) = (self.posed.binding(), [[0.0; 3]; 3 * WIDTH]);
        binding.prefetch(vertices, &self.posed.skinning().morphs);
        for (offset, &vertex) in offsets.iter_mut().zip(vertices) {
            *offset = self.posed.skinning().position(binding, vertex);
        }
        let lanes: [Member; WIDTH] = std::array::from_fn(|lane| members[lane.min(members.len() - 1)]);
        let block = TriangleBlock::from_lanes(lanes.map(|member| member.triangle), |lane| {
            let [a, b, c] = lanes[lane].corners;
            [offsets[usize::from(a)], offsets[usize::from(b)], offsets[usize::from(c)]]
        });
        self.simd.vectorize(
            #[inline(always)]
            || self.edges.run(&block, (1 << members.len()) - 1, &mut self.intersector),
        );
        if self.watched {
            self.intersector.report(Work::Primitives(members.len()));
        }
        self.limit = self.probe.depth_after(self.intersector.end());
        if self.intersector.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A box's depth is 1 if it is surely inside the volume, and otherwise 0.
struct VolumeSearch<'a> {
    volume: &'a ConvexVolume,
    visit: &'a mut dyn FnMut(u32, Overlap) -> ControlFlow<()>,
}

impl Search for VolumeSearch<'_> {
    fn meet(&mut self, node: &Node) -> (u32, [f32; WIDTH]) {
        let (touching, inside) = dispatch!(Level::new(), simd => self.volume.classify(simd, node));
        (touching, std::array::from_fn(|lane| (inside >> lane & 1) as f32))
    }

    fn wants(&self, _depth: f32) -> bool {
        true
    }

    fn triangles(&mut self, members: &[Member], _vertices: &[u32], depth: f32) -> ControlFlow<()> {
        let overlap = if depth == 1.0 { Overlap::Inside } else { Overlap::Partial };
        members.iter().try_for_each(|member| (self.visit)(member.triangle, overlap))
    }
}
