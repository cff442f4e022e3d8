//! How far rounding may have moved a surface from where it was meant to be.
//!
//! The caller's vertices v and matrix (L, T) were each rounded to `f32` once, which moves a point by at most
//! `u(2|L||v| + |T|)` on each axis. Huge coordinates may well be exact, so no allowance exceeds [`MOST_ROUNDING`] pixels:
//! what the user can see is never put down to rounding.

use crate::camera::Camera;
use crate::math::{F32_ROUNDING, Ray, Vec3};
use crate::scene::InstanceRef;
use crate::tolerance::{F64_ERROR, MOST_ROUNDING, TIE_SHARE};

/// A bound on the error of the `f64` steps that find a distance from `origin`.
#[inline]
pub(super) fn f64_error(origin: Vec3, distance: f64) -> f64 {
    F64_ERROR * (origin.x.abs() + origin.y.abs() + origin.z.abs() + distance.abs())
}

/// Cuts a [`position_error`](InstanceRef::position_error) down to the most that is allowed at the farthest of some corners.
pub(super) fn unnoticeable(error: Vec3, corners: &[Vec3], camera: &Camera) -> Vec3 {
    error.min(Vec3::splat(MOST_ROUNDING * corners.iter().map(|&at| camera.pixel_size_at(at)).fold(0.0, f64::max)))
}

impl InstanceRef<'_> {
    /// The size of some stored corners on each axis. With none, that of all its surface.
    #[inline]
    fn size_of(&self, stored: &[Vec3]) -> Vec3 {
        stored.iter().map(|corner| corner.abs()).reduce(Vec3::max).unwrap_or_else(|| self.placement.reach_by_axis())
    }

    /// The error along a ray, of a hit on the face with these stored corners and this world normal. Only the part of a
    /// shift along the normal shows, divided by the ray's slant.
    #[inline]
    pub(crate) fn distance_error(&self, stored: &[Vec3], normal: Vec3, ray: &Ray, distance: f64) -> f64 {
        let (world_from_local, height) =
            (self.world_from_local(), |shift: Vec3| F32_ROUNDING * normal.abs().dot(shift));
        let shift =
            2.0 * height(world_from_local.spread(self.size_of(stored))) + height(world_from_local.translation.abs());
        let rounding = (shift / normal.dot(ray.direction).abs()).min(self.placement.tie_limit());
        (rounding + f64_error(ray.origin, distance)).min(MOST_ROUNDING * ray.pixel_size_at(distance))
    }

    /// The most that a [`position_error`](Self::position_error) of one of its primitives can be.
    pub(super) fn most_position_error(&self, eye: Vec3) -> Vec3 {
        let (stored, world) = ([Vec3::splat(self.placement.reach())], self.bounds().corners());
        world.into_iter().map(|corner| self.position_error(&stored, corner, eye)).fold(Vec3::ZERO, Vec3::max)
    }

    /// The error on each world axis, of a point of the primitive with these stored corners.
    ///
    /// A line that was placed on a surface has been through a few roundings, so this allows four. Those of T count only up
    /// to a share of the distance from the eye that no pixel shows.
    pub(super) fn position_error(&self, stored: &[Vec3], point: Vec3, eye: Vec3) -> Vec3 {
        let limit = Vec3::splat(self.placement.tie_limit().max(TIE_SHARE * point.distance(eye)));
        let moved = (self.world_from_local().translation.abs() * (4.0 * F32_ROUNDING)).min(limit);
        let in_f64 = Vec3::splat(F64_ERROR * (point.abs() + eye.abs()).max_element());
        // A facet's corners may be far larger than what rounding has touched: see `Placement::reach`.
        let size = self.size_of(stored).min(Vec3::splat(self.placement.reach()));
        self.world_from_local().spread(size) * (8.0 * F32_ROUNDING) + moved + in_f64
    }
}
