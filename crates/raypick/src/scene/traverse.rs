//! The objects that a query may touch.

use super::box_index::Hints;
use super::{InstanceRef, Pass, Scene};
use crate::bvh::{GO_ON, Overlap, SpatialTest, Strided};

impl Scene {
    /// The scene's object, if it has just one.
    #[inline(always)]
    pub(crate) fn only_object(&self) -> Option<InstanceRef<'_>> {
        if self.len() == 1 { self.in_slot(self.occupied) } else { None }
    }

    /// Whether a pass has ever had an object.
    pub(crate) fn has_any(&self, pass: Pass) -> bool {
        !self.top_levels[pass as usize].objects.is_unused()
    }

    /// Visits each object of some passes whose box may matter to a query, roughly cheapest first. `visit` returns the new
    /// limit, and so does this.
    pub(crate) fn traverse<'a>(
        &'a self,
        passes: &[Pass],
        test: &dyn SpatialTest,
        limit: f64,
        visit: &mut impl FnMut(InstanceRef<'a>, Overlap) -> f64,
    ) -> f64 {
        self.traverse_slots(passes, test, limit, false, &mut |slot, overlap| {
            self.in_slot(slot).map_or(GO_ON, |instance| visit(instance, overlap))
        })
    }

    /// Visits all that [`traverse`](Self::traverse) would, in any order, which is quicker.
    pub(crate) fn traverse_all<'a>(
        &'a self,
        test: &dyn SpatialTest,
        limit: f64,
        visit: &mut impl FnMut(InstanceRef<'a>, Overlap),
    ) {
        let visit: &mut dyn FnMut(_, _) -> _ = &mut |slot, overlap| {
            self.in_slot(slot).into_iter().for_each(|instance| visit(instance, overlap));
            GO_ON
        };
        match self.only_object().filter(|instance| instance.form().analytic().is_none()) {
            Some(instance) => visit(instance.handle.slot, Overlap::Partial),
            None => self.traverse_slots(&Pass::IN_ORDER, test, limit, true, visit),
        };
    }

    /// The same objects in the order of memory, for several passes over many of them.
    pub(crate) fn all_within<'a>(
        &'a self,
        test: &dyn SpatialTest,
        limit: f64,
    ) -> impl Iterator<Item = (InstanceRef<'a>, Overlap)> + use<'a> {
        let mut slots = Vec::new();
        self.traverse_slots(&Pass::IN_ORDER, test, limit, true, &mut |slot, overlap| {
            slots.push((slot, overlap));
            GO_ON
        });
        slots.sort_unstable_by_key(|&(slot, _)| slot);
        slots.into_iter().filter_map(|(slot, overlap)| Some((self.in_slot(slot)?, overlap)))
    }

    #[inline]
    pub(super) fn hints(&self, wants_all: bool) -> Hints {
        let leaves = (Strided::of(&self.entries), Some(Strided::of(&self.placements)));
        Hints { indexing: self.indexing, leaves, wants_all }
    }

    fn traverse_slots(
        &self,
        passes: &[Pass],
        test: &dyn SpatialTest,
        limit: f64,
        wants_all: bool,
        visit: &mut dyn FnMut(u32, Overlap) -> f64,
    ) -> f64 {
        let hints = self.hints(wants_all);
        let levels = passes.iter().map(|&pass| &self.top_levels[pass as usize]).filter(|top| !top.objects.is_unused());
        levels.fold(limit, |limit, top| top.traverse(test, limit, hints, visit))
    }
}
