//! parry3d.

use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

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
pub fn vector(vector: glam::Vec3) -> Vector {
    vector.to_array().into()
}
