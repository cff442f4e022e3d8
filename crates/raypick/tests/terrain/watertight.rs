//! No ray slips between the cells of a heightfield.

use fastrand::Rng;
use raypick::*;

use crate::land::Land;
use crate::support::*;

#[test]
fn a_ray_at_a_vertex_or_an_edge_crosses_once() {
    let random = &mut Rng::with_seed(1);
    for trial in 0..24 {
        let land = Land::whole([150, 140], random);
        let world_from_local = if trial % 2 == 0 { Matrix4::IDENTITY } else { random_transform(random, 1e4) };
        let (scene, mesh) = (manual_scene(land.field(), world_from_local), land.mesh());
        for shot in 0..1500 {
            // Many lie on the borders of the index's boxes.
            let [column, row] =
                [(); 2].map(|()| if random.bool() { 8 * random.u32(1..17) } else { random.u32(2..137) });
            let (corners, side) =
                (mesh.triangle((2 * (149 * row + column) + random.u32(..2)) as usize).unwrap(), random.usize(..3));
            let target = corners[side].lerp(corners[(side + 1) % 3], [0.0, 0.5, random.f64()][shot % 3]);
            // No slope is as steep as this, so the ray crosses the ground just once.
            let up = if shot % 5 == 0 { Vec3::Y } else { Vec3::Y + random_point(random, 0.04) };
            let [eye, target] =
                [target + up * [30.0, 1e6][shot % 2], target].map(|at| world_from_local.transform_point(at));
            let hits = scene.cast_all(&ray(eye, target - eye));
            assert_eq!(hits.len(), 1, "trial {trial}, shot {shot}");
            assert_near(hits[0].point, target, 1e-6);
        }
    }
}

#[test]
fn a_level_ray_along_a_row_or_a_column_meets_the_wall() {
    // The ground is flat up to 32 each way, and rises by 8 over the next cell.
    let heights = (0..40 * 40).map(|place| if (place % 40).max(place / 40) > 32 { 8.0 } else { 0.0 });
    let scene = scene_of([Heightfield::new([40, 40], Vec::from_iter(heights)).unwrap()]);
    for line in (0..=32).map(f64::from) {
        for shot in [ray([-1.0, 2.0, line], Vec3::X), ray([line, 2.0, -1.0], Vec3::Z)] {
            assert_eq!(scene.cast(&shot).map(|hit| hit.distance), Some(33.25), "{line}");
        }
    }
}
