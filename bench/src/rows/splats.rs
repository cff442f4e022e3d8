//! Three million Gaussian splats, against a scan of them all.

use raypick::{Angle, Camera, Depth, Lens, Pixel, Region, Scene, Snapping, Viewport};

use crate::heap;
use crate::peers::splat_scan::SplatScan;
use crate::race::{Lap, Race, median, time};
use crate::report::Case;
use crate::splat_scene::Garden;

const COUNT: usize = 3_000_000;

const VIEWS: [(&str, [f64; 3]); 3] =
    [("beside the table", [2.2, 1.6, 1.5]), ("along the ground", [3.5, 0.3, -1.0]), ("from above", [6.0, 14.0, 9.0])];

fn camera(eye: [f64; 3]) -> Camera {
    let lens = Lens::perspective(Angle::degrees(50.0)).with_near(0.1);
    Camera::look_at(eye, [0.0, 0.6, 0.0], [0.0, 1.0, 0.0], lens, Viewport::new(1920, 1080)).unwrap()
}

/// All over the picture, so that one pick leaves little in the caches for the next.
fn pointers() -> [Pixel; 101] {
    let mut random = fastrand::Rng::with_seed(2);
    [(); _].map(|()| Pixel::physical(1920.0 * random.f64(), 1080.0 * random.f64()))
}

pub fn against_scanning() -> Vec<Case> {
    let garden = Garden::new(COUNT);
    let (scene, scan) = (garden.scene(), SplatScan::new(&garden));
    scene.prepare();
    VIEWS.map(|(name, eye)| hover(name, &scene, &scan, &camera(eye))).into()
}

/// One pick a round, so that each starts with the caches that the scan has just emptied.
fn hover(name: &str, scene: &Scene, scan: &SplatScan, camera: &Camera) -> Case {
    let pointers = pointers();
    let ours = |round: usize| Lap::of(|| vec![scene.pick(camera, pointers[round]).map(|hit| hit.distance)]);
    let scanning = |round: usize| Lap::of(|| vec![scan.cast(&camera.ray(pointers[round]).unwrap())]);
    Race::new(ours).against("scanning all", scanning).tolerating(0.0).run(name, pointers.len())
}

/// No peer does most of these, so they are set beside the time of one scan.
pub fn other_jobs() -> Vec<Case> {
    let (garden, camera, pointers) = (Garden::new(COUNT), &camera(VIEWS[0].1), pointers());
    let ours = |round: usize| Lap::of(|| vec![garden.scene().pick(camera, pointers[round]).map(|hit| hit.distance)]);
    let scanning = |round: usize| Lap::of(|| vec![SplatScan::new(&garden).cast(&camera.ray(pointers[round]).unwrap())]);
    let first = Race::new(ours).against("scanning all", scanning).run("the first pick, from arrays", 5);

    let (scene, scan) = (garden.scene(), SplatScan::new(&garden));
    let each = |job: &dyn Fn(Pixel) -> bool| median(pointers.map(|pixel| time(|| job(pixel)).0).into());
    let one_scan = each(&|pixel| scan.cast(&camera.ray(pixel).unwrap()).is_some());
    let timed = |name, seconds| Case::new(name, "s", seconds, vec![("one scan".into(), one_scan)]);
    let mut building = 0.0;
    let [kept, most] = heap::measure(|| building = time(|| scene.prepare()).0).map(|bytes| bytes / COUNT as f64);
    let bytes = |name, bytes| Case::new(name, "B", bytes, vec![("the scan's spheres".into(), 16.0)]);
    let rectangle = |[width, height]: [f64; 2], depth| {
        let [from, to] = [-0.5, 0.5].map(|side| Pixel::physical(960.0 + side * width, 540.0 + side * height));
        let region = Region::rectangle(from, to).unwrap().with_depth(depth);
        median(Vec::from_iter((0..3).map(|_| time(|| scene.select_primitives(camera, &region)).0)))
    };
    let few = Garden::new(COUNT / 100);
    let small = few.scene();
    small.prepare();
    vec![
        first,
        timed("building the index", building),
        bytes("the index, for each splat", kept),
        bytes("the most while it is built", most),
        timed("a pick among others", each(&|pixel| scene.pick(camera, pixel).is_some())),
        timed("a snap", each(&|pixel| scene.snap(camera, pixel, Snapping::new()).is_some())),
        timed("an explanation", each(&|pixel| scene.explain(camera, pixel).hit.is_some())),
        timed("selecting through a quarter of the view", rectangle([960.0, 540.0], Depth::Through)),
        timed("selecting what is visible in 200 by 200 pixels", rectangle([200.0; 2], Depth::Visible)),
        timed("an image of 200 by 200 pixels", time(|| scene.image_of(camera, [860, 440], [200; 2]).is_ok()).0),
        hover("a hover on 30,000", &small, &SplatScan::new(&few), camera),
    ]
}
