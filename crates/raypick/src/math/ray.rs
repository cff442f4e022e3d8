//! Rays in world space.

use std::ops::RangeInclusive;

use super::{Scalar, Vec3, power_of_two};
use crate::error::{Error, Result, require};

/// A ray in world space, with the range of distances in which it can hit.
///
/// ```
/// let ray = raypick::Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -10.0])?;
/// assert_eq!(ray.at(2.0).z, 3.0); // distances are in world units, whatever the direction's length
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: Vec3,
    /// Of unit length.
    pub(crate) direction: Vec3,
    pub(crate) start: f64,
    pub(crate) end: f64,
    pub(crate) cone: Cone,
}

/// How wide the pixel is that a ray stands for: `width + spread · distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub width: f32,
    pub spread: f32,
}

impl Cone {
    /// For a ray that comes from no camera: a pixel of a picture that is a thousand high, through a usual lens.
    pub const USUAL: Self = Self { width: 0.0, spread: power_of_two(-10) as f32 };
}

impl Ray {
    /// A ray that hits nothing. It can hold the place of a broken one in a batch.
    pub const EMPTY: Self = Self { origin: Vec3::ZERO, direction: Vec3::Z, start: 1.0, end: 0.0, cone: Cone::USUAL };

    /// The endless ray from `origin` along `direction`, which may have any length but zero.
    #[inline(always)]
    pub fn new<A: Scalar, B: Scalar>(origin: impl Into<[A; 3]>, direction: impl Into<[B; 3]>) -> Result<Self> {
        let (origin, direction) = (Vec3::of(origin), Vec3::of(direction));
        match direction.normalized() {
            Some(direction) if origin.is_finite() => {
                Ok(Self { origin, direction, start: 0.0, end: f64::INFINITY, cone: Cone::USUAL })
            }
            _ => Err(*Self::refusal(origin.to_array(), direction.to_array())),
        }
    }

    /// The arrays and the box let a good ray stay in registers.
    #[cold]
    fn refusal(origin: [f64; 3], direction: [f64; 3]) -> Box<Error> {
        let faults =
            Vec3::of(origin).finite("the ray's origin").and(Vec3::of(direction).direction("the ray's direction"));
        Box::new(faults.expect_err("one of the two was refused"))
    }

    /// The ray from one point that ends at another.
    pub fn between<A: Scalar, B: Scalar>(from: impl Into<[A; 3]>, to: impl Into<[B; 3]>) -> Result<Self> {
        let (from, to) = (Vec3::of(from), Vec3::of(to));
        Ok(Self { end: from.distance(to), ..Self::new(from, to - from)? })
    }

    /// The same line with another range of distances. A negative start reaches behind the origin.
    pub fn with_range(self, range: RangeInclusive<impl Into<f64>>) -> Result<Self> {
        let [start, end] = <[_; 2]>::from(range.into_inner()).map(Into::into);
        require(!start.is_nan() && !end.is_nan(), "the ray's range", "is not a number", start..=end)?;
        Ok(Self { start, end, ..self })
    }

    /// Where distances are measured from.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The unit direction.
    #[inline]
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The distances at which it can hit. A camera's ray runs from the near plane to the far plane.
    #[inline]
    pub fn range(&self) -> RangeInclusive<f64> {
        self.start..=self.end
    }

    /// The same line, endless both ways.
    pub(crate) fn whole_line(&self) -> Self {
        Self { start: f64::NEG_INFINITY, end: f64::INFINITY, ..*self }
    }

    /// The size of its pixel at a distance, in world units.
    #[inline]
    pub(crate) fn pixel_size_at(&self, distance: f64) -> f64 {
        f64::from(self.cone.width) + f64::from(self.cone.spread) * distance.abs()
    }

    /// The point at a distance.
    #[inline]
    pub fn at(&self, distance: impl Into<f64>) -> Vec3 {
        self.origin + self.direction * distance.into()
    }
}
