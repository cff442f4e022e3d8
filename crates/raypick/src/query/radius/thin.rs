//! Thin objects, which a pick reaches over whatever lies behind them.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::{ObjectHit, ScreenHit, Sought};
use crate::camera::{Camera, PickFrustum};
use crate::math::{Plane, Ray};
use crate::query::observer::Step;
use crate::query::{Hit, Listener, Query, Rejection};
use crate::scene::{InstanceRef, Object, Pass, Presence};
use crate::tolerance::{FINEST_DETAIL, MOST_ROUNDING, SAME_PIXEL};

/// A thin object is followed out from under at most this many faces of the ground.
const MOST_FLOORS: usize = 4;

impl<'a> Query<'a> {
    /// Whether an object is picked over what lies behind it.
    pub(crate) fn is_thin(&self, object: &Object) -> bool {
        Sought::Thin.includes(object) && object.presence != Presence::Blocker && self.reach(Sought::Thin).is_some()
    }

    /// The thin object of one pass that takes the pick from what is `under` the pointer: the nearest on screen of those
    /// that can be seen and stand before it.
    pub(super) fn thin_over(
        &self,
        under: Option<&ObjectHit<'a>>,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        listener: Listener,
    ) -> Option<ObjectHit<'a>> {
        if !self.scene.has_thin_objects() || under.is_some_and(|(instance, _)| self.is_thin(instance.object)) {
            return None;
        }
        let ScreenHit { instance, hit, gap, .. } = self.nearest_thin(under, pass, frustum, listener)?;
        // One that lies flat on the surface may be under the pointer itself, and then the ray gives the exact hit.
        let on_ray =
            (gap <= SAME_PIXEL).then(|| Some((instance, self.hit_on(instance, None, ray)?.hit(ray)))).flatten();
        let is_shown = |thin: &ObjectHit| under.is_none_or(|under| stands_before(thin, under, frustum.camera));
        on_ray.filter(is_shown).or(Some((instance, hit)))
    }

    /// A triangle is judged at its nearest point, which on a pole that is sunk into the ground may be under the ground. So
    /// the search is made again above the plane of what was in the way, and finds where the pole comes out.
    fn nearest_thin(
        &self,
        under: Option<&ObjectHit<'a>>,
        pass: Pass,
        frustum: &PickFrustum,
        listener: Listener,
    ) -> Option<ScreenHit<'a>> {
        let (camera, mut floors, mut best) = (frustum.camera, ArrayVec::<_, MOST_FLOORS>::new(), None::<ScreenHit>);
        loop {
            let nearest = Cell::new(None::<ScreenHit>);
            let counts = |thin: &ScreenHit<'a>| {
                nearest.set(nearest.get().filter(|nearest| nearest.order(thin, frustum).is_le()).or(Some(*thin)));
                let front = under.filter(|under| !stands_before(&thin.found(), under, camera));
                front
                    .inspect(|(_, front)| listener.tell(Step::Judged(&thin.hit, Err(Rejection::Behind(front.object)))));
                front.is_none()
            };
            let mut above = *frustum;
            above.floors = &floors;
            let found = self.screen_winner_that(pass, Sought::Thin, &above, listener, &counts);
            let would_lead =
                |thin: &ScreenHit, best: Option<ScreenHit>| best.is_none_or(|best| thin.gap < best.gap - SAME_PIXEL);
            best = found.filter(|found| would_lead(found, best)).or(best);
            let floor = nearest.get().filter(|lost| would_lead(lost, best)).and_then(|lost| {
                let surface_there = || {
                    self.surface_under(
                        pass,
                        &self.options.limit(&lost.line.ray),
                        &PickFrustum::new(camera, lost.line.pixel),
                        Listener::NOBODY,
                    )
                };
                let (_, front) = under
                    .filter(|under| !stands_before(&lost.found(), under, camera))
                    .copied()
                    .or_else(surface_there)?;
                let lift = front.facing_normal() * (FINEST_DETAIL * camera.pixel_size_at(front.point));
                Plane::new(front.point + lift, front.facing_normal()).ok().filter(|_| front.object != lost.hit.object)
            });
            if floor.is_none_or(|floor| floors.try_push(floor).is_err()) {
                return best;
            }
        }
    }

    /// The hit under the pointer that keeps a pick from reaching a hit on a thin object, if there is one.
    pub(crate) fn before_thin(
        &self,
        thin: &(InstanceRef<'a>, Hit),
        ray: &Ray,
        frustum: &PickFrustum,
    ) -> Option<ObjectHit<'a>> {
        let under = self.surface_under(thin.0.placement.pass, &self.options.limit(ray), frustum, Listener::NOBODY);
        under.filter(|under| !stands_before(thin, under, frustum.camera))
    }
}

/// Whether a point beside the pointer stands before the surface under the pointer: it is nearer, or it lies on the surface's
/// tangent plane or on the viewer's side of that.
///
/// Depth alone would not do. The ground just below the foot of a pole on screen is nearer than the pole, and hides none of it.
pub(super) fn stands_before(thin @ (_, beside): &ObjectHit, surface @ (_, under): &ObjectHit, camera: &Camera) -> bool {
    let rounding = |(instance, hit): &ObjectHit| {
        instance.position_error(&hit.stored_corners(*instance), hit.point, camera.position)
    };
    let (offset, normal) = (beside.point - under.point, under.facing_normal());
    let most = 2.0 * MOST_ROUNDING * camera.pixel_size_at(beside.point).abs();
    offset.dot(camera.forward()) < 0.0
        || offset.dot(normal) >= -normal.abs().dot(rounding(thin) + rounding(surface)).min(most)
}
