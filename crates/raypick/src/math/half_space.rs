//! Half-spaces, as the linear functions that bound them.

use std::ops::{Add, Mul, Sub};

use super::{Plane, Vec3};

/// The function `gradient · p + constant`: one row of a matrix, or the half-space where it is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HalfSpace {
    pub gradient: Vec3,
    pub constant: f64,
}

impl HalfSpace {
    pub const EVERYWHERE: Self = Self { gradient: Vec3::ZERO, constant: 1.0 };

    /// All that lies along `gradient` from a point.
    pub fn beyond(point: Vec3, gradient: Vec3) -> Self {
        Self { gradient, constant: -gradient.dot(point) }
    }

    /// With its plane moved outward by a distance.
    pub fn grown(self, distance: f64) -> Self {
        Self { constant: self.constant + distance * self.gradient.length(), ..self }
    }

    /// Whether all of some points lie outside it.
    pub fn excludes(self, points: &[Vec3]) -> bool {
        points.iter().all(|&point| self.at(point) < 0.0)
    }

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

    /// The shares of the way along a segment between which it lies in all of some half-spaces, if it does anywhere.
    #[inline]
    pub fn clip_segment(sides: &[Self], [from, to]: [Vec3; 2]) -> Option<[f64; 2]> {
        let clip = |range, side: &Self| Some(side.clip(from, to - from, range)).filter(|[start, end]| start <= end);
        sides.iter().try_fold([0.0, 1.0], clip)
    }
}

impl From<&Plane> for HalfSpace {
    fn from(plane: &Plane) -> Self {
        Self::beyond(plane.point, plane.normal)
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
