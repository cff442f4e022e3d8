//! Hovering over ten million points, against projecting them all with SIMD and keeping the nearest.

use glam::{Mat4, Vec3, Vec4};
use raypick::{Angle, Camera, ClipSpace, Lens, Matrix4, Pixel, Points, Scene, Viewport};

use crate::race::{Lap, Race};
use crate::report::Case;

const COUNT: usize = 10_000_000;
const SIZE: [u32; 2] = [1920, 1080];

pub fn against_projecting() -> Vec<Case> {
    let solid = |[x, y, z]: [f32; 3]| [x, y, z];
    let terrain = |[x, y, _]: [f32; 3]| [x, y, 0.2 * (5.0 * x).sin() * (4.0 * y).cos()];
    vec![hover("solid cloud", solid), hover("terrain scan", terrain)]
}

fn hover(name: &str, shape: impl Fn([f32; 3]) -> [f32; 3]) -> Case {
    let mut random = fastrand::Rng::with_seed(1);
    let positions = (0..COUNT).map(|_| shape([(); 3].map(|()| 2.0 * random.f32() - 1.0))).collect::<Vec<_>>();
    let cloud = Points::new(positions).unwrap();
    let mut scene = Scene::new();
    scene.insert(cloud.clone(), Matrix4::IDENTITY).unwrap();
    scene.prepare();

    let view = Matrix4::look_at([1.0, -1.5, 3.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap();
    let lens = Lens::perspective(Angle::degrees(45.0)).with_near(0.1);
    let projection = lens.matrix(f64::from(SIZE[0]) / f64::from(SIZE[1]), ClipSpace::VULKAN).unwrap();
    let camera = Camera::from_matrices(view, projection, ClipSpace::VULKAN, Viewport::new(SIZE[0], SIZE[1])).unwrap();
    let clip_from_world = Mat4::from_cols_array_2d(&(projection * view).to_columns());

    // One pick a round, so that each starts with the caches that the projection has just emptied.
    let pointers = &[(); 41].map(|()| SIZE.map(|side| side as f32 / 2.0 + 400.0 * (random.f32() - 0.5)));
    let ours = |round: usize| {
        let [x, y] = pointers[round];
        Lap::of(|| vec![scene.pick(&camera, Pixel::physical(x, y)).and_then(|hit| hit.primitive()).map(f64::from)])
    };
    let projecting = |round: usize| {
        Lap::of(|| vec![nearest(cloud.positions().offsets(), clip_from_world, pointers[round]).map(|at| at as f64)])
    };
    Race::new(ours).against("projecting all", projecting).run(name, pointers.len())
}

/// The point within five pixels that is nearest to the pointer.
fn nearest(points: &[[f32; 3]], clip_from_world: Mat4, [x, y]: [f32; 2]) -> Option<usize> {
    let [half_width, half_height] = SIZE.map(|side| side as f32 / 2.0);
    let from_pointer = Mat4::from_translation(Vec3::new(half_width - x, half_height - y, 0.0))
        * Mat4::from_scale(Vec3::new(half_width, half_height, 1.0))
        * clip_from_world;
    let (mut best, mut least) = (None, 25.0);
    for (index, &[x, y, z]) in points.iter().enumerate() {
        let clip = from_pointer * Vec4::new(x, y, z, 1.0);
        let squared = clip.x * clip.x + clip.y * clip.y;
        if squared <= least * clip.w * clip.w && clip.z >= 0.0 {
            (best, least) = (Some(index), squared / (clip.w * clip.w));
        }
    }
    best
}
