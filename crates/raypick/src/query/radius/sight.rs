//! Whether a point can be seen: no surface or sprite is drawn in front of it at its own pixel.

use std::cmp::Ordering;

use super::approach::region;
use super::shortlist::Shortlists;
use super::{Quarry, ScreenHit};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::geometry::{Geometry, ScreenPadding};
use crate::math::{F32_ROUNDING, Ray, Vec3};
use crate::query::nearest::tie_rank;
use crate::query::world_hit::WorldHit;
use crate::query::{Hit, Observer, Query, Rejection};
use crate::scene::{F64_NOISE, Handle, InstanceRef, Pass, Presence};

impl InstanceRef<'_> {
    /// How far rounding may have moved its part around `point`, on each world axis, if that part's stored coordinates
    /// are no larger than `size`.
    ///
    /// One rounding of vertices v and matrix (L, T) to `f32` moves a point by `u(2|L||v| + |T|)`. A line that was placed
    /// on a surface has been through a few, so this allows four. Those of T count only up to a share of the view that
    /// no pixel shows, since a T in `f64` may be huge and exact.
    fn rounding_at(&self, size: Vec3, point: Vec3, camera: &Camera) -> Vec3 {
        let (world_from_local, eye) = (&self.placement.world_from_local, camera.position);
        let limit = Vec3::splat(self.placement.tie_limit().max(128.0 * F32_ROUNDING * point.distance(eye)));
        let moved = (world_from_local.translation.abs() * (4.0 * F32_ROUNDING)).min(limit);
        let noise = Vec3::splat(F64_NOISE * (point.abs() + eye.abs()).max_element());
        // A shape's corners may be far larger than what rounding has touched: see `Placement::reach`.
        let size = size.min(Vec3::splat(self.placement.reach()));
        world_from_local.spread(size) * (8.0 * F32_ROUNDING) + moved + noise
    }

    /// The same, for its primitive with these stored corners.
    pub(crate) fn rounding(&self, corners: &[Vec3], point: Vec3, camera: &Camera) -> Vec3 {
        self.rounding_at(corners.iter().fold(Vec3::ZERO, |size, corner| size.max(corner.abs())), point, camera)
    }
}

impl WorldHit<'_> {
    pub(super) fn rounding(&self, ray: &Ray, camera: &Camera) -> Vec3 {
        let corners = self.crossing.triangle.map_or([self.instance.placement.reach_by_axis(); 3], |on| on.corners);
        self.instance.rounding(&corners, ray.at(self.crossing.distance), camera)
    }
}

/// A point on its own ray.
struct Target<'a> {
    instance: InstanceRef<'a>,
    ray: Ray,
    distance: f64,
    rounding: Vec3,
    /// The size of a pixel there. What is buried deeper is not drawn, however long or far from zero it is.
    pixel: f64,
}

impl Target<'_> {
    /// Whether a surface that the ray meets at `distance` is before the point, through it, or behind it. The point's
    /// height above the surface decides, so a line on a surface stays on it at any slant.
    fn order(&self, distance: f64, normal: Vec3, rounding: Vec3) -> Ordering {
        let height = (distance - self.distance) * normal.dot(self.ray.direction).abs();
        if height.abs() <= normal.abs().dot(rounding + self.rounding).min(self.pixel) {
            Ordering::Equal
        } else {
            height.total_cmp(&0.0)
        }
    }
}

impl<'a> ScreenHit<'a> {
    fn target(&self, camera: &Camera) -> Target<'a> {
        let &Self { instance, ray, hit, rounding, .. } = self;
        Target { instance, ray, distance: hit.distance, rounding, pixel: camera.pixel_size_at(hit.point) }
    }

    /// Whether it wins over a surface at its own pixel, as another surface would.
    pub(super) fn is_drawn_over(&self, surface: &WorldHit, camera: &Camera) -> bool {
        let order =
            self.target(camera).order(surface.crossing.distance, surface.normal, surface.rounding(&self.ray, camera));
        order.then_with(|| tie_rank(surface.instance).cmp(&tie_rank(self.instance))).is_gt()
    }
}

/// Looks at what one search finds.
pub(super) struct Sight<'a, 's> {
    query: &'s Query<'a>,
    frustum: PickFrustum<'s>,
    shortlists: Shortlists,
}

impl<'a, 's> Sight<'a, 's> {
    pub fn new(query: &'s Query<'a>, frustum: &PickFrustum<'s>, quarry: Quarry) -> Self {
        let padding = ScreenPadding { world: 0.0, ..query.scene.paddings().widest() };
        let shortlists = Shortlists::within(region(frustum, query.reach(quarry).unwrap_or(0.0), padding));
        Self { query, frustum: *frustum, shortlists }
    }

    /// Whether nothing hides it. The observer hears the verdict.
    pub fn sees(&mut self, near: &ScreenHit<'a>, observer: &mut impl Observer) -> bool {
        // The facets that stand for a curved shape lie just inside it.
        let spared = matches!(near.instance.object.geometry, Geometry::Shape(_)).then_some(near.instance.handle);
        let (query, camera) = (self.query, self.frustum.camera);
        let mut hider_at = |target: &Target<'a>, pixel: Pixel| {
            let surface = query.surface_before(camera, target, spared, &mut self.shortlists);
            surface.or_else(|| query.sprite_before(camera, target, pixel))
        };
        let (target, pointer) = (near.target(camera), Pixel::Logical(self.frustum.pointer()));
        let mut occluder = hider_at(&target, near.pixel);
        // A line or point that covers the pointer may show there, although its middle is hidden.
        if occluder.is_some()
            && near.gap < near.hit.pixels
            && near.gap == 0.0
            && let Ok(ray) = camera.ray(pointer)
        {
            let distance = (near.hit.point - ray.origin).dot(camera.forward()) / ray.direction.dot(camera.forward());
            occluder = hider_at(&Target { ray, distance, ..target }, pointer).and(occluder);
        }
        match occluder {
            Some(occluder) => observer.rejected(&near.hit, Rejection::Behind(occluder)),
            None => observer.accepted(&near.hit),
        }
        occluder.is_none()
    }
}

impl<'a> Query<'a> {
    /// [`occluder`](Self::occluder), for the point of a hit on `placed`.
    pub(crate) fn occluder_of_hit(&self, camera: &Camera, instance: InstanceRef<'a>, hit: &Hit) -> Option<Handle> {
        let stored = hit.primitive().and_then(|index| instance.object.geometry.corners(index));
        self.occluder(camera, instance, stored.as_deref().unwrap_or(&[instance.placement.reach_by_axis()]), hit.point)
    }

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
        let pixel = camera.project(point)?.pixel();
        let (ray, rounding) = (camera.ray(pixel).ok()?, instance.rounding(stored, point, camera));
        let distance = (point - ray.origin).dot(ray.direction);
        let target = Target { instance, ray, distance, rounding, pixel: camera.pixel_size_at(point) };
        self.surface_before(camera, &target, None, &mut Shortlists::default())
            .or_else(|| self.sprite_before(camera, &target, pixel))
    }

    fn surface_before(
        &self,
        camera: &Camera,
        target: &Target<'a>,
        spared: Option<Handle>,
        shortlists: &mut Shortlists,
    ) -> Option<Handle> {
        passes_over(target.instance).find_map(|pass| {
            let (mut ray, mut occluder) = (self.options.limit(&target.ray), None);
            let on_top = pass != target.instance.placement.pass;
            if !on_top {
                ray.end = ray.end.min(target.distance);
            }
            let onward = |occluder: Option<Handle>| if occluder.is_some() { f64::NEG_INFINITY } else { f64::INFINITY };
            self.scene.along(pass, &ray, &mut |instance: InstanceRef<'a>| {
                if occluder.is_none()
                    && instance.object.presence != Presence::PickOnly
                    && Some(instance.handle) != spared
                {
                    shortlists.world_hits(self, instance, &ray, |world_hit| {
                        let rounding = world_hit.rounding(&ray, camera);
                        if on_top || target.order(world_hit.crossing.distance, world_hit.normal, rounding).is_lt() {
                            occluder = Some(instance.handle);
                        }
                        onward(occluder)
                    });
                }
                onward(occluder)
            });
            occluder
        })
    }

    fn sprite_before(&self, camera: &Camera, target: &Target<'a>, pixel: Pixel) -> Option<Handle> {
        self.reach(Quarry::Sprites)?;
        let (frustum, mut occluder) = (PickFrustum::new(camera, pixel), None);
        for pass in passes_over(target.instance) {
            self.search(
                pass,
                Quarry::Sprites,
                &frustum,
                0.0,
                &mut (),
                &mut |ScreenHit { instance, hit, rounding, .. }, _| {
                    let before = pass != target.instance.placement.pass
                        || target.order(hit.distance, hit.normal, *rounding).is_lt();
                    if before && instance.object.presence != Presence::PickOnly {
                        occluder = Some(instance.handle);
                    }
                    if occluder.is_some() { f64::NEG_INFINITY } else { 0.0 }
                },
            );
        }
        occluder
    }
}

/// An object's own pass, and those that are drawn over it.
fn passes_over(instance: InstanceRef) -> impl Iterator<Item = Pass> + use<> {
    Pass::IN_ORDER.into_iter().take(instance.placement.pass as usize + 1)
}
