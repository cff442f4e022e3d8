//! A query through a shape of the caller's own that answers by box.

use super::CustomShape;
use crate::geometry::Traversal;
use crate::math::{Aabb, Vec3};

/// What a [`CustomShape`] says lies in one of its boxes: see [`open_box`](CustomShape::open_box).
#[derive(Clone, Debug, Default)]
pub struct BoxContents {
    boxes: Vec<Aabb>,
    pub(crate) triangles: Vec<(u32, [Vec3; 3])>,
}

impl BoxContents {
    /// Adds a smaller box, which is opened in its turn if the query may reach it. One that is empty, or is the very box that is
    /// being opened, is ignored.
    pub fn add_box(&mut self, bounds: Aabb) {
        self.boxes.push(bounds);
    }

    /// Adds one of a primitive's triangles, counter-clockwise from outside. It must lie within the box that is being opened.
    pub fn add_triangle(&mut self, primitive: u32, corners: [Vec3; 3]) {
        self.triangles.push((primitive, corners));
    }
}

/// Opens the boxes that a traversal may reach, the cheapest of each box's contents first, and offers it their triangles.
///
/// The kernel does not serve here, since a box may hold any number of others, to any depth.
pub(super) fn traverse(shape: &dyn CustomShape, traversal: &mut Traversal) {
    let (whole, count, mut contents) = (shape.bounds(), shape.primitive_count(), BoxContents::default());
    let mut waiting = Vec::from_iter(traversal.cost_of(whole).map(|cost| (cost, whole)));
    while let Some((cost, bounds)) = waiting.pop() {
        if cost > traversal.bound {
            continue;
        }
        shape.open_box(bounds, &mut contents);
        for (primitive, corners) in contents.triangles.drain(..).filter(|&(primitive, _)| primitive < count) {
            traversal.one(primitive, &corners);
        }
        let first = waiting.len();
        for inner in contents.boxes.drain(..).filter(|&inner| !inner.is_empty() && inner != bounds) {
            // The test's margins hold only within the shape's own box.
            let tested = Aabb { min: inner.min.max(whole.min), max: inner.max.min(whole.max) };
            waiting.extend(traversal.cost_of(tested).map(|cost| (cost, inner)));
        }
        waiting[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
    }
}
