//! Overlaps: a box query, and then an exact test of what it finds.

use glam::{Mat3A, Vec3A};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::{Copies, Parry, vector, wide};
use crate::brushes::Brush;
use crate::meshes::Arrays;

impl Parry {
    /// Visits each triangle whose box meets the brush's.
    #[inline]
    pub fn triangles_near(&self, brush: &impl Brush, visit: impl FnMut(u32)) {
        self.0.bvh().intersect_aabb(&world_box(brush)).for_each(visit);
    }
}

/// A second tree, over the vertices that a mesh's triangles use.
pub struct VertexTree<'a>(&'a Arrays, Bvh);

impl<'a> VertexTree<'a> {
    pub fn new(mesh: &'a Arrays) -> Self {
        let mut used = mesh.indices.to_vec();
        used.sort_unstable();
        used.dedup();
        let leaf = |vertex: u32| (vertex as usize, around(mesh.positions[vertex as usize].into(), Vec3A::ZERO));
        Self(mesh, Bvh::from_iter(BvhBuildStrategy::Binned, used.into_iter().map(leaf)))
    }

    pub fn overlapping(&self, brush: &impl Brush) -> Vec<u32> {
        let is_inside = |&vertex: &u32| brush.contains(Vec3A::from(self.0.positions[vertex as usize]) - brush.center());
        self.1.intersect_aabb(&world_box(brush)).filter(is_inside).collect()
    }
}

impl Copies {
    /// The objects that a brush touches. `mesh` is the one that they are copies of.
    pub fn overlapping(&self, mesh: &Arrays, brush: &impl Brush) -> Vec<u32> {
        let touches = |&object: &u32| {
            let transform = &self.transforms[object as usize];
            // One vertex settles it for an object that is wholly inside.
            if brush.contains(mesh.placed_corners_from(brush.center(), transform, 0)[0]) {
                return true;
            }
            let (inverse, offset) = (transform.matrix3.inverse(), transform.translation - brush.center());
            let local = BvhNode::leaf(around(inverse * -offset, brush.half_size_in(inverse)), 0);
            let stretch = self.poses_and_scales[object as usize].1.max_element();
            // Much of a brush's box is outside the brush, so the sphere around each node is tested too.
            let may_touch = |node: &BvhNode| {
                let (min, max) = (wide(node.mins()), wide(node.maxs()));
                node.intersects(&local)
                    && brush.is_near(transform.matrix3 * min.midpoint(max) + offset, 0.5 * stretch * min.distance(max))
            };
            self.mesh.0.bvh().leaves(may_touch).any(|triangle| brush.touches_placed(mesh, transform, triangle))
        };
        self.tree.intersect_aabb(&world_box(brush)).filter(touches).collect()
    }
}

fn world_box(brush: &impl Brush) -> Aabb {
    around(brush.center(), brush.half_size_in(Mat3A::IDENTITY))
}

#[inline]
fn around(center: Vec3A, half_size: Vec3A) -> Aabb {
    Aabb::from_half_extents(vector(center), vector(half_size))
}
