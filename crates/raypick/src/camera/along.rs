//! A camera that looks along a ray, so that all that is measured on screen can serve a pointer that has no pixel.

use super::{Camera, Rows, Viewport};
use crate::math::{Cone, HalfSpace, Ray, Vec3};

/// The width and height of its picture. It is odd, so that the ray goes through the centre of a pixel.
const SIDE: u32 = 4097;
/// The least and greatest angle of its middle pixel, in radians. With the least, it still sees 11° to each side.
const PIXEL_ANGLES: [f64; 2] = [1e-4, 1e-2];

impl Camera {
    /// A perspective camera at a ray's origin, with the ray in the middle of its picture and the ray's range for its clip
    /// planes. It is as nearly upright as this one, and its middle pixel spans the same angle, so that what is sized in
    /// pixels keeps its size.
    pub(crate) fn along(&self, ray: &Ray) -> Self {
        let forward = ray.direction;
        let sideways = forward.cross(self.up());
        // If the ray points straight up or down, the cross product is only rounding.
        let sideways = if sideways.length() > f64::EPSILON.sqrt() { sideways } else { self.right() };
        let down = forward.cross(sideways).normalized().unwrap_or(forward.any_perpendicular());

        let zoom = 2.0 / (f64::from(SIDE) * self.pixel_angle().clamp(PIXEL_ANGLES[0], PIXEL_ANGLES[1]));
        let row = |gradient: Vec3, constant| HalfSpace { gradient, constant };
        let rows = Rows {
            x: row(down.cross(forward) * zoom, 0.0),
            y: row(down * zoom, 0.0),
            w: row(forward, 0.0),
            near: row(forward, -ray.start.clamp(0.0, f64::MAX)),
            far: if ray.end == f64::INFINITY { HalfSpace::EVERYWHERE } else { row(-forward, ray.end.max(f64::MIN)) },
            stored_depth: None,
        };
        Self::from_rows(ray.origin, rows, Viewport::new(SIDE, SIDE))
    }

    /// The height of a logical pixel at a depth of 1. An orthographic camera has no such angle, and gets a usual one.
    pub(crate) fn pixel_angle(&self) -> f64 {
        if self.is_orthographic() {
            f64::from(Cone::USUAL.spread)
        } else {
            self.pixel_size * self.rows.w.gradient.length()
        }
    }
}
