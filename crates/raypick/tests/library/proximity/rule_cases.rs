//! The rules of a pick, as queries in world space follow them; and bad input.

use fastrand::Rng;
use raypick::*;

use super::probe::*;
use crate::support::*;

fn box_shape() -> Shape {
    Shape::cuboid([-1.0; 3], [1.0; 3])
}

fn below(height: f64) -> Plane {
    Plane::new(Vec3::Z * height, -Vec3::Z).unwrap()
}

/// A point, a sphere and a box, above the origin. The last two move down.
fn from_above(height: f64) -> [Probe; 3] {
    let down = ray([0.1, 0.2, height], -Vec3::Z);
    [Probe::Point(down.origin()), Probe::Sphere(down, 0.125), Probe::Box(down, Matrix4::from_scale([0.125; 3]))]
}

#[test]
fn a_capped_solid_answers_as_the_solid_that_is_left() {
    let random = &mut Rng::with_seed(1);
    let pairs: [(Geometry, Shape); 3] = [
        (cube(2.0).into(), Shape::cuboid([-1.0; 3], [0.5, 1.0, 0.25])),
        (box_shape().into(), Shape::cuboid([-1.0; 3], [0.5, 1.0, 0.25])),
        (Shape::cylinder(-Vec3::Z, Vec3::Z, 0.5).into(), Shape::cylinder(-Vec3::Z, Vec3::Z * 0.25, 0.5)),
    ];
    for (whole, left) in pairs.iter().cycle().take(12) {
        let frame = Frame::random(random);
        let side = Plane::new(Vec3::X * 0.5, -Vec3::X).unwrap();
        let mut capped =
            manual_scene(Object::new(whole.clone()).with_caps().with_section(frame.plane(&side)), frame.matrix());
        capped.set_sections([frame.plane(&below(0.25))]);
        let left = manual_scene(left.clone(), frame.matrix());
        for _ in 0..60 {
            let (probe, point) = (Probe::random(random, 1.5), frame.place(random_point(random, 1.2)));
            let [found, expected] =
                [&capped, &left].map(|scene| probe.ask(scene.into(), frame).map_or(-9.0, |hit| hit.distance));
            assert!(
                (found - expected).abs() < 1e-5,
                "{probe:?} {whole:?} {frame:?}: found {found}, expected {expected}"
            );
            assert_eq!(capped.contains(point), left.contains(point));
            let brush = Volume::sphere(point, 0.2 * frame.scale).unwrap();
            assert_eq!(capped.overlapping(&brush), left.overlapping(&brush));
        }
        let hit = from_above(3.0)[0].ask((&capped).into(), frame).unwrap();
        assert!(matches!(hit.detail, Detail::Cap(_)) && hit.normal == Vec3::Z && hit.front_face);
    }
}

#[test]
fn what_a_section_leaves_of_an_endless_plane_is_found_from_the_part_that_it_cut() {
    let mut scene = scene_of([Shape::from(below(0.0))]);
    scene.set_sections([Plane::new(Vec3::X * 100.0, Vec3::X).unwrap()]);
    assert_near(scene.closest_point(Vec3::ZERO).unwrap().point, [100.0, 0.0, 0.0], 1e-5);
}

#[test]
fn ties_go_to_priority_and_then_to_the_first_inserted() {
    let floors =
        || [Object::new(quad(1.0, 0.1)), Shape::disc([0.0, 0.0, 0.1], Vec3::Z, 1.0).into(), quad(2.0, 0.1).into()];
    for (probe, favoured) in from_above(2.0).into_iter().flat_map(|probe| (0..4).map(move |id| (probe, id))) {
        let scene = scene_of(floors().into_iter().zip(0..).map(|(it, id)| it.with_priority((id == favoured).into())));
        assert_eq!(probe.ask((&scene).into(), Frame::PLAIN).unwrap().id, favoured % 3);
    }
}

#[test]
fn sweeps_pass_through_the_culled_side_of_each_shape() {
    let shapes = [box_shape(), Shape::sphere([0.1, 0.2, 0.0], 1.0), Shape::cylinder(-Vec3::Z, Vec3::Z, 1.0)];
    for (shape, mirror) in shapes.iter().flat_map(|shape| [(shape, 1.0), (shape, -1.0)]) {
        let scene =
            |sides| manual_scene(Object::new(shape.clone()).with_sides(sides), Matrix4::from_scale([1.0, 1.0, mirror]));
        for (outside, inside) in from_above(3.0).into_iter().zip(from_above(0.0)).skip(1) {
            let height =
                |probe: Probe, sides| probe.ask((&scene(sides)).into(), Frame::PLAIN).map(|hit| hit.point.z.round());
            assert_eq!([height(outside, Sides::Front), height(outside, Sides::Back)], [Some(1.0), Some(-1.0)]);
            assert_eq!([height(inside, Sides::Front), height(inside, Sides::Back)], [None, Some(-1.0)]);
        }
    }
}

#[test]
fn a_one_sided_face_stops_what_starts_in_front_of_it() {
    let scene = scene_of([Object::new(quad(1.0, 0.0)).with_sides(Sides::Front)]);
    let edge = quad(1.0, 0.0).bounds().max.x;
    let travel =
        |from: [f64; 3], along: [f64; 3]| scene.cast_sphere(&ray(from, along), 0.5).unwrap().map(|it| it.distance);
    for climb in [-1e-6, 0.0, 1e-6] {
        assert_close(travel([edge + 2.0, 0.0, 0.3], [-1.0, 0.0, climb]).unwrap(), 1.6, 1e-5);
        assert_eq!(travel([edge + 2.0, 0.0, -0.3], [-1.0, 0.0, climb]), None);
    }
    for along in [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.2]] {
        assert_eq!([travel([0.0, 0.0, 0.1], along), travel([0.0, 0.0, -0.1], along)], [Some(0.0), None]);
    }
}

#[test]
fn a_filter_that_rejects_one_face_of_a_shape_leaves_the_others() {
    let is_low = |hit: &Hit| hit.point.z < -0.99;
    let solids: [Geometry; 3] = [cube(2.0).into(), box_shape().into(), Shape::cylinder(-Vec3::Z, Vec3::Z, 1.0).into()];
    for scene in solids.map(|solid| scene_of([solid])) {
        for probe in from_above(3.0) {
            let hit = probe.ask(scene.query(Options::new().with_filter(&is_low)), Frame::PLAIN).unwrap();
            assert_close(hit.distance, 4.0 - probe.reach_along(Vec3::Z), 1e-12);
        }
    }
}

#[test]
fn the_options_range_limits_a_sweep() {
    let scene = scene_of([quad(1.0, 0.0), quad(1.0, -2.0)]);
    for probe in from_above(3.0).into_iter().skip(1) {
        let within = |range| {
            probe.ask(scene.query(Options::new().with_range(range)), Frame::PLAIN).map(|it| (it.id, it.distance))
        };
        assert_eq!([within(0.0..=2.0), within(4.0..=2.0)], [None; 2]);
        assert_eq!([within(3.0..=9.0), within(4.0..=9.0)], [Some((0, 3.0)), Some((1, 4.875))]);
    }
}

#[test]
fn only_what_takes_part_contains_a_point() {
    let presences = [Presence::Visible, Presence::PickOnly, Presence::Hidden, Presence::Blocker];
    let contains = |presence| scene_of([Object::new(cube(2.0)).with_presence(presence)]).contains(Vec3::ZERO);
    assert_eq!(presences.map(contains), [true, true, false, false]);

    let mut scene = scene_of([cube(2.0)]);
    let all: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();
    for options in
        [Options::new().with_layers(2), Options::new().excluding(&all), Options::new().with_filter(&|_| false)]
    {
        assert!(!scene.query(options).contains(Vec3::ZERO));
        assert_eq!(scene.query(options).signed_distance(Vec3::ZERO), None);
    }
    scene.set_sections([below(0.5)]);
    assert!(scene.contains(Vec3::ZERO) && !scene.contains([0.0, 0.0, 0.75]));
    assert!(!manual_scene(cube(2.0), Matrix4::from_scale([1.0, 1.0, 0.0])).contains([0.0, 0.0, 0.1]));
}

#[test]
fn what_has_collapsed_is_not_found_and_hides_nothing() {
    for geometry in [Geometry::from(cube(2.0)), box_shape().into(), Shape::sphere([0.0; 3], 1.0).into()] {
        let mut scene = manual_scene(geometry, Matrix4::from_scale([0.0, 0.0, 1.0]));
        let floor = scene.insert(quad(9.0, -5.0), Matrix4::IDENTITY).unwrap();
        assert_eq!(scene.overlapping(&Volume::sphere([0.0; 3], 20.0).unwrap()), [floor]);
        assert!(from_above(0.0).iter().all(|probe| probe.ask((&scene).into(), Frame::PLAIN).unwrap().object == floor));
    }
}

#[test]
fn bad_input_is_refused_or_finds_nothing() {
    let (scene, down) =
        (scene_of([Geometry::from(cube(2.0)), Shape::sphere([0.0; 3], 1.0).into()]), ray(Vec3::Z, -Vec3::Z));
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let point = [0.0, bad, 0.0];
        assert!(
            scene.closest_point(point).is_none() && scene.signed_distance(point).is_none() && !scene.contains(point)
        );
        assert!(scene.closest_points(&[point; 100]).iter().all(Option::is_none));
        assert!(Volume::sphere(point, 1.0).is_err() && Volume::cuboid([1.0; 3], at(bad, 0.0, 0.0)).is_err());
    }
    for bad in [f64::NAN, f64::INFINITY, -1.0, 0.0] {
        assert!(scene.cast_sphere(&down, bad).unwrap_err().to_string().contains("radius"));
        assert!(scene.cast_box(&down, [1.0, bad, 1.0], Matrix4::IDENTITY).unwrap_err().to_string().contains("size"));
        assert_eq!(Volume::sphere([0.0; 3], bad).is_ok(), bad == 0.0);
        assert_eq!(scene.closest_point_within([0.0; 3], bad).is_some(), bad == f64::INFINITY);
    }
    assert!(Volume::cuboid([1.0; 3], Matrix4::from_scale([1.0, 0.0, 1.0])).unwrap_err().to_string().contains("flat"));
    assert!(from_above(0.0).iter().all(|probe| probe.ask((&new_scene()).into(), Frame::PLAIN).is_none()));
}
