//! The closest point of a prepared scene, for one point at a time.

use std::hint::black_box;

use glam::{Mat4, Vec3};
use raypick::Scene;

use super::moving::Crowd;
use crate::caster::prepared_scene_of;
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PLAIN, Quality};
use crate::peers::parry::{Copies, Parry};
use crate::places;
use crate::race::{Lap, ROUNDS, Race, answering};
use crate::report::Case;

pub fn against_peers() -> Vec<Case> {
    [on_dragon(), in_crowd()].concat()
}

fn on_dragon() -> [Case; 2] {
    let (dragon, device) = (meshes::named("dragon"), Device::new());
    let (scene, parry) = (prepared_scene_of(dragon), Parry::new(dragon));
    let embree = Embree::new(&device, dragon, Quality::High, PLAIN);
    cases(dragon, &[Mat4::IDENTITY], dragon.bounds()).map(|(name, points)| {
        Race::new(ours(&scene, &points))
            .against("Embree HIGH", answering(&points, |&point| embree.closest(point)))
            .against("parry", answering(&points, |&point| parry.project(point)))
            .against("parry's Bvh", answering(&points, |&point| parry.closest(point)))
            .run(format!("dragon, {name}"), ROUNDS)
            .per(points.len() / ROUNDS)
    })
}

fn in_crowd() -> [Case; 2] {
    let (crowd, device) = (Crowd::new(100_000, 500), Device::new());
    let ((scene, _), parry) = (crowd.scene(), Copies::new(&crowd.mesh, &crowd.transforms));
    scene.prepare();
    let embree = Embree::instances(&device, &crowd.mesh, crowd.transforms.clone(), Quality::Medium, PLAIN);
    cases(&crowd.mesh, &crowd.transforms, crowd.bounds).map(|(name, points)| {
        Race::new(ours(&scene, &points))
            .against("Embree", answering(&points, |&point| embree.closest(point)))
            .against("parry's Bvh", answering(&points, |&point| parry.closest(point)))
            .run(format!("100k objects, {name}"), ROUNDS)
            .per(points.len() / ROUNDS)
    })
}

/// Near is within a hundredth of the mesh's diagonal.
fn cases(mesh: &Arrays, transforms: &[Mat4], bounds: [Vec3; 2]) -> [(&'static str, Vec<Vec3>); 2] {
    [
        ("near the surface", places::near_surface(mesh, transforms, 0.01 * mesh.diagonal(), ROUNDS * 10_000)),
        ("anywhere in the box", places::in_box(bounds, ROUNDS * 2000)),
    ]
}

/// All of the hit is worked out, though only its distance is compared.
fn ours(scene: &Scene, points: &[Vec3]) -> impl FnMut(usize) -> Lap {
    answering(points, |&point| black_box(&scene.closest_point(point)).as_ref().map(|hit| hit.distance))
}
