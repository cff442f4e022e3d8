//! Whether a point can be seen: no surface or sprite is drawn in front of it at its own pixel.

mod proxies;
mod window;

use std::cmp::Ordering;

pub(super) use self::window::Visibility;
use super::buffer::Winner;
use super::radius::{ScreenHit, Sought};
use super::ranking::Rank;
use super::ray::WorldHit;
use super::{Hit, Listener, Query};
use crate::bvh::{GO_ON, STOP};
use crate::camera::{Camera, PickFrustum, Sightline};
use crate::math::{Ray, Vec3};
use crate::scene::{Handle, InstanceRef, Pass, Presence};
use crate::tolerance::MOST_ROUNDING;

/// A point of an object, which may be hidden.
struct Target<'a> {
    instance: InstanceRef<'a>,
    line: Sightline,
    rounding: Vec3,
}

impl<'a> Target<'a> {
    fn new(camera: &Camera, instance: InstanceRef<'a>, stored: &[Vec3], point: Vec3) -> Option<Self> {
        Some(Self {
            instance,
            line: camera.sightline(point)?,
            rounding: instance.position_error(stored, point, camera.position),
        })
    }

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

impl<'a> Query<'a> {
    /// One of a few triangles and shapes that lies on the ray to a point of the primitive with these stored corners. This
    /// takes no index.
    pub(super) fn occluder_among(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        stored: &[Vec3],
        point: Vec3,
        suspects: &[Winner],
    ) -> Option<Handle> {
        self.occluder_in(camera, &Target::new(camera, instance, stored, point)?, suspects)
    }

    /// Whether the ray to such a point meets its own object first. If that is not the only suspect, it also asks about the rest.
    pub(super) fn is_hidden(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        stored: &[Vec3],
        point: Vec3,
        is_alone: bool,
    ) -> bool {
        let Some(target) = &Target::new(camera, instance, stored, point) else { return false };
        let ray = self.options.limit(&target.line.ray);
        let hides_itself = instance.form().is_surface()
            && instance.object.presence != Presence::PickOnly
            && self
                .nearest_on(instance, &ray, ray.end.min(target.line.distance), Listener::NOBODY)
                .is_some_and(|hit| target.order_of(&hit, camera).is_lt());
        hides_itself
            || !is_alone
                && self
                    .occluder_of(camera, target, Some(instance.handle).filter(|_| instance.form().is_surface()))
                    .is_some()
    }

    /// Whether the ray to the centre of a splat stops there. It passes through a floater, and never gets to one that lies deep.
    fn stops_at(&self, camera: &Camera, target: &Target<'a>) -> bool {
        let ray = &self.options.limit(&target.line.ray);
        self.hit_on(target.instance, None, ray).is_some_and(|hit| target.order_of(&hit, camera).is_eq())
    }

    fn occluder_in(&self, camera: &Camera, target: &Target, suspects: &[Winner]) -> Option<Handle> {
        let ray = self.options.limit(&target.line.ray);
        let ray = &Ray { end: ray.end.min(target.line.distance), ..ray };
        suspects.iter().find_map(|suspect| {
            let instance =
                self.scene.in_slot(suspect.slot).filter(|it| it.placement.pass == target.instance.placement.pass)?;
            target.order_of(&self.hit_on(instance, suspect.number(), ray)?, camera).is_lt().then_some(instance.handle)
        })
    }

    /// An object whose surface or sprite lies on the ray to a point, if any does. A surface that the point lies on does not,
    /// and nor does one that is not drawn or that the options leave out. Whether the point itself is clipped is not asked.
    fn occluder_of(&self, camera: &Camera, target: &Target, spared: Option<Handle>) -> Option<Handle> {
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
            self.any_hit_along(pass, ray, spared, &mut |hit| {
                note(hit.instance, &|| target.order_of(hit, camera).is_lt())
            })
        });
        for &pass in passes.iter().filter(|_| self.reach(Sought::Billboards).is_some()) {
            let frustum = &PickFrustum::new(camera, target.line.pixel);
            let limits = |is_hidden| [if is_hidden { STOP } else { GO_ON }; 2];
            self.search_screen(
                pass,
                Sought::Billboards,
                frustum,
                limits(is_hidden),
                (Listener::NOBODY, None),
                &mut |sprite| {
                    let ScreenHit { instance, hit, rounding, .. } = *sprite;
                    is_hidden = note(instance, &|| target.order(hit.distance, hit.normal, rounding).is_lt());
                    limits(is_hidden)
                },
            );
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
