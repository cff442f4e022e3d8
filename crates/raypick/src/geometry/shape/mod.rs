//! Exact shapes.

mod solids;

use super::triangle::Decider;
use super::{Crossing, LocalCast, Receiver, SurfaceHit};
use crate::error::{Result, require, require_positive};
use crate::math::{Aabb, IntoMatrix, Plane, Ray, Scalar, Vec3};

/// A shape that is picked by its equation, not by triangles. Its values are checked when it is inserted or cast at.
///
/// ```
/// use raypick::{Matrix4, Ray, Shape};
///
/// let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?;
/// let hit = Shape::sphere([0.0; 3], 2.0).cast(&ray, Matrix4::IDENTITY)?.unwrap();
/// assert_eq!(hit.distance, 3.0);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// An endless plane.
    Plane(Plane),
    /// One triangle, counter-clockwise from its front.
    Triangle([Vec3; 3]),
    /// A closed box along the local axes.
    Box(Aabb),
    /// A sphere.
    Sphere {
        /// Its middle.
        center: Vec3,
        /// Its radius.
        radius: f64,
    },
}

impl Shape {
    /// A triangle, counter-clockwise from its front.
    pub fn triangle<S: Scalar>(corners: [impl Into<[S; 3]>; 3]) -> Self {
        Self::Triangle(corners.map(Vec3::of))
    }

    /// The box between two opposite corners.
    pub fn cuboid<A: Scalar, B: Scalar>(corner: impl Into<[A; 3]>, opposite: impl Into<[B; 3]>) -> Self {
        let (a, b) = (Vec3::of(corner), Vec3::of(opposite));
        // Ordering the corners would hide a NaN from the check.
        Self::Box(if a.is_finite() && b.is_finite() { Aabb::around([a, b]) } else { Aabb::new(a, b) })
    }

    /// A sphere.
    pub fn sphere<S: Scalar>(center: impl Into<[S; 3]>, radius: impl Into<f64>) -> Self {
        Self::Sphere { center: Vec3::of(center), radius: radius.into() }
    }

    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Plane(_) => Aabb::EVERYTHING,
            Self::Triangle(corners) => Aabb::around(corners),
            Self::Box(bounds) => bounds,
            Self::Sphere { center, radius } => Aabb::new(center - Vec3::splat(radius), center + Vec3::splat(radius)),
        }
    }

    /// The nearest hit of a world ray, with no scene. A bad shape or matrix is an error.
    pub fn cast<M>(&self, ray: &Ray, world_from_local: impl IntoMatrix<M>) -> Result<Option<SurfaceHit>> {
        self.check()?;
        SurfaceHit::nearest(ray, world_from_local.into_matrix(), |cast, receiver| self.trace(cast, receiver))
    }

    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Plane(_) => Ok(()),
            Self::Triangle(corners) => corners.iter().try_for_each(|at| at.finite("the triangle's corner").map(drop)),
            Self::Box(bounds) => require(bounds.is_finite(), "the box", "is empty or not finite", bounds),
            Self::Sphere { center, radius } => {
                center.finite("the sphere's center").and(require_positive(radius, "the sphere's radius"))
            }
        }
    }

    pub(crate) fn trace(&self, cast: &LocalCast, receiver: &mut dyn Receiver) {
        let (origin, direction) = (cast.origin, cast.direction);
        let crossings = match *self {
            Self::Triangle(corners) => return Decider::new(cast, receiver).offer(0, corners),
            Self::Plane(plane) => {
                let rate = plane.normal().dot(direction);
                [Some(Crossing::on_shape(-plane.signed_distance(origin) / rate, plane.normal(), rate < 0.0)), None]
            }
            Self::Box(bounds) => solids::cross_box(bounds, origin, direction),
            Self::Sphere { center, radius } => solids::cross_sphere(radius, origin - center, direction),
        };
        let mut end = cast.end;
        for crossing in crossings.iter().flatten() {
            if crossing.distance.is_finite() && (cast.start..=end).contains(&crossing.distance) {
                end = end.min(receiver.crossing(crossing));
            }
        }
    }
}

impl From<Plane> for Shape {
    fn from(plane: Plane) -> Self {
        Self::Plane(plane)
    }
}
