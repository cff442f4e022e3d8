//! A tree over a list's vertices, for a brush or a marquee that keeps asking for them. The tree over its triangles leads to
//! each vertex about six times.

use super::List;
use super::edit::Moved;
use super::tree::Tree;
use crate::bvh::{Indexing, TimeSlice, large_vec};
use crate::geometry::{Corners, Primitives, Traversal, is_sound};
use crate::math::{Aabb, Vec3};

/// The index is earned by this many queries, or by fewer that find as many vertices as there are.
const QUERIES_TO_EARN: usize = 256;

impl<const N: usize> List<N> {
    /// [`Primitives::with_indexed_vertices`].
    pub(super) fn ask_for_vertices(&self, indexing: Indexing, run: &mut dyn FnMut(Option<&dyn Primitives>) -> usize) {
        if let Some(tree) = self.index.vertices.get() {
            run(Some(&Vertices { list: self, tree }));
            return;
        }
        let (found, price) = (run(None), self.positions.len());
        // Points that are their own vertices have such a tree already.
        if !self.are_their_own_vertices() && self.tree().is_some() {
            let start = || self.snapshot().index_vertices();
            let follow = |tree: &mut Tree<1>, moved: &[Moved]| _ = tree.follow(self.view().vertices(), moved);
            self.index.vertices.note_scan((indexing, found.max(price.div_ceil(QUERIES_TO_EARN)), price), start, follow);
        }
    }

    /// Each point has the number of its vertex. Only those of primitives that can be hit are in the tree.
    async fn index_vertices(self) -> Tree<1> {
        let (time, mut is_used) = (&mut TimeSlice::default(), vec![false; self.positions.len()]);
        for run in time.runs(self.count()) {
            time.spend(4 * run.len()).await;
            for primitive in run.filter(|&primitive| is_sound(&self.view().corners(primitive).map(Vec3::of))) {
                self.indices.primitive::<N>(primitive).iter().for_each(|&vertex| is_used[vertex as usize] = true);
            }
        }
        let view = self.view().vertices();
        let tree = Tree::build(view, is_used.len(), |vertex| is_used[vertex], time).await;
        let mut blocks = large_vec(tree.bvh.leaves.len());
        for run in time.runs(tree.bvh.leaves.len()) {
            time.spend(4 * run.len()).await;
            blocks.extend(tree.bvh.leaves[run].iter().map(|&leaf| view.block(leaf)));
        }
        _ = tree.blocks.set(blocks);
        tree
    }
}

/// A list's vertices as points.
struct Vertices<'a, const N: usize> {
    list: &'a List<N>,
    tree: &'a Tree<1>,
}

impl<const N: usize> Primitives for Vertices<'_, N> {
    fn stored_bounds(&self) -> Aabb {
        self.list.bounds
    }

    fn count(&self) -> usize {
        self.list.positions.len()
    }

    fn corners(&self, vertex: u32) -> Corners {
        [Vec3::of(self.list.positions.offsets()[vertex as usize])].into_iter().collect()
    }

    fn are_their_own_vertices(&self) -> bool {
        true
    }

    fn origin(&self) -> Vec3 {
        self.list.origin()
    }

    fn traverse(&self, traversal: &mut Traversal) {
        self.tree.traverse(self.list.view().vertices(), traversal);
    }
}
