//! Building the indexes of a whole scene, and counting their memory.

use super::Scene;
use super::box_index::BoxIndex;
use crate::bvh::Indexing;
use crate::geometry::Geometry;
use crate::parallel;

impl Scene {
    /// Chooses who builds indexes. The default is one background thread.
    pub fn set_indexing(&mut self, indexing: Indexing) {
        self.indexing = indexing;
    }

    /// Who builds indexes.
    pub fn indexing(&self) -> Indexing {
        self.indexing
    }

    /// Builds every index now, in its fastest form, on every core. Call it before casting many rays one by one; a
    /// pointer does not need it, and batches do it by themselves.
    #[doc(alias = "bvh", alias = "build", alias = "commit", alias = "computeBoundsTree")]
    pub fn prepare(&self) {
        parallel::map(&self.distinct_geometry(), 1, |geometry| geometry.primitives().prepare(None));
        self.each_box_index(BoxIndex::prepare);
    }

    /// The bytes that indexes hold now, beyond your own buffers.
    pub fn index_memory(&self) -> usize {
        let mut bytes = self.distinct_geometry().iter().map(|geometry| geometry.primitives().index_memory()).sum();
        self.each_box_index(|boxes| bytes += boxes.memory());
        bytes
    }

    /// Builds the trees over objects, if this many rays would pay for them.
    pub(crate) fn prepare_objects_for(&self, rays: usize) {
        self.each_box_index(|boxes| {
            if boxes.is_worth_preparing(rays) {
                boxes.prepare();
            }
        });
    }

    fn each_box_index(&self, mut visit: impl FnMut(&BoxIndex)) {
        self.top_levels.iter().for_each(|top| top.each_index(&mut visit));
    }

    fn distinct_geometry(&self) -> Vec<&Geometry> {
        let mut last = None;
        let firsts = self.sharers.iter().filter(|(identity, _)| last.replace(*identity) != Some(*identity));
        firsts.filter_map(|&(_, slot)| Some(&self.in_slot(slot)?.object.geometry)).collect()
    }
}
