//! The vector type of every result.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use super::{Scalar, greater};
use crate::error::{Result, require};

/// A point or direction in `f64`.
///
/// Results come as this type, and [`to`](Self::to) turns them into yours. Inputs need not: they take anything that
/// converts into `[f32; 3]` or `[f64; 3]`, as the vectors of glam, nalgebra, cgmath and mint do.
///
/// ```
/// let point = raypick::Vec3::of(glam::vec3(1.0, 2.0, 3.0)) * 2.0;
/// let back: glam::Vec3 = point.to();
/// assert_eq!(back, glam::vec3(2.0, 4.0, 6.0));
/// assert_eq!(point.to::<glam::Vec3, _>().length_squared(), 56.0); // where nothing else names the type
/// ```
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "x, y and z")]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::splat(0.0);
    /// The unit vector along x.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// The unit vector along y.
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// The unit vector along z.
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The same value on every axis.
    #[inline]
    pub const fn splat(value: f64) -> Self {
        Self::new(value, value, value)
    }

    /// A vector from yours, in either precision.
    #[inline]
    pub fn of<S: Scalar>(vector: impl Into<[S; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self::new(x.into(), y.into(), z.into())
    }

    /// This vector as your type, in either precision.
    #[inline]
    pub fn to<T: From<[S; 3]>, S: Scalar>(self) -> T {
        T::from([S::from_f64(self.x), S::from_f64(self.y), S::from_f64(self.z)])
    }

    /// `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The Euclidean length.
    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same, even where its square is too large for `f64`.
    #[inline(always)]
    pub(crate) fn length_of_any_size(self) -> f64 {
        let length = self.length();
        if length.is_finite() { length } else { (self * super::power_of_two(-600)).length() * super::power_of_two(600) }
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The unit vector in this direction, however long or short this one is. `None` if it is zero or not finite.
    #[inline(always)]
    pub fn normalized(self) -> Option<Self> {
        let square = self.dot(self);
        if square > 1e-280 && square < 1e280 {
            return Some(self / square.sqrt());
        }
        let scaled = self / self.abs().max_element();
        if scaled.is_finite() { Some(scaled / scaled.length()) } else { None }
    }

    /// The point a fraction `t` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, t: f64) -> Self {
        self + (other - self) * t
    }

    /// Some unit vector at a right angle to this one; [`X`](Self::X) for a zero vector.
    pub fn any_perpendicular(self) -> Self {
        let other = if self.x.abs() > self.z.abs() { Self::Z } else { Self::X };
        self.cross(other).normalized().unwrap_or(Self::X)
    }

    /// Each component without its sign.
    #[inline]
    pub fn abs(self) -> Self {
        self.map(f64::abs)
    }

    /// The smaller value on each axis.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    /// The larger value on each axis.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// The largest component.
    #[inline]
    pub fn max_element(self) -> f64 {
        self.x.max(self.y).max(self.z)
    }

    /// Whether no component is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// Applies `f` to each component.
    #[inline]
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    /// The size of its largest component, none of which may be NaN.
    #[inline(always)]
    pub(crate) fn reach(self) -> f64 {
        greater(greater(self.x.abs(), self.y.abs()), self.z.abs())
    }

    /// The axis of the component that is largest in size.
    #[inline]
    pub(crate) fn dominant_axis(self) -> usize {
        let size = self.abs();
        std::hint::select_unpredictable((size.z >= size.x) & (size.z >= size.y), 2, usize::from(size.y >= size.x))
    }

    /// Whether narrowing it would lose nothing.
    #[inline]
    pub(crate) fn fits_f32(self) -> bool {
        self == self.map(|value| f64::from(value as f32))
    }

    /// The two lesser axes, then the dominant one, in right-handed order.
    #[inline(always)]
    pub(crate) fn axes_by_dominance(self) -> [usize; 3] {
        let z = self.dominant_axis();
        [if z == 2 { 0 } else { z + 1 }, if z == 0 { 2 } else { z - 1 }, z]
    }

    /// Its components in the order of `axes`.
    #[inline(always)]
    pub(crate) fn permuted(self, axes: [usize; 3]) -> [f64; 3] {
        let components = self.to_array();
        [components[axes[0]], components[axes[1]], components[axes[2]]]
    }

    /// This vector, or an error that names it if it is not finite.
    #[inline]
    pub(crate) fn finite(self, what: &'static str) -> Result<Self> {
        require(self.is_finite(), what, "is not finite", self).map(|()| self)
    }

    /// This vector's direction, or an error that names it if it has none.
    #[inline]
    pub(crate) fn direction(self, what: &'static str) -> Result<Self> {
        self.finite(what)?.normalized().ok_or_else(|| crate::Error::invalid(what, "has no length", self))
    }
}

impl From<Vec3> for [f64; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

impl<S: Scalar> From<[S; 3]> for Vec3 {
    #[inline]
    fn from(array: [S; 3]) -> Self {
        Self::of(array)
    }
}

impl fmt::Debug for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({:?}, {:?}, {:?})", self.x, self.y, self.z)
    }
}

/// `(x, y, z)`, with the format's precision applied to each.
impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, z } = self;
        match f.precision() {
            Some(digits) => write!(f, "({x:.digits$}, {y:.digits$}, {z:.digits$})"),
            None => write!(f, "({x}, {y}, {z})"),
        }
    }
}

impl Index<usize> for Vec3 {
    type Output = f64;

    #[inline]
    fn index(&self, axis: usize) -> &f64 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Mul<f64> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        self.map(|value| value * factor)
    }
}

impl Div<f64> for Vec3 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: f64) -> Self {
        self.map(|value| value / divisor)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.map(f64::neg)
    }
}
