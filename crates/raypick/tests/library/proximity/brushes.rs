//! The short cuts of overlaps: verdicts in `f32`, and the index of vertices.

use std::collections::BTreeSet;

use fastrand::Rng;
use raypick::*;

use super::brute_force::*;
use super::probe::*;
use crate::support::*;

fn indices(found: Vec<Selected>) -> Vec<u32> {
    found.into_iter().flat_map(|selected| selected.indices).collect()
}

#[test]
fn a_brush_takes_a_triangle_only_once_it_reaches_it() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..60 {
        let (mut positions, triangles) = ball(6, random);
        let offset = random_point(random, 30.0);
        positions.iter_mut().for_each(|position| *position = (Vec3::of(*position) + offset).to());
        // Rounded to `f32`, a turn is no longer quite square.
        let columns = random_linear(random).to_columns::<f32>();
        let transform = Matrix4::from_columns(columns);
        let scene = manual_scene(Mesh::new(&positions, &triangles).unwrap(), transform);
        scene.prepare();
        for _ in 0..40 {
            let index = random.usize(..triangles.len() / 3);
            let corners = [0, 1, 2].map(|it| transform.transform_point(positions[triangles[3 * index + it] as usize]));
            let center = transform.transform_point(offset + random_point(random, 2.0));
            let in_cube = corners.map(|corner| (corner - center).abs().max_element());
            for (share, is_reached) in [(1.0 - 1e-9, false), (1.0 + 1e-9, true)] {
                let sphere = Volume::sphere(center, distance_to(&corners, center) * share).unwrap();
                assert_eq!(indices(scene.overlapping_primitives(&sphere)).contains(&(index as u32)), is_reached);

                let half = in_cube.into_iter().fold(f64::INFINITY, f64::min) * share;
                let placed = Matrix4::from_translation(center);
                let expected = overlaps_cube(&corners, (placed * Matrix4::from_scale([half; 3])).inverse().unwrap());
                let cube = Volume::cuboid([half; 3], placed).unwrap();
                assert_eq!(indices(scene.overlapping_primitives(&cube)).contains(&(index as u32)), expected);
            }
        }
    }
}

#[test]
fn a_brush_finds_the_same_vertices_once_they_have_earned_an_index() {
    let random = &mut Rng::with_seed(2);
    let (mut positions, mut triangles) = ball(12, random);
    let used = positions.len() as u32;
    // No triangle uses the first of these, and the other is only in one that has no area.
    positions.extend([[0.0; 3], [0.1; 3]]);
    triangles.extend([0, used + 1, used + 1]);
    let transform = random_linear(random);
    let mut scene = manual_scene(Mesh::new(&positions, &triangles).unwrap(), transform);
    scene.prepare();
    scene.set_indexing(Indexing::Slices);
    let before = scene.index_memory();
    for round in 0..600 {
        let (center, size) = (random_point(random, 1.0), 1.5 * random.f64());
        let offset = |vertex: u32| transform.transform_point(positions[vertex as usize]) - center;
        let (volume, expected): (_, BTreeSet<_>) = if random.bool() {
            (Volume::sphere(center, size), (0..used).filter(|&it| offset(it).length() <= size).collect())
        } else {
            let inside = (0..used).filter(|&it| offset(it).abs().max_element() <= size);
            (Volume::cuboid([size; 3], Matrix4::from_translation(center)), inside.collect())
        };
        assert_eq!(indices(scene.overlapping_vertices(&volume.unwrap())), Vec::from_iter(expected));
        if !(1..300).contains(&round) {
            assert_eq!(scene.index_memory() > before, round >= 300, "round {round}");
        }
    }
}
