//! Moving objects on parry's and obvhs's trees over boxes, by each of their methods.
//!
//! Neither has a scene, so this is what their users write: an array of transforms, a world box for each object, and
//! an inverse that is worked out only for the objects that a ray reaches.

use glam::{Affine3A, Mat4, Vec3, Vec3A};
use obvhs::bvh2::Bvh2;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use obvhs::ray::RayHit;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::parry::{self, Parry};
use crate::caster::Caster;
use crate::meshes::Arrays;
use crate::rays::Shot;

/// How a tree follows its objects.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// Each move updates the boxes above its own.
    Climb,
    /// The moves are written into the leaves, and then the whole tree is refitted.
    Refit,
}

struct Objects {
    mesh: Parry,
    center: Vec3A,
    half: Vec3A,
    transforms: Vec<Affine3A>,
}

impl Objects {
    fn new(mesh: &Arrays, transforms: &[Mat4]) -> Self {
        let [min, max] = mesh.bounds().map(Vec3A::from);
        let transforms = transforms.iter().copied().map(Affine3A::from_mat4).collect();
        Self { mesh: Parry::new(mesh), center: min.midpoint(max), half: (max - min) / 2.0, transforms }
    }

    #[inline]
    fn bounds(&self, transform: &Affine3A) -> [Vec3; 2] {
        let (center, half) = (transform.transform_point3a(self.center), transform.matrix3.abs() * self.half);
        [(center - half).into(), (center + half).into()]
    }

    fn all_bounds(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.transforms.iter().map(|transform| self.bounds(transform))
    }

    /// Moves an object, and returns its box.
    #[inline]
    fn set(&mut self, object: u32, transform: Mat4) -> [Vec3; 2] {
        self.transforms[object as usize] = Affine3A::from_mat4(transform);
        self.bounds(&self.transforms[object as usize])
    }

    fn cast(&self, object: u32, Shot { origin, direction }: Shot) -> Option<f32> {
        let local = self.transforms[object as usize].inverse();
        let shot = Shot { origin: local.transform_point3(origin), direction: local.transform_vector3(direction) };
        self.mesh.cast(shot).map(|distance| distance as f32)
    }
}

pub struct ParryObjects(Objects, Bvh);

impl ParryObjects {
    pub fn new(mesh: &Arrays, transforms: &[Mat4]) -> Self {
        let objects = Objects::new(mesh, transforms);
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, objects.all_bounds().map(parry_box).enumerate());
        Self(objects, tree)
    }

    pub fn set_transforms(&mut self, moves: &[(u32, Mat4)], method: Method) {
        let Self(objects, tree) = self;
        let boxes = moves.iter().map(|&(object, transform)| (object, parry_box(objects.set(object, transform))));
        match method {
            Method::Climb => boxes.for_each(|(object, bounds)| tree.insert(bounds, object)),
            Method::Refit => {
                boxes.for_each(|(object, bounds)| _ = tree.insert_or_update_partially(bounds, object, 0.0));
                tree.refit_without_opt();
            }
        }
    }
}

impl Caster for ParryObjects {
    fn cast(&self, shot: Shot) -> Option<f64> {
        self.1.cast_ray(&parry::ray(shot), f32::MAX, |object, _| self.0.cast(object, shot)).map(|hit| hit.1.into())
    }
}

pub struct ObvhsObjects(Objects, Bvh2);

impl ObvhsObjects {
    pub fn new(mesh: &Arrays, transforms: &[Mat4]) -> Self {
        let objects = Objects::new(mesh, transforms);
        let boxes: Vec<_> = objects.all_bounds().map(obvhs_box).collect();
        let ids = (0..boxes.len() as u32).collect();
        let mut tree = PlocBuilder::new().build(PlocSearchDistance::Medium, &boxes, ids, SortPrecision::U64, 0);
        tree.init_parents_if_uninit();
        tree.init_primitives_to_nodes_if_uninit();
        Self(objects, tree)
    }

    pub fn set_transforms(&mut self, moves: &[(u32, Mat4)], method: Method) {
        let Self(objects, tree) = self;
        for &(object, transform) in moves {
            let (node, bounds) = (tree.primitives_to_nodes[object as usize] as usize, objects.set(object, transform));
            match method {
                Method::Climb => tree.resize_node(node, obvhs_box(bounds)),
                Method::Refit => tree.nodes[node].set_aabb(obvhs_box(bounds)),
            }
        }
        if let Method::Refit = method {
            tree.refit_all();
        }
    }
}

impl Caster for ObvhsObjects {
    fn cast(&self, shot: Shot) -> Option<f64> {
        let (Self(objects, tree), mut hit) = (self, RayHit::none());
        let test = |_: &_, place: usize| objects.cast(tree.primitive_indices[place], shot).unwrap_or(f32::INFINITY);
        tree.ray_traverse(super::obvhs::ray(shot), &mut hit, test).then_some(hit.t.into())
    }
}

#[inline]
fn parry_box([min, max]: [Vec3; 2]) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(parry::vector(min), parry::vector(max))
}

#[inline]
fn obvhs_box([min, max]: [Vec3; 2]) -> obvhs::aabb::Aabb {
    obvhs::aabb::Aabb::new(min.to_array().into(), max.to_array().into())
}
