//! What a binding to another language asks of the library: batches without lists, its users' cameras, and scenes as bytes.

#[allow(dead_code, reason = "it serves the library's other tests too")]
#[path = "../library/support.rs"]
mod support;

use std::sync::Mutex;

use fastrand::Rng;
use raypick::{Camera, Matrix4, Mesh, Object, Options, Ray, Scene, Vec3, Viewport};
use support::*;

/// A bumpy ball, mirrored and stretched; and perhaps a cube beside it.
fn solids(has_cube: bool) -> Scene {
    let ((positions, indices), mut scene) = (ball(20, &mut Rng::with_seed(1)), Scene::new());
    let indices: Vec<i64> = indices.into_iter().map(Into::into).collect();
    scene.insert(Mesh::new(positions, &indices).unwrap(), Matrix4::from_scale([-1.0, 0.7, 1.2])).unwrap();
    if has_cube {
        scene.insert(Object::new(cube(1.0)).with_id(1), at(2.0, 0.0, 0.0)).unwrap();
    }
    scene
}

#[test]
fn each_ray_is_answered_once_and_a_missing_one_misses() {
    for scene in [solids(false), solids(true)] {
        // The first half are close enough together to go in beams.
        let (random, eye) = (&mut Rng::with_seed(2), Vec3::new(0.1, 0.2, 5.0));
        let mut aim = |number: usize| random_point(random, if number < 500 { 0.01 } else { 2.5 }) - eye;
        let rays: Vec<_> = (0..1001).map(|number| (number % 50 != 7).then(|| ray(eye, aim(number)))).collect();
        let heard = Mutex::new(Vec::new());
        let hear = |number, hit| heard.lock().unwrap().push((number, hit));
        scene.query(Options::new()).cast_each(rays.len(), |number| rays[number], hear);

        let mut heard = heard.into_inner().unwrap();
        heard.sort_by_key(|&(number, _)| number);
        assert_eq!(heard, Vec::from_iter(rays.iter().map(|ray| scene.cast(ray.as_ref()?)).enumerate()));
        assert!(heard.iter().filter(|(_, hit)| hit.is_some()).count() > 500);
        assert_eq!(scene.cast_batch(&[Ray::EMPTY; 40]), [None; 40]);
    }
}

#[test]
fn batches_of_points_equal_single_queries_and_normals_give_the_same_signs() {
    let random = &mut Rng::with_seed(3);
    // Those on the grid lie in the planes of the cube's faces, and straight over its edges and corners.
    let grid = (0..343).map(|at| Vec3::new(f64::from(at % 7), f64::from(at / 7 % 7), f64::from(at / 49)) * 0.25);
    let scattered = Vec::from_iter((0..1500).map(|_| random_point(random, 1.3)));
    let points: Vec<_> = grid.map(|point| point + Vec3::new(1.25, -0.75, -0.75)).chain(scattered).collect();
    for scene in [solids(false), solids(true)] {
        let (query, inside) =
            (scene.query(Options::new()), Vec::from_iter(points.iter().map(|&at| scene.contains(at))));
        let expected = Vec::from_iter(points.iter().map(|&point| scene.signed_distance(point)));
        assert!(inside.iter().filter(|&&is_inside| is_inside).count() > 200);
        assert_eq!(query.contains_batch(&points), inside);
        assert_eq!(query.signed_distances(&points), expected);
        assert_eq!(query.signed_distances_by_normals(&points), expected);
        let places = query
            .closest_points_with(&points, |place, hit| (hit == scene.closest_point(points[place])).then_some(place));
        assert_eq!(places, Vec::from_iter((0..points.len()).map(Some)));
    }
}

#[test]
fn a_batch_is_inside_a_culled_mesh_with_holes_just_where_single_points_are() {
    let random = &mut Rng::with_seed(4);
    let (positions, mut indices) = ball(20, random);
    indices.truncate(indices.len() / 3 * 7 / 8 * 3);
    let mut scene = Scene::new();
    let shell = Object::new(Mesh::new(positions, indices).unwrap()).with_sides(raypick::Sides::Front);
    scene.insert(shell, Matrix4::IDENTITY).unwrap();
    scene.prepare();
    let points =
        Vec::from_iter((0..3000).map(|_| random_point(random, 1.2)).chain([Vec3::ZERO, Vec3::splat(f64::NAN)]));
    let inside = Vec::from_iter(points.iter().map(|&point| scene.contains(point)));
    assert!(inside.iter().filter(|&&is_inside| is_inside).count() > 300);
    assert_eq!(scene.query(Options::new().with_range(0.0..=0.1)).contains_batch(&points), inside);
}

#[test]
fn an_opencv_camera_sees_a_sloping_plane_at_the_depths_of_its_formula() {
    let intrinsics = [[50.0, 2.0, 20.5], [0.0, 40.0, 9.25], [0.0, 0.0, 1.0]];
    let camera =
        Camera::from_opencv(at(0.0, 0.0, 1.0), intrinsics, 0.0..=f64::INFINITY, Viewport::new(32, 24)).unwrap();
    // In the camera's space this is the plane z = 3 + x / 2 + y / 4.
    let corners =
        [[-16.0, -16.0], [48.0, -16.0], [-16.0, 48.0]].map(|[x, y]: [f64; 2]| [x, y, 2.0 + x / 2.0 + y / 4.0]);
    let scene = scene_of([Mesh::new(corners, [0, 1, 2]).unwrap()]);
    let depths = scene.image(&camera).unwrap().depths();
    let centres = Vec::from_iter((0..32 * 24).map(|at| pixel(f64::from(at % 32) + 0.5, f64::from(at / 32) + 0.5)));
    let picks = scene.query(Options::new()).pick_batch_with(&camera, &centres, |_, hit| hit.unwrap().point.z + 1.0);
    for (at, (depth, picked)) in (0..).zip(depths.into_iter().zip(picks)) {
        let y = (f64::from(at / 32) - 9.25) / 40.0;
        let x = (f64::from(at % 32) - 20.5 - 2.0 * y) / 50.0;
        assert_close(picked, 3.0 / (1.0 - x / 2.0 - y / 4.0), 1e-12);
        assert_close(depth.into(), picked, 1e-4);
    }
    let transposed = [[50.0, 0.0, 0.0], [0.0, 40.0, 0.0], [20.5, 9.25, 1.0]];
    assert!(Camera::from_opencv(Matrix4::IDENTITY, transposed, 0.0..=9.0, Viewport::new(32, 24)).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn a_scene_from_bytes_has_the_same_order_groups_and_sections() {
    let mut scene = Scene::new();
    let gone = scene.insert(cube(1.0), Matrix4::IDENTITY).unwrap();
    let first = scene.insert(Object::new(cube(2.0)).with_id(1), Matrix4::IDENTITY).unwrap();
    scene.remove(gone);
    scene.insert(Object::new(cube(2.0)).with_id(2).with_group(first), Matrix4::IDENTITY).unwrap();
    scene.set_sections([raypick::Plane::new(Vec3::ZERO, -Vec3::Z).unwrap()]);

    let (copy, handles) = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    let hits = copy.cast_all(&ray([0.5, 0.25, 5.0], -Vec3::Z));
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.id, hit.distance))), [(1, 6.0), (2, 6.0)]);
    assert_eq!((hits[1].object, copy.leader(handles[1])), (handles[1], handles[0]));
    assert!(Scene::from_bytes(b"{}").is_err());
}
