//! Lists of the lines and points near a ray or a pixel.

use raypick::{Angle, Camera, Indices, Lens, Lines, Matrix4, Object, Options, Pixel, Plane, Points, Query, Ray};
use raypick::{Scene, Shape, Vec3, Viewport};

fn random_point(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::of([(); 3].map(|()| 4.0 * random.f32() - 2.0))
}

/// The least distance between a segment and a ray, by ternary search: it is convex along the segment.
fn gap([from, to]: [Vec3; 2], ray: &Ray) -> f64 {
    let at = |share: f64| {
        let point = from.lerp(to, share);
        point.distance(ray.at((point - ray.origin()).dot(ray.direction()).max(0.0)))
    };
    let narrow = |[low, high]: [f64; 2], _| {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { [low, high - third] } else { [low + third, high] }
    };
    at((0..60).fold([0.0, 1.0], narrow)[0])
}

#[test]
fn segments_near_a_ray_are_those_that_a_search_of_each_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let ends: Vec<_> = (0..400).map(|_| random_point(&mut random)).collect();
    let (lines, stretch) = (Lines::new(&ends, Indices::None).unwrap(), Matrix4::from_scale([2.0, 0.5, -1.0]));
    let (mut scene, mut total) = (Scene::new(), 0);
    scene.insert(lines.clone(), stretch).unwrap();
    for round in 0..40 {
        if round == 2 {
            scene.prepare();
        }
        let ray = Ray::new(random_point(&mut random), random_point(&mut random)).unwrap();
        let gap_of =
            |segment: u32| gap(lines.segment(segment as usize).unwrap().map(|end| stretch.transform_point(end)), &ray);
        let hits = Query::from(&scene).strokes_along(&ray, 0.2);
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
        for hit in &hits {
            assert!((hit.point.distance(ray.at(hit.distance)) - gap_of(hit.primitive().unwrap())).abs() < 1e-6);
        }
        let mut found: Vec<_> = hits.iter().filter_map(|hit| hit.primitive()).collect();
        found.sort_unstable();
        assert_eq!(found, (0..200).filter(|&segment| gap_of(segment) <= 0.2).collect::<Vec<_>>());
        total += found.len();
    }
    assert!(total > 100);
}

#[test]
fn sections_and_the_range_apply() {
    let line = Lines::new([[-1.0, 0.0, 3.0], [1.0, 0.0, 3.0]], Indices::None).unwrap();
    let mut scene = Scene::new();
    scene
        .insert(Object::new(line).with_section(Plane::new(Vec3::X * 0.5, Vec3::X).unwrap()), Matrix4::IDENTITY)
        .unwrap();
    let ray = Ray::new(Vec3::ZERO, Vec3::Z).unwrap();

    assert_eq!(Query::from(&scene).strokes_along(&ray, 0.4), []);
    assert!(Query::from(&scene).strokes_along(&ray, 0.6)[0].point.distance(Vec3::new(0.5, 0.0, 3.0)) < 1e-5);
    assert_eq!(scene.query(Options::new().with_range(0.0..=2.9)).strokes_along(&ray, 0.6), []);
}

#[test]
fn points_around_a_pixel_count_from_their_edges_and_are_not_hidden() {
    let lens = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(400, 400)).unwrap();
    // They appear 6, 8 and 4 pixels right of the middle.
    let points = Points::new([[0.3, 0.0, -10.0], [0.2, 0.0, -5.0], [0.1, 0.0, -5.0]]).unwrap().with_size(4);
    let mut scene = Scene::new();
    scene.insert(points, Matrix4::IDENTITY).unwrap();
    scene.insert(Shape::sphere([0.0, 0.0, -2.0], 1.0), Matrix4::IDENTITY).unwrap();

    let hits = scene.query(Options::new().with_radius(5)).strokes_around(&camera, Pixel::physical(200, 200));
    let found: Vec<_> = hits.iter().map(|hit| (hit.primitive().unwrap(), hit.pixels.round())).collect();
    assert_eq!(found, [(2, 4.0), (0, 6.0)]);
}
