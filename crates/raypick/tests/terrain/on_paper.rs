//! Small heightfields, whose answers are worked out by hand.

use raypick::*;

use crate::land::down;
use crate::support::*;

/// Flat, but for a peak of 4 in the middle. It is 4 wide along x, and 8 along z.
fn peak() -> Heightfield {
    Heightfield::new([3, 3], [0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0]).unwrap().with_spacing([2.0, 4.0]).unwrap()
}

#[test]
fn a_hit_has_its_cell_triangle_uv_and_normal() {
    // A quarter across and half down cell (1, 1). Its first triangle falls from the peak as 4 - (z - 4).
    let hit = scene_of([peak()]).cast(&down(2.5, 6.0)).unwrap();
    let on = hit.triangle().unwrap();
    assert_eq!((hit.point, hit.distance, hit.front_face), (Vec3::new(2.5, 2.0, 6.0), 98.0, true));
    assert_eq!((on.cell, on.index, on.barycentric, on.uv), (Some([1, 1]), 6, [0.5, 0.25, 0.25], Some([0.625, 0.75])));
    assert_near(hit.normal, Vec3::new(0.0, 1.0, 1.0) / 2f64.sqrt(), 1e-15);
    assert_eq!(peak().bounds(), Aabb::new([0.0; 3], [4.0, 4.0, 8.0]));
    assert_eq!((peak().cell_of(7), peak().cell_of(8), peak().triangle(8)), (Some([1, 1]), None, None));
}

#[test]
fn an_explanation_names_the_cell() {
    let eye = Vec3::new(2.5, 12.0, 6.0);
    let camera = Camera::look_at(eye, eye - Vec3::Y, Vec3::Z, lens(), Viewport::new(800, 400)).unwrap();
    let summary = scene_of([peak()]).explain(&camera, CENTER).summary();
    assert!(summary.ends_with("10 away, on triangle 6 of cell (1, 1)"), "{summary}");
}

#[test]
fn the_middle_of_a_cell_lies_on_its_diagonal() {
    // It is half as high as the peak if the diagonal ends there, and otherwise on the ground.
    for (diagonal, expected) in [
        (Diagonal::Main, [2.0, 0.0, 0.0, 2.0]),
        (Diagonal::Anti, [0.0, 2.0, 2.0, 0.0]),
        (Diagonal::AlternatingMain, [2.0; 4]),
        (Diagonal::AlternatingAnti, [0.0; 4]),
    ] {
        let scene = scene_of([peak().with_diagonal(diagonal)]);
        let middles = [[1.0, 2.0], [3.0, 2.0], [1.0, 6.0], [3.0, 6.0]];
        assert_eq!(middles.map(|[x, z]| scene.cast(&down(x, z)).unwrap().point.y), expected, "{diagonal:?}");
    }
}

#[test]
fn a_hole_takes_its_cell_and_a_missing_height_the_triangles_around_it() {
    let triangles = |field: Heightfield| {
        let all = scene_of([field]).overlapping_primitives(&Volume::sphere([0.0; 3], 99.0).unwrap());
        Vec::from_iter(all.into_iter().flat_map(|it| it.indices))
    };
    let holed = peak().with_holes([false, true, false, false]).unwrap();
    assert_eq!([[1, 0], [0, 1], [9, 0], [0, 9]].map(|cell| holed.is_hole(cell)), [true, false, false, false]);
    assert!(scene_of([holed.clone()]).cast(&down(3.0, 1.0)).is_none());
    assert_eq!(triangles(holed), [0, 1, 4, 5, 6, 7]);
    let no_middle = Heightfield::new([3, 3], [0.0, 0.0, 0.0, 0.0, f32::NAN, 0.0, 0.0, 0.0, 0.0]).unwrap();
    assert_eq!(triangles(no_middle), [3, 4]);

    let nothing = Heightfield::new([2, 2], [f32::NAN; 4]).unwrap();
    assert!(nothing.bounds().is_empty() && scene_of([nothing]).closest_point([0.0; 3]).is_none());
}

#[test]
fn queries_in_space_find_the_peak() {
    let scene = scene_of([peak()]);
    let closest = scene.closest_point([2.0, 7.0, 4.0]).unwrap();
    assert_eq!((closest.point, closest.distance), (Vec3::new(2.0, 4.0, 4.0), 3.0));
    assert_eq!(closest.triangle().unwrap().uv, Some([0.5, 0.5]));
    assert_close(scene.cast_sphere(&down(2.0, 4.0), 1.5).unwrap().unwrap().distance, 94.5, 1e-12);
    let brush = Volume::sphere([2.0, 4.0, 4.0], 0.5).unwrap();
    assert_eq!(scene.overlapping_vertices(&brush)[0].indices, [4]);
    assert_eq!(scene.overlapping_primitives(&brush)[0].indices, [0, 1, 2, 5, 6, 7]);
}

#[test]
fn sides_sections_and_cut_outs_apply() {
    let (object, up) = (Object::new(peak()), ray([2.5, -1.0, 6.0], Vec3::Y));
    assert_eq!(scene_of([object.clone()]).cast(&up).map(|hit| (hit.distance, hit.front_face)), Some((3.0, false)));
    assert!(scene_of([object.clone().with_sides(Sides::Front)]).cast(&up).is_none());

    let topless = scene_of([object.clone().with_section(Plane::new([0.0, 1.5, 0.0], -Vec3::Y).unwrap())]);
    assert_eq!([6.0, 7.0].map(|z| topless.cast(&down(2.5, z)).map(|hit| hit.point.y)), [None, Some(1.0)]);

    // The mask's second texel is the cell in column 1 of row 0.
    let mut cutout = Cutout::below(0.5).with_mask(AlphaMask::new(2, 2, [255, 0, 255, 255]).unwrap());
    cutout.filter = TextureFilter::Nearest;
    let cut = scene_of([object.with_cutout(cutout)]);
    assert_eq!([[1.0, 1.0], [3.0, 1.0], [1.0, 5.0]].map(|[x, z]| cut.cast(&down(x, z)).is_some()), [true, false, true]);
}

#[test]
fn the_longest_heightfields_are_hit_at_their_far_ends() {
    for (size, [x, z], cell) in
        [([32_769, 3], [32_767.5, 1.25], [32_767, 1]), ([3, 32_769], [1.25, 32_767.5], [1, 32_767])]
    {
        // Each height is its column plus its row.
        let heights: Vec<_> = (0..size[0] * size[1]).map(|place| (place % size[0] + place / size[0]) as f32).collect();
        let scene = scene_of([Heightfield::new(size, heights).unwrap()]);
        let hit = scene.cast(&ray([x, 1e5, z], -Vec3::Y)).unwrap();
        assert_eq!((hit.point.y, hit.triangle().unwrap().cell), (x + z, Some(cell)));
    }
}

#[test]
fn bad_input_is_named() {
    let refusal = |result: Result<Heightfield>| result.unwrap_err().to_string();
    for size in [[1, 4], [0, 0], [2, 32_770], [u32::MAX; 2]] {
        assert!(
            refusal(Heightfield::new(size, [0.0; 4])).starts_with("the heightfield's size is not from 2 to 32,769")
        );
    }
    assert_eq!(refusal(Heightfield::new([2, 3], [0.0; 4])), "expected 6 heights, found 4");
    for bad in [f32::INFINITY, f32::NEG_INFINITY, f32::MIN, 2e18] {
        for heights in [[0.0, f32::NAN, 0.0, bad], [bad; 4]] {
            assert!(refusal(Heightfield::new([2, 2], heights)).starts_with("a height is infinite or beyond 2^60"));
        }
    }
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e18] {
        assert!(refusal(peak().with_spacing([1.0, bad])).starts_with("the heightfield's spacing"));
    }
    assert_eq!(refusal(peak().with_holes([false; 9])), "expected 4 hole flags, one for each cell, found 9");
}
