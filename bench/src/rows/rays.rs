//! The prepared tree: building it, and casting many rays at it.

use glam::Vec3;
use obvhs::BvhBuildParams;
use rayon::prelude::*;
use raypick::{Options, Scene};

use super::first_pick::shots_at;
use super::moving::Crowd;
use crate::ARGUMENTS;
use crate::caster::{Caster, first_lap, prepared_scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PACKINGS, PLAIN, Quality, ROBUST};
use crate::peers::obvhs::Obvhs;
use crate::peers::parry::Parry;
use crate::race::{Lap, Race, on_threads};
use crate::rays::{self, Shot};
use crate::report::Case;

pub fn prepare() -> Vec<Case> {
    let race = |mesh: &Arrays, name: &str| {
        let (device, shots) = (Device::new(), shots_at(mesh, mesh.slow_rounds()));
        Race::new(|round| first_lap(|| prepared_scene_of(mesh), shots[round]))
            .against("Embree MEDIUM", |round| {
                first_lap(|| Embree::new(&device, mesh, Quality::Medium, PLAIN), shots[round])
            })
            .run(format!("{}, {name}", mesh.name), shots.len())
    };
    let threads = ARGUMENTS.threads.get();
    meshes::for_each(|mesh| {
        [race(mesh, "one thread"), on_threads(threads, || race(mesh, &format!("{threads} threads")))]
    })
}

pub fn against_embree() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let device = Device::new();
        single_rays(mesh, &[("Embree ROBUST", &Embree::new(&device, mesh, Quality::Medium, ROBUST))], 15)
    })
}

pub fn against_rust() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let effort = BvhBuildParams::medium_build();
        let (parry, binary, wide) = (Parry::new(mesh), Obvhs::binary(mesh, effort), Obvhs::wide(mesh, effort));
        single_rays(mesh, &[("parry", &parry), ("obvhs binary", &binary), ("obvhs wide", &wide)], 5)
    })
}

fn single_rays(mesh: &Arrays, peers: &[(&str, &dyn Caster)], rounds: usize) -> [Case; 2] {
    let (scene, bounds) = (prepared_scene_of(mesh), mesh.bounds());
    let race = |name: &str, shots: &[Shot]| {
        let ours = Race::new(|_| scene.lap(shots));
        let race = peers.iter().fold(ours, |race, &(name, peer)| race.against(name, |_| peer.lap(shots)));
        race.run(format!("{}, {name}", mesh.name), rounds).per(shots.len())
    };
    [race("camera", &rays::from_camera(bounds, 400)), race("incoherent", &rays::incoherent(bounds, 100_000))]
}

/// A million camera rays in pixel order.
pub fn batch() -> Vec<Case> {
    batches(|bounds| rays::from_camera(bounds, 1024))
}

pub fn batch_incoherent() -> Vec<Case> {
    batches(|bounds| rays::incoherent(bounds, 1 << 20))
}

/// On several threads, at each mesh and at a crowd of instances.
fn batches(shots_at: fn([Vec3; 2]) -> Vec<Shot>) -> Vec<Case> {
    on_threads(ARGUMENTS.threads.get(), || {
        let device = &Device::new();
        let mut cases = meshes::for_each(|mesh| {
            let embree = &Embree::new(device, mesh, Quality::Medium, ROBUST);
            [race_batch(&mesh.name, &prepared_scene_of(mesh), embree, &shots_at(mesh.bounds()))]
        });
        let crowd = Crowd::new(100_000, 500);
        let embree = &Embree::instances(device, &crowd.mesh, crowd.transforms.clone(), Quality::Medium, ROBUST);
        let (scene, _) = crowd.scene();
        scene.prepare();
        cases.push(race_batch("100k objects", &scene, embree, &shots_at(crowd.bounds)));
        cases
    })
}

/// Each side is given the rays in its own form, and returns distances.
fn race_batch<B: Sync>(name: &str, scene: &Scene, embree: &Embree<B>, shots: &[Shot]) -> Case {
    let (rays, shots): (Vec<_>, _) = (shots.iter().map(|shot| shot.to_ray()).collect(), shots.as_chunks().0);
    let ours = |_| Lap::of(|| scene.query(Options::new()).cast_batch_with(&rays, |hit| hit.map(|hit| hit.distance)));
    let race = PACKINGS.into_iter().fold(Race::new(ours), |race, packing| {
        race.against(format!("Embree ROBUST {packing}"), move |_| {
            Lap::of(|| shots.par_iter().map(|run| embree.cast_run(run, packing)).collect::<Vec<_>>().into_flattened())
        })
    });
    race.run(name, 5)
}
