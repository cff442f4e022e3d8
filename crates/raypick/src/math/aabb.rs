//! Axis-aligned boxes.

use super::{Scalar, Vec3, greater};

/// A closed, axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the smallest coordinates.
    pub min: Vec3,
    /// The corner with the largest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::splat(f64::INFINITY), max: Vec3::splat(f64::NEG_INFINITY) };
    /// The box that holds all of space.
    pub const EVERYTHING: Self = Self { min: Self::EMPTY.max, max: Self::EMPTY.min };

    /// The box from `min` to `max`, which is empty if `min` is the greater on any axis. For any two opposite corners,
    /// use [`around`](Self::around).
    pub fn new<A: Scalar, B: Scalar>(min: impl Into<[A; 3]>, max: impl Into<[B; 3]>) -> Self {
        Self { min: Vec3::of(min), max: Vec3::of(max) }
    }

    /// The smallest box that holds these points.
    pub fn around<S: Scalar>(points: impl IntoIterator<Item = impl Into<[S; 3]>>) -> Self {
        let grown = |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) };
        points.into_iter().map(Vec3::of).fold(Self::EMPTY, grown)
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let [a, b] = [self, other].map(|bounds| if bounds.is_empty() { Self::EMPTY } else { bounds });
        Self { min: a.min.min(b.min), max: a.max.max(b.max) }
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(self) -> bool {
        !(self.min.x <= self.max.x && self.min.y <= self.max.y && self.min.z <= self.max.z)
    }

    /// Whether it holds some points, but not infinitely distant ones.
    pub fn is_finite(self) -> bool {
        !self.is_empty() && self.min.is_finite() && self.max.is_finite()
    }

    /// The middle.
    pub fn center(self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The lengths of its sides.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The eight corners. Bits 0, 1 and 2 of the index choose the maximum on x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        let side = |bit: usize| if bit == 0 { self.min } else { self.max };
        std::array::from_fn(|index| Vec3::new(side(index & 1).x, side(index & 2).y, side(index & 4).z))
    }

    /// The same box, moved.
    #[must_use]
    pub fn translated<S: Scalar>(self, offset: impl Into<[S; 3]>) -> Self {
        let offset = Vec3::of(offset);
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - Vec3::splat(margin), max: self.max + Vec3::splat(margin) }
    }

    /// The size of its largest coordinate; zero if it is empty.
    #[inline]
    pub(crate) fn reach(self) -> f64 {
        if self.is_empty() { 0.0 } else { greater(self.min.reach(), self.max.reach()) }
    }
}
