//! Every kind of geometry as flat polygons in the world.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::frustum::Frustum;
use crate::bvh::Overlap;
use crate::camera::Aim;
use crate::geometry::{Geometry, Shape};
use crate::math::{Aabb, Linear, Plane, Vec3, power_of_two};
use crate::query::primitive::{Each, Primitive};
use crate::query::region::convex::{self, Bounds};
use crate::scene::Placed;

/// The triangles that stand for a round shape stay within this many pixels of it, up to `MAX_SEGMENTS`.
const FACET_ERROR: f64 = 1.0 / 16.0;
const MAX_SEGMENTS: f64 = 400.0;

/// An endless plane is cut off at this many times its distance, which no pixel tells from the horizon.
const HORIZON: f64 = power_of_two(24);

impl<'a> Frustum<'a, '_> {
    /// Visits the primitives of an object, or the triangles that stand for a shape, that may touch the volume within
    /// `half_spaces`.
    pub fn pieces(&self, placed: Placed<'a>, half_spaces: &[Linear], each: &mut Each<'a, '_>) -> ControlFlow<()> {
        let triangles = match &placed.object.geometry {
            Geometry::Shape(Shape::Plane(plane)) => self.plane_triangles(placed, plane),
            Geometry::Shape(shape) => self.shape_triangles(placed, shape),
            _ => return self.query.primitives(placed, half_spaces, each),
        };
        let mut primitives = triangles.iter().filter_map(|corners| Primitive::new(placed, 0, corners));
        primitives.try_for_each(|primitive| each(&primitive, Overlap::Partial))
    }

    /// The half-spaces in which to look for an object's pieces that touch the window.
    pub fn sides_for(&self, placed: Placed) -> [Linear; 6] {
        match &placed.object.geometry {
            Geometry::Sprites(sprites) => self.sides_around(sprites.halo()),
            _ => self.sides,
        }
    }

    /// The polygon that a piece covers: its own corners, or a sprite's rectangle.
    #[inline]
    pub fn outline(&self, piece: &Primitive) -> ArrayVec<Vec3, 4> {
        let Geometry::Sprites(sprites) = &piece.placed.object.geometry else {
            return piece.corners.iter().copied().collect();
        };
        let corners = sprites.corners(piece.corners[0], &Aim::new(self.camera, self.camera.viewport().center()));
        [0, 1, 3, 2].map(|corner| corners[corner]).into()
    }

    /// A box on screen around all that an object draws. It is endless if the object's own box reaches behind the eye.
    pub fn footprint(&self, placed: Placed) -> Bounds {
        let (geometry, halo) = (&placed.object.geometry, placed.object.geometry.halo().unwrap_or_default());
        let mut corners = geometry.bounds().corners().map(|corner| placed.placement.world_from_local.point(corner));
        if halo.world > 0.0 {
            let (Aabb { min, max }, reach) = (Aabb::around(corners), Vec3::splat(halo.world));
            corners = Aabb::new(min - reach, max + reach).corners();
        }
        if corners.iter().all(|&corner| corner.is_finite() && self.screen.w(corner) > 0.0) {
            convex::grown(
                convex::bounds(&corners.map(|corner| self.screen.project(corner))),
                halo.pixels + power_of_two(-7),
            )
        } else {
            [[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]]
        }
    }

    fn shape_triangles(&self, placed: Placed, shape: &Shape) -> Vec<[Vec3; 3]> {
        let [min, max] = self.footprint(placed);
        let radius = 0.5 * (max[0] - min[0]).max(max[1] - min[1]);
        let segments = (std::f64::consts::PI * (radius / FACET_ERROR).sqrt()).min(MAX_SEGMENTS);
        match shape.triangles(segments.ceil() as usize) {
            // A custom shape that gives no triangles stands as its box.
            none if none.is_empty() && shape.bounds().is_finite() => Shape::Box(shape.bounds()).triangles(0),
            triangles => triangles,
        }
    }

    /// Four triangles around the point of a plane that is nearest to the camera.
    fn plane_triangles(&self, placed: Placed, plane: &Plane) -> Vec<[Vec3; 3]> {
        let world_from_local = &placed.placement.world_from_local;
        let first = plane.normal().any_perpendicular();
        let second = plane.normal().cross(first);
        let [u, v] = [first, second].map(|axis| world_from_local.vector(axis));
        let (offset, normal) = (self.camera.position - world_from_local.point(plane.point()), u.cross(v));
        let [along_first, along_second] =
            [offset.cross(v), u.cross(offset)].map(|area| area.dot(normal) / normal.dot(normal));
        let middle = plane.point() + first * along_first + second * along_second;
        let view = self.camera.pixel_size_at(self.camera.position) * self.camera.viewport().size()[1];
        let reach = HORIZON * (offset.dot(normal).abs() / normal.length() + view);
        let [first, second] = [first * (reach / u.length()), second * (reach / v.length())];
        [[first, second], [second, -first], [-first, -second], [-second, first]]
            .map(|[a, b]| [middle, middle + a, middle + b])
            .into()
    }
}
