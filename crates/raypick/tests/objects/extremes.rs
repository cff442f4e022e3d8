//! Questions with numbers that are huge, or are no numbers.

use raypick::*;

use crate::support::*;

#[test]
fn the_closest_point_is_found_from_any_finite_distance() {
    let cut = Object::new(cube(2.0)).with_section(Plane::new(Vec3::ZERO, Vec3::X).unwrap());
    let objects: [Object; 7] = [
        cube(2.0).into(),
        cut.with_caps(),
        Points::new([[0.0, 1.0, 0.0]]).unwrap().into(),
        Shape::sphere(Vec3::ZERO, 1.0).into(),
        Shape::cylinder(-Vec3::Y, Vec3::Y, 1.0).into(),
        Shape::cuboid([-1.0; 3], [1.0; 3]).into(),
        Heightfield::new([2, 2], vec![0.0; 4]).unwrap().into(),
    ];
    for (object, count) in objects.iter().flat_map(|object| [(object, 1), (object, 40)]) {
        let mut scene = new_scene();
        (0..count).for_each(|_| _ = scene.insert(object.clone(), Matrix4::from_scale([1.0, 1.0, 0.5])).unwrap());
        for far in [1e150, 1e155, 1e300] {
            let from = Vec3::new(0.6, 0.8, 0.0) * far;
            let hit = scene.closest_point(from).unwrap_or_else(|| panic!("nothing of {object:?} from {far:e}"));
            assert!((hit.distance / far - 1.0).abs() < 1e-14 && hit.point.is_finite(), "{hit:?}");
            assert_eq!((scene.closest_point_within(from, 0.5 * far), scene.contains(from)), (None, false));
        }
    }
    let ground = scene_of([Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Y).unwrap())]);
    assert_eq!(ground.closest_point([1e155, 2.0, 0.0]).unwrap().distance, 2.0);
    assert_eq!(ground.closest_point([f64::INFINITY, 2.0, 0.0]), None);
}

#[test]
fn a_range_with_a_nan_holds_nothing() {
    let dot = Points::new([[0.0, 0.0, -2.0]]).unwrap();
    let scene = scene_of([Object::new(wall()), dot.into()]);
    let region = Region::circle(CENTER, 20).unwrap();
    let found = |range| {
        let (query, ahead) = (scene.query(Options::new().with_range(range)), ray(Vec3::ZERO, -Vec3::Z));
        [
            query.pick(&camera(), CENTER).is_some(),
            query.cast(&ahead).is_some(),
            query.cast_sphere(&ahead, 0.1).unwrap().is_some(),
            query.closest_point(Vec3::ZERO).is_some(),
            query.snap(&camera(), CENTER, Snapping::new()).is_some(),
            query.image(&camera()).unwrap().get([9, 9]).is_some(),
            !query.select(&camera(), &region).is_empty(),
            !query.select(&camera(), &region.clone().with_depth(Depth::Through)).is_empty(),
        ]
    };
    assert_eq!([0.0..=50.0, f64::NAN..=50.0, 0.0..=f64::NAN].map(found), [[true; 8], [false; 8], [false; 8]]);
}
