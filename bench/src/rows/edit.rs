//! A stroke of a sculpting brush: each frame moves 300 vertices, casts 32 rays and snaps.
//!
//! The peers refit all of their trees, so a frame costs them the same wherever it falls in the stroke. They play one frame in
//! fifty, which counts fifty times. They do not snap.

use glam::Vec3;
use raypick::{Pixel, Scene, Snapping};

use crate::caster::{Caster, prepared_scene_of, scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{COMPACT, DYNAMIC, Device, Embree, Quality};
use crate::peers::parry::Parry;
use crate::race::{Lap, Race, time};
use crate::rays::{self, FullHd, Shot, random_direction};
use crate::report::Case;

const FRAMES: usize = 1000;
const MOVED: usize = 300;
const PEERS_STRIDE: usize = 50;

struct Frame {
    vertices: Vec<u32>,
    positions: Vec<[f32; 3]>,
    shots: Vec<Shot>,
    pointer: Pixel,
    /// All of the mesh after it, if the peers play it.
    after: Option<Arrays>,
}

pub fn against_refits() -> Vec<Case> {
    let (mesh, device) = (meshes::named("dragon"), &Device::new());
    let camera = &FullHd::of(mesh.bounds()).camera;
    let mut cases = Vec::new();
    for (place, is_local) in [("under the brush", true), ("all over", false)] {
        let frames = &stroke(mesh, camera, is_local);
        for (start, make) in [("from arrays", scene_of as fn(&Arrays) -> Scene), ("prepared", prepared_scene_of)] {
            let ours = |_| {
                let mut scene = make(mesh);
                let (handle, mut answers) = (scene.iter().next().unwrap().0, Vec::new());
                let (seconds, ()) = time(|| {
                    for frame in frames {
                        scene.set_positions_at(handle, &frame.vertices, &frame.positions).unwrap();
                        let found = scene.lap(&frame.shots).answers;
                        answers.extend(found.into_iter().filter(|_| frame.after.is_some()));
                        std::hint::black_box(scene.snap(camera, frame.pointer, Snapping::new()));
                    }
                });
                Lap { seconds, answers }
            };
            let embree =
                |flags| move |_| play(Embree::new(device, mesh, Quality::Refit, flags), frames, Embree::set_positions);
            let race = Race::new(ours)
                .tolerating(0.005)
                .against("Embree REFIT", embree(DYNAMIC))
                .against("Embree REFIT COMPACT", embree(DYNAMIC | COMPACT))
                .against("parry", |_| play(Parry::new(mesh), frames, Parry::refit));
            cases.push(race.run(format!("{place}, {start}"), 3).per(FRAMES));
        }
    }
    cases
}

fn play<C: Caster>(mut caster: C, frames: &[Frame], refit: impl Fn(&mut C, &Arrays)) -> Lap {
    let lap = Lap::of(|| {
        let mut frame = |(frame, mesh): (&Frame, &Arrays)| {
            refit(&mut caster, mesh);
            caster.lap(&frame.shots).answers
        };
        frames.iter().filter_map(|frame| Some((frame, frame.after.as_ref()?))).flat_map(&mut frame).collect()
    });
    Lap { seconds: lap.seconds * PEERS_STRIDE as f64, ..lap }
}

/// Each vertex that is moved goes about the length of an edge from where it began. The rays go to some of them.
fn stroke(mesh: &Arrays, camera: &raypick::Camera, is_local: bool) -> Vec<Frame> {
    let (scene, mut random, mut now) = (prepared_scene_of(mesh), fastrand::Rng::with_seed(7), mesh.positions.to_vec());
    let (eye, size) = (camera.position().to::<Vec3, _>(), mesh.diagonal());
    let frame = |(number, pointer): (usize, Pixel)| {
        let brush = raypick::Volume::sphere(scene.pick(camera, pointer).unwrap().point, 0.02 * size).unwrap();
        let under = scene.overlapping_vertices(&brush).remove(0).indices;
        let mut vertex = || if is_local { under[random.usize(..under.len())] } else { random.u32(..now.len() as u32) };
        let vertices: Vec<_> = std::iter::repeat_with(&mut vertex).take(MOVED).collect();
        let mut near =
            |&vertex: &u32| Vec3::from(mesh.positions[vertex as usize]) + random_direction(&mut random) * 1e-3 * size;
        let positions: Vec<[f32; 3]> = vertices.iter().map(|vertex| near(vertex).into()).collect();
        let shots = vertices[..32].iter().map(|vertex| Shot::toward(eye, near(vertex))).collect();
        vertices.iter().zip(&positions).for_each(|(&vertex, &position)| now[vertex as usize] = position);
        let is_played = (number + 1).is_multiple_of(PEERS_STRIDE);
        let after = is_played.then(|| Arrays::new(&mesh.name, now.clone(), mesh.indices.to_vec()));
        Frame { vertices, positions, shots, pointer, after }
    };
    rays::hand_over(&scene, camera, FRAMES).into_iter().enumerate().map(frame).collect()
}
