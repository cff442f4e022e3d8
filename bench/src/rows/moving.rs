//! A crowd of objects, in which each frame gives some a new transform and then picks.

use glam::{Mat4, Quat, Vec3};
use raypick::{Handle, Scene};

use crate::caster::{Caster, mesh_of};
use crate::meshes::Arrays;
use crate::peers::embree::{DYNAMIC, Device, Embree, Quality};
use crate::peers::objects::{Method, ObvhsObjects, ParryObjects};
use crate::race::{Lap, Race};
use crate::rays::{self, Shot, random_direction, random_point};
use crate::report::Case;

const OBJECTS: usize = 100_000;

pub fn one() -> Vec<Case> {
    vec![
        race("the same object each frame", 1, 200, Movers::Same),
        race("another object each frame", 1, 200, Movers::Others),
    ]
}

pub fn some() -> Vec<Case> {
    let count = OBJECTS / 100;
    vec![
        race("the same objects each frame", count, 8, Movers::Same),
        race("others each frame", count, 8, Movers::Others),
        race_with(Call::ForAll, "the same objects, in one call", count, 8, Movers::Same),
        race_with(Call::ForAll, "others, in one call", count, 8, Movers::Others),
    ]
}

pub fn all() -> Vec<Case> {
    vec![race("every object", OBJECTS, 1, Movers::Same)]
}

/// Copies of one mesh, scattered through a cube with random turns and uneven scales.
pub struct Crowd {
    pub mesh: Arrays,
    pub transforms: Vec<Mat4>,
    pub bounds: [Vec3; 2],
}

impl Crowd {
    pub fn new(objects: usize, triangles: usize) -> Self {
        let (mut random, side) = (fastrand::Rng::with_seed(4), 8.0 * (objects as f32).cbrt());
        let transforms = (0..objects).map(|_| near(random_point(&mut random) * side, &mut random)).collect();
        Self { mesh: Arrays::ring("ring", triangles), transforms, bounds: [Vec3::ZERO, Vec3::splat(side)] }
    }

    /// A scene with nothing built, and its objects in order.
    pub fn scene(&self) -> (Scene, Vec<Handle>) {
        let (mut scene, mesh) = (Scene::new(), mesh_of(&self.mesh));
        let handles = self.transforms.iter().map(|&transform| scene.insert(mesh.clone(), transform).unwrap()).collect();
        (scene, handles)
    }
}

/// Where some handles are in the list of all, which is sorted.
pub fn numbers_among(all: &[Handle]) -> impl Fn(Vec<Handle>) -> Vec<u32> {
    |selected| selected.iter().map(|handle| all.binary_search(handle).unwrap() as u32).collect()
}

/// A new turn and scale, and a small step. Objects stay near home, which is what suits a refit best.
fn near(home: Vec3, random: &mut fastrand::Rng) -> Mat4 {
    let turn = Quat::from_axis_angle(random_direction(random), 6.0 * random.f32());
    Mat4::from_scale_rotation_translation(
        random_point(random) * 0.5 + 0.75,
        turn,
        home + random_direction(random) * 0.3,
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Movers {
    Same,
    Others,
}

struct Frame {
    /// In the order of the objects, as an engine's loop would give them.
    moves: Vec<(u32, Mat4)>,
    shot: Shot,
}

fn frames(crowd: &Crowd, moved: usize, count: usize, movers: Movers) -> Vec<Frame> {
    let (mut random, mut objects) = (fastrand::Rng::with_seed(5), Vec::from_iter(0..OBJECTS as u32));
    let mut shots = rays::from_camera(crowd.bounds, 128);
    random.shuffle(&mut shots);
    random.shuffle(&mut objects);
    let frame = |frame: usize| {
        let first = if movers == Movers::Same { 0 } else { frame * moved % OBJECTS };
        let mut chosen = objects[first..][..moved].to_vec();
        chosen.sort_unstable();
        let step = |object: u32| (object, near(crowd.transforms[object as usize].w_axis.truncate(), &mut random));
        Frame { moves: chosen.into_iter().map(step).collect(), shot: shots[frame] }
    };
    (0..count).map(frame).collect()
}

/// An entrant that plays its round's frames.
fn player<C: Caster>(
    mut caster: C,
    rounds: &[&[Frame]],
    apply: impl Fn(&mut C, &[(u32, Mat4)]),
) -> impl FnMut(usize) -> Lap {
    move |round| {
        let play = |frame: &Frame| {
            apply(&mut caster, &frame.moves);
            caster.cast(frame.shot)
        };
        Lap::of(|| rounds[round].iter().map(play).collect())
    }
}

/// How raypick is told of a frame's moves.
#[derive(PartialEq)]
enum Call {
    ForEach,
    ForAll,
}

fn race(name: &str, moved: usize, frames_a_round: usize, movers: Movers) -> Case {
    race_with(Call::ForEach, name, moved, frames_a_round, movers)
}

fn race_with(call: Call, name: &str, moved: usize, frames_a_round: usize, movers: Movers) -> Case {
    let (crowd, device) = (Crowd::new(OBJECTS, 500), Device::new());
    let frames = frames(&crowd, moved, 25 * frames_a_round, movers);
    let rounds: &[_] = &frames.chunks(frames_a_round).collect::<Vec<_>>();
    let (scene, handles) = crowd.scene();
    scene.prepare();
    let mut race = Race::new(player(scene, rounds, |scene, moves| {
        let moves = moves.iter().map(|&(object, transform)| (handles[object as usize], transform));
        match call {
            Call::ForEach => moves.for_each(|(handle, transform)| scene.set_transform(handle, transform).unwrap()),
            Call::ForAll => scene.set_transforms(&moves.collect::<Vec<_>>()).unwrap(),
        }
    }));
    // Work on the whole tree takes thousands of times as long as moving one object needs.
    for method in [Method::Climb, Method::Refit].into_iter().take(if moved == 1 { 1 } else { 2 }) {
        let parry = ParryObjects::new(&crowd.mesh, &crowd.transforms);
        let obvhs = ObvhsObjects::new(&crowd.mesh, &crowd.transforms);
        race = race
            .against(
                format!("parry {method:?}"),
                player(parry, rounds, move |it, moves| it.set_transforms(moves, method)),
            )
            .against(
                format!("obvhs {method:?}"),
                player(obvhs, rounds, move |it, moves| it.set_transforms(moves, method)),
            );
    }
    if moved == OBJECTS {
        let embree = Embree::instances(&device, &crowd.mesh, crowd.transforms.clone(), Quality::Low, DYNAMIC);
        race = race.against("Embree", player(embree, rounds, Embree::set_transforms));
    }
    race.run(name, rounds.len()).per(frames_a_round)
}
