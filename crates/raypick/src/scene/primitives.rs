//! An object's triangles, segments or points, in world space.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::InstanceRef;
use crate::bvh::{ConvexVolume, Indexing};
use crate::geometry::Visit;
use crate::math::{Aabb, Affine, HalfSpace, Vec3};

impl InstanceRef<'_> {
    /// A world box around it.
    pub(crate) fn bounds(&self) -> Aabb {
        self.placement.world_from_local.bounds(self.object.geometry.bounds())
    }

    /// [`Geometry::visit`](crate::Geometry::visit) in world space: for the region where all of `half_spaces` are not
    /// negative, and with world corners.
    pub(crate) fn visit(&self, half_spaces: &[HalfSpace], indexing: Indexing, visit: &mut Visit) -> ControlFlow<()> {
        self.object.geometry.visit(&self.volume(half_spaces), indexing, &mut |index, stored, overlap| {
            visit(index, &self.world_corners(stored), overlap)
        })
    }

    /// A world region, as its stored coordinates see it.
    pub(crate) fn volume(&self, half_spaces: &[HalfSpace]) -> ConvexVolume {
        ConvexVolume::new(half_spaces, &self.world_from_stored())
    }

    pub(crate) fn world_corners(&self, stored: &[Vec3]) -> ArrayVec<Vec3, 3> {
        let world_from_stored = self.world_from_stored();
        stored.iter().map(|&corner| world_from_stored.point(corner)).collect()
    }

    fn world_from_stored(&self) -> Affine {
        let world_from_local = self.placement.world_from_local;
        Affine { translation: world_from_local.point(self.object.geometry.origin()), ..world_from_local }
    }
}
