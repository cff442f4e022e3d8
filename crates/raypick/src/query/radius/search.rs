//! The primitives that come within some pixels of the pointer, under the rules.

use super::primitives::{Each, RadiusSearch};
use super::{ScreenHit, Sought, own_reach};
use crate::bvh::{ConvexRegion, GO_ON, STOP};
use crate::camera::PickFrustum;
use crate::geometry::ScreenPadding;
use crate::math::{HalfSpace, Vec3};
use crate::query::buffer::{Culled, LazyTile, ScreenGap};
use crate::query::observer::Step;
use crate::query::ranking::{DEPTH, GAP, Limits};
use crate::query::{Hit, Listener, Query};
use crate::scene::{InstanceRef, Pass, Presence};
use crate::tolerance::{MOST_ROUNDING, SAME_PIXEL, SCREEN_MARGIN};

/// An index of this many bytes may have thousands of primitives within reach.
const LARGE_INDEX: usize = 1 << 16;

/// A search that reaches more pixels than this does better to narrow as it goes.
const FAR: f64 = 16.0;

impl<'a> Query<'a> {
    /// Passes on each primitive that counts and is within reach, front ones first, until they are beyond the horizons
    /// by more than rounding. It may be hidden, but what is buried in `window` is mostly left out.
    pub(in crate::query) fn search_screen(
        &self,
        pass: Pass,
        sought: Sought,
        frustum: &PickFrustum,
        horizons: Limits,
        (listener, window): (Listener, Option<&dyn LazyTile>),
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
        let region = &front_first(&sides, frustum);
        let test = Culled { other: region, window, half_width: self.scene.paddings().widest().pixels };
        self.scene.traverse(&[pass], &test, limits[DEPTH], &mut |instance, _| {
            match self.admit(instance) {
                _ if !sought.includes(instance.object) => {}
                Err(reason) => listener.tell(Step::Skipped(instance.handle, reason)),
                // The pointer's own ray has missed it.
                Ok(())
                    if instance.object.presence == Presence::Blocker
                        && matches!(sought, Sought::Surfaces | Sought::Thin) => {}
                Ok(()) => {
                    let own = [limits[GAP].min(own_reach(instance.object, reach)), limits[DEPTH]];
                    self.search_object(instance, frustum, own, (listener, window), &mut |hit| {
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
        self.search_object(instance, frustum, [radius, GO_ON], (listener, None), &mut |hit| {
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
        (listener, window): (Listener, Option<&dyn LazyTile>),
        each: &mut Each<'a, '_>,
    ) {
        let wider = frustum.widened(instance.form().half_width());
        let mut search = RadiusSearch::new(self, instance, &wider, limits, listener, each);
        let is_solid = instance.object.capped && instance.form().is_surface();
        if is_solid {
            search.caps();
        }
        search.surface(frustum, window);
        // Where no face is culled, the faces have found the rims.
        for plane in self.sections_of(instance.object).filter(|_| is_solid && self.culls_any(instance.object)) {
            search.rim = Some(plane);
            search.surface(frustum, window);
        }
    }
}

impl RadiusSearch<'_, '_> {
    /// Searches all of the object but its caps.
    fn surface(&mut self, frustum: &PickFrustum, window: Option<&dyn LazyTile>) {
        let (instance, indexing) = (self.instance, self.query.scene.indexing());
        if let Some(surface) = instance.form().analytic() {
            return self.analytic(surface);
        }
        let (padding, mut count) = (instance.form().padding().unwrap_or_default(), 0);
        let mut visit = |search: &mut Self, index, corners: &[Vec3]| {
            count += 1;
            search.primitive(index, corners);
            if std::mem::take(&mut search.met_hole) {
                search.beyond_hole(index, corners);
            }
        };
        // Of thousands of primitives within reach, those that cover the pointer are best taken front first, and the rest by
        // their gaps. With no index there is one scan: a surface's by gaps, and that of lines and points by their small radius.
        let inner = match (instance.primitives().index_memory() > LARGE_INDEX, instance.form().is_surface()) {
            (true, _) => self.limits[GAP].min(SCREEN_MARGIN),
            (false, true) => STOP,
            (false, false) => {
                if self.limits[GAP] > FAR {
                    STOP
                } else {
                    self.limits[GAP]
                }
            }
        };
        if inner != STOP {
            let sides = region(frustum, inner, padding);
            self.ring = [STOP, inner];
            instance.traverse(
                &Culled { other: &front_first(&sides, frustum), window, half_width: padding.pixels },
                self.limits[DEPTH],
                indexing,
                &mut |index, corners, _| {
                    visit(self, index, corners);
                    self.limits[DEPTH]
                },
            );
        }
        if inner < self.limits[GAP] {
            self.ring = [inner, GO_ON];
            let mut by_gap = ScreenGap::new(frustum, padding);
            // An observer also hears of what the sections have cut away, and a sprite reaches beyond its position.
            if !self.listener.is_listening()
                && self.query.has_sections(instance.object)
                && instance.form().billboards().is_none()
            {
                by_gap.cuts.extend(self.cuts(instance.most_position_error(frustum.camera.position) * 2.0));
            }
            instance.traverse(
                &Culled { other: &by_gap, window, half_width: padding.pixels },
                self.limits[GAP],
                indexing,
                &mut |index, corners, _| {
                    visit(self, index, corners);
                    self.limits[GAP]
                },
            );
        }
        self.listener.tell(Step::Primitives(instance.handle, count));
    }
}

fn front_first<'s>(sides: &'s [HalfSpace], frustum: &PickFrustum) -> ConvexRegion<'s> {
    ConvexRegion { order: Some(frustum.depth_plane()), ..ConvexRegion::within(sides) }
}

/// The half-spaces around the vertices of all that is drawn within `reach` of the pointer.
fn region(frustum: &PickFrustum, reach: f64, padding: ScreenPadding) -> [HalfSpace; 6] {
    let mut region = frustum.widened(padding.pixels + SCREEN_MARGIN).region(reach + padding.pixels + SCREEN_MARGIN);
    for side in region.iter_mut().take(4).filter(|_| padding.world > 0.0) {
        *side = side.grown(padding.world);
    }
    region
}
