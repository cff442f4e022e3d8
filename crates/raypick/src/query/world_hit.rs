//! A crossing in the world's terms: its hit, and how far rounding may have moved it.

use super::Hit;
use crate::geometry::{Detail, LocalHit};
use crate::math::{F32_ROUNDING, Plane, Ray, Vec3};
use crate::scene::{F64_NOISE, InstanceRef, Presence, Winding};

/// A crossing of an object, seen from the world.
#[derive(Clone, Copy)]
pub(crate) struct WorldHit<'a> {
    pub instance: InstanceRef<'a>,
    /// With its world distance, and the object's winding applied.
    pub crossing: LocalHit,
    /// Of unit length, in world space.
    pub normal: Vec3,
    /// The section plane, for a contact with a cap.
    pub cap: Option<&'a Plane>,
}

impl<'a> WorldHit<'a> {
    /// `None` for a face that the object's transform has collapsed.
    #[inline(always)]
    pub fn new(instance: InstanceRef<'a>, mut crossing: LocalHit) -> Option<Self> {
        if instance.object.winding == Winding::Clockwise && crossing.triangle.is_some() {
            (crossing.normal, crossing.front_face) = (-crossing.normal, !crossing.front_face);
        }
        // Adding zero turns -0 into 0.
        let normal = instance.placement.world_from_local.normal(crossing.normal).normalized()? + Vec3::ZERO;
        Some(Self { instance, crossing, normal, cap: None })
    }

    /// Where a ray crosses the cap that a section plane leaves. A cap faces the part that was cut away.
    pub fn on_cap(instance: InstanceRef<'a>, plane: &'a Plane, ray: &Ray, distance: f64) -> Self {
        let normal = Vec3::ZERO - plane.normal();
        let crossing = LocalHit::on_shape(distance, normal, normal.dot(ray.direction) < 0.0);
        Self { instance, crossing, normal, cap: Some(plane) }
    }

    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> Hit {
        let (InstanceRef { handle, object, placement, .. }, LocalHit { distance, front_face, .. }) =
            (self.instance, self.crossing);
        let detail = match self.cap {
            Some(&plane) => Detail::Cap(plane),
            None => object.geometry.describe(&self.crossing, &placement.world_from_local),
        };
        Hit {
            object: handle,
            id: object.id,
            point: ray.at(distance),
            normal: self.normal,
            distance,
            pixels: 0.0,
            front_face,
            detail,
        }
    }

    /// What a pick gives when this is the nearest: nothing, on a blocker.
    #[inline(always)]
    pub fn answer(&self, ray: &Ray) -> Option<Hit> {
        if self.instance.object.presence == Presence::Blocker { None } else { Some(self.hit(ray)) }
    }

    /// How far along the ray the surface could be from where it was meant to be.
    ///
    /// The caller's vertices v and matrix (L, T) were each rounded to `f32` once, which moves a point by at most
    /// `u(2|L||v| + |T|)` on each axis. Only the part of that along the normal shows, divided by the ray's slant.
    /// Huge coordinates may well be exact, so it is never more than half a pixel: what the user can see is no tie.
    pub fn slack(&self, ray: &Ray) -> f64 {
        let placement = self.instance.placement;
        let size = match self.crossing.triangle {
            Some(on) => on.corners[0].abs().max(on.corners[1].abs()).max(on.corners[2].abs()),
            None => placement.reach_by_axis(),
        };
        let height = |shift: Vec3| F32_ROUNDING * self.normal.abs().dot(shift);
        let (spread, translation) = (placement.world_from_local.spread(size), placement.world_from_local.translation);
        let rounding = (2.0 * height(spread) + height(translation.abs())) / self.normal.dot(ray.direction).abs();
        let distance = self.crossing.distance;
        (rounding.min(placement.tie_limit()) + noise(ray, distance)).min(0.5 * ray.pixel_size_at(distance))
    }
}

/// A bound on the error of the `f64` steps that find a distance.
#[inline]
pub(crate) fn noise(ray: &Ray, distance: f64) -> f64 {
    let origin = ray.origin.abs();
    F64_NOISE * (origin.x + origin.y + origin.z + distance.abs())
}
