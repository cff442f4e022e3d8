//! A snap and a pick on a plain wall with a million triangles or points behind it, against the same with a hundred.

use glam::{Mat4, Vec3};
use raypick::{Camera, Mesh, Pixel, Points, Scene, Snapping};

use crate::caster::mesh_of;
use crate::meshes::Arrays;
use crate::race::{ROUNDS, Race, answering};
use crate::rays::{FullHd, random_point};
use crate::report::Case;

pub fn behind_a_wall() -> Vec<Case> {
    let (camera, mut random) =
        (&FullHd::of([Vec3::splat(-10.0), Vec3::splat(10.0)]).camera, fastrand::Rng::with_seed(11));
    let pointers: Vec<_> = (0..ROUNDS * 300)
        .map(|_| Pixel::physical(900.0 + 120.0 * random.f64(), 480.0 + 120.0 * random.f64()))
        .collect();
    let ring = |count| mesh_of(&Arrays::ring("ring", count)).into();
    let cloud = |count| {
        let mut random = fastrand::Rng::with_seed(12);
        Points::new((0..count).map(|_| random_point(&mut random) * 3.0 - 1.5).collect::<Vec<_>>()).unwrap().into()
    };
    let behind: [(_, &dyn Fn(usize) -> raypick::Object); 2] = [("triangles", &ring), ("points", &cloud)];
    let snap = |scene: &Scene, pixel| scene.snap(camera, pixel, Snapping::new()).map(|snap| snap.point.length());
    let pick = |scene: &Scene, pixel| scene.pick(camera, pixel).map(|hit| hit.distance);
    type Ask<'a> = &'a dyn Fn(&Scene, Pixel) -> Option<f64>;
    let queries: [(_, Ask); 2] = [("snap", &snap), ("pick", &pick)];
    let cases = behind.map(|(kind, make)| {
        let [many, few] = [1_000_000, 100].map(|count| walled(make(count), camera));
        queries.map(|(name, query)| {
            Race::new(answering(&pointers, |&pixel| query(&many, pixel)))
                .against("a hundred", answering(&pointers, |&pixel| query(&few, pixel)))
                .run(format!("{name}, a million {kind}"), ROUNDS)
                .per(pointers.len() / ROUNDS)
        })
    });
    cases.concat()
}

/// An object at the origin, and a wall that fills the view halfway to it.
fn walled(object: raypick::Object, camera: &Camera) -> Scene {
    let corner = |[right, up]: [f64; 2]| camera.position() * 0.5 + (camera.right() * right + camera.up() * up) * 100.0;
    let wall = Mesh::new(
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).map(|at| at.to_array()),
        [0, 1, 2, 0, 2, 3],
    );
    let mut scene = Scene::new();
    scene.insert(wall.unwrap(), Mat4::IDENTITY).unwrap();
    scene.insert(object, Mat4::IDENTITY).unwrap();
    scene.prepare();
    scene
}
