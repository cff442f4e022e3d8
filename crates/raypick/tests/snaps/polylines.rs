//! Which polylines are circles and arcs.

use fastrand::Rng;

use crate::support::*;
use crate::*;

fn circle_of(points: &[Vec3], near: impl Into<Vec3>) -> Option<Circle> {
    circle_near(&scene_of([polyline(points.to_vec())]), &from_above(), near)
}

#[test]
fn a_ring_gives_its_centre_from_there_and_from_its_rim_and_only_if_asked() {
    let center = Vec3::new(0.5, 0.0, 0.0);
    let scene = scene_of([polyline(arc(1.0, [0.0, 360.0], 24).into_iter().map(|point| center + point))]);
    let snap = |x, y, snapping| scene.snap(&from_above(), pixel(x, y), snapping);
    let centers = Snapping::new().with_kinds(&[SnapKind::Center]);
    for (x, y, pixels) in [(453, 304, 5.0), (553, 300, 3.0)] {
        let found = snap(x, y, centers).unwrap();
        assert_circle(found.circle, center, 1.0, 360.0);
        assert_near(found.circle.unwrap().axis, Vec3::Z, 1e-12);
        assert_close(found.pixels, pixels, 1e-4);
    }
    assert_eq!([snap(459, 300, centers), snap(500, 300, centers), snap(453, 304, Snapping::new())], [None; 3]);
}

#[test]
fn it_takes_eight_sides_to_make_a_circle() {
    for sides in [3, 4, 5, 6, 7, 8, 9, 12, 100, 1000, 20_000] {
        let points = arc(1.5, [10.0, 370.0], sides);
        for near in [Vec3::ZERO, points[1]] {
            match sides {
                ..8 => assert_eq!(circle_of(&points, near), None, "{sides}"),
                _ => assert_circle(circle_of(&points, near), Vec3::ZERO, 1.5, 360.0),
            }
        }
    }
}

#[test]
fn a_rounded_corner_is_an_arc_and_its_straight_sides_are_not() {
    for chords in [3, 4, 9, 90] {
        for side in [0.1, 1.5] {
            let corner = arc(1.0, [0.0, 90.0], chords);
            let points = [&[Vec3::new(1.0, -side, 0.0)][..], &corner, &[Vec3::new(-side, 1.0, 0.0)]].concat();
            for near in [Vec3::ZERO, corner[1]] {
                assert_circle(circle_of(&points, near), Vec3::ZERO, 1.0, 90.0);
            }
            let found = circle_of(&points, Vec3::ZERO).unwrap();
            assert_near(found.start, Vec3::X, 1e-5);
            assert_near(found.points().last().unwrap(), Vec3::Y, 1e-5);
            assert_eq!(circle_of(&points, [1.0, -1.0, 0.0]), None);
        }
    }
}

#[test]
fn two_arcs_that_run_into_each_other_keep_their_own_centres() {
    let wider = arc(2.0, [90.0, 150.0], 30).into_iter().map(|point| point - Vec3::Y);
    let points: Vec<_> = arc(1.0, [0.0, 90.0], 30).into_iter().chain(wider.skip(1)).collect();
    assert_circle(circle_of(&points, points[10]), Vec3::ZERO, 1.0, 90.0);
    assert_circle(circle_of(&points, points[50]), -Vec3::Y, 2.0, 60.0);
}

#[test]
fn chamfers_ellipses_and_spirals_are_not_circles() {
    // All eight corners of this chamfered square lie on one circle.
    let chamfered = [40.0, 50.0, 130.0, 140.0, 220.0, 230.0, 310.0, 320.0, 40.0].map(|degrees| polar(2.0, degrees));
    let mut curves = vec![chamfered.to_vec()];
    for chords in [12, 16, 24, 30, 50, 200] {
        let round = arc(1.0, [0.0, 360.0], chords);
        curves.extend([1.3, 2.0].map(|width| round.iter().map(|at| Vec3::new(at.x * width, at.y, 0.0)).collect()));
        curves.push(
            round
                .iter()
                .zip(0..)
                .map(|(&at, step)| at + Vec3::Z * (3.0 * f64::from(step) / f64::from(chords)))
                .collect(),
        );
    }
    for (curve, points) in curves.iter().enumerate() {
        for &near in points.iter().step_by(1 + points.len() / 30).chain([&Vec3::ZERO]) {
            assert_eq!(circle_of(points, near), None, "curve {curve}, at {near}");
        }
    }
}

#[test]
fn a_circle_that_was_saved_with_three_decimals_is_still_one() {
    for sides in [12, 36, 128] {
        let points: Vec<_> =
            arc(1.5, [7.0, 367.0], sides).iter().map(|at| at.map(|it| (it * 1e3).round() / 1e3)).collect();
        let found = circle_of(&points, Vec3::ZERO).unwrap();
        assert!(found.is_whole() && found.center.length() < 5e-4 && (found.radius - 1.5).abs() < 5e-4, "{found:?}");
    }
}

#[test]
fn arcs_of_any_size_and_slant_are_found_in_perspective() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let (radius, degrees, from) = (0.3 + random.f64(), 120.0 + 230.0 * random.f64(), 360.0 * random.f64());
        let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(25.0 * random.f64()));
        let (center, points) = (random_point(random, 0.4), arc(radius, [from, from + degrees], random.u32(8..60)));
        let mut scene = new_scene();
        scene.insert(polyline(points.clone()), Matrix4::from_translation(center) * turn).unwrap();
        for near in [center, center + turn.transform_point(points[3])] {
            let found = circle_near(&scene, &from_aside(), near);
            assert_circle(found, center, radius, degrees);
            assert_near(found.unwrap().axis, turn.transform_point(Vec3::Z), 1e-5);
        }
    }
}
