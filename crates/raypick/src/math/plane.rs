//! Planes.

use super::{HalfSpace, Ray, Scalar, Vec3};
use crate::Result;

/// A plane through a point. It is given by a point and not by an offset, whose sign is easy to get wrong.
///
/// ```
/// # use raypick::{Plane, Ray};
/// let ground = Plane::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0])?;
/// let ray = Ray::new([0.0, 2.0, 0.0], [0.0, -1.0, 0.0])?;
/// assert_eq!(ground.distance_along(&ray), Some(3.0));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub(crate) point: Vec3,
    /// Of unit length.
    pub(crate) normal: Vec3,
}

impl Plane {
    /// The plane through `point` whose front faces along `normal`, which may have any length but zero.
    pub fn new<A: Scalar, B: Scalar>(point: impl Into<[A; 3]>, normal: impl Into<[B; 3]>) -> Result<Self> {
        Ok(Self {
            point: Vec3::of(point).finite("the plane's point")?,
            normal: Vec3::of(normal).direction("the plane's normal")?,
        })
    }

    /// The point that it was made from.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// The unit normal.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// How far `point` lies in front of the plane; negative behind it.
    pub fn signed_distance<S: Scalar>(&self, point: impl Into<[S; 3]>) -> f64 {
        self.normal.dot(Vec3::of(point) - self.point)
    }

    /// The half-space that it keeps as a section, with what lies in the plane to within `rounding` on each axis.
    pub(crate) fn keeping(&self, rounding: Vec3) -> HalfSpace {
        HalfSpace::from(self) + HalfSpace { gradient: Vec3::ZERO, constant: self.normal.abs().dot(rounding) }
    }

    /// The distance at which `ray` crosses the plane, from either side, if it does so within its range.
    pub fn distance_along(&self, ray: &Ray) -> Option<f64> {
        let distance = -self.signed_distance(ray.origin()) / self.normal.dot(ray.direction());
        (distance.is_finite() && ray.range().contains(&distance)).then_some(distance)
    }
}
