//! The tracks that a drag can keep to.

use crate::math::{Scalar, Vec3};

/// Where a [`Drag`](super::Drag) may take its anchor. Directions are in world space, and may have any length but zero.
///
/// ```
/// let on_the_floor = raypick::interact::Constraint::plane(glam::Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constraint {
    /// Anywhere at the same depth. A ray pointer holds the anchor at the same distance, wherever it turns.
    ViewPlane,
    /// On the plane with this normal. Near the horizon the anchor stays where it last was; a plane seen edge-on lets it
    /// slide sideways only.
    Plane(Vec3),
    /// On the plane of these two directions, which its steps are counted along.
    Grid([Vec3; 2]),
    /// Along this direction. If it is seen end-on, moving the pointer up pushes the anchor away, and so does
    /// pushing a ray pointer along it.
    Axis(Vec3),
    /// Around a line. If the circle is seen edge-on, the pointer rolls it like a wheel.
    Around {
        /// A point on the line.
        pivot: Vec3,
        /// The line's direction. Angles are right-handed about it.
        axis: Vec3,
    },
}

impl Constraint {
    /// [`Plane`](Self::Plane), from your own vector.
    pub fn plane<S: Scalar>(normal: impl Into<[S; 3]>) -> Self {
        Self::Plane(Vec3::of(normal))
    }

    /// [`Grid`](Self::Grid), from your own vectors.
    pub fn grid<S: Scalar>(axes: [impl Into<[S; 3]>; 2]) -> Self {
        Self::Grid(axes.map(Vec3::of))
    }

    /// [`Axis`](Self::Axis), from your own vector.
    pub fn axis<S: Scalar>(direction: impl Into<[S; 3]>) -> Self {
        Self::Axis(Vec3::of(direction))
    }

    /// [`Around`](Self::Around), from your own vectors.
    pub fn around<A: Scalar, B: Scalar>(pivot: impl Into<[A; 3]>, axis: impl Into<[B; 3]>) -> Self {
        Self::Around { pivot: Vec3::of(pivot), axis: Vec3::of(axis) }
    }
}
