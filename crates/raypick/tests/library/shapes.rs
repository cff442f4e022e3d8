//! Exact shapes, against roots of their implicit functions found by search.

use std::collections::HashMap;
use std::f64::consts::PI;

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// A solid between `start` and `end`: cylinder, cone, capsule.
fn solids(start: Vec3, end: Vec3, radius: f64) -> [Shape; 3] {
    [Shape::cylinder(start, end, radius), Shape::cone(start, end, radius), Shape::capsule(start, end, radius)]
}

/// A convex function that is negative inside a solid, and near its surface about the distance to it.
fn implicit(shape: &Shape, point: Vec3) -> f64 {
    let polar = |start: Vec3, end: Vec3| {
        let (axis, offset) = ((end - start).normalized().unwrap(), point - start);
        (offset.cross(axis).length(), offset.dot(axis), start.distance(end))
    };
    match *shape {
        Shape::Sphere { center, radius } => point.distance(center) - radius,
        Shape::Box(bounds) => (bounds.min - point).max(point - bounds.max).max_element(),
        Shape::Cylinder { start, end, radius } => {
            let (across, along, length) = polar(start, end);
            (across - radius).max(-along).max(along - length)
        }
        Shape::Cone { base, apex, radius } => {
            let (across, along, length) = polar(base, apex);
            ((across * length + (along - length) * radius) / length.hypot(radius)).max(-along)
        }
        Shape::Capsule { start, end, radius } => {
            let (across, along, length) = polar(start, end);
            across.hypot(along - along.clamp(0.0, length)) - radius
        }
        _ => unreachable!(),
    }
}

/// The least value of a convex function from -20 to 20, and the roots on either side of it.
fn roots(function: impl Fn(f64) -> f64) -> (f64, [f64; 2]) {
    let (mut low, mut high) = (-20.0, 20.0);
    for _ in 0..100 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    let bisect = |mut outside: f64| {
        let mut inside = low;
        for _ in 0..60 {
            let middle = (inside + outside) / 2.0;
            if function(middle) < 0.0 { inside = middle } else { outside = middle }
        }
        inside
    };
    (function(low), [-20.0, 20.0].map(bisect))
}

#[test]
fn solids_match_their_implicit_functions_at_any_scale_and_distance() {
    let (random, mut hits, mut misses) = (&mut Rng::with_seed(1), 0, 0);
    for round in 0..3000 {
        // Whole numbers give rays along axes, sides and rims, and through tips.
        let point = |random: &mut Rng| random_point(random, 2.0).map(if round % 3 == 0 { f64::round } else { |x| x });
        let (start, end, through, toward) = (point(random), point(random), point(random), point(random));
        let (Some(direction), true) = (toward.normalized(), start != end) else { continue };
        let radius = if round % 3 == 0 { 1.0 } else { 0.05 + 2.0 * random.f64() };
        let (scale, away) =
            (random.choice([1e-60, 1e-6, 1.0, 1e9, 1e60]).unwrap(), random.choice([30.0, 1e6]).unwrap());
        for (shape, scaled) in solids(start, end, radius).iter().zip(solids(start * scale, end * scale, radius * scale))
        {
            let (least, expected) = roots(|distance| implicit(shape, through + direction * distance));
            let found = scene_of([scaled]).cast_all(&ray((through - direction * away) * scale, direction));
            if least > 1e-6 {
                assert_eq!(found, [], "{shape:?}");
                misses += 1;
            } else if least < -1e-3 {
                assert_eq!(found.iter().map(|hit| hit.front_face).collect::<Vec<_>>(), [true, false], "{shape:?}");
                for (hit, distance) in found.iter().zip(expected) {
                    assert_close(hit.distance / scale - away, distance, 1e-12 + 1e-13 * away);
                    // A convex solid lies behind the plane at its surface, and on a smooth part only one plane will do.
                    let on_surface = through + direction * distance;
                    let across = hit.normal.any_perpendicular();
                    for step in [across, -across, across.cross(hit.normal), hit.normal.cross(across), hit.normal] {
                        assert!(implicit(shape, on_surface + step * 1e-4) > -1e-9, "{shape:?} {hit:?}");
                    }
                }
                hits += 1;
            }
        }
    }
    assert!(hits > 2000 && misses > 2000, "{hits} {misses}");
}

#[test]
fn flat_shapes_end_at_their_edges() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..2000 {
        let (scale, away) = (random.choice([1e-60, 1.0, 1e60]).unwrap(), random.choice([5.0, 1e6]).unwrap());
        let [center, u, v] = [(); 3].map(|()| random_point(random, scale));
        let normal = u.cross(v).normalized().unwrap();
        let [a, b, side] = random_point(random, 1.5).to_array();
        let direction = (normal * side.signum() + random_point(random, 0.5)).normalized().unwrap();
        let (point, radius) = (center + u * a + v * b, u.length());
        let quad = (Shape::quad(center, u, v), a.abs() <= 1.0 && b.abs() <= 1.0);
        for (shape, is_inside) in [quad, (Shape::disc(center, normal * 3.0, radius), point.distance(center) <= radius)]
        {
            let hit = scene_of([shape]).cast(&ray(point - direction * (away * scale), direction));
            assert_eq!(hit.map(|hit| hit.front_face), is_inside.then_some(side < 0.0));
            if let Some(hit) = hit {
                assert_close(hit.distance / scale, away, 1e-12 * away);
                assert_near(hit.normal, normal, 1e-12);
            }
        }
    }
}

#[test]
fn rays_along_axes_edges_and_through_tips() {
    let distances = |shape: &Shape, origin: [f64; 3], direction: [f64; 3]| {
        Vec::from_iter(scene_of([shape.clone()]).cast_all(&ray(origin, direction)).iter().map(|hit| hit.distance))
    };
    let ([cylinder, cone, capsule], down) = (solids(Vec3::ZERO, Vec3::Z * 2.0, 1.0), [0.0, 0.0, -1.0]);
    assert_eq!(distances(&cylinder, [1.0, 0.0, 5.0], down), [3.0, 5.0]);
    assert_eq!(distances(&cone, [0.0, 0.0, 5.0], down), [3.0, 5.0]);
    assert_eq!(distances(&cone, [0.5, 0.0, 5.0], down), [4.0, 5.0]);
    assert_eq!(distances(&capsule, [0.0, 0.0, 5.0], down), [2.0, 6.0]);
    assert_eq!(distances(&capsule, [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]), [1.0]);
    assert_eq!(distances(&Shape::capsule(Vec3::ZERO, Vec3::ZERO, 1.0), [0.0, 0.0, 5.0], down), [4.0, 6.0]);
    // The mirror image of a cone, beyond its tip, solves the same equation.
    assert_eq!(distances(&cone, [-5.0, 0.0, 3.0], [1.0, 0.0, 0.0]), [0.0; 0]);
    for flat in [Shape::quad(Vec3::ZERO, Vec3::X, Vec3::Y), Shape::disc(Vec3::ZERO, Vec3::Z, 1.0)] {
        assert_eq!(distances(&flat, [1.0, 0.0, 5.0], down), [5.0]);
        assert_eq!(distances(&flat, [-5.0, 0.0, 0.0], [1.0, 0.0, 0.0]), [0.0; 0]);
    }
}

#[test]
fn triangles_are_closed_face_outward_and_keep_their_bound() {
    let random = &mut Rng::with_seed(3);
    for segments in [4, 12, 64] {
        let (start, end, radius) = (random_point(random, 2.0), random_point(random, 2.0), 0.2 + random.f64());
        let others = [Shape::sphere(start, radius), Shape::cuboid(start, end)];
        for shape in solids(start, end, radius).iter().chain(&others) {
            let (mut edges, bounds) = (HashMap::new(), shape.bounds());
            for [a, b, c] in shape.triangles(segments) {
                let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalized().unwrap());
                assert!(implicit(shape, middle + normal * 1e-3) > implicit(shape, middle));
                for point in [middle, a.lerp(b, 0.5), b.lerp(c, 0.5), c.lerp(a, 0.5)] {
                    assert!(-implicit(shape, point) <= radius * (PI / segments as f64).powi(2));
                }
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    assert_close(implicit(shape, from), 0.0, 1e-14);
                    assert!(implicit(&Shape::Box(bounds), from) < 1e-14);
                    *edges.entry([from, to].map(|end| end.to_array().map(f64::to_bits))).or_insert(0) += 1;
                }
            }
            assert!(edges.len() >= 24 && edges.keys().all(|&[from, to]| edges.get(&[to, from]) == Some(&1)));
            let outline = shape.outline(segments);
            assert!(outline.len() >= 8 && outline.iter().flatten().all(|&end| implicit(shape, end).abs() < 1e-14));
        }
    }
    let area = |shape: Shape| shape.triangles(2048).iter().map(|&[a, b, c]| (b - a).cross(c - a).z / 2.0).sum();
    assert_close(area(Shape::disc(Vec3::X, Vec3::Z, 1.0)), PI, 1e-5);
    assert_close(area(Shape::quad(Vec3::X, Vec3::X, Vec3::Y * 3.0)), 12.0, 0.0);
}

/// The solid |z| ≤ 1, which also reports things that must be ignored.
#[derive(Debug)]
struct Slab(Aabb);

impl CustomShape for Slab {
    fn bounds(&self) -> Aabb {
        self.0
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        for z in [-1.0, 1.0] {
            crossing((z - ray.origin().z) / ray.direction().z, Vec3::Z * (5.0 * z));
        }
        crossing(f64::NAN, Vec3::Z);
        crossing(0.5, Vec3::ZERO);
    }
}

#[test]
fn a_custom_shape_obeys_transforms_culling_and_caps() {
    let (mut scene, down) = (Scene::new(), ray([0.0, 0.0, 10.0], -Vec3::Z));
    let slab = scene.insert(Shape::custom(Slab(Aabb::EVERYTHING)), Matrix4::from_scale([1.0, 1.0, -4.0])).unwrap();
    let found = |scene: &Scene| Vec::from_iter(scene.cast_all(&down).iter().map(|hit| (hit.distance, hit.normal.z)));
    assert_eq!(found(&scene), [(6.0, 1.0), (14.0, -1.0)]);
    scene.modify(slab, |object| (object.sides, object.capped) = (Sides::Front, true)).unwrap();
    scene.set_sections([Plane::new(Vec3::Z, -Vec3::Z).unwrap()]);
    assert_eq!(found(&scene), [(9.0, 1.0)]);
}

/// It gives a triangle for each segment that it is asked for.
#[derive(Debug)]
struct Fan;

impl CustomShape for Fan {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [1.0; 3])
    }

    fn cross(&self, _ray: &Ray, _crossing: &mut dyn FnMut(f64, Vec3)) {}

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        vec![[Vec3::X, Vec3::Y, Vec3::Z]; segments]
    }
}

#[test]
fn a_custom_shape_is_asked_for_a_usable_number_of_segments() {
    let fan = Shape::custom(Fan);
    assert_eq!([0, 1, 13, 5000].map(|segments| fan.triangles(segments).len()), [4, 4, 16, 2048]);
    assert_eq!(fan.outline(0).len(), 12);
}

#[test]
fn bad_shapes_are_refused_by_name() {
    let (zero, nan) = (Vec3::ZERO, Vec3::splat(f64::NAN));
    for (shape, name) in [
        (Shape::quad(zero, Vec3::X, Vec3::X), "the quad's sides"),
        (Shape::disc(zero, zero, 1.0), "the disc's normal"),
        (Shape::cylinder(zero, zero, 1.0), "the cylinder's axis"),
        (Shape::cone(zero, Vec3::X, -1.0), "the cone's radius"),
        (Shape::capsule(zero, nan, 1.0), "the capsule's axis"),
        (Shape::custom(Slab(Aabb::new(nan, nan))), "the custom shape's box"),
    ] {
        assert!(Scene::new().insert(shape, Matrix4::IDENTITY).unwrap_err().to_string().starts_with(name));
    }
}
