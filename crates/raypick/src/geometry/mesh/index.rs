//! A mesh's tree: earned by scans, or built on request.

use std::sync::OnceLock;

use super::{Mesh, has_area};
use crate::bvh::{Bvh8, Indexing, Lazy, MAX_COORDINATE};
use crate::geometry::triangle_block::TriangleBlock;
use crate::math::Vec3;
use crate::parallel;

/// A mesh this small is quicker to test whole than through a tree.
pub(super) const FEW_TRIANGLES: usize = 32;

/// One tree with two stores for its leaves.
#[derive(Default)]
pub(super) struct MeshIndex {
    /// Its leaves hold triangle numbers, and the vertices stay in the caller's buffers.
    pub tree: Lazy<Bvh8>,
    /// A copy of each leaf's vertices, which makes rays faster and the index five times as large.
    pub blocks: OnceLock<Vec<TriangleBlock>>,
    without_area: OnceLock<Vec<u32>>,
}

/// A copy starts with nothing built.
impl Clone for MeshIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Mesh {
    /// Builds the fastest index now, on every core. Call it before casting many rays one by one; a pointer does not
    /// need it, and batches do it by themselves.
    pub fn prepare(&self) {
        let (index, triangles) = (&self.0.index, self.triangles());
        if !self.can_be_indexed() || index.blocks.get().is_some() {
            return;
        }
        let view = triangles.view();
        let tree = index.tree.get_or_build(|| Bvh8::over(triangles.len(), move |triangle| view.item(triangle)));
        _ = index.blocks.set(parallel::map(&tree.leaves, 1024, move |&leaf| view.block(leaf)));
    }

    /// Whether picks have stopped scanning it: its index is ready, or it is too small to need one.
    pub fn is_indexed(&self) -> bool {
        self.triangle_count() <= FEW_TRIANGLES || self.0.index.tree.get().is_some()
    }

    /// The bytes that its index holds now, beyond your own buffers.
    pub fn index_memory(&self) -> usize {
        let index = &self.0.index;
        index.tree.get().map_or(0, Bvh8::memory) + index.blocks.get().map_or(0, |blocks| size_of_val(&blocks[..]))
    }

    /// The triangles that have no area. They are found once, so that a selection need not look at what it takes whole.
    pub(crate) fn triangles_without_area(&self) -> &[u32] {
        let view = self.triangles().view();
        let lacks_area = |&triangle: &u32| !has_area(view.corners(triangle as usize).map(Vec3::of));
        self.0.index.without_area.get_or_init(|| (0..self.triangle_count() as u32).filter(lacks_area).collect())
    }

    fn can_be_indexed(&self) -> bool {
        self.triangle_count() > FEW_TRIANGLES && self.0.reach <= MAX_COORDINATE
    }

    /// Records that every triangle was looked at, for want of a tree.
    #[inline]
    pub(super) fn note_scan(&self, indexing: Indexing) {
        if !self.can_be_indexed() {
            return;
        }
        let count = self.triangle_count();
        self.0.index.tree.note_scan(indexing, count, count, || {
            // The build holds the buffers and not the mesh, so that dropping the mesh cancels it.
            let triangles = self.triangles().clone();
            async move {
                let view = triangles.view();
                Bvh8::over_sliced(count, move |triangle| view.item(triangle)).await
            }
        });
    }
}
