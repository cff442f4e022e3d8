//! obvhs, with each of its two kinds of tree.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::bvh2::{Bvh2, builder::build_bvh2_from_tris};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;

use crate::caster::Caster;
use crate::meshes::Arrays;
use crate::rays::Shot;

pub struct Obvhs<T> {
    tree: T,
    /// In the order of the tree's leaves.
    triangles: Vec<RtTriangle>,
}

impl Obvhs<Bvh2> {
    pub fn binary(mesh: &Arrays, effort: BvhBuildParams) -> Self {
        let triangles = triangles(mesh);
        let tree = build_bvh2_from_tris(&triangles, effort, &mut Duration::default());
        Self { triangles: in_order(&triangles, &tree.primitive_indices), tree }
    }
}

impl Obvhs<CwBvh> {
    pub fn wide(mesh: &Arrays, effort: BvhBuildParams) -> Self {
        let triangles = triangles(mesh);
        let tree = build_cwbvh_from_tris(&triangles, effort, &mut Duration::default());
        Self { triangles: in_order(&triangles, &tree.primitive_indices), tree }
    }
}

impl Caster for Obvhs<Bvh2> {
    #[inline]
    fn cast(&self, shot: Shot) -> Option<f64> {
        let mut hit = RayHit::none();
        self.tree.ray_traverse(ray(shot), &mut hit, |ray, id| self.triangles[id].intersect(ray)).then_some(hit.t.into())
    }
}

impl Caster for Obvhs<CwBvh> {
    #[inline]
    fn cast(&self, shot: Shot) -> Option<f64> {
        let mut hit = RayHit::none();
        self.tree.ray_traverse(ray(shot), &mut hit, |ray, id| self.triangles[id].intersect(ray)).then_some(hit.t.into())
    }
}

pub fn ray(shot: Shot) -> Ray {
    Ray::new_inf(shot.origin.to_array().into(), shot.direction.to_array().into())
}

fn triangles(mesh: &Arrays) -> Vec<Triangle> {
    let triangle = |vertices: &[u32; 3]| {
        let [v0, v1, v2] = vertices.map(|vertex| mesh.positions[vertex as usize].into());
        Triangle { v0, v1, v2 }
    };
    mesh.triangles().iter().map(triangle).collect()
}

fn in_order(triangles: &[Triangle], order: &[u32]) -> Vec<RtTriangle> {
    order.iter().map(|&triangle| (&triangles[triangle as usize]).into()).collect()
}
