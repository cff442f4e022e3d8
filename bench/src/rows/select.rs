//! Selecting in the middle quarter of a 1080p view.

use glam::{Mat4, Vec2, Vec3};
use raypick::{Camera, Depth, Pixel, Region};

use super::moving::{Crowd, numbers_among};
use crate::caster::{Caster, prepared_scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PLAIN, Quality};
use crate::race::{Lap, Race, time};
use crate::rays::{FullHd, Shot};
use crate::report::Case;

const CORNERS: [Vec2; 2] = [Vec2::new(480.0, 270.0), Vec2::new(1440.0, 810.0)];

fn quarter(depth: Depth) -> Region {
    let [from, to] = CORNERS.map(|corner| Pixel::physical(corner.x, corner.y));
    Region::rectangle(from, to).unwrap().with_depth(depth)
}

/// Times a selection among `count` things. Off the clock, `numbers` reads it, and each thing gets an answer.
fn lap<T>(count: usize, select: impl FnOnce() -> T, numbers: impl FnOnce(T) -> Vec<u32>) -> Lap {
    let ((seconds, selected), mut answers) = (time(select), vec![None; count]);
    numbers(selected).into_iter().for_each(|number| answers[number as usize] = Some(1.0));
    Lap { seconds, answers }
}

/// The triangles whose boxes on screen touch the region. This is in `f32` and clips nothing, so it does less than raypick.
fn touching(mesh: &Arrays, pixel_from_local: Mat4) -> impl Iterator<Item = u32> {
    let touches = move |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle).map(|corner: Vec3| pixel_from_local.project_point3(corner).truncate());
        a.max(b).max(c).cmpge(CORNERS[0]).all() && a.min(b).min(c).cmple(CORNERS[1]).all()
    };
    mesh.triangles().iter().zip(0..).filter(move |(triangle, _)| touches(triangle)).map(|(_, number)| number)
}

pub fn through() -> Vec<Case> {
    let (region, peer) = (quarter(Depth::Through), "projecting");
    let dragon = meshes::named("dragon");
    let (scene, view, count) = (prepared_scene_of(dragon), FullHd::of(dragon.bounds()), dragon.triangles().len());
    let every_triangle = || touching(dragon, view.pixel_from_world).collect::<Vec<_>>();
    let object = Race::new(|_| lap(1, || scene.select(&view.camera, &region), |found| vec![0; found.len()]))
        .against(peer, |_| lap(1, every_triangle, |found| vec![0; found.len().min(1)]))
        .run("dragon, the object", 15);
    let triangles = Race::new(|_| {
        lap(count, || scene.select_primitives(&view.camera, &region), |mut found| found.remove(0).indices)
    })
    .against(peer, |_| lap(count, every_triangle, |found| found))
    .run("dragon, a list of its triangles", 15);

    let crowd = Crowd::new(100_000, 500);
    let ((scene, handles), view) = (crowd.scene(), FullHd::of(crowd.bounds));
    scene.prepare();
    let every_object = || {
        let touches = |transform: &Mat4| touching(&crowd.mesh, view.pixel_from_world * *transform).next().is_some();
        crowd.transforms.iter().zip(0..).filter(|(transform, _)| touches(transform)).map(|(_, number)| number).collect()
    };
    let objects = Race::new(|_| lap(handles.len(), || scene.select(&view.camera, &region), numbers_among(&handles)))
        .against("projecting, up to each object's first touch", |_| lap(handles.len(), every_object, |found| found))
        .run("100k objects", 7);
    vec![object, triangles.aside(), objects]
}

/// Embree's rays are made off the clock.
fn shots(camera: &Camera) -> Vec<Shot> {
    let [from, to] = CORNERS.map(Vec2::as_uvec2);
    let pixels = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| [x, y].map(|whole| f64::from(whole) + 0.5)));
    pixels.map(|pixel| Shot::through(camera, Pixel::Physical(pixel))).collect()
}

pub fn visible() -> Vec<Case> {
    let (region, device, peer) = (quarter(Depth::Visible), Device::new(), "Embree, a ray per pixel");
    let dragon = meshes::named("dragon");
    let (scene, camera) = (prepared_scene_of(dragon), FullHd::of(dragon.bounds()).camera);
    let (embree, rays) = (Embree::new(&device, dragon, Quality::Medium, PLAIN), shots(&camera));
    let every_pixel =
        |_| lap(1, || rays.iter().filter_map(|&shot| embree.cast(shot)).count(), |hits| vec![0; hits.min(1)]);
    let object = Race::new(|_| lap(1, || scene.select(&camera, &region), |found| vec![0; found.len()]))
        .against(peer, every_pixel)
        .run("dragon, the object", 5);
    // This also casts a ray at each triangle that wins no pixel, which Embree is not asked to do.
    let triangles = Race::new(|_| lap(1, || scene.select_primitives(&camera, &region), |found| vec![0; found.len()]))
        .against(peer, every_pixel)
        .run("dragon, its triangles, with a ray at each", 3);

    let crowd = Crowd::new(100_000, 500);
    let ((scene, handles), camera) = (crowd.scene(), FullHd::of(crowd.bounds).camera);
    scene.prepare();
    let (embree, rays) =
        (Embree::instances(&device, &crowd.mesh, crowd.transforms.clone(), Quality::Medium, PLAIN), shots(&camera));
    let every_pixel = || rays.iter().filter_map(|&shot| embree.instance_hit(shot)).collect();
    let objects = Race::new(|_| lap(handles.len(), || scene.select(&camera, &region), numbers_among(&handles)))
        .against(peer, |_| lap(handles.len(), every_pixel, |found| found))
        .run("100k objects", 5);
    vec![object, triangles.aside(), objects]
}
