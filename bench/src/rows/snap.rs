//! Snapping in a 1080p view, with the default radius.

use glam::{DMat4, Mat4, Vec2};
use raypick::{Pixel, Ray, Scene, SnapKind, Snapping};

use super::moving::Crowd;
use crate::caster::prepared_scene_of;
use crate::meshes::{self, Arrays};
use crate::race::{Lap, Race};
use crate::rays::FullHd;
use crate::report::Case;

const ROUNDS: usize = 7;

pub fn against_projecting() -> Vec<Case> {
    let (dragon, crowd) = (meshes::named("dragon"), Crowd::new(100_000, 500));
    let (scene, _) = crowd.scene();
    scene.prepare();
    vec![
        race("dragon", &prepared_scene_of(dragon), dragon, &[Mat4::IDENTITY], FullHd::of(dragon.bounds()), 200),
        race("100k objects", &scene, &crowd.mesh, &crowd.transforms, FullHd::of(crowd.bounds), 8),
    ]
}

/// Each round has new pointers, all on an object. An answer is the distance to the vertex from the eye.
fn race(name: &str, scene: &Scene, mesh: &Arrays, transforms: &[Mat4], view: FullHd, pointers: usize) -> Case {
    let (camera, snapping, mut random) = (&view.camera, Snapping::new(), fastrand::Rng::with_seed(6));
    let anywhere = std::iter::repeat_with(|| Vec2::new(random.f32() * 1920.0, random.f32() * 1080.0));
    let pixel = |pointer: Vec2| Pixel::physical(pointer.x, pointer.y);
    let all: Vec<_> = anywhere.filter(|&at| scene.pick(camera, pixel(at)).is_some()).take(ROUNDS * pointers).collect();
    let lap = |round: usize, snap: &dyn Fn(Vec2) -> Option<raypick::Vec3>| {
        let answer = |&pointer| snap(pointer).map(|vertex| vertex.distance(camera.position()));
        Lap::of(|| all[round * pointers..][..pointers].iter().map(answer).collect())
    };
    let ours = |pointer| {
        scene.snap(camera, pixel(pointer), snapping).filter(|snap| snap.kind == SnapKind::Vertex).map(|snap| snap.point)
    };
    let by_projecting = |pointer: Vec2| {
        let mut near = Vec::new();
        for transform in transforms {
            let pixel_from_local = view.pixel_from_world * *transform;
            let is_near = |&&vertex: &&[f32; 3]| {
                pixel_from_local.project_point3(vertex.into()).truncate().distance_squared(pointer) < 8.1 * 8.1
            };
            let place =
                |vertex: &[f32; 3]| DMat4::transform_point3(&transform.as_dmat4(), vertex.map(f64::from).into());
            near.extend(mesh.positions.iter().filter(is_near).map(|vertex| raypick::Vec3::of(place(vertex))));
        }
        // The few that are left are ranked exactly, and raypick's own rays say which are visible.
        let gap = |vertex| glam::DVec2::from(camera.project(vertex).unwrap().physical).distance(pointer.as_dvec2());
        let mut near: Vec<_> =
            near.into_iter().map(|at| (gap(at), at)).filter(|(gap, _)| *gap <= snapping.radius).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_hidden = |vertex| {
            scene.hits_anything(&Ray::between(camera.position(), camera.position().lerp(vertex, 1.0 - 1e-7)).unwrap())
        };
        near.into_iter().map(|(_, vertex)| vertex).find(|&vertex| !is_hidden(vertex))
    };
    let race = Race::new(|round| lap(round, &ours)).against("projecting", |round| lap(round, &by_projecting));
    race.run(name, ROUNDS).per(pointers)
}
