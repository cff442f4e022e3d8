//! Broken, empty, repeated and flattened geometry gives right answers; bad values are refused where they enter.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

const ONE: Matrix4 = Matrix4::IDENTITY;

#[test]
fn broken_triangles_are_never_hit_and_harm_no_other() {
    let random = &mut Rng::with_seed(1);
    let (mut positions, mut indices) = ball(8, random);
    let clean = scene_of([Mesh::new(&positions, &indices).unwrap()]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for axis in 0..3 {
            let mut vertex = [0.1; 3];
            vertex[axis] = bad;
            indices.extend([0, 1, positions.len() as u32, 2, 2, 40, 5, 5, 5]);
            positions.push(vertex);
        }
    }
    indices.extend([0, 1, positions.len() as u32]);
    positions.push([0.0; 3]);
    for scene in on_every_path(|| Mesh::new(&positions, &indices).unwrap()).map(|mesh| manual_scene(mesh, ONE)) {
        for _ in 0..2000 {
            let origin = random_point(random, 2.0);
            let through_the_axis = ray(origin, Vec3::Z * (random.f64() - 0.5) - origin);
            assert_eq!(scene.cast_all(&through_the_axis), clean.cast_all(&through_the_axis));
        }
    }
}

#[test]
fn a_vertex_at_the_end_of_f32_harms_no_other() {
    let (mut positions, mut indices) = ball(8, &mut Rng::with_seed(2));
    let first = positions.len() as u32;
    positions.extend([[f32::MAX, 0.0, 0.0], [f32::MAX, f32::MAX, 0.0], [f32::MAX, 0.0, f32::MAX]]);
    indices.extend([first, first + 1, first + 2]);
    let scene = scene_of([Mesh::new(positions, indices).unwrap()]);
    scene.prepare();
    assert_eq!(scene.cast(&ray(Vec3::Z * 3.0, -Vec3::Z)).unwrap().distance, 2.0);
    assert_eq!(scene.cast(&ray([0.0, 1e38, 1e38], Vec3::X)).unwrap().distance, f64::from(f32::MAX));
}

#[test]
fn empty_and_wholly_broken_meshes_are_never_hit() {
    let empty = Mesh::new(Vec::<[f32; 3]>::new(), Indices::None).unwrap();
    let no_triangles = Mesh::new(quad_corners(1.0, -2.0), Vec::<u16>::new()).unwrap();
    let all_nan = Mesh::new(vec![[f64::NAN; 3]; 300], Indices::None).unwrap();
    let scene = scene_of([empty, no_triangles, all_nan, wall()]);
    for _ in 0..2 {
        assert_eq!(scene.pick_all(&camera(), CENTER).iter().map(|hit| hit.id).collect::<Vec<_>>(), [3]);
        scene.prepare();
    }
    assert_eq!(Scene::new().pick(&camera(), CENTER), None);
}

#[test]
fn the_lowest_of_a_hundred_thousand_identical_triangles_wins() {
    for mesh in on_every_path(|| Mesh::new(quad_corners(1.0, -2.0), [0u16, 1, 2].repeat(100_000)).unwrap()) {
        let scene = manual_scene(mesh, ONE);
        assert_eq!(scene.pick(&camera(), pixel(420, 210)).unwrap().primitive(), Some(0));
        assert_eq!(scene.pick_all(&camera(), pixel(420, 210)).len(), 100_000);
        assert_eq!(scene.pick_all(&camera(), CENTER).len(), 1, "on their shared edge");
    }
}

#[test]
fn a_flattened_object_is_still_picked() {
    let sphere = Shape::sphere(Vec3::ZERO, 1.0);
    for geometry in [Geometry::from(cube(2.0)), sphere.into()] {
        for mirror in [1.0, -1.0] {
            let flat = at(0.0, 0.0, -4.0) * Matrix4::from_scale([mirror * 2.0, 2.0, 0.0]);
            let scene = manual_scene(Object::new(geometry.clone()).with_sides(Sides::Front), flat);
            let hit = scene.pick(&camera(), pixel(450, 175)).unwrap();
            assert_near(hit.point, [1.0, 0.5, -4.0], 1e-12);
            assert_eq!((hit.normal, hit.front_face), (Vec3::Z, true));
            assert_eq!(scene.pick(&camera(), pixel(510, 200)), None);
        }
    }
}

#[test]
fn an_object_collapsed_to_a_line_or_a_point_is_never_hit() {
    for scale in [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]] {
        assert_eq!(
            manual_scene(cube(2.0), at(0.0, 0.0, -4.0) * Matrix4::from_scale(scale)).pick(&camera(), CENTER),
            None
        );
    }
}

#[test]
fn bad_values_are_refused_by_name() {
    let corners = quad_corners(1.0, 0.0);
    let mut scene = Scene::new();
    let square = scene.insert(quad(1.0, -2.0), ONE).unwrap();
    let mask = AlphaMask::new(1, 1, [0]).unwrap();
    let down = ray(Vec3::Z, -Vec3::Z);
    for (error, expected) in [
        (Mesh::new(corners, [0, 1, 4]).err(), "index 4 at position 2 is out of range for 4 vertices"),
        (Mesh::new(corners, [0, 1, -1]).err(), "at position 2 is out of range"),
        (Mesh::strip(corners, [0, 1, 2, 9]).err(), "index 9 at position 3"),
        (Mesh::new(corners, Indices::None).err(), "not a multiple of 3: 4"),
        (BorrowedMesh::new(&corners).with_indices(&[0u16, 7, 1]).cast(&down, ONE).err(), "index 7 at position 1"),
        (quad(1.0, 0.0).with_normals([[0.0; 3]]).err(), "expected 4 normals, found 1"),
        (quad(1.0, 0.0).with_face_ids([1]).err(), "expected 2 face ids, found 1"),
        (Ray::new(Vec3::ZERO, Vec3::ZERO).err(), "the ray's direction has no length"),
        (Ray::new([f32::NAN; 3], Vec3::X).err(), "the ray's origin is not finite"),
        (AlphaMask::new(2, 2, [0]).err(), "expected 4 texels"),
        (scene.insert(Shape::sphere(Vec3::ZERO, -1.0), ONE).err(), "the sphere's radius"),
        (scene.insert(Shape::cuboid([f64::NAN; 3], Vec3::X), ONE).err(), "the box"),
        (scene.insert(wall(), at(f64::INFINITY, 0.0, 0.0)).err(), "the object's transform is not finite"),
        (scene.set_transform(square, at(1.0, 2.0, 3.0).transposed()).err(), "it is transposed"),
        (scene.set_positions(square, [[0.0; 3]]).err(), "expected 4 positions, found 1"),
        (scene.set_positions_from(square, 4, [[0.0; 3]]).err(), "goes past the last"),
        (
            scene.modify(square, |it| it.cutout = Some(Cutout::below(0.5).with_mask(mask))).err(),
            "needs a mesh with UVs",
        ),
    ] {
        let message = error.unwrap_or_else(|| panic!("no error for: {expected}")).to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!((scene.len(), scene.pick(&camera(), CENTER).unwrap().distance), (1, 2.0), "nothing changed");
}

#[test]
fn rounding_to_f32_does_not_mirror_a_flattened_object() {
    let random = &mut Rng::with_seed(7);
    let mut turn = || {
        let axis = random_point(random, 1.0).normalized().unwrap();
        glam::Mat4::from_axis_angle(axis.to(), 0.1 + 0.6 * random.f32())
    };
    for _ in 0..2000 {
        let parent = glam::Mat4::from_translation(glam::Vec3::Z * -4.0) * turn();
        let child = turn();
        let [flat, mirror] = [0.0, -1e-3].map(|z| parent * glam::Mat4::from_scale(glam::vec3(1.0, 1.0, z)) * child);
        assert_eq!([flat, mirror].map(|matrix| matrix.into_matrix().is_mirrored()), [false, true], "{flat}");
        let scene = manual_scene(Object::new(quad(1.0, 0.0)).with_sides(Sides::Front), flat.into_matrix());
        assert!(scene.pick(&camera(), pixel(401, 202)).is_some_and(|hit| hit.normal.z > 0.0), "{flat}");
        assert!(interact::Motion::NONE.apply_in_parent(flat, ONE).is_err(), "{flat}");
    }
}

#[test]
fn a_thin_rod_in_f32_is_not_taken_for_flat() {
    let turn = |degrees| Matrix4::from_rotation([1.0, 2.0, 3.0], Angle::degrees(degrees));
    let rod = turn(70) * Matrix4::from_scale([30.0, 0.01, 0.01]) * turn(40);
    let scene = manual_scene(Shape::sphere(Vec3::ZERO, 1.0), Matrix4::from_columns(rod.to_columns::<f32>()));
    let across = turn(70).transform_vector(Vec3::Y);
    assert_close(scene.cast(&ray(across, -across)).unwrap().distance, 0.99, 1e-5);
}
