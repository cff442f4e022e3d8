//! Building the indexes of a whole scene, and counting their memory.

use super::Scene;
use super::top_level::TopLevel;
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
    pub fn prepare(&self) {
        parallel::map(&self.distinct_geometry(), 1, |geometry| geometry.prepare());
        self.top_levels.iter().for_each(TopLevel::prepare);
    }

    /// The bytes that indexes hold now, beyond your own buffers.
    pub fn index_memory(&self) -> usize {
        let geometry: usize = self.distinct_geometry().iter().map(|geometry| geometry.index_memory()).sum();
        geometry + self.top_levels.iter().map(TopLevel::memory).sum::<usize>()
    }

    fn distinct_geometry(&self) -> Vec<&Geometry> {
        let mut last = None;
        let firsts = self.sharers.iter().filter(|(identity, _)| last.replace(*identity) != Some(*identity));
        firsts.filter_map(|&(_, slot)| Some(&self.in_slot(slot)?.object.geometry)).collect()
    }
}
