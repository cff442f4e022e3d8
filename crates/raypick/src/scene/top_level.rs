//! The index over objects.
//!
//! Its boxes are in `f32`, measured from an anchor, so they grow coarse with distance from that. Small objects that crowd
//! together far away therefore go into a [site](super::sites), which is a top level with an anchor of its own.

use super::box_index::{BoxIndex, Hints};
use super::placement::{Anchor, Bounds, Placement};
use super::sites::{Site, Sites};
use crate::bvh::{AnyNodeTest, Overlap, STOP, SpatialTest};
use crate::math::{Affine, Vec3};

#[derive(Default)]
pub(super) struct TopLevel {
    /// The middle of the first object that had one.
    anchor: Option<Anchor>,
    /// The objects that are in no site.
    pub objects: BoxIndex,
    /// There are none until a box is coarse.
    sites: Option<Box<Sites>>,
}

impl TopLevel {
    /// Gives an object the box of its placement. Its `id` is small, and need be unique only here.
    #[inline(always)]
    pub fn set(&mut self, id: u32, placement: &Placement, ellipsoid_scale: Option<f32>) {
        if self.anchor.is_none() {
            self.anchor = placement.center().filter(|center| center.is_finite()).map(Anchor::at);
        }
        let (bounds, is_coarse) =
            placement.padded_bounds(self.anchor.as_ref().unwrap_or(&Anchor::default()), ellipsoid_scale);
        if !((is_coarse || self.sites.is_some()) && self.set_in_site(id, *placement, is_coarse)) {
            self.objects.write(id, bounds);
        }
    }

    /// Puts an object into the site that it belongs in, and out of any other. Returns whether there is one.
    #[inline(never)]
    fn set_in_site(&mut self, id: u32, placement: Placement, is_coarse: bool) -> bool {
        let offset = placement.center().filter(|_| is_coarse).map(|center| center - self.anchor());
        let sites = self.sites.get_or_insert_default();
        let was_in_site = sites.holds(id);
        let Some((top, member)) = sites.enter(id, offset) else { return false };
        top.set(member, &placement, None);
        if !was_in_site {
            self.objects.write(id, Bounds::Nowhere);
        }
        true
    }

    pub fn remove(&mut self, id: u32) {
        if !self.sites.as_mut().is_some_and(|sites| sites.leave(id)) {
            self.objects.write(id, Bounds::Nowhere);
        }
    }

    /// The point that its boxes are measured from.
    #[inline]
    pub fn anchor(&self) -> Vec3 {
        self.anchor.unwrap_or_default().point
    }

    /// Visits the id of each object that may matter to a query, roughly cheapest first. `visit` returns the new limit, and
    /// so does this.
    pub fn traverse(
        &self,
        test: &dyn SpatialTest,
        mut limit: f64,
        hints: Hints,
        visit: &mut dyn FnMut(u32, Overlap) -> f64,
    ) -> f64 {
        for id in self.objects.endless() {
            if limit != STOP {
                limit = limit.min(visit(id, Overlap::Partial));
            }
        }
        test.in_space(&Affine::from_translation(self.anchor()), 0.0, &mut |boxes| {
            limit = self.traverse_sites((test, boxes), limit, hints, visit);
            limit = self.objects.traverse(boxes, limit, hints, &mut |id, overlap, _| visit(id, overlap));
        });
        limit
    }

    pub fn has_sites(&self) -> bool {
        self.sites.is_some()
    }

    /// The same in its sites alone, given the test also in its own space.
    #[inline]
    pub fn traverse_sites(
        &self,
        (test, boxes): (&dyn SpatialTest, &dyn AnyNodeTest),
        limit: f64,
        hints: Hints,
        visit: &mut dyn FnMut(u32, Overlap) -> f64,
    ) -> f64 {
        let Some(sites) = &self.sites else { return limit };
        sites.boxes.traverse(boxes, limit, hints, &mut |site, _, limit| {
            let Site { top, members, .. } = sites.get(site);
            top.traverse(test, limit, hints, &mut |id, overlap| visit(members[id as usize], overlap))
        })
    }

    /// Visits its indexes of boxes, and those of its sites.
    pub fn each_index(&self, visit: &mut dyn FnMut(&BoxIndex)) {
        visit(&self.objects);
        if let Some(sites) = &self.sites {
            visit(&sites.boxes);
            sites.iter().for_each(|site| site.top.each_index(visit));
        }
    }
}
