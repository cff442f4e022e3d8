//! The triangles of a mesh that may touch a convex region.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};

use super::Mesh;
use super::index::FEW_TRIANGLES;
use crate::bvh::{ConvexVolume, Indexing, MAX_COORDINATE, Overlap, prefetch, set_bits};

impl Mesh {
    /// Visits each triangle that may touch `volume`, in no set order, until `visit` breaks. The volume is in the space of
    /// the stored offsets. Triangles that are not finite may be among them.
    pub(crate) fn visit(
        &self,
        volume: &ConvexVolume,
        indexing: Indexing,
        visit: &mut dyn FnMut(u32, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_runs(volume, indexing, &mut |run, overlap| run.iter().try_for_each(|&id| visit(id, overlap)))
    }

    /// [`visit`](Self::visit), a few triangles at a time. Those that are [`Overlap::Inside`] are finite.
    pub(crate) fn visit_runs(
        &self,
        volume: &ConvexVolume,
        indexing: Indexing,
        visit: &mut impl FnMut(&[u32], Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(tree) = self.0.index.tree.get() {
            let level = Level::new();
            return tree.visit(volume, &mut |leaf, overlap| {
                if overlap == Overlap::Inside {
                    return visit(tree.ids(leaf), overlap);
                }
                let ids = &tree.leaves[leaf.index()];
                let gathered;
                let block = if let Some(blocks) = self.0.index.blocks.get() {
                    &blocks[leaf.index()]
                } else {
                    gathered = self.triangles().view().block(*ids);
                    &gathered
                };
                let corners = [block.corner_lanes(0), block.corner_lanes(1), block.corner_lanes(2)];
                let (touching, inside) = dispatch!(level, simd => volume.classify_spans(simd, corners));
                set_bits(touching & leaf.lanes()).try_for_each(|lane| {
                    visit(&ids[lane..=lane], if inside >> lane & 1 == 1 { Overlap::Inside } else { Overlap::Partial })
                })
            });
        }
        self.note_scan(indexing);
        let triangles = self.triangles();
        let mut keep = |shared_bits: &dyn Fn(usize) -> u8| {
            let mut kept = (0..triangles.len()).filter(|&triangle| shared_bits(triangle) == 0);
            kept.try_for_each(|triangle| visit(&[triangle as u32], Overlap::Partial))
        };
        if self.0.reach > MAX_COORDINATE {
            keep(&|_| 0)
        } else if triangles.len() <= FEW_TRIANGLES || triangles.is_sparse() {
            keep(&|triangle| triangles.corners(triangle).iter().fold(u8::MAX, |bits, &at| bits & volume.outcode(at)))
        } else {
            let codes: Vec<u8> = triangles.positions.offsets().iter().map(|&offset| volume.outcode(offset)).collect();
            let vertices = |triangle| triangles.indices.primitive::<3>(triangle);
            keep(&|triangle| vertices(triangle).iter().fold(u8::MAX, |bits, &vertex| bits & codes[vertex as usize]))
        }
    }

    /// Visits each corner of a triangle that may lie in `volume`: the triangle, its corners, and which it is. `None` if
    /// there is no tree yet.
    pub(crate) fn visit_corners(
        &self,
        volume: &ConvexVolume,
        mut visit: impl FnMut(u32, &[[f32; 3]; 3], usize),
    ) -> Option<()> {
        let (tree, blocks) = (self.0.index.tree.get()?, self.0.index.blocks.get());
        // The leaves are found first and read afterwards, so that they all load at once.
        let mut leaves = Vec::with_capacity(48);
        dispatch!(Level::new(), simd => tree.visit_narrow(simd, volume, |leaf| {
            blocks.inspect(|blocks| prefetch(blocks, leaf.index()));
            leaves.push(leaf);
        }));
        dispatch!(Level::new(), simd => for leaf in leaves {
            let gathered;
            let ids = &tree.leaves[leaf.index()];
            let block = if let Some(blocks) = blocks {
                &blocks[leaf.index()]
            } else {
                gathered = self.triangles().view().block(*ids);
                &gathered
            };
            for corner in 0..3 {
                for lane in set_bits(volume.may_hold(simd, block.corner_lanes(corner)) & leaf.lanes()) {
                    visit(ids[lane], &[0, 1, 2].map(|each| block.corner_lanes(each).map(|axis| axis[lane])), corner);
                }
            }
        });
        Some(())
    }
}
