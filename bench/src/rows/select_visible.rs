//! Selecting what is visible in the middle quarter of a 1080p view.
//!
//! Embree casts a ray at each pixel and marks what it hits: the object, the triangle, or that triangle's vertices. raypick
//! also finds the triangles and vertices that win no pixel, so for those it is only the objects that must agree.

use glam::Mat4;
use raypick::{Camera, Handle, Scene, Selected};

use super::moving::{Crowd, numbers_among};
use super::select_through::{CORNERS, lap, quarter};
use crate::caster::{mesh_of, prepared_scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PACKINGS, PLAIN, Quality, Window};
use crate::race::Race;
use crate::rays::FullHd;
use crate::report::Case;

pub fn against_embree() -> Vec<Case> {
    let (device, dragon) = (&Device::new(), meshes::named("dragon"));
    let (scene, embree) = (prepared_scene_of(dragon), Embree::new(device, dragon, Quality::High, PLAIN));
    let mut cases = races("dragon", &scene, &embree, dragon, FullHd::of(dragon.bounds()).camera);

    let crowd = Crowd::new(100_000, 500);
    let (scene, _) = crowd.scene();
    scene.prepare();
    let embree = Embree::instances(device, &crowd.mesh, crowd.transforms.clone(), Quality::Medium, PLAIN);
    cases.extend(races("100k objects", &scene, &embree, &crowd.mesh, FullHd::of(crowd.bounds).camera));

    let (crowd, mut scene) = (Crowd::new(5000, 2000), Scene::new());
    let distinct: Vec<_> =
        crowd.transforms.iter().map(|place| crowd.mesh.map(|at| place.transform_point3(at))).collect();
    distinct.iter().for_each(|mesh| _ = scene.insert(mesh_of(mesh), Mat4::IDENTITY).unwrap());
    scene.prepare();
    let embree = Embree::of_many(device, &distinct, Quality::Medium);
    cases.extend(races("5,000 distinct meshes", &scene, &embree, &crowd.mesh, FullHd::of(crowd.bounds).camera));
    cases
}

/// Every object has the indices of `mesh`.
fn races<B>(name: &str, scene: &Scene, embree: &Embree<B>, mesh: &Arrays, camera: Camera) -> Vec<Case> {
    let [corner, size] = [CORNERS[0], CORNERS[1] - CORNERS[0]].map(|it| it.as_uvec2().to_array());
    let (camera, region, window) = (&camera, &quarter(), &Window::new(&camera, corner, size));
    let handles = &scene.iter().map(|(handle, _)| handle).collect::<Vec<Handle>>();
    let (objects, triangles) = (handles.len(), mesh.triangles().len());
    let owners = |found: Vec<Selected>| numbers_among(handles)(found.iter().map(|it| it.object).collect());
    let ours = |goal| match goal {
        "objects" => lap(objects, || scene.select(camera, region), numbers_among(handles)),
        "triangles" => lap(objects, || scene.select_primitives(camera, region), owners),
        _ => lap(objects, || scene.select_vertices(camera, region), owners),
    };
    let theirs = |goal, packing| {
        let each = if goal == "objects" { 1 } else { triangles.max(mesh.positions.len()) };
        let select = || {
            let mut marks = vec![0u64; (objects * each).div_ceil(64)];
            let mut mark = |object: u32, number: u32| {
                let bit = object as usize * each + number as usize;
                marks[bit / 64] |= 1 << (bit % 64);
            };
            match goal {
                "objects" => embree.each_pixel(window, packing, |_, hit| mark(hit.object, 0)),
                "triangles" => embree.each_pixel(window, packing, |_, hit| mark(hit.object, hit.triangle)),
                _ => embree.each_pixel(window, packing, |_, hit| {
                    mesh.triangles()[hit.triangle as usize].into_iter().for_each(|vertex| mark(hit.object, vertex));
                }),
            }
            marks
        };
        lap(objects, select, |marks| {
            let is_marked = |&object: &usize| {
                (object * each..(object + 1) * each).any(|bit| marks[bit / 64] >> (bit % 64) & 1 == 1)
            };
            (0..objects).filter(is_marked).map(|object| object as u32).collect()
        })
    };
    let race = |goal| {
        let race = Race::new(move |_| ours(goal)).tolerating(if goal == "objects" { 0.002 } else { 0.1 });
        let race = PACKINGS
            .into_iter()
            .fold(race, |race, packing| race.against(format!("Embree {packing}"), move |_| theirs(goal, packing)));
        race.run(format!("{name}, {goal}"), if objects > 1 && goal != "objects" { 1 } else { 5 })
    };
    ["objects", "triangles", "vertices"].map(race).into()
}
