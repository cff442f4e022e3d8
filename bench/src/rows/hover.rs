//! A pointer that hovers over a new mesh, with the defaults and no `prepare`.

use std::hint::black_box;
use std::time::Duration;

use raypick::{Camera, Geometry, Indexing, Pixel, Scene};

use super::first_pick::first_pick;
use crate::caster::{Caster, prepared_scene_of, scene_of};
use crate::heap;
use crate::meshes::{self, Arrays};
use crate::peers::embree::{self, Device, Embree, PLAIN, Quality};
use crate::race::{Lap, Race, median, process_seconds, time};
use crate::rays::{self, Shot};
use crate::report::Case;

struct Hover {
    camera: Camera,
    pixels: Vec<Pixel>,
}

impl Hover {
    fn over(mesh: &Arrays) -> Self {
        let camera = rays::camera(mesh.bounds(), 1000, 1.2);
        Self { pixels: rays::pixels_on(mesh, &camera, 1000), camera }
    }

    /// Times a pick, and then waits a millisecond.
    fn step(&self, scene: &Scene, pixel: Pixel) -> f64 {
        let (seconds, hit) = time(|| scene.pick(&self.camera, pixel));
        assert!(hit.is_some());
        std::thread::sleep(Duration::from_millis(1));
        seconds
    }

    /// A scene that has been hovered over until its index changes no more. That takes thousands of picks, so they do not wait.
    fn at_rest(&self, mesh: &Arrays) -> Scene {
        let (scene, mut changes, mut bytes) = (scene_of(mesh), 0, 0);
        let Some(Geometry::Mesh(indexed)) = scene.iter().next().map(|(_, object)| object.geometry.clone()) else {
            unreachable!()
        };
        // First come the cells, and then the tree.
        for &pixel in self.pixels.iter().cycle() {
            assert!(scene.pick(&self.camera, pixel).is_some());
            changes += usize::from(std::mem::replace(&mut bytes, indexed.index_memory()) != bytes);
            if changes == 2 {
                break;
            }
        }
        scene
    }

    /// The processor time from the arrays until nine picks in a row mostly take under a fiftieth of `scan`.
    fn settle(&self, mesh: &Arrays, (indexing, path): (Indexing, &[Pixel]), scan: f64) -> f64 {
        let (start, mut picks) = (process_seconds(), Vec::new());
        let mut scene = scene_of(mesh);
        scene.set_indexing(indexing);
        let bare = scene.index_memory();
        for &pixel in path.iter().cycle() {
            picks.push(time(|| scene.pick(&self.camera, pixel)).0);
            if picks.last_chunk::<9>().is_some_and(|last| median(last.into()) < scan / 50.0) {
                break;
            } else if scene.index_memory() == bare {
                std::thread::sleep(FRAME);
            }
        }
        process_seconds() - start
    }
}

/// A pick that still scans is followed by the rest of a frame.
const FRAME: Duration = Duration::from_millis(16);

/// The pointer moves as a hand does. A scan is a pick of a mesh that builds nothing.
pub fn settling() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let (hover, device, mut manual) = (Hover::over(mesh), Device::new(), scene_of(mesh));
        manual.set_indexing(Indexing::Manual);
        let scan = median(hover.pixels[..15].iter().map(|&pixel| hover.step(&manual, pixel)).collect());
        let path = rays::hand_over(&prepared_scene_of(mesh), &hover.camera, 1000);
        let build = |_| {
            std::thread::sleep(FRAME);
            time(|| Embree::new(&device, mesh, Quality::Low, PLAIN)).0
        };
        let embree = vec![("Embree LOW".into(), median((0..mesh.slow_rounds()).map(build).collect()))];
        [("worker", Indexing::Background), ("slices", Indexing::Slices)].map(|(name, indexing)| {
            let ours = median((0..mesh.slow_rounds()).map(|_| hover.settle(mesh, (indexing, &path), scan)).collect());
            Case::new(format!("{}, {name}", mesh.name), "s", ours, embree.clone())
        })
    })
}

/// The slowest of the first thousand picks; the first includes making the scene. A peer's slowest is its first.
pub fn slowest_pick() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let hover = Hover::over(mesh);
        let slowest = || {
            let (making, scene) = time(|| scene_of(mesh));
            let first = making + hover.step(&scene, hover.pixels[0]);
            hover.pixels[1..].iter().map(|&pixel| hover.step(&scene, pixel)).fold(first, f64::max)
        };
        [Case::new(&mesh.name, "s", median((0..5).map(|_| slowest()).collect()), first_pick(mesh).peers)]
    })
}

/// One pick, after a frame's worth of other work has pushed everything out of the caches.
pub fn settled_pick() -> Vec<Case> {
    let other_work = vec![1u64; (128 << 20) / 8];
    let cold = |pick: &dyn Fn() -> Option<f64>| {
        black_box(black_box(&other_work).iter().step_by(8).sum::<u64>());
        // The clock itself is warmed again.
        time(|| ());
        let (seconds, answer) = time(pick);
        Lap { seconds, answers: vec![answer] }
    };
    meshes::for_each(|mesh| {
        let (hover, device) = (Hover::over(mesh), Device::new());
        let (scene, embree) = (hover.at_rest(mesh), Embree::new(&device, mesh, Quality::Medium, PLAIN));
        [("jumping", &hover.pixels), ("by hand", &rays::hand_over(&scene, &hover.camera, 101))].map(|(name, pixels)| {
            let shots: Vec<_> = pixels.iter().map(|&pixel| Shot::through(&hover.camera, pixel)).collect();
            let race = Race::new(|round| cold(&|| Caster::cast(&scene, shots[round])))
                .against("Embree", |round| cold(&|| embree.cast(shots[round])));
            race.run(format!("{}, {name}", mesh.name), 101)
        })
    })
}

pub fn kept_memory() -> Vec<Case> {
    memory(|[kept, _]| kept, &[("Embree", Quality::Medium)])
}

pub fn peak_memory() -> Vec<Case> {
    memory(|[_, peak]| peak, &[("Embree LOW", Quality::Low), ("Embree MEDIUM", Quality::Medium)])
}

fn memory(choose: fn([f64; 2]) -> f64, peers: &[(&str, Quality)]) -> Vec<Case> {
    meshes::for_each(|mesh| {
        let (hover, device) = (Hover::over(mesh), Device::new());
        // The worker frees its scratch space just after it hands the index over.
        let ours = choose(heap::measure(|| (hover.at_rest(mesh), std::thread::sleep(Duration::from_millis(200)))));
        let embree = |&(name, quality): &(&str, _)| {
            (name.into(), choose(embree::BYTES.measure(|| Embree::new(&device, mesh, quality, PLAIN))))
        };
        [Case::new(&mesh.name, "B", ours, peers.iter().map(embree).collect()).per(mesh.triangles().len())]
    })
}
