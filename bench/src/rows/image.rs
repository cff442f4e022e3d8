//! The object, the triangle and the distance at every pixel of a 1080p view.

use raypick::{Camera, HitImage, Scene};

use crate::caster::{prepared_scene_of, scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PACKINGS, PLAIN, Quality, Sample, Window};
use crate::race::{Lap, Race, time};
use crate::rays::FullHd;
use crate::report::Case;

pub fn indexed() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let (device, (camera, window), scene) = (Device::new(), view_of(mesh), prepared_scene_of(mesh));
        let (embree, window) = (&Embree::new(&device, mesh, Quality::High, PLAIN), &window);
        let race = PACKINGS.into_iter().fold(Race::new(|_| ours(&scene, &camera, 0.0)), |race, packing| {
            race.against(format!("Embree HIGH {packing}"), move |_| theirs(time(|| embree.image(window, packing))))
        });
        [race.run(&mesh.name, 5)]
    })
}

pub fn from_arrays() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let (device, (camera, window)) = (&Device::new(), &view_of(mesh));
        let mut race = Race::new(|_| {
            let (seconds, scene) = time(|| scene_of(mesh));
            ours(&scene, camera, seconds)
        });
        for (name, quality, packing) in
            [("LOW", Quality::Low, 0), ("LOW", Quality::Low, 2), ("MEDIUM", Quality::Medium, 0)]
        {
            race = race.against(format!("Embree {name} {}", PACKINGS[packing]), move |_| {
                let (seconds, (samples, _embree)) = time(|| {
                    let embree = Embree::new(device, mesh, quality, PLAIN);
                    (embree.image(window, PACKINGS[packing]), embree)
                });
                theirs((seconds, samples))
            });
        }
        [race.run(&mesh.name, 5)]
    })
}

fn view_of(mesh: &Arrays) -> (Camera, Window) {
    let camera = FullHd::of(mesh.bounds()).camera;
    (camera, Window::new(&camera, [0, 0], camera.viewport().resolution()))
}

fn ours(scene: &Scene, camera: &Camera, seconds_so_far: f64) -> Lap {
    let (seconds, image): (_, HitImage) = time(|| scene.image(camera).unwrap());
    Lap { seconds: seconds_so_far + seconds, answers: image.map(|pixel| Some(pixel?.distance.into())) }
}

fn theirs((seconds, samples): (f64, Vec<Sample>)) -> Lap {
    Lap { seconds, answers: samples.into_iter().map(|sample| Some(sample.hit()?.distance.into())).collect() }
}
