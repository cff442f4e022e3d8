//! Shape casts. Each function gives how far the shape travels.

use std::hint::black_box;

use glam::Quat;
use parry3d::math::{Pose, Vector};
use parry3d::partitioning::BvhNode;
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::query::{ShapeCastHit, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Shape, SupportMap};

use super::{Copies, Parry, pose, vector};
use crate::rays::Shot;

impl Parry {
    pub fn cast_shape(&self, shape: &dyn Shape, turn: Quat, shot: Shot) -> Option<f64> {
        let (start, direction) = (pose(shot.origin, turn), vector(shot.direction));
        let hit = cast_shapes(&Pose::IDENTITY, Vector::ZERO, &self.0, &start, direction, shape, Default::default());
        distance(hit.unwrap())
    }

    /// The same on the mesh's `Bvh`, with a quicker test of its nodes and no dynamic dispatch.
    pub fn sweep(&self, shape: &(impl Shape + SupportMap), turn: Quat, shot: Shot) -> Option<f64> {
        distance(self.sweep_scaled(Vector::ONE, shape, &pose(shot.origin, turn), vector(shot.direction), f32::MAX))
    }

    #[inline(always)]
    fn sweep_scaled(
        &self,
        scale: Vector,
        shape: &(impl Shape + SupportMap),
        start: &Pose,
        direction: Vector,
        limit: f32,
    ) -> Option<ShapeCastHit> {
        let at_triangle = |triangle, limit| {
            let options = ShapeCastOptions::with_max_time_of_impact(limit);
            cast_shapes_support_map_support_map(
                start,
                direction,
                &self.0.triangle(triangle).scaled(scale),
                shape,
                options,
            )
        };
        self.0.bvh().find_best(limit, entry(scale, shape, start, direction), at_triangle).map(|best| best.1)
    }
}

impl Copies {
    pub fn sweep(&self, shape: &(impl Shape + SupportMap), turn: Quat, shot: Shot) -> Option<f64> {
        let (start, direction) = (pose(shot.origin, turn), vector(shot.direction));
        let at_object = |object: u32, limit| {
            let (pose, scale) = &self.poses_and_scales[object as usize];
            self.mesh.sweep_scaled(*scale, shape, &pose.inv_mul(&start), pose.rotation.inverse() * direction, limit)
        };
        distance(
            self.tree.find_best(f32::MAX, entry(Vector::ONE, shape, &start, direction), at_object).map(|best| best.1),
        )
    }
}

/// How far the box around a shape travels before it meets a scaled node.
#[inline(always)]
fn entry(scale: Vector, shape: &impl Shape, start: &Pose, direction: Vector) -> impl Fn(&BvhNode, f32) -> f32 {
    let (bounds, inverse) = (shape.compute_aabb(start), direction.recip().to_vec3a());
    let (scale, min, max) = (scale.to_vec3a(), bounds.mins.to_vec3a(), bounds.maxs.to_vec3a());
    move |node, _| {
        let (a, b) =
            ((node.mins().to_vec3a() * scale - max) * inverse, (node.maxs().to_vec3a() * scale - min) * inverse);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        if enters <= leaves { enters } else { f32::MAX }
    }
}

/// All of the hit is worked out, though only its distance is compared.
fn distance(hit: Option<ShapeCastHit>) -> Option<f64> {
    black_box(hit).map(|hit| hit.time_of_impact.into())
}
