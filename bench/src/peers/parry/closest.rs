//! Closest points. Each function works out the point, and gives its distance.

use std::hint::black_box;

use glam::{Vec3, Vec3A};
use parry3d::partitioning::BvhNode;
use parry3d::query::PointQuery;

use super::{Copies, Parry, vector, wide};
use crate::peers::triangle::closest_to_origin;

impl Parry {
    pub fn project(&self, point: Vec3) -> Option<f64> {
        Some(self.0.project_local_point(vector(point), false).point.distance(vector(point)).into())
    }

    /// The same on the mesh's `Bvh`, which saves a square root a node.
    pub fn closest(&self, point: Vec3) -> Option<f64> {
        black_box(self.closest_scaled(Vec3A::ONE, point.into(), f32::MAX)).map(|(squared, _)| squared.sqrt().into())
    }

    /// The squared distance, if it is under `limit`, and the way from `point` to the closest point.
    #[inline(always)]
    fn closest_scaled(&self, scale: Vec3A, point: Vec3A, limit: f32) -> Option<(f32, Vec3A)> {
        let on_triangle = |triangle, _| {
            let (triangle, from_point) = (self.0.triangle(triangle), |corner| wide(corner) * scale - point);
            let way = closest_to_origin([from_point(triangle.a), from_point(triangle.b), from_point(triangle.c)]);
            Some((way.length_squared(), way))
        };
        self.0.bvh().find_best(limit, |node, _| squared_distance(node, scale, point), on_triangle).map(|best| best.1)
    }
}

impl Copies {
    pub fn closest(&self, point: Vec3) -> Option<f64> {
        let on_object = |object: u32, limit| {
            let (pose, scale) = &self.poses_and_scales[object as usize];
            self.mesh.closest_scaled(wide(*scale), wide(pose.inverse_transform_point(vector(point))), limit)
        };
        let best = self.tree.find_best(f32::MAX, |node, _| squared_distance(node, Vec3A::ONE, point.into()), on_object);
        black_box(best).map(|(_, (squared, _))| squared.sqrt().into())
    }
}

#[inline(always)]
fn squared_distance(node: &BvhNode, scale: Vec3A, point: Vec3A) -> f32 {
    (wide(node.mins()) * scale - point).max(point - wide(node.maxs()) * scale).max(Vec3A::ZERO).length_squared()
}
