//! Placed copies of one mesh, for parry's queries in world space.
//!
//! A pose in parry is rigid, and a scaled `TriMesh` for each of 100,000 objects would take gigabytes. So a query is
//! moved into an object's rigid frame, where the shared tree's boxes and triangles are scaled as they are read. That is
//! exact under uneven scales.

use glam::{Affine3A, Mat4};
use parry3d::math::{Pose, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::{Parry, pose, vector};
use crate::meshes::Arrays;

pub struct Copies {
    pub(super) mesh: Parry,
    /// Over the objects' boxes in the world.
    pub(super) tree: Bvh,
    pub(super) poses_and_scales: Vec<(Pose, Vector)>,
    pub(super) transforms: Vec<Affine3A>,
}

impl Copies {
    /// The transforms must neither shear nor mirror.
    pub fn new(mesh: &Arrays, transforms: &[Mat4]) -> Self {
        let (mesh, parts) = (Parry::new(mesh), transforms.iter().map(Mat4::to_scale_rotation_translation));
        let poses_and_scales: Vec<_> = parts.map(|(scale, turn, at)| (pose(at, turn), vector(scale))).collect();
        let boxes = poses_and_scales.iter().map(|(pose, scale)| mesh.0.local_aabb().scaled(*scale).transform_by(pose));
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
        Self { mesh, tree, poses_and_scales, transforms: transforms.iter().copied().map(Affine3A::from_mat4).collect() }
    }
}
