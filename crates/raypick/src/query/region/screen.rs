//! A camera's projection, kept at hand for many points.

use super::convex::{self, Bounds, Spot};
use crate::camera::Camera;
use crate::math::{Aabb, HalfSpace, Vec3};
use crate::scene::InstanceRef;
use crate::tolerance::SCREEN_MARGIN;

#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// As [`Camera::logical_rows`], of points measured from `origin`.
    rows: [HalfSpace; 3],
    origin: Vec3,
}

impl Screen {
    pub fn new(camera: &Camera) -> Self {
        Self { rows: camera.logical_rows(), origin: camera.position }
    }

    /// A point's x, y and w, before the divide.
    #[inline]
    pub fn homogeneous(&self, point: Vec3) -> Vec3 {
        let ([x, y, w], offset) = (&self.rows, point - self.origin);
        Vec3::new(x.at(offset), y.at(offset), w.at(offset))
    }

    /// Where a point in front of the eye appears.
    #[inline]
    pub fn project(&self, point: Vec3) -> Spot {
        let Vec3 { x, y, z: w } = self.homogeneous(point);
        [x / w, y / w]
    }

    /// The divisor of the projection: positive in front of the eye.
    #[inline]
    pub fn w(&self, point: Vec3) -> f64 {
        self.rows[2].at(point - self.origin)
    }

    /// A box on screen around some points. It is endless if one of them is behind the eye.
    pub fn bounds<const N: usize>(&self, points: [Vec3; N]) -> Bounds {
        if points.iter().all(|&point| point.is_finite() && self.w(point) > 0.0) {
            convex::grown(convex::bounds(&points.map(|point| self.project(point))), SCREEN_MARGIN)
        } else {
            [[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]]
        }
    }

    /// The same, around all that an object draws.
    pub fn footprint(&self, instance: InstanceRef) -> Bounds {
        let (geometry, padding) =
            (&instance.object.geometry, instance.object.geometry.form().padding().unwrap_or_default());
        let mut corners = geometry.bounds().corners().map(|corner| instance.world_from_local().point(corner));
        if padding.world > 0.0 {
            let (Aabb { min, max }, reach) = (Aabb::around(corners), Vec3::splat(padding.world));
            corners = Aabb::new(min - reach, max + reach).corners();
        }
        convex::grown(self.bounds(corners), padding.pixels)
    }

    /// The world half-space in which w is at least `least`.
    pub fn beyond(&self, least: f64) -> HalfSpace {
        HalfSpace { constant: self.rows[2].constant - least, ..self.rows[2] }.about(-self.origin)
    }
}
