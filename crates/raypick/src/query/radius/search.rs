//! The primitives that come within some pixels of the pointer, under the rules.

use super::primitives::{Each, RadiusSearch};
use super::{ScreenHit, Sought, own_reach};
use crate::bvh::{ConvexRegion, GO_ON, STOP};
use crate::camera::PickFrustum;
use crate::geometry::ScreenPadding;
use crate::math::{HalfSpace, Vec3, power_of_two};
use crate::query::observer::Step;
use crate::query::ranking::{DEPTH, GAP, Limits};
use crate::query::{Hit, Listener, Query};
use crate::scene::{InstanceRef, Pass, Presence};
use crate::tolerance::{MOST_ROUNDING, SAME_PIXEL, SCREEN_MARGIN};

/// An index of this many bytes may have thousands of primitives within reach, so it is searched in growing rings.
const LARGE_INDEX: usize = 1 << 16;

impl<'a> Query<'a> {
    /// Passes on each primitive that counts and is within reach, front ones first, until they are beyond the horizons
    /// by more than rounding. It may be hidden.
    pub(in crate::query) fn search_screen(
        &self,
        pass: Pass,
        sought: Sought,
        frustum: &PickFrustum,
        horizons: Limits,
        listener: Listener,
        each: &mut Each<'a, '_>,
    ) {
        let Some(reach) = self.reach(sought) else { return };
        let camera = frustum.camera;
        let widened = |[gap, depth]: Limits| {
            let pixel = || camera.pixel_size_at(camera.position + camera.forward() * depth).abs();
            [reach.min(gap + SAME_PIXEL), if depth.is_finite() { depth + 4.0 * MOST_ROUNDING * pixel() } else { depth }]
        };
        let (mut horizons, mut limits) = (horizons, widened(horizons));
        let sides = region(frustum, limits[GAP], self.scene.paddings().widest());
        self.scene.traverse(&[pass], &front_first(&sides, frustum), limits[DEPTH], &mut |instance, _| {
            match self.admit(instance) {
                _ if !sought.includes(instance.form()) => {}
                Err(reason) => listener.tell(Step::Skipped(instance.handle, reason)),
                // The pointer's own ray has missed it.
                Ok(()) if instance.object.presence == Presence::Blocker && sought == Sought::Surfaces => {}
                Ok(()) => {
                    let own = [limits[GAP].min(own_reach(instance.object, reach)), limits[DEPTH]];
                    self.search_object(instance, frustum, own, listener, &mut |hit| {
                        let new = each(hit);
                        if new != horizons {
                            (horizons, limits) = (new, widened(new));
                        }
                        limits
                    });
                }
            }
            limits[DEPTH]
        });
    }

    /// The point of one object that appears nearest to the pointer, if that is within `radius`, which may be infinite.
    /// Clipping, culling, cut-outs, the range and the filter apply; its presence, its layers and other objects do not.
    pub(crate) fn nearest_on_screen(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        radius: f64,
        listener: Listener,
    ) -> Option<Hit> {
        let mut nearest: Option<ScreenHit> = None;
        self.search_object(instance, frustum, [radius, GO_ON], listener, &mut |hit| {
            nearest = nearest.filter(|nearest| nearest.order(hit, frustum).is_le()).or(Some(*hit));
            [hit.gap, GO_ON]
        });
        nearest.map(|nearest| nearest.hit)
    }

    /// The point of one primitive that appears nearest to the pointer, if it is within `reach` and the same rules let it
    /// count.
    pub(in crate::query) fn examine(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        reach: f64,
        (index, stored): (u32, &[Vec3]),
    ) -> Option<ScreenHit<'a>> {
        let mut found = None;
        let mut keep = |hit: &ScreenHit<'a>| [found.insert(*hit).gap, GO_ON];
        RadiusSearch::new(self, instance, frustum, [reach, GO_ON], Listener::NOBODY, &mut keep)
            .primitive(index, stored);
        found
    }

    fn search_object(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        limits: Limits,
        listener: Listener,
        each: &mut Each<'a, '_>,
    ) {
        let wider = frustum.widened(instance.form().half_width());
        let mut search = RadiusSearch::new(self, instance, &wider, limits, listener, each);
        let is_solid = instance.object.capped && instance.form().is_surface();
        if is_solid {
            search.caps();
        }
        search.surface(frustum);
        // Where no face is culled, the faces have found the rims.
        for plane in self.sections_of(instance.object).filter(|_| is_solid && self.culls_any(instance.object)) {
            search.rim = Some(plane);
            search.surface(frustum);
        }
    }
}

impl RadiusSearch<'_, '_> {
    /// Searches all of the object but its caps.
    fn surface(&mut self, frustum: &PickFrustum) {
        let (instance, indexing) = (self.instance, self.query.scene.indexing());
        self.ring = [STOP, if instance.primitives().index_memory() > LARGE_INDEX { 0.25 } else { self.limits[GAP] }];
        if let Some(surface) = instance.form().analytic() {
            return self.analytic(surface);
        }
        while self.ring[0] < self.limits[GAP] {
            let padding = instance.form().padding().unwrap_or_default();
            let (sides, mut count) = (region(frustum, self.ring[1].min(self.limits[GAP]), padding), 0);
            instance.traverse(&front_first(&sides, frustum), self.limits[DEPTH], indexing, &mut |index, corners, _| {
                count += 1;
                self.primitive(index, corners);
                if std::mem::take(&mut self.met_hole) {
                    self.beyond_hole(index, corners);
                }
                self.limits[DEPTH]
            });
            self.listener.tell(Step::Primitives(instance.handle, count));
            // No window is larger than this.
            self.ring = [self.ring[1], if self.ring[1] < power_of_two(14) { 4.0 * self.ring[1] } else { GO_ON }];
        }
    }
}

fn front_first<'s>(sides: &'s [HalfSpace], frustum: &PickFrustum) -> ConvexRegion<'s> {
    ConvexRegion { order: Some(frustum.depth_plane()), ..ConvexRegion::within(sides) }
}

/// The half-spaces around the vertices of all that is drawn within `reach` of the pointer.
pub(in crate::query) fn region(frustum: &PickFrustum, reach: f64, padding: ScreenPadding) -> [HalfSpace; 6] {
    let mut region = frustum.widened(padding.pixels + SCREEN_MARGIN).region(reach + padding.pixels + SCREEN_MARGIN);
    for side in region.iter_mut().take(4).filter(|_| padding.world > 0.0) {
        *side = side.grown(padding.world);
    }
    region
}
