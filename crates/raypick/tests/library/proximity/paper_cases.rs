//! Contacts whose answers are known on paper, and above all those where much of a shape is equally near.

use raypick::*;

use crate::support::*;

fn down_from(x: f64, y: f64) -> Ray {
    ray([x, y, 5.0], -Vec3::Z)
}

fn cylinder() -> Shape {
    Shape::cylinder(-Vec3::Z, Vec3::Z, 1.0)
}

#[test]
fn a_sphere_lands_on_a_face_an_edge_and_a_corner() {
    for scene in [scene_of([cube(2.0)]), scene_of([Shape::cuboid([-1.0; 3], [1.0; 3])])] {
        for (x, y, height) in [(0.5, 0.25, 0.75), (1.45, 0.0, 0.6), (1.25, 1.5, 0.5)] {
            let hit = scene.cast_sphere(&down_from(x, y), 0.75).unwrap().unwrap();
            let point = Vec3::new(x.min(1.0), y.min(1.0), 1.0);
            assert_close(hit.distance, 4.0 - height, 1e-14);
            assert_near(hit.point, point, 1e-14);
            assert_near(hit.facing_normal(), (Vec3::new(x, y, 1.0 + height) - point) / 0.75, 1e-14);
        }
        assert_eq!(scene.cast_sphere(&down_from(1.76, 0.0), 0.75).unwrap(), None);
    }
}

#[test]
fn boxes_and_spheres_land_on_round_shapes_along_their_axes() {
    let (cone, upturned) = (Shape::cone(-Vec3::Z, Vec3::Z, 1.0), Shape::cone(Vec3::Z, -Vec3::Z, 1.0));
    for shape in [cylinder(), cone, upturned, Shape::sphere([0.0; 3], 1.0), Shape::disc(Vec3::Z, Vec3::Z, 1.0)] {
        let scene = manual_scene(shape, Matrix4::from_scale([1.0, 1.0, 2.0]));
        for size in [0.25, 2.0] {
            let landed = scene.cast_box(&down_from(0.0, 0.0), [size; 3], Matrix4::IDENTITY);
            for hit in [landed, scene.cast_sphere(&down_from(0.0, 0.0), size)].map(|hit| hit.unwrap().unwrap()) {
                assert_close(hit.distance, 3.0 - size, 1e-9);
                assert_close(hit.point.z, 2.0, 1e-9);
                assert_near(hit.facing_normal(), Vec3::Z, 1e-4);
            }
        }
    }
}

#[test]
fn a_sphere_wedges_in_a_cone_on_a_whole_circle() {
    let scene = scene_of([Shape::cone([0.0, 0.0, 8.0], Vec3::ZERO, 6.0)]);
    let hit = scene.cast_sphere(&down_from(0.0, 0.0), 0.6).unwrap().unwrap();
    assert_close(hit.distance, 4.0, 1e-9);
    assert!(!hit.front_face);
}

#[test]
fn the_middle_of_a_round_shape_is_its_radius_from_a_point_on_it() {
    let sphere = Shape::sphere([0.0; 3], 1.0);
    let halved = Object::new(sphere.clone()).with_section(Plane::new(Vec3::ZERO, [-1.0, -1.0, -1.0]).unwrap());
    for object in [sphere.into(), halved, cylinder().into(), Shape::capsule(-Vec3::Z, Vec3::Z, 1.0).into()] {
        for stretch in [1.0, 3.0] {
            let scene = manual_scene(object.clone(), Matrix4::from_scale([1.0, 1.0, stretch]));
            let hit = scene.closest_point(Vec3::ZERO).unwrap();
            assert_close(hit.distance, 1.0, 1e-9);
            assert_near(hit.normal, hit.point, 1e-4);
            assert!(!hit.front_face);
        }
    }
}

#[test]
fn a_point_on_a_slanted_capsules_axis_is_closest_to_its_side() {
    let end = Vec3::new(0.3, 0.7, 1.1);
    let scene = scene_of([Shape::capsule(Vec3::ZERO, end, 0.1)]);
    for step in 1..50 {
        let point = end * (f64::from(step) / 50.0);
        let offset = scene.closest_point(point).unwrap().point - point;
        assert_close(offset.length(), 0.1, 1e-12);
        assert_close(offset.dot(end), 0.0, 1e-12);
    }
}

#[test]
fn what_starts_sunk_in_a_floor_is_pushed_straight_up() {
    let floors: [Geometry; 4] = [
        quad(1.0, 0.0).into(),
        Shape::disc(Vec3::ZERO, Vec3::Z, 1.0).into(),
        Shape::from(Plane::new(Vec3::ZERO, Vec3::Z).unwrap()).into(),
        Shape::sphere([-0.1, 0.1, -2.0], 2.0).into(),
    ];
    for scene in floors.map(|floor| scene_of([floor])) {
        let along = ray([-0.1, 0.1, 0.25], Vec3::X);
        for hit in [scene.cast_sphere(&along, 0.5), scene.cast_box(&along, [0.5; 3], Matrix4::IDENTITY)] {
            let hit = hit.unwrap().unwrap();
            assert_eq!(hit.distance, 0.0);
            assert_near(hit.point, [-0.1, 0.1, 0.0], 1e-4);
            assert_near(hit.facing_normal(), Vec3::Z, 1e-4);
        }
    }
}

#[test]
fn a_speck_is_found_from_far_away() {
    let scene = manual_scene(cube(1.0), Matrix4::from_scale([1e-18; 3]));
    assert_eq!(scene.closest_point([1.0, 2.0, 2.0]).map(|hit| hit.distance), Some(3.0));
}

#[test]
fn a_search_gives_each_piece_once_and_stops_when_told() {
    let scene = scene_of([Geometry::from(cube(2.0)), Shape::sphere([0.0; 3], 1.0).into()]);
    let mut areas = [0.0; 2];
    scene.search(
        |_| Some(0.0),
        |piece| {
            let &[a, b, c] = piece.corners else { panic!("{piece:?} is no triangle") };
            assert_eq!(piece.primitive.is_some(), piece.id == 0);
            areas[piece.id as usize] += (b - a).cross(c - a).length() / 2.0;
            f64::INFINITY
        },
    );
    assert_eq!(areas[0], 24.0);
    assert_close(areas[1], 4.0 * std::f64::consts::PI, 2e-3);

    let mut visits = 0;
    scene.search(|_| Some(0.0), |_| (visits += 1, f64::NEG_INFINITY).1);
    scene.search(|_| None, |piece| panic!("{piece:?} was not wanted"));
    assert_eq!(visits, 1);
}

#[test]
fn a_turned_box_that_moves_along_its_own_axis_meets_what_is_in_its_way() {
    let (scene, random) = (scene_of([quad(0.01, 0.0)]), &mut fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(360.0 * random.f64()));
        let up = turn.transform_vector(Vec3::Y);
        let hit = scene.cast_box(&ray(up * 5.0, -up), [0.5; 3], turn).unwrap().unwrap();
        // Its underside meets the square's highest corner.
        assert_close(hit.distance, 4.5 - f64::from(0.01f32) * (up.x.abs() + up.y.abs()), 1e-9);
    }
}
