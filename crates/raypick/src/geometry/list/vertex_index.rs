//! A tree over a list's vertices, for a brush that keeps asking for them. The tree over its triangles leads to each vertex
//! about six times.

use super::List;
use crate::bvh::{Bvh8, Indexing, TimeSlice, large_vec};
use crate::geometry::{Indices, Primitives};

/// The index is earned by eight times this many queries.
const QUERIES_TO_A_SCAN: usize = 32;

impl<const N: usize> List<N> {
    /// The index if it is built. If not, this query counts toward it, provided that the list has its own tree.
    pub(super) fn ask_for_vertex_index(&self, indexing: Indexing) -> Option<&List<1>> {
        let (count, index) = (self.count(), self.tree.get().map(|_| self.vertex_index.get_or_init(Box::default))?);
        if index.get().is_none() {
            index.note_scan(indexing, count.div_ceil(QUERIES_TO_A_SCAN), count, || self.clone().index_vertices());
        }
        index.get()
    }

    /// Each point has the number of its vertex. Only those of primitives that can be hit are in the tree.
    async fn index_vertices(self) -> List<1> {
        let (mut time, mut is_used) = (TimeSlice::default(), vec![false; self.positions.len()]);
        for run in time.runs(self.count()) {
            time.spend(run.len()).await;
            for primitive in run.filter(|&primitive| self.view().prim_ref(primitive).is_some()) {
                self.indices.primitive::<N>(primitive).iter().for_each(|&vertex| is_used[vertex as usize] = true);
            }
        }
        let points = List::assemble(self.positions, Indices::None, Default::default(), self.bounds);
        let view = points.view();
        let tree = Bvh8::over_sliced(is_used.len(), |vertex| view.prim_ref(vertex).filter(|_| is_used[vertex])).await;
        let mut blocks = large_vec(tree.leaves.len());
        for run in time.runs(tree.leaves.len()) {
            time.spend(4 * run.len()).await;
            blocks.extend(tree.leaves[run].iter().map(|&leaf| view.block(leaf)));
        }
        points.tree.get_or_build(|| tree);
        points.blocks.get_or_init(|| blocks);
        points
    }
}
