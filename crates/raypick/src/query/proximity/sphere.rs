//! A moving sphere against one triangle, segment or point: Ericson, "Real-Time Collision Detection", 2004, 5.5.6.

use super::{Bulge, Measure, Touch};
use crate::bvh::{AnyNodeTest, SpatialTest, SphereQuery, SphereRole};
use crate::geometry::Corners;
use crate::math::{Affine, Ray, Vec3, closest_to_origin, face_normal, sides_of};

pub(super) struct SphereSweep {
    pub ray: Ray,
    pub radius: f64,
}

impl SpatialTest for SphereSweep {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let Ray { origin: center, direction, start, .. } = self.ray;
        let role = SphereRole::Sweep { radius: self.radius, direction, start };
        SphereQuery { center, role }.in_space(world_from_space, reach, run);
    }
}

impl Measure for SphereSweep {
    fn origin(&self) -> Vec3 {
        self.ray.origin
    }

    fn size(&self) -> f64 {
        self.radius
    }

    fn is_round(&self) -> bool {
        true
    }

    fn path(&self) -> Option<&Ray> {
        Some(&self.ray)
    }

    fn touch(&self, corners: &[Vec3], limit: f64) -> Option<Touch> {
        let (Ray { direction, start, .. }, radius) = (self.ray, self.radius);
        let entry = entry(corners, direction, radius, limit)?;
        // It entered before the start, so it either overlaps there or has passed.
        let distance = entry.max(start);
        let around: Corners = corners.iter().map(|&corner| corner - direction * distance).collect();
        let offset = closest_to_origin(&around);
        let normal = if offset == Vec3::ZERO { -direction } else { -offset };
        (entry >= start || offset.length() <= radius).then_some(Touch {
            distance,
            point: direction * distance + offset,
            normal,
        })
    }

    fn soonest(&self, corners: &[Vec3], bulge: &Bulge) -> Option<f64> {
        let (ray, widened) = (self.ray, Self { radius: self.radius + bulge.most(), ..*self });
        let distance = widened.touch(corners, f64::INFINITY)?.distance;
        // A plane then still parts the two, and the sphere must first come to that.
        let (gap, toward) = bulge.gap(corners, ray.direction * distance);
        let (room, rate) = (gap - self.radius, toward.dot(ray.direction));
        if room > 0.0 { (rate > 0.0).then(|| distance + room / rate) } else { Some(distance) }
    }
}

/// The distance at which the whole line first comes within `radius` of what the corners span, if that is up to `limit`.
fn entry(corners: &[Vec3], direction: Vec3, radius: f64, limit: f64) -> Option<f64> {
    let mut at_plane = f64::NEG_INFINITY;
    if let [a, b, c] = *corners
        && let Some(normal) =
            face_normal([a, b, c]).and_then(Vec3::normalized).filter(|normal| normal.dot(direction) != 0.0)
    {
        let toward = normal * -normal.dot(direction).signum();
        at_plane = (radius + toward.dot(a)) / toward.dot(direction);
        let point = direction * at_plane - toward * radius;
        if at_plane > limit {
            return None;
        } else if sides_of(corners).all(|[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0) {
            return Some(at_plane);
        }
    }
    let on_corners = corners.iter().filter_map(|&corner| entry_to_circle(corner, direction, radius));
    let on_edges = sides_of(corners).filter_map(|[from, to]| {
        // Seen along the edge, its cylinder is a circle.
        let (edge, squared) = (to - from, (to - from).dot(to - from));
        let across = |vector: Vec3| vector - edge * (vector.dot(edge) / squared);
        let distance = entry_to_circle(across(from), across(direction), radius)?;
        (0.0..=squared).contains(&(direction * distance - from).dot(edge)).then_some(distance)
    });
    // It cannot come sooner than the plane, and rounding must not make it seem to.
    on_corners.chain(on_edges).reduce(f64::min).map(|entry| entry.max(at_plane)).filter(|&entry| entry <= limit)
}

/// The least t at which `velocity · t` is `radius` from `center`. Starting from the nearest approach loses no digits.
#[inline]
fn entry_to_circle(center: Vec3, velocity: Vec3, radius: f64) -> Option<f64> {
    let squared = velocity.dot(velocity);
    let nearest = center.dot(velocity) / squared;
    let miss = center - velocity * nearest;
    let room = radius * radius - miss.dot(miss);
    (room >= 0.0).then(|| nearest - (room / squared).sqrt())
}
