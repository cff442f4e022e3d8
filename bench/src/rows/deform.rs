//! New positions for every vertex, and a pick. Working out the positions is the caller's job on every side.

use glam::Vec3;

use super::first_pick::shots_at;
use crate::caster::{Caster, scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{COMPACT, DYNAMIC, Device, Embree, Quality};
use crate::peers::parry::Parry;
use crate::race::{Lap, Race};
use crate::rays::Shot;
use crate::report::Case;

pub fn against_refits() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let ([min, max], device) = (mesh.bounds(), Device::new());
        let size = min.distance(max);
        let wave = |phase: f32| mesh.map(|point| point + Vec3::Y * 0.02 * size * (9.0 * point.x / size + phase).sin());
        let frames = &[0.0, 1.0, 2.0].map(wave).map(|mesh| (shots_at(&mesh, 1)[0], mesh));
        let scene = scene_of(mesh);
        let handle = scene.iter().next().unwrap().0;
        let ours = player(scene, frames, |scene, new| scene.set_positions(handle, new.positions.clone()).unwrap());
        let embree = |flags| player(Embree::new(&device, mesh, Quality::Refit, flags), frames, Embree::set_positions);
        let race = Race::new(ours)
            .against("Embree REFIT", embree(DYNAMIC))
            .against("Embree REFIT COMPACT", embree(DYNAMIC | COMPACT))
            .against("parry", player(Parry::new(mesh), frames, Parry::refit));
        [race.run(&mesh.name, 2 * mesh.slow_rounds() + 1)]
    })
}

fn player<C: Caster>(
    mut caster: C,
    frames: &[(Shot, Arrays)],
    apply: impl Fn(&mut C, &Arrays),
) -> impl FnMut(usize) -> Lap {
    move |round| {
        let (shot, mesh) = &frames[round % frames.len()];
        Lap::of(|| {
            apply(&mut caster, mesh);
            vec![caster.cast(*shot)]
        })
    }
}
