//! Planes, and the linear functions that are zero on them.

use std::ops::{Add, Mul, Sub};

use super::{Ray, Scalar, Vec3};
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

/// The function `gradient · p + constant`: one row of a matrix, or the half-space where it is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HalfSpace {
    pub gradient: Vec3,
    pub constant: f64,
}

impl HalfSpace {
    #[inline]
    pub fn at(self, point: Vec3) -> f64 {
        self.gradient.dot(point) + self.constant
    }

    /// The same function, of `p - pivot`.
    #[inline]
    pub fn about(self, pivot: Vec3) -> Self {
        Self { gradient: self.gradient, constant: self.at(pivot) }
    }

    /// The one point at which all three are zero.
    pub fn common_zero([a, b, c]: [Self; 3]) -> Option<Vec3> {
        let (bc, ca, ab) = (b.gradient.cross(c.gradient), c.gradient.cross(a.gradient), a.gradient.cross(b.gradient));
        let point = (bc * a.constant + ca * b.constant + ab * c.constant) / -a.gradient.dot(bc);
        // Adding zero turns -0 into 0.
        point.is_finite().then_some(point + Vec3::ZERO)
    }

    /// Narrows `[start, end]` to the part of the line `origin + t · direction` that lies in this half-space.
    #[inline]
    pub fn clip(self, origin: Vec3, direction: Vec3, [start, end]: [f64; 2]) -> [f64; 2] {
        let (height, rate) = (self.at(origin), self.gradient.dot(direction));
        if rate > 0.0 {
            [start.max(-height / rate), end]
        } else if rate < 0.0 {
            [start, end.min(-height / rate)]
        } else if height >= 0.0 {
            [start, end]
        } else {
            [f64::INFINITY, end.min(f64::MAX)]
        }
    }
}

impl From<&Plane> for HalfSpace {
    fn from(plane: &Plane) -> Self {
        Self { gradient: plane.normal, constant: -plane.normal.dot(plane.point) }
    }
}

impl Add for HalfSpace {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { gradient: self.gradient + other.gradient, constant: self.constant + other.constant }
    }
}

impl Sub for HalfSpace {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for HalfSpace {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { gradient: self.gradient * factor, constant: self.constant * factor }
    }
}
