//! From arrays in memory to the first hit, on one thread.

use std::collections::BTreeMap;
use std::sync::Mutex;

use obvhs::BvhBuildParams;

use crate::caster::{first_lap, scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::brute_force::BruteForce;
use crate::peers::embree::{COMPACT, DYNAMIC, Device, Embree, PLAIN, Quality};
use crate::peers::obvhs::Obvhs;
use crate::peers::parry::Parry;
use crate::race::Race;
use crate::rays::{self, Shot};
use crate::report::Case;

pub fn against_trees() -> Vec<Case> {
    meshes::for_each(|mesh| [first_pick(mesh)])
}

/// The race for one mesh. It is run once, since another row needs the peers' times too.
pub fn first_pick(mesh: &Arrays) -> Case {
    static RUN: Mutex<BTreeMap<String, Case>> = Mutex::new(BTreeMap::new());
    let race = || {
        let (device, shots) = (&Device::new(), &shots_at(mesh, mesh.slow_rounds()));
        let embree = |flags| move |round| first_lap(|| Embree::new(device, mesh, Quality::Low, flags), shots[round]);
        Race::new(|round| first_lap(|| scene_of(mesh), shots[round]))
            .against("Embree LOW", embree(PLAIN))
            .against("Embree LOW COMPACT", embree(DYNAMIC | COMPACT))
            .against("parry", |round| first_lap(|| Parry::new(mesh), shots[round]))
            .against("obvhs", |round| first_lap(|| Obvhs::binary(mesh, BvhBuildParams::fastest_build()), shots[round]))
            .run(&mesh.name, shots.len())
    };
    RUN.lock().unwrap().entry(mesh.name.clone()).or_insert_with(race).clone()
}

pub fn against_brute_force() -> Vec<Case> {
    let ring = Arrays::ring("1M ring", 1_000_000);
    let race = |mesh: &Arrays| {
        let shots = shots_at(mesh, 15);
        Race::new(|round| first_lap(|| scene_of(mesh), shots[round]))
            .against("brute force", |round| first_lap(|| BruteForce(mesh), shots[round]))
            .run(&mesh.name, shots.len())
    };
    vec![race(&ring), race(&ring.shuffled())]
}

/// Camera rays that hit the mesh.
pub fn shots_at(mesh: &Arrays, count: usize) -> Vec<Shot> {
    let camera = rays::camera(mesh.bounds(), 1000, 1.2);
    rays::pixels_on(mesh, &camera, count).into_iter().map(|pixel| Shot::through(&camera, pixel)).collect()
}
