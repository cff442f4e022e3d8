//! Moving a sphere or a box along one ray at a time, through a prepared scene. Embree has no such query.

use std::hint::black_box;

use glam::{Quat, Vec3};
use parry3d::shape::{Ball, Cuboid};
use raypick::{Hit, Scene};

use super::moving::Crowd;
use crate::brushes::OrientedBox;
use crate::caster::prepared_scene_of;
use crate::meshes;
use crate::peers::parry::{Copies, Parry, vector};
use crate::race::{Lap, ROUNDS, Race, answering};
use crate::rays::{self, Shot};
use crate::report::Case;

pub fn against_parry() -> Vec<Case> {
    [on_dragon(), in_crowd()].concat()
}

/// The small size is that of a few triangles, and the large one about a twentieth of the dragon's length.
fn on_dragon() -> Vec<Case> {
    let dragon = &meshes::enlarged_dragon();
    let (scene, parry) = (prepared_scene_of(dragon), Parry::new(dragon));
    let cases = [("small", 0.002, 2000), ("large", 0.02, 200)].map(|(size, of_diagonal, count)| {
        let radius = of_diagonal * dragon.diagonal();
        let (shots, ball) = (rays::incoherent(dragon.bounds(), ROUNDS * count), Ball::new(radius));
        let boxes = with_boxes(&shots, radius);
        let sphere = Race::new(spheres(&scene, &shots, radius))
            .against("parry", answering(&shots, |&shot| parry.cast_shape(&ball, Quat::IDENTITY, shot)))
            .against("parry's Bvh", answering(&shots, |&shot| parry.sweep(&ball, Quat::IDENTITY, shot)))
            .run(format!("dragon, a {size} sphere"), ROUNDS);
        let cuboid = Race::new(cuboids(&scene, &boxes))
            .against("parry", answering(&boxes, |(shot, it)| parry.cast_shape(&shape_of(it), it.turn, *shot)))
            .against("parry's Bvh", answering(&boxes, |(shot, it)| parry.sweep(&shape_of(it), it.turn, *shot)))
            .run(format!("dragon, a {size} box"), ROUNDS);
        [sphere.per(count), cuboid.per(count)]
    });
    cases.concat()
}

/// The small size is that of one triangle, and the large one that of an object.
fn in_crowd() -> Vec<Case> {
    let crowd = Crowd::new(100_000, 500);
    let ((scene, _), parry) = (crowd.scene(), Copies::new(&crowd.mesh, &crowd.transforms));
    scene.prepare();
    let cases = [("small", 0.1, 2000), ("large", 1.5, 500)].map(|(size, radius, count)| {
        let (shots, ball) = (rays::incoherent(crowd.bounds, ROUNDS * count), Ball::new(radius));
        let boxes = with_boxes(&shots, radius);
        let sphere = Race::new(spheres(&scene, &shots, radius))
            .against("parry's Bvh", answering(&shots, |&shot| parry.sweep(&ball, Quat::IDENTITY, shot)))
            .run(format!("100k objects, a {size} sphere"), ROUNDS);
        let cuboid = Race::new(cuboids(&scene, &boxes))
            .against("parry's Bvh", answering(&boxes, |(shot, it)| parry.sweep(&shape_of(it), it.turn, *shot)))
            .run(format!("100k objects, a {size} box"), ROUNDS);
        [sphere.per(count), cuboid.per(count)]
    });
    cases.concat()
}

fn with_boxes(shots: &[Shot], radius: f32) -> Vec<(Shot, OrientedBox)> {
    let mut random = fastrand::Rng::with_seed(10);
    shots.iter().map(|&shot| (shot, OrientedBox::random(Vec3::ZERO, radius, &mut random))).collect()
}

fn shape_of(it: &OrientedBox) -> Cuboid {
    Cuboid::new(vector(it.half_size))
}

fn spheres(scene: &Scene, shots: &[Shot], radius: f32) -> impl FnMut(usize) -> Lap {
    answering(shots, move |shot| distance(scene.cast_sphere(&shot.to_ray(), radius)))
}

fn cuboids(scene: &Scene, boxes: &[(Shot, OrientedBox)]) -> impl FnMut(usize) -> Lap {
    answering(boxes, |(shot, it)| distance(scene.cast_box(&shot.to_ray(), it.half_size, it.transform())))
}

/// All of the hit is worked out, though only its distance is compared.
#[inline]
fn distance(hit: raypick::Result<Option<Hit>>) -> Option<f64> {
    black_box(&hit.unwrap()).as_ref().map(|hit| hit.distance)
}
