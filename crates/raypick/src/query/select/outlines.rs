//! Every kind of geometry as flat polygons in the world.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::frustum::RegionFrustum;
use crate::bvh::Overlap;
use crate::camera::PickFrustum;
use crate::geometry::{Geometry, Shape};
use crate::math::{HalfSpace, Vec3};
use crate::query::primitive::{Each, Primitive};
use crate::scene::InstanceRef;

/// The triangles that stand for a round shape stay within this many pixels of it, up to `MAX_SEGMENTS`.
const FACET_ERROR: f64 = 1.0 / 16.0;
const MAX_SEGMENTS: f64 = 400.0;

impl<'a> RegionFrustum<'a, '_> {
    /// Visits the primitives of an object, or the triangles that stand for a shape, that may touch the volume within
    /// `half_spaces`.
    pub fn pieces(
        &self,
        instance: InstanceRef<'a>,
        half_spaces: &[HalfSpace],
        each: &mut Each<'a, '_>,
    ) -> ControlFlow<()> {
        let triangles = match &instance.object.geometry {
            Geometry::Shape(Shape::Plane(plane)) => instance.plane_in_view(plane, self.camera).into(),
            Geometry::Shape(shape) => self.shape_triangles(instance, shape),
            _ => return self.query.primitives(instance, half_spaces, each),
        };
        let mut primitives = triangles.iter().filter_map(|corners| Primitive::new(instance, 0, corners));
        primitives.try_for_each(|primitive| each(&primitive, Overlap::Partial))
    }

    /// The half-spaces in which to look for an object's pieces that touch the window.
    pub fn sides_for(&self, instance: InstanceRef) -> [HalfSpace; 6] {
        match &instance.object.geometry {
            Geometry::Sprites(sprites) => self.sides_around(sprites.padding()),
            _ => self.sides,
        }
    }

    /// The polygon that a piece covers: its own corners, or a sprite's rectangle.
    #[inline]
    pub fn outline(&self, piece: &Primitive) -> ArrayVec<Vec3, 4> {
        let Geometry::Sprites(sprites) = &piece.instance.object.geometry else {
            return piece.corners.iter().copied().collect();
        };
        let corners =
            sprites.corners(piece.corners[0], &PickFrustum::new(self.camera, self.camera.viewport().center()));
        [0, 1, 3, 2].map(|corner| corners[corner]).into()
    }

    fn shape_triangles(&self, instance: InstanceRef, shape: &Shape) -> Vec<[Vec3; 3]> {
        let [min, max] = self.screen.footprint(instance);
        let radius = 0.5 * (max[0] - min[0]).max(max[1] - min[1]);
        let segments = (std::f64::consts::PI * (radius / FACET_ERROR).sqrt()).min(MAX_SEGMENTS);
        shape.triangles(segments.ceil() as usize)
    }
}
