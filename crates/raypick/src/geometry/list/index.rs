//! What a list earns by being asked: first [cells](super::cells), and then a [tree](super::tree), which replaces them.

use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cells::{Cells, FEWEST_IN_CELLS, cell_size};
use super::edit::Moved;
use super::tree::Tree;
use super::{FEW_PRIMITIVES, List};
use crate::bvh::{BUILD_COST, Editable, Indexing, MAX_COORDINATE, SCANS_TO_EARN, TimeSlice};
use crate::geometry::{Primitives, Traversal};

/// Cells are started by this many scans. Geometry that changes every frame gets only a pick or two a version.
const SCANS_TO_EARN_CELLS: usize = 3;

/// A ray tests about this many cells' worth of primitives, and testing a block takes this many times as long as scanning it.
const CELLS_PER_RAY: usize = 2;
const COST_IN_A_CELL: usize = 4;

#[derive(Default)]
pub(super) struct Index<const N: usize> {
    pub tree: Editable<Tree<N>, Moved>,
    /// Whether there may be cells to free.
    has_cells: AtomicBool,
    /// The lock is taken for writing only to free them, and never waited for.
    cells: RwLock<Editable<Cells, Moved>>,
    /// Over its vertices, if queries keep asking for those.
    pub vertices: Editable<Tree<1>, Moved>,
}

/// A clone shares what is built.
impl<const N: usize> Clone for Index<N> {
    fn clone(&self) -> Self {
        let cells = self.cells.try_read().map(|cells| cells.clone()).unwrap_or_default().into();
        Self { tree: self.tree.clone(), has_cells: true.into(), cells, vertices: self.vertices.clone() }
    }
}

impl<const N: usize> List<N> {
    pub(super) fn can_be_indexed(&self) -> bool {
        self.count() > FEW_PRIMITIVES && self.reach <= MAX_COORDINATE
    }

    #[inline(always)]
    pub(super) fn tree(&self) -> Option<&Tree<N>> {
        let tree = self.index.tree.get()?;
        if self.index.has_cells.load(Relaxed) {
            self.free_cells();
        }
        Some(tree)
    }

    #[cold]
    fn free_cells(&self) {
        if let Ok(mut cells) = self.index.cells.try_write() {
            *cells = Editable::default();
            self.index.has_cells.store(false, Relaxed);
        }
    }

    pub(super) fn with_cells<T>(&self, read: impl FnOnce(&Cells) -> T) -> Option<T> {
        self.index.has_cells.load(Relaxed).then(|| self.index.cells.try_read().ok()?.get().map(read))?
    }

    /// Runs a traversal on the best index that there is. Returns `false`, having done nothing, if there is none.
    pub(super) fn traverse_index(&self, traversal: &mut Traversal) -> bool {
        let (view, before) = (self.view(), traversal.tested);
        if let Some(tree) = self.tree() {
            tree.traverse(view, traversal);
        } else if self.with_cells(|cells| cells.traverse(view, traversal)).is_some() {
            self.earn_tree(traversal.indexing, COST_IN_A_CELL * (traversal.tested - before));
        } else {
            return false;
        }
        true
    }

    /// Records that every primitive was looked at, for want of an index.
    pub(super) fn note_scan(&self, indexing: Indexing) {
        let count = self.count();
        if !self.can_be_indexed() || indexing == Indexing::Manual {
        } else if count < FEWEST_IN_CELLS {
            self.earn_tree(indexing, count);
        } else if let Ok(cells) = self.index.cells.try_read() {
            self.index.has_cells.store(true, Relaxed);
            let start = || {
                let copy = self.snapshot();
                async move { Cells::build(copy.view(), count, &mut TimeSlice::default()).await }
            };
            let follow = |cells: &mut Cells, moved: &[Moved]| cells.follow(self.positions.offsets(), moved);
            cells.note_scan((indexing, count, SCANS_TO_EARN_CELLS * count), start, follow);
        }
    }

    /// Records work that a tree would have saved, counted in the primitives of a scan.
    fn earn_tree(&self, indexing: Indexing, cost: usize) {
        let start = || {
            let copy = self.snapshot();
            async move { copy.build_tree(&mut TimeSlice::default()).await }
        };
        let follow = |tree: &mut Tree<N>, moved: &[Moved]| _ = tree.follow(self.view(), moved);
        self.index.tree.note_scan((indexing, cost, SCANS_TO_EARN * self.count()), start, follow);
    }

    /// A build holds a copy and not the list itself, so that dropping the list cancels it.
    pub(super) fn snapshot(&self) -> Self {
        Self::assemble(self.positions.clone(), self.indices.clone(), self.ranges.clone(), self.bounds)
    }

    async fn build_tree(&self, time: &mut TimeSlice) -> Tree<N> {
        Tree::build(self.view(), self.count(), |_| true, time).await
    }

    /// [`Primitives::prepare`]: the tree if these rays and the earlier ones would have paid for it, and otherwise the cells.
    pub(super) fn build_index(&self, queries: Option<usize>) {
        let count = self.count();
        let pays = |queries: usize| {
            let each = if count < FEWEST_IN_CELLS { count } else { CELLS_PER_RAY * cell_size(count) };
            self.index.tree.charge(queries.saturating_mul(COST_IN_A_CELL * each)) / count >= BUILD_COST
        };
        if !self.can_be_indexed() || self.tree().is_some_and(|tree| N != 3 || tree.blocks.get().is_some()) {
        } else if queries.is_none_or(pays) {
            let tree = self.index.tree.get_or_build(|| TimeSlice::run(async |time| self.build_tree(time).await));
            self.free_cells();
            if N == 3 {
                tree.add_blocks(self.view());
            }
        } else if let (None, FEWEST_IN_CELLS.., Ok(cells)) = (self.tree(), count, self.index.cells.try_read()) {
            self.index.has_cells.store(true, Relaxed);
            cells.get_or_build(|| TimeSlice::run(async |time| Cells::build(self.view(), count, time).await));
        }
    }

    /// Brings each index up to date with some vertices, which were finite and still are.
    pub(super) fn follow(&mut self, moved: &[Moved], most_missed: usize) {
        self.tree();
        let view = super::View::<N> { offsets: self.positions.offsets(), indices: self.indices.view() };
        let Index { tree, cells, vertices, .. } = &mut self.index;
        if let Some(cells) = cells.get_mut().ok().and_then(|cells| cells.edit(moved, most_missed)) {
            cells.follow(view.offsets, moved);
        }
        let Some(tree) = tree.edit(moved, most_missed) else { return };
        // Only the vertices of triangles that have an area are in their index.
        if tree.follow(view, moved) {
            *vertices = Editable::default();
        } else if let Some(vertices) = vertices.edit(moved, most_missed) {
            vertices.follow(view.vertices(), moved);
        }
        if tree.is_worn_out() {
            self.index = Index::default();
        }
    }
}
