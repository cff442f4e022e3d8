//! Shapes behind the interface of all geometry, and where rays cross each of them.

use super::round::{self, Axis};
use super::{Shape, boxes, custom, flat, solids};
use crate::geometry::triangle::TriangleIntersector;
use crate::geometry::{Corners, Detail, Form, HitSink, LocalCast, LocalHit, Primitives, Traversal};
use crate::math::{Aabb, Affine, Vec3};

/// Only a shape of the caller's own may have any. They have no vertices, and only a traversal gives their corners.
impl Primitives for Shape {
    fn stored_bounds(&self) -> Aabb {
        self.bounds()
    }

    fn count(&self) -> usize {
        if let Self::Custom(shape) = self { shape.primitive_count() as usize } else { 0 }
    }

    fn vertex_count(&self) -> usize {
        0
    }

    fn traverse(&self, traversal: &mut Traversal) {
        if let (Self::Custom(shape), Form::Compound) = (self, self.form()) {
            boxes::traverse(&**shape, traversal);
        }
    }

    fn corners(&self, _primitive: u32) -> Corners {
        self.flat_triangles().first().map_or_else(Corners::new, |&corners| corners.into())
    }

    fn ellipsoid_scale(&self) -> Option<f32> {
        matches!(self, Self::Sphere { .. }).then_some(1.0)
    }

    fn intersect(&self, cast: &LocalCast, sink: &mut HitSink) -> usize {
        self.cross(cast, sink);
        0
    }
}

impl Shape {
    #[inline]
    pub(in crate::geometry) fn form(&self) -> Form<'_> {
        if matches!(self, Self::Custom(shape) if shape.answers_by_box()) {
            Form::Compound
        } else {
            Form::Analytic(self)
        }
    }

    /// The details of a hit at a world point.
    #[inline]
    pub(in crate::geometry) fn describe(&self, local: &LocalHit, world_from_local: &Affine, point: Vec3) -> Detail {
        match self {
            Self::Custom(shape) => custom::describe(&**shape, local, world_from_local, point),
            _ => local.plain_detail(),
        }
    }

    pub(super) fn cross(&self, cast: &LocalCast, sink: &mut HitSink) {
        let (origin, direction, mut limit) = (cast.origin, cast.direction, cast.end);
        let mut offer = |crossing: LocalHit| {
            if crossing.distance.is_finite() && (cast.start..=limit).contains(&crossing.distance) {
                limit = limit.min(sink(&crossing));
            }
        };
        let round = |start: Vec3, end: Vec3, radius, solve: round::Solver| {
            Axis::new(start, end - start).cross(radius, origin, direction, solve)
        };
        let crossings = match *self {
            Self::Triangle(corners) => {
                TriangleIntersector::new(cast, sink).intersect(0, corners);
                return;
            }
            Self::Custom(ref shape) => return custom::cross_custom(&**shape, cast, offer),
            Self::Plane(plane) => {
                let rate = plane.normal().dot(direction);
                [Some(LocalHit::on_shape(-plane.signed_distance(origin) / rate, plane.normal(), rate < 0.0)), None]
            }
            Self::Quad { center, half_sides } => [flat::cross_quad(half_sides, origin - center, direction), None],
            Self::Disc { center, normal, radius } => {
                [flat::cross_disc(normal, radius, origin - center, direction), None]
            }
            Self::Box(bounds) => solids::cross_box(bounds, origin, direction),
            Self::Sphere { center, radius } => solids::cross_sphere(radius, origin - center, direction),
            Self::Cylinder { start, end, radius } => round(start, end, radius, round::cross_cylinder),
            Self::Cone { base, apex, radius } => round(apex, base, radius, round::cross_cone),
            Self::Capsule { start, end, radius } => round(start, end, radius, round::cross_capsule),
        };
        crossings.into_iter().flatten().for_each(&mut offer);
    }
}
