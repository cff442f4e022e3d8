//! One triangle, segment or point of an object, as selection and snapping see it.

use std::ops::ControlFlow;

use super::Query;
use super::rounding::unnoticeable;
use crate::bvh::{ConvexRegion, GO_ON, Overlap, STOP, SpatialTest};
use crate::camera::Camera;
use crate::geometry::{Corners, Demand, Primitives, has_area};
use crate::math::{HalfSpace, Vec3, mean};
use crate::scene::{InstanceRef, Sides};
use crate::tolerance::{TOUCH, VANISHING};

#[derive(Clone)]
pub(super) struct Primitive<'a> {
    pub instance: InstanceRef<'a>,
    pub index: u32,
    /// Measured from the geometry's origin.
    pub stored: Corners,
    /// In world space.
    pub corners: Corners,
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

    /// Its number, if it is one of the caller's and not a facet.
    pub fn number(&self) -> Option<u32> {
        self.instance.form().analytic().is_none().then_some(self.index)
    }

    /// How far rounding may have moved it, on each world axis.
    pub fn rounding(&self, camera: &Camera) -> Vec3 {
        unnoticeable(
            self.instance.position_error(&self.stored, self.corners[0], camera.position),
            &self.corners,
            camera,
        )
    }

    pub fn centroid(&self) -> Vec3 {
        mean(&self.corners)
    }

    /// One of its points, moved a hair toward a triangle's middle. A ray at the point itself could slip past a surface
    /// whose rim is exactly in line with it, as a cube's front face is with its back in an orthographic view.
    pub fn just_inside(&self, point: Vec3, camera: &Camera) -> Vec3 {
        if self.corners.len() < 3 {
            return point;
        }
        let centroid = self.centroid();
        point.lerp(centroid, (TOUCH * camera.pixel_size_at(point).abs() / point.distance(centroid)).min(1.0))
    }
}

impl<'a> Query<'a> {
    /// Visits the primitives that may touch the world volume within `half_spaces`. An analytic surface has none.
    pub(super) fn primitives(
        &self,
        instance: InstanceRef<'a>,
        half_spaces: &[HalfSpace],
        each: &mut Each<'a, '_>,
    ) -> ControlFlow<()> {
        self.primitives_in((instance, instance.primitives()), &ConvexRegion::within(half_spaces), Demand::Some, each)
    }

    /// The same in any region, among any primitives that are stored as the object's are, and for any demand.
    pub(super) fn primitives_in(
        &self,
        (instance, primitives): (InstanceRef<'a>, &dyn Primitives),
        region: &dyn SpatialTest,
        demand: Demand,
        each: &mut Each<'a, '_>,
    ) -> ControlFlow<()> {
        let world_from_stored = instance.world_from_stored();
        let limit = instance.traverse_among(
            primitives,
            region,
            (GO_ON, demand),
            self.scene.indexing(),
            &mut |index, stored, overlap| {
                let corners: Corners = stored.iter().map(|&corner| world_from_stored.point(corner)).collect();
                let primitive = Primitive { instance, index, stored: stored.iter().copied().collect(), corners };
                let is_finite = primitive.corners.iter().all(|corner| corner.is_finite());
                if is_finite && each(&primitive, overlap).is_break() { STOP } else { GO_ON }
            },
        );
        if limit == STOP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(super) fn facing(&self, primitive: &Primitive, camera: &Camera) -> Facing {
        let [a, b, c] = primitive.stored[..] else { return Facing::Drawn };
        let turned = if primitive.instance.is_clockwise() { -1.0 } else { 1.0 };
        let normal = primitive.instance.world_from_local().normal((b - a).cross(c - a) * turned);
        self.facing_in_world(
            primitive.instance.object.sides_at(Some(primitive.index)),
            normal,
            primitive.corners[0],
            camera,
        )
    }

    /// How a flat face through a world point is drawn, given its normal in the object's own space.
    pub(super) fn facing_of(&self, instance: InstanceRef, normal: Vec3, point: Vec3, camera: &Camera) -> Facing {
        self.facing_in_world(instance.object.sides, instance.world_from_local().normal(normal), point, camera)
    }

    /// The same, given which sides are drawn and its normal in the world.
    #[inline]
    pub(super) fn facing_in_world(&self, sides: Sides, normal: Vec3, point: Vec3, camera: &Camera) -> Facing {
        let sight = camera.sight_to(point);
        let slant = normal.dot(sight);
        if slant.abs() <= VANISHING * normal.abs().max_element() * sight.abs().max_element() {
            Facing::EdgeOn
        } else if self.culls_side(sides, slant < 0.0) {
            Facing::Culled
        } else {
            Facing::Drawn
        }
    }
}
