//! An object in its place, and its primitives in world space.

use super::{Handle, Object, Placement, Winding};
use crate::bvh::{Indexing, SpatialTest};
use crate::geometry::{Corners, Demand, Form, Primitives, Traversal, Visit};
use crate::math::{Aabb, Affine, Vec3};

/// An object with all that the scene knows of it.
#[derive(Clone, Copy)]
pub(crate) struct InstanceRef<'a> {
    pub handle: Handle,
    pub object: &'a Object,
    pub placement: &'a Placement,
    /// How many objects were inserted before it.
    pub order: u64,
}

impl<'a> InstanceRef<'a> {
    #[inline]
    pub fn primitives(&self) -> &'a dyn Primitives {
        self.object.geometry.primitives()
    }

    #[inline]
    pub fn form(&self) -> Form<'a> {
        self.object.geometry.form()
    }

    #[inline(always)]
    pub fn is_splats(&self) -> bool {
        self.object.geometry.translucent().is_some()
    }

    #[inline(always)]
    pub fn world_from_local(&self) -> &'a Affine {
        &self.placement.world_from_local
    }

    #[inline(always)]
    pub fn world_from_stored(&self) -> Affine {
        let (origin, world_from_local) = (self.primitives().origin(), *self.world_from_local());
        if origin == Vec3::ZERO {
            world_from_local
        } else {
            Affine { translation: world_from_local.point(origin), ..world_from_local }
        }
    }

    /// Whether the fronts of its triangles are wound clockwise. A shape's facets never are.
    #[inline]
    pub fn is_clockwise(&self) -> bool {
        self.object.winding == Winding::Clockwise && self.form().has_own_triangles()
    }

    /// A world box around it.
    pub fn bounds(&self) -> Aabb {
        self.world_from_local().bounds(self.object.geometry.bounds())
    }

    #[inline]
    pub fn world_corners(&self, stored: &[Vec3]) -> Corners {
        let world_from_stored = self.world_from_stored();
        stored.iter().map(|&corner| world_from_stored.point(corner)).collect()
    }

    /// Whether it has surfaces that its transform has shrunk to a line or a point, so that nothing of them is drawn.
    #[inline]
    pub fn has_collapsed(&self) -> bool {
        let [x, y, z] = self.world_from_local().axes;
        !self.placement.is_solid
            && [(x, y), (y, z), (z, x)].iter().all(|(a, b)| a.cross(*b) == Vec3::ZERO)
            && self.form().is_surface()
    }

    /// Visits the primitives that may matter to a query, with their stored corners, and returns the last limit.
    pub fn traverse(&self, test: &dyn SpatialTest, limit: f64, indexing: Indexing, visit: &mut Visit) -> f64 {
        self.traverse_among(self.primitives(), test, (limit, Demand::Some), indexing, visit)
    }

    /// The same among any primitives that are stored as its own are, and for any demand.
    pub fn traverse_among(
        &self,
        primitives: &dyn Primitives,
        test: &dyn SpatialTest,
        (mut limit, mut demand): (f64, Demand),
        indexing: Indexing,
        visit: &mut Visit,
    ) -> f64 {
        let reach = primitives.stored_bounds().reach();
        // A copy of the usual one would be read before it had been written out, which stalls.
        let moved = (primitives.origin() != Vec3::ZERO).then(|| self.world_from_stored());
        test.in_space(moved.as_ref().unwrap_or(self.world_from_local()), reach, &mut |test| {
            let mut traversal = Traversal::new(test, reach, limit, indexing, visit);
            traversal.demand = demand.reborrow();
            primitives.traverse(&mut traversal);
            limit = traversal.limit;
        });
        limit
    }
}
