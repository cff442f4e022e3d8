//! A camera's projection, kept at hand for many points.

use super::convex::Spot;
use crate::camera::Camera;
use crate::math::{Linear, Vec3};

#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// As [`Camera::logical_rows`], of points measured from `origin`.
    rows: [Linear; 3],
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

    /// The world half-space in which w is at least `least`.
    pub fn beyond(&self, least: f64) -> Linear {
        Linear { constant: self.rows[2].constant - least, ..self.rows[2] }.about(-self.origin)
    }
}
