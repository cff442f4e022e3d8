//! The points that every side is asked about.

use glam::{Mat4, Vec3};

use crate::meshes::Arrays;
use crate::rays::{random_direction, random_point};

/// Points up to `offset` away from the middles of random triangles, on random copies of a mesh.
pub fn near_surface(mesh: &Arrays, transforms: &[Mat4], offset: f32, count: usize) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut point = || {
        let [a, b, c] = mesh.corners(mesh.triangles()[random.usize(..mesh.triangles().len())]);
        let middle = transforms[random.usize(..transforms.len())].transform_point3((a + b + c) / 3.0);
        middle + random_direction(&mut random) * offset * random.f32()
    };
    (0..count).map(|_| point()).collect()
}

pub fn in_box([min, max]: [Vec3; 2], count: usize) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(8);
    (0..count).map(|_| min + (max - min) * random_point(&mut random)).collect()
}
