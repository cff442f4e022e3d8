//! The nearest crossings of sixteen neighbouring rays, in one walk.

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::Mesh;
use super::nearest::Nearest;
use crate::bvh::{LeafRef, PACKET, Packet, PacketVisitor, RayVisitor, TraversalRay, prefetch};
use crate::geometry::LocalHit;
use crate::geometry::triangle::ExactTest;
use crate::geometry::triangle_block::{EdgeTest, TriangleBlock};
use crate::math::{Affine, Ray};

impl Mesh {
    /// [`find_nearest`](Self::find_nearest) for a packet of world rays, as `limit` cuts them. Returns
    /// `false`, having done nothing, unless the mesh is prepared and the rays run close together.
    pub(crate) fn find_nearest_together(
        &self,
        rays: &[Ray; PACKET],
        limit: impl Fn(&Ray) -> Ray,
        world_from_local: &Affine,
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> bool {
        let (Some(tree), Some(blocks)) = (self.0.index.tree.get(), self.0.index.blocks.get()) else { return false };
        let mut probes = ArrayVec::<(TraversalRay, [f64; 2]), PACKET>::new();
        for ray in rays.iter().map(limit) {
            let Some(local) = world_from_local.localize_solid(&ray) else { return false };
            let Some(probe) = TraversalRay::new(local.origin - self.positions().origin(), local.direction) else {
                return false;
            };
            if probes.first().is_some_and(|(first, _)| !first.runs_beside(&probe, &self.0.bounds)) {
                return false;
            }
            probes.push((probe, [ray.start, ray.end]));
        }
        let Some(probes) = probes.first_chunk() else { return false };
        dispatch!(Level::new(), simd => {
            let mut visitor = NearestOfEach { simd, probes, blocks, reach: self.0.reach, nearest };
            tree.trace_packet(simd, Packet::new(probes), &mut visitor);
        });
        true
    }
}

struct NearestOfEach<'a, S> {
    simd: S,
    probes: &'a [(TraversalRay, [f64; 2]); PACKET],
    blocks: &'a [TriangleBlock],
    reach: f64,
    nearest: &'a mut [Option<LocalHit>; PACKET],
}

impl<S: Simd> PacketVisitor for NearestOfEach<'_, S> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, ray: usize, limit: f32) -> f32 {
        let ((probe, [start, end]), nearest) = (&self.probes[ray], &mut self.nearest[ray]);
        let exact = ExactTest::beside(
            probe,
            [*start, nearest.as_ref().map_or(*end, |nearest| end.min(nearest.biased_distance()))],
        );
        let edges = EdgeTest::new(self.simd, probe, self.reach);
        Nearest { edges, exact, store: self.blocks, probe, nearest }.leaf(leaf, limit)
    }

    #[inline(always)]
    fn prefetch(&self, leaf: LeafRef) {
        prefetch(self.blocks, leaf.index());
    }
}
