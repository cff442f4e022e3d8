//! The primitives of any geometry that may touch a convex region.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::triangle::TriangleIntersector;
use super::{Geometry, HitSink, LocalCast, Sprites};
use crate::bvh::{ConvexVolume, Indexing, Overlap};
use crate::math::Vec3;

/// Hears of a primitive by its number and its corners: one for a point, two for a segment and three for a triangle.
pub(crate) type Visit<'v> = dyn FnMut(u32, &[Vec3], Overlap) -> ControlFlow<()> + 'v;

impl Geometry {
    /// The corners that a [`visit`](Self::visit) gives for one of its primitives. A shape has none.
    pub(crate) fn corners(&self, index: u32) -> Option<ArrayVec<Vec3, 3>> {
        let (index, widened) = (index as usize, |corners: &[[f32; 3]]| corners.iter().copied().map(Vec3::of).collect());
        Some(match self {
            Self::Mesh(mesh) => widened(&mesh.triangles().corners(index)),
            Self::Posed(posed) => widened(&posed.corners(index)),
            Self::Shape(_) => return None,
            Self::Lines(lines) => widened(&lines.marks.corners(index)),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => widened(&points.marks.corners(index)),
        })
    }

    /// Visits each finite primitive that may touch `volume`, in no set order, until `visit` breaks. The volume and the
    /// corners are measured from its [`origin`](Self::origin). A sprite comes as its position, and a shape has none.
    pub(crate) fn visit(&self, volume: &ConvexVolume, indexing: Indexing, visit: &mut Visit) -> ControlFlow<()> {
        let mut finite = |index, corners: &[Vec3], overlap| {
            let is_finite = corners.iter().all(|corner| corner.is_finite());
            if is_finite { visit(index, corners, overlap) } else { ControlFlow::Continue(()) }
        };
        match self {
            Self::Mesh(mesh) => mesh.visit(volume, indexing, &mut |index, overlap| {
                finite(index, &mesh.triangles().corners(index as usize).map(Vec3::of), overlap)
            }),
            Self::Posed(posed) => posed.visit(volume, indexing, &mut |index, overlap| {
                finite(index, &posed.corners(index as usize).map(Vec3::of), overlap)
            }),
            Self::Shape(_) => ControlFlow::Continue(()),
            Self::Lines(lines) => lines.marks.visit(volume, indexing, &mut finite),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => {
                points.marks.visit(volume, indexing, &mut finite)
            }
        }
    }
}

/// Tells `receiver` where a ray crosses some of the triangles that a visit gave, exactly as a trace of them all would.
pub(crate) fn trace_among(triangles: &[(u32, [Vec3; 3])], cast: &LocalCast, sink: &mut dyn HitSink) {
    let mut intersector = TriangleIntersector::new(cast, sink);
    for &(index, corners) in triangles {
        if intersector.is_done() {
            return;
        }
        intersector.offer(index, corners);
    }
}
