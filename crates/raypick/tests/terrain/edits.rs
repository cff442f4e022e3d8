//! Editing a heightfield that is in a scene.

use std::sync::Arc;

use fastrand::Rng;
use raypick::*;

use crate::land::{Land, all_bare, down};
use crate::support::*;

fn flat() -> Heightfield {
    Heightfield::new([40, 30], vec![0.0; 1200]).unwrap()
}

fn height_at(scene: &Scene, x: f64, z: f64) -> Option<f64> {
    scene.cast(&down(x, z)).map(|hit| hit.point.y)
}

/// Fills a random rectangle of a grid with new values, and returns its corner, its size and those.
fn scribble<T: Copy>(
    (grid, whole): (&mut [T], [u32; 2]),
    random: &mut Rng,
    value: impl Fn(&mut Rng) -> T,
) -> ([u32; 2], [u32; 2], Vec<T>) {
    let corner = whole.map(|side| random.u32(..side));
    let size = [0, 1].map(|axis| random.u32(0..=(whole[axis] - corner[axis]).min(24)));
    let values: Vec<_> = (0..size[0] * size[1]).map(|_| value(random)).collect();
    for (&value, place) in values.iter().zip(0..) {
        grid[((corner[1] + place / size[0]) * whole[0] + corner[0] + place % size[0]) as usize] = value;
    }
    (corner, size, values)
}

#[test]
fn after_each_edit_it_answers_as_a_new_mesh_does() {
    let (random, mut hits) = (&mut Rng::with_seed(2), 0);
    for size in [[2, 2], [17, 33], [75, 41]] {
        let (mut land, mut scene) = (Land::whole(size, random), new_scene());
        let handle = scene.insert(land.field(), Matrix4::IDENTITY).unwrap();
        for step in 0..60 {
            let (level, share) = (40.0 * (random.f32() - 0.5), [0.0, 0.3, 1.0][step % 3]);
            if step % 2 == 0 {
                let height =
                    |random: &mut Rng| if random.f32() < share * share { f32::NAN } else { level + random.f32() };
                let (corner, size, heights) = scribble((&mut land.heights, size), random, height);
                scene.set_heights(handle, corner, size, heights).unwrap();
            } else {
                let cells = (&mut land.holes[..], size.map(|side| side - 1));
                let (corner, size, holes) = scribble(cells, random, |random| random.f32() < share);
                scene.set_holes(handle, corner, size, holes).unwrap();
            }
            let expected = manual_scene(land.mesh(), Matrix4::IDENTITY);
            assert_eq!(scene.bounds(handle), Some(land.field().bounds()));
            for _ in 0..60 {
                let shot = ray(land.point_near(random), random_point(random, 1.0)).with_range(-99..=99).unwrap();
                assert_eq!(
                    all_bare(scene.cast_all(&shot)),
                    all_bare(expected.cast_all(&shot)),
                    "{size:?}, step {step}"
                );
                hits += scene.cast_all(&shot).len();
            }
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn instances_follow_an_edit_and_a_clone_stays_as_it_was() {
    let (kept, mut scene) = (flat(), new_scene());
    let first = scene.insert(kept.clone(), Matrix4::IDENTITY).unwrap();
    scene.insert(kept.clone(), at(100.0, 1.0, 0.0)).unwrap();
    scene.insert(flat(), at(200.0, 0.0, 0.0)).unwrap();
    scene.set_heights(first, [15, 15], [2, 2], [50.0; 4]).unwrap();
    let snapshot = scene.heightfield(first).unwrap().clone();
    scene.set_holes(first, [3, 3], [1, 1], [true]).unwrap();

    assert_eq!([15.5, 115.5, 215.5].map(|x| height_at(&scene, x, 15.25)), [50.0, 51.0, 0.0].map(Some));
    assert_eq!([3.5, 103.5, 203.5].map(|x| height_at(&scene, x, 3.25)), [None, None, Some(0.0)]);
    // This passes far above the boxes that the objects were inserted with.
    assert_close(scene.cast(&ray([60.0, 26.0, 15.5], Vec3::X)).unwrap().point.x, 114.5, 1e-12);
    for (old, top) in [(kept, 0.0), (snapshot, 50.0)] {
        let old = scene_of([old]);
        assert_eq!((height_at(&old, 15.5, 15.25), height_at(&old, 3.5, 3.25)), (Some(top), Some(0.0)));
    }
}

#[test]
fn an_edit_copies_the_heights_only_while_they_are_shared() {
    let (own, mut scene) = (Arc::new(vec![0.0; 513 * 513]), new_scene());
    let field = Heightfield::new([513, 513], own.clone()).unwrap();
    assert_eq!(field.heights().as_ptr(), own.as_ptr());
    assert!(field.index_memory() < 512 * 512 / 3, "{}", field.index_memory());
    let handle = scene.insert(field.clone(), Matrix4::IDENTITY).unwrap();
    scene.insert(field, at(600.0, 0.0, 0.0)).unwrap();
    let mut edit = || allocation_counter::measure(|| scene.set_heights(handle, [9, 9], [2, 1], [1.0; 2]).unwrap());
    let (first, second) = (edit().bytes_total, edit().bytes_total);
    assert!(first > 4 * 513 * 513 && second < 10_000, "{first}, {second}");
    assert!(own.iter().all(|&height| height == 0.0));
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let mut scene = new_scene();
    let [ground, ball] = [Object::new(flat()), Shape::sphere([99.0; 3], 1.0).into()]
        .map(|object| scene.insert(object, Matrix4::IDENTITY).unwrap());
    let refusals = [
        scene.set_heights(ground, [39, 0], [2, 1], [1.0; 2]),
        scene.set_heights(ground, [0, u32::MAX], [1, 2], [1.0; 2]),
        scene.set_heights(ground, [0, 0], [2, 2], [1.0; 3]),
        scene.set_heights(ground, [0, 0], [2, 1], [1.0, f32::INFINITY]),
        scene.set_heights_at(ground, [0, 1200], [1.0; 2]),
        scene.set_heights_at(ground, [0, 7], [1.0, f32::INFINITY]),
        scene.set_holes(ground, [0, 29], [1, 1], [true]),
        scene.set_heights(ball, [0, 0], [1, 1], [1.0]),
        scene.set_positions_at(ground, [0], [[1.0; 3]]),
    ];
    let expected = [
        "the rectangle of heights sticks out of the heightfield: [2, 1] from [39, 0], in [40, 30]",
        "the rectangle of heights sticks out",
        "expected 4 heights, found 3",
        "a height is infinite or beyond 2^60 (use NaN for one that is missing): inf",
        "index 1200",
        "a height is infinite",
        "the rectangle of cells sticks out of the heightfield: [1, 1] from [0, 29], in [39, 29]",
        "the object's geometry is not a heightfield",
        "the object's geometry has no vertices to move",
    ];
    for (refusal, expected) in refusals.map(|it| it.unwrap_err().to_string()).iter().zip(expected) {
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    assert_eq!(scene.heightfield(ground).unwrap().heights(), flat().heights());
    scene.remove(ground);
    assert_eq!(scene.set_holes(ground, [0, 0], [1, 1], [true]), Err(Error::DeadHandle));
}

#[test]
fn heights_that_are_set_by_vertex_are_all_found_and_the_last_of_a_vertex_wins() {
    let (random, [columns, rows]) = (&mut Rng::with_seed(5), [131, 70]);
    let mut heights = vec![0.0; 131 * 70];
    let mut scene = new_scene();
    let ground = scene.insert(Heightfield::new([columns, rows], heights.clone()).unwrap(), Matrix4::IDENTITY).unwrap();
    for (count, level) in [(0, 0.0), (3, 10.0), (40, -20.0), (3000, 30.0)] {
        let vertices: Vec<_> = (0..count).map(|_| random.u32(..columns * rows)).collect();
        let new: Vec<_> = vertices.iter().map(|_| level + random.f32()).collect();
        scene.set_heights_at(ground, &vertices, &new).unwrap();
        vertices.iter().zip(new).for_each(|(&vertex, height)| heights[vertex as usize] = height);
        // A box that was not refreshed would keep a query from the new vertex.
        for vertex in vertices {
            let point = Vec3::of([(vertex % columns) as f32, heights[vertex as usize], (vertex / columns) as f32]);
            assert_eq!(scene.closest_point_within(point, 0.01).map(|hit| hit.distance), Some(0.0), "{point}");
        }
    }
}
