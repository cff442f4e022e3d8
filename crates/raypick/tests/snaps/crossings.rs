//! Where two edges cross.

use fastrand::Rng;

use crate::support::*;
use crate::*;

fn crossing_near(objects: impl IntoIterator<Item = Object>, near: impl Into<Vec3>) -> Option<Vec3> {
    snap_near(&scene_of(objects), &from_above(), near, &[SnapKind::Crossing]).map(|snap| snap.point)
}

fn along_x() -> Object {
    polyline([[-1.0, 0.0, 0.0], [2.0, 0.0, 0.0]])
}

#[test]
fn lines_cross_where_they_meet_in_space_and_not_only_on_screen() {
    let along_y = |from: f64, z: f64| polyline([[0.25, from, z], [0.25, 2.0, z]]);
    let point = Vec3::new(0.25, 0.0, 0.0);
    assert_near(crossing_near([along_x(), along_y(-1.0, 0.0)], point).unwrap(), point, 1e-12);
    assert_near(crossing_near([along_x(), along_y(0.0, 0.0)], point).unwrap(), point, 1e-12);
    assert_eq!(crossing_near([along_x(), along_y(-1.0, 0.001)], point), None);
    assert_eq!(crossing_near([along_x(), along_y(0.01, 0.0)], point), None);
    assert_eq!(crossing_near([along_x(), along_y(-1.0, 0.0), quad(3.0, 1.0).into()], point), None);
    let cut_away = along_y(-1.0, 0.0).with_section(Plane::new(Vec3::Y, Vec3::Y).unwrap());
    assert_eq!(crossing_near([along_x(), cut_away], point), None);

    let scene = scene_of([along_x(), along_y(-1.0, 0.0)]);
    assert_eq!(snap_near(&scene, &from_above(), point, &SnapKind::ALL).unwrap().kind, SnapKind::Crossing);
    assert_eq!(scene.snap(&from_above(), pixel(427, 301), Snapping::new()).unwrap().kind, SnapKind::Edge);
}

#[test]
fn corners_diagonals_and_overlaps_are_not_crossings() {
    assert_eq!(crossing_near([cube(2.0).into()], [1.0; 3]), None);
    assert_eq!(crossing_near([quad(1.0, 0.0).into(), along_x()], Vec3::ZERO), None);
    assert_eq!(crossing_near([along_x(), polyline([[0.0; 3], [3.0, 0.0, 0.0]])], Vec3::ZERO), None);
    assert_eq!(crossing_near([Shape::disc(Vec3::ZERO, Vec3::Z, 1.0).into()], Vec3::X), None);
}

#[test]
fn edges_of_meshes_rims_and_outlines_cross_too() {
    assert_near(crossing_near([quad(1.0, 0.0).into(), along_x()], Vec3::X).unwrap(), Vec3::X, 1e-12);

    let disc = |x| Object::new(Shape::disc([x, 0.0, 0.0], Vec3::Z, 1.25));
    assert_near(crossing_near([disc(-0.75), disc(0.75)], Vec3::Y).unwrap(), Vec3::Y, 1e-9);

    let cut = Object::new(quad(1.0, 0.0)).with_section(Plane::new(Vec3::X * 0.5, -Vec3::X).unwrap());
    assert_near(crossing_near([cut, along_x()], Vec3::X * 0.5).unwrap(), Vec3::X * 0.5, 1e-12);
}

#[test]
fn the_nearest_crossing_of_a_slanted_lattice_is_that_of_brute_force() {
    let (camera, mut found) = (from_aside(), 0);
    for seed in 0..20 {
        let random = &mut Rng::with_seed(seed);
        let [xs, ys] = [(); 2].map(|()| [(); 12].map(|()| 2.0 * random.f64() - 1.0));
        let place = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(20));
        let ends = xs
            .iter()
            .flat_map(|&x| [[x, -2.0, 0.0], [x, 2.0, 0.0]])
            .chain(ys.iter().flat_map(|&y| [[-2.0, y, 0.0], [2.0, y, 0.0]]));
        let ends: Vec<[f32; 3]> = ends.map(|end| place.transform_point(end).to()).collect();
        let scene = scene_of([Lines::new(ends, Indices::None).unwrap()]);
        for [x, y] in [(); 20].map(|()| [300.0 + 200.0 * random.f64(), 220.0 + 160.0 * random.f64()]) {
            let gap = |point| camera.project(point).map(|at| (at.physical[0] - x).hypot(at.physical[1] - y)).unwrap();
            let all = xs.iter().flat_map(|&x| ys.map(|y| place.transform_point([x, y, 0.0])));
            let expected = all.filter(|&point| gap(point) <= 8.0).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            let snap = scene.snap(&camera, pixel(x, y), Snapping::new().with_kinds(&[SnapKind::Crossing]));
            assert_eq!(snap.is_some(), expected.is_some(), "seed {seed}");
            snap.zip(expected).inspect(|(snap, expected)| assert_near(snap.point, *expected, 1e-5));
            found += usize::from(snap.is_some());
        }
    }
    assert!(found > 100, "{found}");
}
