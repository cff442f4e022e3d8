//! Prepared rays in scenes that are hard on a tree, or that have many objects.

use glam::Vec3;

use super::moving::Crowd;
use crate::caster::{Caster, prepared_scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, Quality, ROBUST};
use crate::race::{Lap, Race};
use crate::rays::{self, Shot, random_direction, random_point};
use crate::report::Case;

pub fn against_embree() -> Vec<Case> {
    let (dragon, device) = (meshes::named("dragon"), Device::new());
    let race = |name: &str, ours: &dyn Caster, embree: &dyn Caster, shots: &[Shot]| {
        Race::new(|_| ours.lap(shots)).against("Embree ROBUST", |_| embree.lap(shots)).run(name, 5).per(shots.len())
    };
    let on_mesh = |name: &str, mesh: &Arrays, shots: &[Shot]| {
        race(name, &prepared_scene_of(mesh), &Embree::new(&device, mesh, Quality::Medium, ROBUST), shots)
    };
    let (straws, crowd) = (straws(), Crowd::new(100_000, 500));
    let (scene, _) = crowd.scene();
    scene.prepare();
    let instances = Embree::instances(&device, &crowd.mesh, crowd.transforms.clone(), Quality::Medium, ROBUST);
    vec![
        on_mesh("50k long thin triangles", &straws, &rays::from_camera(straws.bounds(), 40)),
        on_mesh(
            "the dragon in a sparse mesh 10,000 times its size",
            &in_hall(dragon),
            &rays::from_camera(dragon.bounds(), 300),
        ),
        from_afar(dragon, &device),
        race("100k objects that stand still", &scene, &instances, &rays::from_camera(crowd.bounds, 200)),
    ]
}

/// Triangles as long as the scene is wide and a thousandth as broad, lying every which way.
fn straws() -> Arrays {
    let mut random = fastrand::Rng::with_seed(8);
    let straw = |_| {
        let (middle, along) = (random_point(&mut random), random_direction(&mut random) * 0.5);
        [middle - along, middle + along, middle + along + random_direction(&mut random) * 1e-3].map(Into::into)
    };
    Arrays::new("straws", (0..50_000).flat_map(straw).collect(), (0..150_000).collect())
}

/// A mesh together with a huge ring of few triangles, which passes around it.
fn in_hall(mesh: &Arrays) -> Arrays {
    let [min, max] = mesh.bounds();
    let hall = Arrays::ring("hall", 2000).map(|point| (point - Vec3::X) * 3333.0 * min.distance(max));
    let shifted = hall.indices.iter().map(|index| index + mesh.positions.len() as u32);
    Arrays::new(
        "hall",
        [&mesh.positions[..], &hall.positions].concat(),
        mesh.indices.iter().copied().chain(shifted).collect(),
    )
}

/// An `f32` ray cannot start so far away and still be aimed, so Embree's are moved up to the mesh, off the clock.
fn from_afar(mesh: &Arrays, device: &Device) -> Case {
    let [min, max] = mesh.bounds();
    let (camera, skipped) = (rays::camera([min, max], 300, 1e5), f64::from(min.distance(max)) * (1e5 - 1.0));
    let rays: Vec<_> = rays::pixels(&camera).map(|pixel| camera.ray(pixel).unwrap()).collect();
    let moved_up = |ray: &raypick::Ray| Shot { origin: ray.at(skipped).to(), direction: ray.direction().to() };
    let shots: Vec<_> = rays.iter().map(moved_up).collect();
    let (scene, embree) = (prepared_scene_of(mesh), Embree::new(device, mesh, Quality::Medium, ROBUST));
    let ours = |_| Lap::of(|| rays.iter().map(|ray| Some(scene.cast(ray)?.distance - skipped)).collect());
    let race = Race::new(ours).against("Embree ROBUST, from close by", |_| embree.lap(&shots));
    race.run("the dragon from 100,000 times its size away", 5).per(rays.len())
}
