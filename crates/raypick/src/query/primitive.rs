//! One triangle, segment or point of an object, as selection and snapping see it.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::Query;
use crate::bvh::Overlap;
use crate::camera::Camera;
use crate::geometry::{Geometry, Shape, halves, has_area, quad_corners};
use crate::math::{HalfSpace, Plane, Vec3, power_of_two};
use crate::scene::{InstanceRef, Winding};

/// A face whose normal is this near to square with the line of sight is seen edge on.
const EDGE_ON: f64 = power_of_two(-36);

/// In pixels: far less than shows, and far more than rounding.
const NUDGE: f64 = power_of_two(-20);

/// An endless plane is cut off at this many times its distance, which no pixel tells from the horizon.
const HORIZON: f64 = power_of_two(24);

#[derive(Clone)]
pub(super) struct Primitive<'a> {
    pub instance: InstanceRef<'a>,
    pub index: u32,
    /// Measured from the geometry's origin.
    pub stored: ArrayVec<Vec3, 3>,
    /// In world space.
    pub corners: ArrayVec<Vec3, 3>,
}

/// Hears of a primitive, and of how it lies to the volume that was searched.
pub(super) type Each<'a, 'e> = dyn FnMut(&Primitive<'a>, Overlap) -> ControlFlow<()> + 'e;

/// How a primitive is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    Drawn,
    Culled,
    /// It covers nothing, and shows neither side.
    EdgeOn,
}

impl<'a> Primitive<'a> {
    /// `None` if it is not finite, or is a triangle with no area.
    #[inline]
    pub fn new(instance: InstanceRef<'a>, index: u32, stored: &[Vec3]) -> Option<Self> {
        let corners = instance.world_corners(stored);
        let is_sound = corners.iter().all(|corner| corner.is_finite()) && stored.try_into().map_or(true, has_area);
        is_sound.then(|| Self { instance, index, stored: stored.iter().copied().collect(), corners })
    }

    /// Its number, if it is one of the caller's and not part of a shape.
    pub fn number(&self) -> Option<u32> {
        (!matches!(self.instance.object.geometry, Geometry::Shape(_))).then_some(self.index)
    }

    /// How far rounding may have moved it, on each world axis.
    pub fn rounding(&self, camera: &Camera) -> Vec3 {
        camera.at_most_half_a_pixel(self.instance.rounding(&self.stored, self.corners[0], camera), &self.corners)
    }

    pub fn centroid(&self) -> Vec3 {
        mean(&self.corners)
    }

    /// The numbers of its corners' vertices. A shape has none.
    pub fn vertices(&self) -> ArrayVec<u32, 3> {
        let (geometry, index) = (&self.instance.object.geometry, self.index as usize);
        match geometry {
            Geometry::Lines(lines) => lines.indices().primitive::<2>(index).into_iter().collect(),
            Geometry::Points(points) => points.indices().primitive::<1>(index).into_iter().collect(),
            Geometry::Sprites(_) => [self.index].into_iter().collect(),
            _ => geometry.mesh().and_then(|mesh| mesh.triangle_vertices(index)).into_iter().flatten().collect(),
        }
    }

    /// One of its points, moved a hair toward a triangle's middle. A ray at the point itself could slip past a surface
    /// whose rim is exactly in line with it, as a cube's front face is with its back in an orthographic view.
    pub fn just_inside(&self, point: Vec3, camera: &Camera) -> Vec3 {
        if self.corners.len() < 3 {
            return point;
        }
        let centroid = self.centroid();
        point.lerp(centroid, (NUDGE * camera.pixel_size_at(point).abs() / point.distance(centroid)).min(1.0))
    }
}

pub(super) fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().fold(Vec3::ZERO, |sum, &point| sum + point) / points.len() as f64
}

impl InstanceRef<'_> {
    /// Two triangles on its endless plane, in its own space, that cover all of it that a camera shows. They are not
    /// finite if the plane has collapsed.
    pub(super) fn plane_in_view(&self, plane: &Plane, camera: &Camera) -> [[Vec3; 3]; 2] {
        let world_from_local = &self.placement.world_from_local;
        let first = plane.normal().any_perpendicular();
        let second = plane.normal().cross(first);
        let [u, v] = [first, second].map(|axis| world_from_local.vector(axis));
        // They lie around the point that is nearest to the camera.
        let (offset, normal) = (camera.position - world_from_local.point(plane.point()), u.cross(v));
        let [along_first, along_second] =
            [offset.cross(v), u.cross(offset)].map(|area| area.dot(normal) / normal.dot(normal));
        let middle = plane.point() + first * along_first + second * along_second;
        // An orthographic view has a width of its own.
        let view = camera.pixel_size_at(camera.position) * camera.viewport().size()[1];
        let reach = HORIZON * (offset.dot(normal).abs() / normal.length() + view);
        halves(quad_corners(middle, [first * (reach / u.length()), second * (reach / v.length())]))
    }

    /// Whether it has surfaces that its transform has shrunk to a line or a point, so that nothing of them is drawn.
    pub(super) fn has_collapsed(&self) -> bool {
        let [x, y, z] = self.placement.world_from_local.axes;
        [(x, y), (y, z), (z, x)].iter().all(|(a, b)| a.cross(*b) == Vec3::ZERO)
            && self.object.geometry.padding().is_none()
    }
}

impl<'a> Query<'a> {
    /// Visits the finite primitives that may touch the world volume within `half_spaces`. A shape has none.
    pub(super) fn primitives(
        &self,
        instance: InstanceRef<'a>,
        half_spaces: &[HalfSpace],
        each: &mut Each<'a, '_>,
    ) -> ControlFlow<()> {
        instance.object.geometry.visit(
            &instance.volume(half_spaces),
            self.scene.indexing(),
            &mut |index, stored, overlap| {
                Primitive::new(instance, index, stored)
                    .map_or(ControlFlow::Continue(()), |primitive| each(&primitive, overlap))
            },
        )
    }

    /// The same primitives, lowest first, whatever index has found them.
    pub(super) fn primitives_in_order(
        &self,
        instance: InstanceRef<'a>,
        half_spaces: &[HalfSpace],
        mut each: impl FnMut(&Primitive<'a>),
    ) {
        let mut indices = Vec::new();
        _ = instance.object.geometry.visit(&instance.volume(half_spaces), self.scene.indexing(), &mut |index, _, _| {
            indices.push(index);
            ControlFlow::Continue(())
        });
        indices.sort_unstable();
        let primitive = |index| Primitive::new(instance, index, &instance.object.geometry.corners(index)?);
        indices.into_iter().filter_map(primitive).for_each(|primitive| each(&primitive));
    }

    pub(super) fn facing(&self, primitive: &Primitive, camera: &Camera) -> Facing {
        let [a, b, c] = primitive.stored[..] else { return Facing::Drawn };
        let object = primitive.instance.object;
        // Winding is a matter of the caller's triangles, and not of those that stand in for a shape.
        let is_own = object.geometry.mesh().is_some() || matches!(object.geometry, Geometry::Shape(Shape::Triangle(_)));
        let turned = if is_own && object.winding == Winding::Clockwise { -1.0 } else { 1.0 };
        self.facing_of(primitive.instance, (b - a).cross(c - a) * turned, primitive.corners[0], camera)
    }

    /// How a flat face through a world point is drawn, given its normal in the object's own space.
    pub(super) fn facing_of(&self, instance: InstanceRef, normal: Vec3, point: Vec3, camera: &Camera) -> Facing {
        self.facing_in_world(instance, instance.placement.world_from_local.normal(normal), point, camera)
    }

    /// The same, given its normal in the world.
    #[inline]
    pub(super) fn facing_in_world(&self, instance: InstanceRef, normal: Vec3, point: Vec3, camera: &Camera) -> Facing {
        let sight = if camera.is_orthographic() { camera.forward() } else { point - camera.position };
        let slant = normal.dot(sight);
        if slant.abs() <= EDGE_ON * normal.abs().max_element() * sight.abs().max_element() {
            Facing::EdgeOn
        } else if self.culls(instance.object, slant < 0.0) {
            Facing::Culled
        } else {
            Facing::Drawn
        }
    }
}
