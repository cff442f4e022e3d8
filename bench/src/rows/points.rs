//! Hovering over ten million points, against projecting them all with SIMD and keeping the best.

use glam::{DMat4, DVec2, DVec3, Vec4, Vec4Swizzles};
use raypick::{Angle, Camera, ClipSpace, Lens, Matrix4, Options, Pixel, Points, Scene, Viewport};

use crate::race::{Lap, Race};
use crate::report::Case;

/// A multiple of four, which is how many the peer takes at a time.
const COUNT: usize = 10_000_000;
const SIZE: [u32; 2] = [1920, 1080];
/// In pixels, about how far storing a point in `f32` moves it here. To raypick, an edge this near covers the pointer.
const ROUNDING: f64 = 1e-4;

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
    let clip_from_world = DMat4::from_cols_array_2d(&(projection * view).to_columns());

    // One pick a round, so that each starts with the caches that the projection has just emptied.
    let pointers = &[(); 41].map(|()| SIZE.map(|side| side as f32 / 2.0 + 400.0 * (random.f32() - 0.5)));
    let ours = |round: usize| {
        let [x, y] = pointers[round];
        Lap::of(|| vec![scene.pick(&camera, Pixel::physical(x, y)).and_then(|hit| hit.primitive()).map(f64::from)])
    };
    let projecting = |round: usize| {
        Lap::of(|| vec![pick(cloud.positions().offsets(), clip_from_world, pointers[round]).map(|at| at as f64)])
    };
    Race::new(ours).against("projecting all", projecting).run(name, pointers.len())
}

/// Of the points whose squares cover the pointer, the front one. Failing that, the one whose edge is nearest.
fn pick(points: &[[f32; 3]], clip_from_world: DMat4, [x, y]: [f32; 2]) -> Option<usize> {
    let [half_width, half_height] = SIZE.map(|side| f64::from(side) / 2.0);
    let from_pointer = DMat4::from_translation(DVec3::new(half_width - f64::from(x), half_height - f64::from(y), 0.0))
        * DMat4::from_scale(DVec3::new(half_width, half_height, 1.0))
        * clip_from_world;
    let half_side = Points::DEFAULT_SIZE / 2.0;
    // The best point so far, and the pixels to its edge and its depth.
    let (mut best, mut least) = (None, (Options::new().radius, f64::INFINITY));
    let [right, down, ahead] = [0, 1, 3].map(|row| from_pointer.row(row).as_vec4().to_array().map(Vec4::splat));
    // Four points at a time are ruled out in `f32`, with a margin for its rounding. The few left are ranked in `f64`.
    let reach_for = |gap: f64| Vec4::splat((half_side + gap + 0.01) as f32);
    let mut reach = reach_for(least.0);
    for (group, four) in points.as_chunks::<4>().0.iter().enumerate() {
        let lanes = |axis: usize| Vec4::new(four[0][axis], four[1][axis], four[2][axis], four[3][axis]);
        let (x, y, z) = (lanes(0), lanes(1), lanes(2));
        let times = |row: [Vec4; 4]| row[0] * x + row[1] * y + (row[2] * z + row[3]);
        if times(right).abs().max(times(down).abs()).cmple(reach * times(ahead)).any() {
            for (lane, point) in four.iter().enumerate() {
                let clip = from_pointer * DVec3::from(point.map(f64::from)).extend(1.0);
                let gap = ((clip.xy().abs() / clip.w - half_side).max(DVec2::ZERO).length() - ROUNDING).max(0.0);
                if clip.z >= 0.0 && (gap, clip.w) < least {
                    (best, least, reach) = (Some(4 * group + lane), (gap, clip.w), reach_for(gap));
                }
            }
        }
    }
    best
}
