//! An object's parts in world space, whatever its kind of geometry.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Collision;
use crate::bvh::Indexing;
use crate::doctor::check_mesh;
use crate::geometry::{Geometry, Shape};
use crate::math::{HalfSpace, Vec3};
use crate::scene::{InstanceRef, Winding};

/// How many straight pieces stand for a circle.
const SEGMENTS: usize = 24;

/// Checking the winding of a mesh with more triangles than this would keep a click waiting.
const MOST_CHECKED: usize = 1_000_000;

/// One of its triangles.
pub(super) fn triangle_of(instance: InstanceRef, index: u32) -> Option<[Vec3; 3]> {
    let corners = match &instance.object.geometry {
        Geometry::Mesh(mesh) => mesh.triangle(index as usize)?,
        Geometry::Posed(posed) => posed.triangle(index as usize)?,
        Geometry::Shape(Shape::Triangle(corners)) => *corners,
        _ => return None,
    };
    Some(corners.map(|corner| instance.placement.world_from_local.point(corner)))
}

/// Visits the corners of each triangle, segment or point that may touch a region. A shape gives all its triangles.
pub(super) fn each_primitive(
    instance: InstanceRef,
    region: &[HalfSpace],
    visit: &mut dyn FnMut(&[Vec3]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    match &instance.object.geometry {
        Geometry::Shape(shape) => {
            shape.triangles(SEGMENTS).iter().try_for_each(|corners| visit(&instance.world_corners(corners)))
        }
        _ => instance.visit(region, Indexing::Manual, &mut |_, corners, _| visit(corners)),
    }
}

pub(super) fn shape_outline(instance: InstanceRef, shape: &Shape) -> impl Iterator<Item = [Vec3; 2]> {
    let world_from_local = instance.placement.world_from_local;
    shape.outline(SEGMENTS).into_iter().map(move |ends| ends.map(|end| world_from_local.point(end)))
}

/// Whether some camera could pick it.
pub(super) fn has_substance(instance: InstanceRef) -> bool {
    let spans_area = |a: Vec3, b: Vec3| a.cross(b).normalized().is_some();
    if let Geometry::Shape(_) = instance.object.geometry {
        let [x, y, z] = instance.placement.world_from_local.axes;
        return spans_area(x, y) || spans_area(y, z) || spans_area(z, x);
    }
    let mut find = |corners: &[Vec3]| match *corners {
        [a, b, c] if !spans_area(b - a, c - a) => ControlFlow::Continue(()),
        _ if corners.iter().all(|corner| corner.is_finite()) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    each_primitive(instance, &[], &mut find).is_break()
}

/// The meshes whose winding has been checked, so that all their instances cost one check.
#[derive(Default)]
pub(super) struct Windings(RefCell<BTreeMap<Option<usize>, Option<Winding>>>);

impl Windings {
    /// Whether a line with these collisions enters a mesh through a back face and leaves through a front face, and the
    /// mesh as a whole is inside out.
    pub fn is_entered_inside_out(&self, instance: InstanceRef, collisions: &[Collision]) -> bool {
        let mut faces = collisions.iter().filter(|at| at.hit.triangle().is_some()).map(|at| at.hit.front_face);
        let (geometry, mut known) = (&instance.object.geometry, self.0.borrow_mut());
        faces.next() == Some(false)
            && faces.next_back() == Some(true)
            && (known.entry(geometry.posed_identity()).or_insert_with(|| outward_winding(geometry)))
                .is_some_and(|outward| outward != instance.object.winding)
    }
}

/// How a closed mesh's triangles are wound, seen from outside.
fn outward_winding(geometry: &Geometry) -> Option<Winding> {
    let rest = geometry.mesh().filter(|mesh| mesh.triangle_count() <= MOST_CHECKED)?;
    let report = check_mesh(if let Geometry::Posed(posed) = geometry { posed.skinned() } else { rest });
    report.closed.then_some(if report.inside_out { Winding::Clockwise } else { Winding::CounterClockwise })
}
