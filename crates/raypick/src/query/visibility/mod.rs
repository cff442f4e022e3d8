//! Whether a point can be seen: no surface or sprite is drawn in front of it at its own pixel.

mod proxies;
mod shortlist;

use std::cmp::Ordering;

use self::shortlist::Shortlists;
use super::observer::Step;
use super::radius::{ScreenHit, Sought, region};
use super::ranking::Rank;
use super::ray::WorldHit;
use super::{Hit, Listener, Query, Rejection};
use crate::bvh::{GO_ON, STOP};
use crate::camera::{Camera, PickFrustum, Pixel, Sightline};
use crate::geometry::ScreenPadding;
use crate::math::{Ray, Vec3};
use crate::scene::{Handle, InstanceRef, Pass, Presence};
use crate::tolerance::MOST_ROUNDING;

/// A point of an object, which may be hidden.
struct Target<'a> {
    instance: InstanceRef<'a>,
    line: Sightline,
    rounding: Vec3,
}

impl Target<'_> {
    /// Whether a surface that its line meets at `distance` is before the point, through it, or behind it. The point's
    /// height above the surface decides, so a line on a surface stays on it at any slant.
    fn order(&self, distance: f64, normal: Vec3, rounding: Vec3) -> Ordering {
        let Sightline { ray, distance: own, .. } = self.line;
        let height = (distance - own) * normal.dot(ray.direction).abs();
        let tolerance = normal.abs().dot(rounding + self.rounding).min(2.0 * MOST_ROUNDING * ray.pixel_size_at(own));
        if height.abs() <= tolerance { Ordering::Equal } else { height.total_cmp(&0.0) }
    }

    fn order_of(&self, surface: &WorldHit, camera: &Camera) -> Ordering {
        let rounding = surface.instance.position_error(
            surface.corners(),
            self.line.ray.at(surface.local.distance),
            camera.position,
        );
        self.order(surface.local.distance, surface.normal, rounding)
    }
}

impl<'a> ScreenHit<'a> {
    fn target(&self) -> Target<'a> {
        Target { instance: self.instance, line: self.line, rounding: self.rounding }
    }

    /// Whether it wins over a surface at its own pixel, as another surface would.
    pub(super) fn is_drawn_over(&self, surface: &WorldHit, frustum: &PickFrustum) -> bool {
        let by_tie = || surface.rank(&self.line.ray).break_tie(&self.rank(frustum)).0;
        self.target().order_of(surface, frustum.camera).then_with(by_tie).is_gt()
    }
}

/// Looks at what one search finds.
pub(super) struct Visibility<'a, 's> {
    query: &'s Query<'a>,
    frustum: &'s PickFrustum<'s>,
    shortlists: Shortlists,
}

impl<'a, 's> Visibility<'a, 's> {
    pub fn new(query: &'s Query<'a>, frustum: &'s PickFrustum, sought: Sought) -> Self {
        let padding = ScreenPadding { world: 0.0, ..query.scene.paddings().widest() };
        Self {
            query,
            frustum,
            shortlists: Shortlists::within(region(frustum, query.reach(sought).unwrap_or(0.0), padding)),
        }
    }

    /// Whether nothing hides it. The observer hears the verdict.
    pub fn sees(&mut self, found: &ScreenHit<'a>, listener: Listener) -> bool {
        // The facets that stand for a curved surface lie just inside it.
        let spared = found.instance.form().analytic().map(|_| found.instance.handle);
        let (camera, pixel, target) = (self.frustum.camera, Pixel::Logical(self.frustum.pointer()), found.target());
        let mut occluder = self.query.occluder_of(camera, &target, spared, &mut self.shortlists);
        // A line or point that covers the pointer may show there, although its middle is hidden.
        if occluder.is_some()
            && found.gap == 0.0
            && found.hit.pixels > 0.0
            && let Ok(ray) = camera.ray(pixel)
        {
            let distance = (found.hit.point - ray.origin).dot(camera.forward()) / ray.direction.dot(camera.forward());
            let at_pointer = Target { line: Sightline { pixel, ray, distance }, ..target };
            occluder = self.query.occluder_of(camera, &at_pointer, spared, &mut self.shortlists).and(occluder);
        }
        listener.tell(Step::Judged(&found.hit, occluder.map_or(Ok(()), |by| Err(Rejection::Behind(by)))));
        occluder.is_none()
    }
}

impl<'a> Query<'a> {
    /// An object that hides a point of the primitive with these stored corners, if any does. A surface that the point
    /// lies on does not, and nor does one that is not drawn or that the options leave out. Whether the point itself is
    /// clipped is not asked.
    pub(crate) fn occluder(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        stored: &[Vec3],
        point: Vec3,
    ) -> Option<Handle> {
        let (line, rounding) = (camera.sightline(point)?, instance.position_error(stored, point, camera.position));
        self.occluder_of(camera, &Target { instance, line, rounding }, None, &mut Shortlists::default())
    }

    fn occluder_of(
        &self,
        camera: &Camera,
        target: &Target,
        spared: Option<Handle>,
        shortlists: &mut Shortlists,
    ) -> Option<Handle> {
        let (own_pass, mut occluder) = (target.instance.placement.pass, None);
        let mut note = |instance: InstanceRef, is_before: &dyn Fn() -> bool| {
            if instance.object.presence != Presence::PickOnly && (instance.placement.pass != own_pass || is_before()) {
                occluder = Some(instance.handle);
            }
            occluder.is_some()
        };
        // Its own pass, and those that are drawn over it.
        let (passes, ray) = (&Pass::IN_ORDER[..=own_pass as usize], self.options.limit(&target.line.ray));
        let mut is_hidden = passes.iter().any(|&pass| {
            let ray = &Ray { end: if pass == own_pass { ray.end.min(target.line.distance) } else { ray.end }, ..ray };
            self.any_along(&[pass], ray, &mut |instance| {
                Some(instance.handle) != spared
                    && shortlists.any_hit(self, instance, ray, &mut |hit| {
                        note(instance, &|| target.order_of(hit, camera).is_lt())
                    })
            })
        });
        for &pass in passes.iter().filter(|_| self.reach(Sought::Billboards).is_some()) {
            let frustum = &PickFrustum::new(camera, target.line.pixel);
            let limits = |is_hidden| [if is_hidden { STOP } else { GO_ON }; 2];
            self.search_screen(pass, Sought::Billboards, frustum, limits(is_hidden), Listener::NOBODY, &mut |sprite| {
                let ScreenHit { instance, hit, rounding, .. } = *sprite;
                is_hidden = note(instance, &|| target.order(hit.distance, hit.normal, rounding).is_lt());
                limits(is_hidden)
            });
        }
        occluder
    }

    /// The rank that a pick gives to a hit on `instance` that it measured on screen.
    pub(crate) fn rank_on_screen(&self, frustum: &PickFrustum, instance: InstanceRef, hit: &Hit) -> Rank {
        let rounding = instance.position_error(&hit.stored_corners(instance), hit.point, frustum.camera.position);
        let offset = || frustum.camera.project(hit.point).map_or([0.0; 2], |at| frustum.offset_of(at.pixel()));
        let gap = instance.form().gap(hit.pixels, offset);
        Rank::on_screen(instance, frustum, (hit.point, rounding), gap, (hit.front_face, hit.primitive()))
    }
}
