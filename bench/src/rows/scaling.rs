//! Ten times the job, against ten times the cost of the small one. At 1, cost grows just as fast as the job.

use raypick::{Matrix4, Options, Points, Scene};

use super::first_pick::shots_at;
use super::moving::Crowd;
use crate::caster::{Caster, prepared_scene_of, scene_of};
use crate::meshes::{self, Arrays};
use crate::race::{median, time};
use crate::rays;
use crate::report::Case;

pub fn tenfold() -> Vec<Case> {
    let rings = [&Arrays::ring("1M ring", 1_000_000), meshes::named("large")];
    [triangles(rings), objects(), points(rings), batches(rings[0])].concat()
}

/// `seconds(0)` times the small job and `seconds(1)` the large one.
fn compare(name: &str, rounds: usize, mut seconds: impl FnMut(usize) -> f64) -> Case {
    let (small, large) = (0..rounds).map(|_| (seconds(0), seconds(1))).unzip();
    Case::new(name, "s", median(large), vec![("ten times the tenth".into(), 10.0 * median(small))])
}

fn triangles(meshes: [&Arrays; 2]) -> Vec<Case> {
    let (shot, shots) = (shots_at(meshes[0], 1)[0], rays::incoherent(meshes[0].bounds(), 50_000));
    let first_pick = |size: usize| time(|| Caster::cast(&scene_of(meshes[size]), shot).unwrap()).0;
    let mut scenes = [Scene::new(), Scene::new()];
    let prepare = |size: usize| {
        let (seconds, scene) = time(|| prepared_scene_of(meshes[size]));
        scenes[size] = scene;
        seconds
    };
    vec![
        compare("10M triangles: first pick", 9, first_pick),
        compare("10M triangles: prepare", 3, prepare),
        compare("10M triangles: a ray", 5, |size| scenes[size].lap(&shots).seconds).per(shots.len()),
    ]
}

/// A million objects of 100 triangles each.
fn objects() -> Vec<Case> {
    let crowds = [100_000, 1_000_000].map(|objects| Crowd::new(objects, 100));
    let shots = crowds.each_ref().map(|crowd| rays::incoherent(crowd.bounds, 20_000));
    let mut scenes = [(); 2].map(|()| (Scene::new(), Vec::new()));
    let insert = compare("1M objects, 100M triangles: insert all", 3, |size| {
        let (seconds, scene) = time(|| crowds[size].scene());
        scenes[size] = scene;
        seconds
    });
    let move_all = compare("1M objects: move all, and pick", 7, |size| {
        let (scene, handles) = &mut scenes[size];
        let frame = || {
            handles
                .iter()
                .zip(&crowds[size].transforms)
                .for_each(|(&handle, &to)| scene.set_transform(handle, to).unwrap());
            Caster::cast(scene, shots[size][0])
        };
        time(frame).0
    });
    let first_pick =
        compare("1M objects: a pick with no tree", 5, |size| scenes[size].0.lap(&shots[size][..1]).seconds);
    scenes.iter().for_each(|(scene, _)| scene.prepare());
    let pick = compare("1M objects: a pick", 5, |size| scenes[size].0.lap(&shots[size]).seconds);
    vec![insert, move_all, first_pick, pick.per(shots[0].len())]
}

/// The rings' vertices, as point clouds.
fn points(meshes: [&Arrays; 2]) -> Vec<Case> {
    let camera = rays::camera(meshes[0].bounds(), 1000, 1.2);
    let pixels = rays::pixels_on(meshes[0], &camera, 200);
    let cloud = |size: usize| {
        let mut scene = Scene::new();
        scene.insert(Points::new(meshes[size].positions.clone()).unwrap(), Matrix4::IDENTITY).unwrap();
        scene
    };
    let first_pick =
        compare("5M points: first pick", 5, |size| time(|| cloud(size).pick(&camera, pixels[0]).unwrap()).0);
    let clouds = [0, 1].map(cloud);
    clouds.iter().for_each(Scene::prepare);
    let picks = |size: usize| time(|| pixels.iter().filter_map(|&pixel| clouds[size].pick(&camera, pixel)).count()).0;
    vec![first_pick, compare("5M points: a pick", 5, picks).per(pixels.len())]
}

fn batches(mesh: &Arrays) -> Vec<Case> {
    let rays: Vec<_> = rays::incoherent(mesh.bounds(), 1_000_000).into_iter().map(|shot| shot.to_ray()).collect();
    let scene = prepared_scene_of(mesh);
    let cast = |rays| scene.query(Options::new()).cast_batch_with(rays, |hit| hit.is_some());
    vec![compare("1M rays", 3, |size| time(|| cast(&rays[..[100_000, 1_000_000][size]])).0)]
}
