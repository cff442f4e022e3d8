//! parry3d.

mod closest;
mod copies;
mod heightfield;
mod overlap;
mod sweep;

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

pub use self::copies::Copies;
pub use self::heightfield::Terrain;
pub use self::overlap::VertexTree;
use crate::caster::Caster;
use crate::meshes::Arrays;
use crate::rays::Shot;

pub struct Parry(TriMesh);

impl Parry {
    pub fn new(mesh: &Arrays) -> Self {
        let vertices = mesh.positions.iter().map(|&position| position.into()).collect();
        Self(TriMesh::new(vertices, mesh.triangles().to_vec()).unwrap())
    }

    /// Moves the vertices and refits the tree.
    pub fn refit(&mut self, mesh: &Arrays) {
        self.0.update_vertices(|vertices| {
            vertices.iter_mut().zip(mesh.positions.iter()).for_each(|(vertex, &new)| *vertex = new.into());
        });
    }
}

impl Caster for Parry {
    #[inline]
    fn cast(&self, shot: Shot) -> Option<f64> {
        self.0.cast_local_ray(&ray(shot), f32::MAX, false).map(f64::from)
    }
}

pub fn ray(shot: Shot) -> Ray {
    Ray::new(vector(shot.origin), vector(shot.direction))
}

/// parry has another version of glam.
#[inline]
pub fn vector(vector: impl Into<[f32; 3]>) -> Vector {
    vector.into().into()
}

fn pose(position: glam::Vec3, turn: glam::Quat) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(turn.to_array()))
}

/// In one SIMD register.
#[inline(always)]
fn wide(vector: Vector) -> glam::Vec3A {
    vector.to_array().into()
}
