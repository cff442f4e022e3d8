//! A pointer that hovers over a new mesh, with the defaults and no `prepare`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use raypick::{Camera, Geometry, Pixel, Scene};

use super::first_pick::first_pick;
use crate::caster::{Caster, scene_of};
use crate::meshes::{self, Arrays};
use crate::peers::embree::{Device, Embree, PLAIN, Quality};
use crate::race::{Lap, Race, median, time};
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

    /// A scene that has been hovered over until its index came.
    fn settled(&self, mesh: &Arrays) -> Scene {
        let (scene, start) = (scene_of(mesh), Instant::now());
        let Some(Geometry::Mesh(indexed)) = scene.iter().next().map(|(_, object)| object.geometry.clone()) else {
            unreachable!()
        };
        for &pixel in self.pixels.iter().cycle().take_while(|_| !indexed.is_indexed()) {
            self.step(&scene, pixel);
        }
        eprintln!("{} settled in {:.2} s", mesh.name, start.elapsed().as_secs_f64());
        scene
    }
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
        let (scene, embree) = (hover.settled(mesh), Embree::new(&device, mesh, Quality::Medium, PLAIN));
        let shots: Vec<_> = hover.pixels.iter().map(|&pixel| Shot::through(&hover.camera, pixel)).collect();
        let race = Race::new(|round| cold(&|| Caster::cast(&scene, shots[round])))
            .against("Embree", |round| cold(&|| embree.cast(shots[round])));
        [race.run(&mesh.name, 101)]
    })
}

pub fn settled_memory() -> Vec<Case> {
    meshes::for_each(|mesh| {
        let (hover, device) = (Hover::over(mesh), Device::new());
        let before = heap_bytes();
        let _scene = hover.settled(mesh);
        // The worker frees its scratch space just after it hands the index over.
        std::thread::sleep(Duration::from_millis(200));
        let ours = heap_bytes() - before;

        let before = Device::bytes();
        let _embree = Embree::new(&device, mesh, Quality::Medium, PLAIN);
        let peer = (Device::bytes() - before) as f64;
        [Case::new(&mesh.name, "B", ours, vec![("Embree".into(), peer)]).per(mesh.triangles().len())]
    })
}

/// What the allocator has handed out, so that raypick's own account is not relied on.
fn heap_bytes() -> f64 {
    // SAFETY: it only reads the allocator's counters.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) as f64
}
