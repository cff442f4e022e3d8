//! On shapes, a hit lies on the surface and no other point of that is touched sooner.

use fastrand::Rng;
use raypick::*;

use super::brute_force::*;
use super::probe::*;
use crate::support::*;

/// A shape as one of the caller's own, which may give triangles and may say that it has no end.
#[derive(Debug)]
struct Wrapped {
    shape: Shape,
    has_triangles: bool,
    is_endless: bool,
}

impl CustomShape for Wrapped {
    fn bounds(&self) -> Aabb {
        if self.is_endless { Aabb::EVERYTHING } else { self.shape.bounds() }
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let mut rest = Some(*ray);
        while let Some(hit) = rest.and_then(|ray| self.shape.cast(&ray, Matrix4::IDENTITY).unwrap()) {
            crossing(hit.distance, hit.normal);
            rest = ray.with_range(hit.distance + 1e-9..=f64::INFINITY).ok();
        }
    }

    fn triangles(&self, _segments: usize) -> Vec<[Vec3; 3]> {
        if self.has_triangles { self.shape.triangles(12) } else { Vec::new() }
    }
}

fn random_round_shape(random: &mut Rng) -> Shape {
    let (a, b, radius) = (random_point(random, 0.3), random_point(random, 1.0), 0.3 + 0.7 * random.f64());
    let shapes = [Shape::capsule::<f64, f64>, Shape::cylinder, Shape::cone, Shape::disc];
    shapes.get(random.usize(..5)).map_or(Shape::sphere(a, radius), |shape| shape(a, b, radius))
}

/// How far a convex shape reaches along a direction, times the length of that.
fn support(shape: &Shape, direction: Vec3) -> f64 {
    let circle = |center: Vec3, axis: Vec3, radius: f64| {
        center.dot(direction) + radius * axis.normalized().unwrap().cross(direction).length()
    };
    match *shape {
        Shape::Sphere { center, radius } => center.dot(direction) + radius * direction.length(),
        Shape::Capsule { start, end, radius } => {
            start.dot(direction).max(end.dot(direction)) + radius * direction.length()
        }
        Shape::Cylinder { start, end, radius } => {
            circle(start, end - start, radius).max(circle(end, end - start, radius))
        }
        Shape::Cone { base, apex, radius } => circle(base, apex - base, radius).max(apex.dot(direction)),
        Shape::Disc { center, normal, radius } => circle(center, normal, radius),
        _ => panic!("{shape:?} is not round"),
    }
}

/// A scene of an object alone, and one where a hidden neighbour makes it go through the top level.
fn scenes_of(object: &Object, transform: Matrix4) -> [Scene; 2] {
    let mut scenes = [(); 2].map(|()| manual_scene(object.clone(), transform));
    scenes[1].insert(Object::new(cube(1.0)).with_presence(Presence::Hidden), transform).unwrap();
    scenes[1].prepare();
    scenes
}

fn ask(scenes: &[Scene; 2], probe: &Probe, frame: Frame) -> Option<Hit> {
    let [alone, among] = scenes.each_ref().map(|scene| probe.ask(scene.into(), frame));
    assert_eq!(alone, among);
    alone
}

fn placed(triangles: Vec<[Vec3; 3]>, transform: Matrix4) -> Vec<[Vec3; 3]> {
    triangles.into_iter().map(|corners| corners.map(|corner| transform.transform_point(corner))).collect()
}

fn left_by(planes: &[Plane], corners: &[Vec3]) -> Vec<Vec3> {
    planes.iter().fold(corners.to_vec(), |left, plane| cut(&left, |at| plane.signed_distance(at)))
}

#[test]
fn flat_shapes_match_brute_force_on_their_triangles() {
    let (random, mut found) = (&mut Rng::with_seed(1), 0);
    for _ in 0..200 {
        let [a, b, c] = [(); 3].map(|()| random_point(random, 1.0));
        let shape = match random.u8(..5) {
            0 => Shape::triangle([a, b, c]),
            1 => Shape::quad(a, b, c),
            2 => Shape::cuboid(a, b),
            3 => Plane::new(a, b.cross(c)).unwrap().into(),
            _ => Shape::custom(Wrapped { shape: random_round_shape(random), has_triangles: true, is_endless: false }),
        };
        let is_plane = matches!(shape, Shape::Plane(_));
        let flatten = Matrix4::from_scale([1.0, 1.0, if random.u8(..5) == 0 && !is_plane { 0.0 } else { 1.0 }]);
        let (frame, transform) = (Frame::random(random), random_linear(random) * flatten);
        let triangles = if is_plane { Shape::quad(a, b * 1e4, c * 1e4).triangles(0) } else { shape.triangles(0) };
        let planes = Vec::from_iter(random.bool().then(|| random_plane(random, 0.5)));
        let polygons: Vec<_> = placed(triangles, transform).iter().map(|corners| left_by(&planes, corners)).collect();
        let mut object = Object::new(shape);
        object.sections = planes.iter().map(|plane| frame.plane(plane)).collect();
        let scenes = scenes_of(&object, frame.matrix() * transform);
        for _ in 0..12 {
            let probe = Probe::random(random, 1.5);
            let touches = polygons.iter().filter(|it| !it.is_empty()).filter_map(|polygon| probe.touch(polygon));
            let (hit, expected) = (ask(&scenes, &probe, frame), touches.reduce(f64::min));
            assert_eq!(hit.is_some(), expected.is_some(), "{probe:?} {object:?} {frame:?}");
            if let Some((hit, expected)) = hit.zip(expected) {
                assert_close(hit.distance, expected, 1e-5);
                probe.assert_touches(&hit, 1e-5);
                found += 1;
            }
        }
    }
    assert!(found > 1000, "{found}");
}

#[test]
fn a_plane_parts_a_round_shape_from_what_comes_to_it_from_outside() {
    let (random, mut found) = (&mut Rng::with_seed(2), 0);
    for _ in 0..150 {
        let (shape, frame) = (random_round_shape(random), Frame::random(random));
        let squash = Matrix4::from_scale([1.0, 1.0, random.choice([1.0, 1.0, 0.01, 0.0]).unwrap()]);
        let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(70.0));
        let transform = if random.u8(..4) == 0 { turn } else { random_linear(random) * squash };
        let scenes = scenes_of(&Object::new(shape.clone()), frame.matrix() * transform);
        let reach = |normal: Vec3| support(&shape, Vec3::from(columns(transform).map(|axis| axis.dot(normal))));
        for _ in 0..8 {
            let origin = random_point(random, 1.0).normalized().unwrap() * 6.0;
            let inward = ray(origin, transform.transform_point(random_point(random, 0.6)) - origin);
            let linear = random_linear(random) * Matrix4::from_scale([0.4; 3]);
            let probe =
                [Probe::Point(origin), Probe::Sphere(inward, 0.3), Probe::Box(inward, linear)][random.usize(..3)];
            let Some(hit) = ask(&scenes, &probe, frame) else {
                assert!(shape.cast(&inward, transform).unwrap().is_none(), "{probe:?} missed {shape:?}");
                continue;
            };
            let normal = if probe.ray().is_some() { hit.facing_normal() } else { (origin - hit.point) / hit.distance };
            // A facet's normal is good to about 1e-5, and the far end of a straight side shows all of that.
            assert_close(hit.point.dot(normal), reach(normal), 2e-4);
            assert!(hit.point.dot(normal) <= reach(normal) + 1e-6);
            probe.assert_touches(&hit, 1e-6);
            found += 1;
        }
    }
    assert!(found > 900, "{found}");
}

#[test]
fn no_point_of_a_round_shape_is_touched_sooner_than_its_hit() {
    let (random, mut found) = (&mut Rng::with_seed(3), 0);
    for round in 0..90 {
        let (shape, frame) = (random_round_shape(random), Frame::random(random));
        let transform = if round % 4 == 0 { Matrix4::IDENTITY } else { random_linear(random) };
        let planes = Vec::from_iter((0..random.usize(..3)).map(|_| random_plane(random, 0.5)));
        let triangles = placed(shape.triangles(32), transform);
        // Corners are on the surface. Facets are within this of it.
        let (mut corners, bulge) = (triangles.concat(), 0.03);
        corners.retain(|&at| planes.iter().all(|plane| plane.signed_distance(at) >= 0.0));
        let mut object = Object::new(shape);
        object.sections = planes.iter().map(|plane| frame.plane(plane)).collect();
        let scenes = scenes_of(&object, frame.matrix() * transform);
        for _ in 0..8 {
            let half = random.choice([0.2, 1.5]).unwrap();
            let probe = Probe::random(random, half);
            let soonest = corners.iter().filter_map(|&corner| probe.touch(&[corner])).fold(f64::INFINITY, f64::min);
            let hit = ask(&scenes, &probe, frame);
            assert!(hit.map_or(f64::INFINITY, |hit| hit.distance) <= soonest + 1e-6, "{probe:?} {object:?} {hit:?}");
            let Some(hit) = hit else { continue };
            assert!(triangles.iter().any(|corners| distance_to(corners, hit.point) < bulge));
            assert!(planes.iter().all(|plane| plane.signed_distance(hit.point) > -1e-4));
            probe.assert_touches(&hit, 1e-6);
            let overlaps = |volume: Result<Volume>| !scenes[1].overlapping(&volume.unwrap()).is_empty();
            match probe {
                Probe::Point(point) => {
                    let sphere = |radius: f64| Volume::sphere(frame.place(point), radius * frame.scale);
                    assert!(overlaps(sphere(hit.distance * 1.001)) && !overlaps(sphere(hit.distance * 0.999)));
                }
                Probe::Box(ray, linear) if hit.distance > ray.range().start() + 0.01 => {
                    let placed = |step: f64| frame.matrix() * Matrix4::from_translation(ray.at(hit.distance + step));
                    let cuboid = |step| Volume::cuboid([1.0; 3], placed(step) * linear);
                    assert!(overlaps(cuboid(1e-4)) && !overlaps(cuboid(-1e-4)), "{probe:?} {object:?}");
                }
                _ => {}
            }
            found += 1;
        }
    }
    assert!(found > 350, "{found}");
}

/// Eberly, "Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid", by bisection.
fn distance_to_ellipsoid(radii: Vec3, point: Vec3) -> f64 {
    let foot = |t: f64| Vec3::from([0, 1, 2].map(|axis| radii[axis].powi(2) * point[axis] / (t + radii[axis].powi(2))));
    let (mut low, mut high) = (-(-radii).max_element().powi(2), 1e3);
    for _ in 0..100 {
        let middle = 0.5 * (low + high);
        let is_outside = Vec3::from([0, 1, 2].map(|axis| foot(middle)[axis] / radii[axis])).length() > 1.0;
        (low, high) = if is_outside { (middle, high) } else { (low, middle) };
    }
    foot(low).distance(point)
}

#[test]
fn distances_to_ellipsoids_match_the_formula_inside_and_out() {
    let random = &mut Rng::with_seed(4);
    for radii in [[1.0, 2.0, 3.0], [1.0, 1.0, 3.0], [3.0, 1.0, 1.0], [2.0, 2.0, 0.02], [1.0, 1.01, 1.02]] {
        let scene = manual_scene(Shape::sphere([0.0; 3], 1.0), Matrix4::from_scale(radii));
        for half in [0.001, 0.03, 0.3, 1.0, 4.0].repeat(8) {
            let point = random_point(random, half);
            let is_inside = Vec3::from([0, 1, 2].map(|axis| point[axis] / radii[axis])).length() < 1.0;
            let expected = distance_to_ellipsoid(radii.into(), point) * if is_inside { -1.0 } else { 1.0 };
            let found = scene.signed_distance(point).unwrap();
            // Near the middle, a whole circle is about equally near.
            let tolerance = if half < 0.1 { 2e-4 } else { 1e-8 };
            assert!((found - expected).abs() < tolerance, "{radii:?} {point:?}: found {found}, expected {expected}");
        }
    }
}

#[test]
fn a_shape_that_only_rays_can_find_answers_as_the_real_one() {
    let (random, mut found) = (&mut Rng::with_seed(5), 0);
    for round in 0..30 {
        let is_endless = round % 3 == 0;
        let shape = if is_endless { random_plane(random, 1.0).into() } else { Shape::sphere([0.1; 3], 0.9) };
        let transform = random_linear(random);
        let real = manual_scene(shape.clone(), transform);
        let scenes = scenes_of(&Shape::custom(Wrapped { shape, has_triangles: false, is_endless }).into(), transform);
        for _ in 0..5 {
            let probe = Probe::random(random, 2.0);
            let (hit, expected) = (ask(&scenes, &probe, Frame::PLAIN), probe.ask((&real).into(), Frame::PLAIN));
            assert_eq!(hit.is_some(), expected.is_some(), "{probe:?}");
            if let Some((hit, expected)) = hit.zip(expected) {
                assert!((hit.distance - expected.distance).abs() < 0.01, "{probe:?} {hit:?} {expected:?}");
                let brush = Volume::cuboid([0.001; 3], Matrix4::from_translation(expected.point)).unwrap();
                assert_eq!(scenes[1].overlapping(&brush).len(), 1);
                found += 1;
            }
        }
    }
    assert!(found > 80, "{found}");
}
