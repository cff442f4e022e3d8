//! Exact shapes.

mod analytic;
mod approximation;
mod boxes;
mod custom;
mod flat;
mod patch;
mod primitives;
mod round;
mod solids;

use std::sync::Arc;

pub(crate) use self::approximation::{halves, quad_corners};
pub use self::boxes::BoxContents;
#[cfg(feature = "serde")]
pub(crate) use self::custom::each_crossing;
pub use self::custom::{CustomHit, CustomShape};
pub(crate) use self::patch::Patch;
use super::{LocalHit, SurfaceHit};
use crate::error::{Result, require, require_positive};
use crate::math::{Aabb, Affine, IntoMatrix, Plane, Ray, Scalar, Vec3};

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
    /// A flat rectangle or parallelogram.
    Quad {
        /// Its middle.
        center: Vec3,
        /// From the middle to the middles of two sides. Its front faces their cross product.
        half_sides: [Vec3; 2],
    },
    /// A flat circle.
    Disc {
        /// Its middle.
        center: Vec3,
        /// The way that its front faces, of any length but zero.
        normal: Vec3,
        /// Its radius.
        radius: f64,
    },
    /// A cylinder, closed at both ends.
    Cylinder {
        /// The middle of one end.
        start: Vec3,
        /// The middle of the other.
        end: Vec3,
        /// Its radius.
        radius: f64,
    },
    /// A cone, closed at its base.
    Cone {
        /// The middle of its base.
        base: Vec3,
        /// Its tip.
        apex: Vec3,
        /// The radius of its base.
        radius: f64,
    },
    /// The points within a radius of a segment.
    Capsule {
        /// One end of the segment.
        start: Vec3,
        /// The other, which may be the same point.
        end: Vec3,
        /// Its radius.
        radius: f64,
    },
    /// A shape of your own.
    Custom(Arc<dyn CustomShape>),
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

    /// The rectangle or parallelogram with corners at `center ± half_width ± half_height`. Its front is the side from
    /// which the first points right and the second up.
    pub fn quad<A: Scalar, B: Scalar, C: Scalar>(
        center: impl Into<[A; 3]>,
        half_width: impl Into<[B; 3]>,
        half_height: impl Into<[C; 3]>,
    ) -> Self {
        Self::Quad { center: Vec3::of(center), half_sides: [Vec3::of(half_width), Vec3::of(half_height)] }
    }

    /// A flat circle whose front faces along `normal`.
    pub fn disc<A: Scalar, B: Scalar>(
        center: impl Into<[A; 3]>,
        normal: impl Into<[B; 3]>,
        radius: impl Into<f64>,
    ) -> Self {
        Self::Disc { center: Vec3::of(center), normal: Vec3::of(normal), radius: radius.into() }
    }

    /// A closed cylinder between the middles of its ends.
    pub fn cylinder<A: Scalar, B: Scalar>(
        start: impl Into<[A; 3]>,
        end: impl Into<[B; 3]>,
        radius: impl Into<f64>,
    ) -> Self {
        Self::Cylinder { start: Vec3::of(start), end: Vec3::of(end), radius: radius.into() }
    }

    /// A closed cone from the middle of its base to its tip.
    pub fn cone<A: Scalar, B: Scalar>(
        base: impl Into<[A; 3]>,
        apex: impl Into<[B; 3]>,
        radius: impl Into<f64>,
    ) -> Self {
        Self::Cone { base: Vec3::of(base), apex: Vec3::of(apex), radius: radius.into() }
    }

    /// The points within `radius` of a segment.
    pub fn capsule<A: Scalar, B: Scalar>(
        start: impl Into<[A; 3]>,
        end: impl Into<[B; 3]>,
        radius: impl Into<f64>,
    ) -> Self {
        Self::Capsule { start: Vec3::of(start), end: Vec3::of(end), radius: radius.into() }
    }

    /// A shape of your own.
    pub fn custom(shape: impl CustomShape) -> Self {
        Self::Custom(Arc::new(shape))
    }

    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Plane(_) => Aabb::EVERYTHING,
            Self::Triangle(corners) => Aabb::around(corners),
            Self::Box(bounds) => bounds,
            Self::Sphere { center, radius } => ball(center, radius),
            Self::Quad { center, half_sides } => Aabb::around(approximation::quad_corners(center, half_sides)),
            Self::Disc { center, normal, radius } => circle(center, normal, radius),
            Self::Cylinder { start, end, radius } => {
                circle(start, end - start, radius).union(circle(end, end - start, radius))
            }
            Self::Cone { base, apex, radius } => circle(base, apex - base, radius).union(ball(apex, 0.0)),
            Self::Capsule { start, end, radius } => ball(start, radius).union(ball(end, radius)),
            Self::Custom(ref shape) => shape.bounds(),
        }
    }

    /// The nearest hit of a world ray, with no scene. A bad shape or matrix is an error.
    pub fn cast<M>(&self, ray: &Ray, world_from_local: impl IntoMatrix<M>) -> Result<Option<SurfaceHit>> {
        self.check()?;
        let describe =
            |local: &LocalHit, world_from_local: &Affine, point| self.describe(local, world_from_local, point);
        SurfaceHit::nearest_described(
            ray,
            world_from_local.into_matrix(),
            |cast, sink| self.cross(cast, sink),
            describe,
        )
    }

    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Plane(_) => Ok(()),
            Self::Triangle(corners) => corners.iter().try_for_each(|at| at.finite("the triangle's corner").map(drop)),
            Self::Box(bounds) => require(bounds.is_finite(), "the box", "is empty or not finite", bounds),
            Self::Sphere { center, radius } => {
                center.finite("the sphere's center").and(require_positive(radius, "the sphere's radius"))
            }
            Self::Quad { center, half_sides: [u, v] } => {
                center.finite("the quad's center")?;
                require(u.cross(v).normalized().is_some(), "the quad's sides", "span no finite area", [u, v])
            }
            Self::Disc { center, normal, radius } => {
                center.finite("the disc's center")?;
                normal.direction("the disc's normal").and(require_positive(radius, "the disc's radius"))
            }
            Self::Cylinder { start, end, radius } => {
                (end - start).direction("the cylinder's axis").and(require_positive(radius, "the cylinder's radius"))
            }
            Self::Cone { base, apex, radius } => {
                (apex - base).direction("the cone's axis").and(require_positive(radius, "the cone's radius"))
            }
            Self::Capsule { start, end, radius } => {
                (end - start).finite("the capsule's axis").and(require_positive(radius, "the capsule's radius"))
            }
            Self::Custom(ref shape) => custom::check(&**shape),
        }
    }
}

fn ball(center: Vec3, radius: f64) -> Aabb {
    Aabb::new(center - Vec3::splat(radius), center + Vec3::splat(radius))
}

/// The box around a circle, which on each axis reaches as far as its normal leans away from that axis.
fn circle(center: Vec3, normal: Vec3, radius: f64) -> Aabb {
    let normal = normal.normalized().unwrap_or_default();
    let half = Vec3::from([Vec3::X, Vec3::Y, Vec3::Z].map(|axis| normal.cross(axis).length())) * radius;
    Aabb::new(center - half, center + half)
}

impl From<Plane> for Shape {
    fn from(plane: Plane) -> Self {
        Self::Plane(plane)
    }
}
