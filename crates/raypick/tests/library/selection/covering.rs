//! What lines and points cover, how their drawn size counts, and what thin sheets hide.

use raypick::*;

use super::{ids, lasso, parts, rectangle};
use crate::support::{CENTER, camera, manual_scene, pixel, quad, scene_of};

/// Points five pixels wide, one to a pixel, from x = 380 to 420 and y = 180 to 220.
fn curtain(z: f32) -> Points {
    let step = -z / 200.0;
    Points::new(Vec::from_iter(
        (0..41 * 41i16).map(|at| [f32::from(at % 41 - 20) * step, f32::from(at / 41 - 20) * step, z]),
    ))
    .unwrap()
    .with_size(5)
}

#[test]
fn points_cover_what_is_well_behind_them() {
    let scene = scene_of([
        Object::new(curtain(-2.0)),
        quad(0.1, -4.0).into(),
        Points::new([[0.005, 0.005, -4.0]]).unwrap().into(),
    ]);
    assert_eq!(ids(&scene, &rectangle([390, 190, 410, 210])), [vec![0], vec![0, 1, 2]]);
    assert!(parts(scene.select_vertices(&camera(), &rectangle([390, 190, 410, 210]))).iter().all(|&(id, _)| id == 0));
    assert_eq!(scene.snap(&camera(), pixel(400.25, 199.75), Snapping::new()).unwrap().id, 0);
}

#[test]
fn points_cover_a_face_only_if_it_is_well_behind_them() {
    for (z, pointer, expected) in [(-2.0, CENTER, None), (-2.0, pixel(430.0, 200.0), Some(1)), (-3.9, CENTER, Some(1))]
    {
        let scene = scene_of([Object::new(curtain(z)), quad(1.0, -4.0).into()]);
        let snap = scene.snap(&camera(), pointer, Snapping::new().with_kinds(&[SnapKind::Face]));
        assert_eq!(snap.map(|snap| snap.id), expected, "{z}, {pointer:?}");
    }
}

#[test]
fn a_wide_line_covers_a_vertex_behind_it() {
    let line = |width| Lines::new([[-1.0, 0.0, -2.0], [1.0, 0.0, -2.0]], Indices::None).unwrap().with_width(width);
    for (width, expected) in [(9.0, None), (0.5, Some(1))] {
        let scene = scene_of([Object::new(line(width)), Points::new([[0.0, 0.04, -4.0]]).unwrap().into()]);
        assert_eq!(
            scene.snap(&camera(), CENTER, Snapping::new().with_kinds(&[SnapKind::Vertex])).map(|snap| snap.id),
            expected
        );
    }
}

#[test]
fn points_do_not_cover_the_surface_that_they_lie_on() {
    let scene = scene_of([Object::new(curtain(-4.0)), quad(0.1, -4.0).into()]);
    assert_eq!(ids(&scene, &rectangle([390, 190, 410, 210]))[0], [0, 1]);
}

#[test]
fn lines_and_points_are_selected_by_their_drawn_size() {
    // Both reach 10 pixels from (400, 200), and the line runs down from there.
    let point = Points::new([[0.0, 0.0, -4.0]]).unwrap().with_size(20);
    let line = Lines::new([[0.0, 0.0, -4.0], [0.0, -1.0, -4.0]], Indices::None).unwrap().with_width(20);
    let scene = scene_of([Object::new(point), line.into()]);
    let cases = [([409, 195, 420, 205], vec![0, 1]), ([411, 195, 420, 205], vec![]), ([409, 180, 420, 191], vec![0])];
    for (corners @ [left, top, right, bottom], expected) in cases {
        for region in [rectangle(corners), lasso(&[[left, top], [right, top], [right, bottom], [left, bottom]])] {
            assert_eq!(ids(&scene, &region), [expected.clone(), expected.clone()], "{corners:?}");
        }
    }
    for (left, expected) in [(389, vec![0, 1]), (391, vec![])] {
        assert_eq!(ids(&scene, &rectangle([left, 180, 420, 270]).with_coverage(Coverage::Contained))[1], expected);
    }
}

#[test]
fn the_back_of_a_thin_sheet_stays_hidden() {
    // Two grids of one mesh, a fiftieth of a pixel apart. The back one is smaller, and faces either way.
    for (cell, turned) in [(0.005, false), (0.005, true), (0.03, false), (0.03, true)] {
        let grid = |cell: f32, z: f32| {
            (0..31 * 31i16).map(move |at| [f32::from(at % 31 - 15) * cell, f32::from(at / 31 - 15) * cell, z])
        };
        let cells = |first: u32, order: [u32; 6]| {
            (0..31 * 30).filter(|at| at % 31 < 30).flat_map(move |at| order.map(|step| first + at + step))
        };
        let back = cells(31 * 31, if turned { [0, 32, 1, 0, 31, 32] } else { [0, 1, 32, 0, 32, 31] });
        let positions: Vec<_> = grid(cell, -4.0).chain(grid(0.5 * cell, -4.0004)).collect();
        let sheet = Mesh::new(positions, Vec::from_iter(cells(0, [0, 1, 32, 0, 32, 31]).chain(back))).unwrap();
        let (scene, region) = (manual_scene(sheet, Matrix4::IDENTITY), rectangle([300, 100, 500, 300]));
        assert_eq!(scene.select_vertices(&camera(), &region)[0].indices, Vec::from_iter(0..31 * 31));
        assert_eq!(scene.select_primitives(&camera(), &region)[0].indices, Vec::from_iter(0..2 * 30 * 30));
    }
}

#[test]
fn the_far_corner_of_a_room_is_not_buried_by_its_walls() {
    let corners = [[0.0, 0.0, -9.0], [-1.0, -1.0, -2.0], [1.0, -1.0, -2.0], [0.0, 1.0, -2.0]];
    let scene = scene_of([Mesh::new(corners, [0, 1, 2, 0, 2, 3, 0, 3, 1]).unwrap()]);
    assert_eq!(parts(scene.select_vertices(&camera(), &rectangle([390, 190, 410, 210]))), [(0, 0)]);
    assert_eq!(scene.snap(&camera(), pixel(402, 203), Snapping::new()).unwrap().point, Vec3::new(0.0, 0.0, -9.0));
}

#[test]
fn every_sliver_of_a_fan_is_seen_and_none_of_the_fan_behind_it() {
    const SLIVERS: u32 = 3000;
    let rim = |z: f32| {
        let turns = (0..=SLIVERS).map(|step| std::f32::consts::TAU * step as f32 / SLIVERS as f32);
        turns.map(move |angle| [0.25 * -z * angle.cos(), 0.25 * -z * angle.sin(), z])
    };
    // Both fans start from one vertex and face the same way. The second is a funnel, whose rim is right behind the first's.
    let positions: Vec<_> = [[0.0, 0.0, -4.0]].into_iter().chain(rim(-4.0)).chain(rim(-4.4)).collect();
    let corners = [1, SLIVERS + 2].into_iter().flat_map(|first| first..first + SLIVERS).flat_map(|at| [0, at, at + 1]);
    let scene = scene_of([Mesh::new(positions, corners.collect::<Vec<_>>()).unwrap()]);
    let seen = parts(scene.select_primitives(&camera(), &rectangle([300, 100, 500, 300])));
    assert_eq!(seen, Vec::from_iter((0..SLIVERS).map(|sliver| (0, sliver))));
}
