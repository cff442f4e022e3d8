//! An object's parts in world space, whatever its kind of geometry.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Collision;
use crate::bvh::{ConvexRegion, GO_ON, Indexing, STOP};
use crate::doctor::is_inside_out;
use crate::geometry::{Geometry, Shape, is_sound};
use crate::math::{HalfSpace, Vec3};
use crate::query::Query;
use crate::scene::{InstanceRef, Winding};

/// How many straight pieces stand for a circle.
const SEGMENTS: usize = 24;

/// Checking the winding of a mesh with more triangles than this would keep a click waiting.
const MOST_CHECKED: usize = 1_000_000;

/// One of its triangles.
pub(super) fn triangle_of(instance: InstanceRef, index: u32) -> Option<[Vec3; 3]> {
    instance.world_corners(&instance.primitives().corners(index)).into_inner().ok()
}

/// Its shape, unless that gives its triangles by box, as a mesh would.
pub(super) fn analytic_shape<'a>(instance: InstanceRef<'a>) -> Option<&'a Shape> {
    let Geometry::Shape(shape) = &instance.object.geometry else { return None };
    instance.form().analytic().and(Some(shape))
}

/// Visits the corners of each triangle, segment or point that may touch a region. A shape gives all its triangles.
pub(super) fn each_primitive(
    instance: InstanceRef,
    region: &[HalfSpace],
    visit: &mut dyn FnMut(&[Vec3]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    match analytic_shape(instance) {
        Some(shape) => shape.triangles(SEGMENTS).iter().try_for_each(|corners| visit(&instance.world_corners(corners))),
        None => {
            let limit =
                instance.traverse(&ConvexRegion::within(region), GO_ON, Indexing::Manual, &mut |_, stored, _| {
                    if visit(&instance.world_corners(stored)).is_break() { STOP } else { GO_ON }
                });
            if limit == STOP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }
}

pub(super) fn shape_outline(instance: InstanceRef, shape: &Shape) -> impl Iterator<Item = [Vec3; 2]> {
    let world_from_local = instance.placement.world_from_local;
    shape.outline(SEGMENTS).into_iter().map(move |ends| ends.map(|end| world_from_local.point(end)))
}

/// Whether some camera could pick it.
pub(super) fn has_substance(instance: InstanceRef) -> bool {
    let mut find =
        |corners: &[Vec3]| if is_sound(corners) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    !instance.has_collapsed()
        && (instance.form().analytic().is_some() || each_primitive(instance, &[], &mut find).is_break())
}

/// The meshes whose winding has been checked, so that all their instances cost one check.
#[derive(Default)]
pub(super) struct Windings(RefCell<BTreeMap<Option<usize>, Option<Winding>>>);

impl Windings {
    /// Whether a line with these collisions enters a mesh through a back face and leaves through a front face, and the
    /// mesh as a whole is inside out.
    pub fn is_entered_inside_out<'a>(
        &self,
        query: &Query<'a>,
        instance: InstanceRef<'a>,
        collisions: &[Collision],
    ) -> bool {
        let mut faces = collisions.iter().filter(|at| at.hit.triangle().is_some()).map(|at| at.hit.front_face);
        let (geometry, mut known) = (&instance.object.geometry, self.0.borrow_mut());
        faces.next() == Some(false)
            && faces.next_back() == Some(true)
            // A few rays show that most open meshes enclose nothing, which spares them the check.
            && query.encloses_point(instance, collisions[0].hit.point.lerp(collisions[1].hit.point, 0.5), 0.0)
            && (known.entry(geometry.posed_identity()).or_insert_with(|| outward_winding(geometry)))
                .is_some_and(|outward| outward != instance.object.winding)
    }
}

/// How a closed mesh's triangles are wound, seen from outside.
fn outward_winding(geometry: &Geometry) -> Option<Winding> {
    let rest = geometry.attributes().filter(|mesh| mesh.triangle_count() <= MOST_CHECKED)?;
    let mesh = if let Geometry::Posed(posed) = geometry { posed.skinned() } else { rest };
    Some(if is_inside_out(mesh)? { Winding::Clockwise } else { Winding::CounterClockwise })
}
