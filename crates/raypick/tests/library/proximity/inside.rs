//! `contains` and `signed_distance`, against winding numbers from solid angles.

use fastrand::Rng;
use raypick::*;

use super::brute_force::*;
use super::probe::*;
use crate::character::{Character, slight_move};
use crate::support::*;

type Triangles = Vec<[Vec3; 3]>;

/// The first lines that the library tries.
const ASKEW: [[f64; 3]; 3] = [[1.0, 7.13e-6, -4.19e-6], [-5.27e-6, 1.0, 8.11e-6], [8.81e-6, -3.97e-6, 1.0]];

fn shell(random: &mut Rng, center: [f64; 3], radius: f64) -> Triangles {
    let (positions, indices) = ball(6, random);
    let corner =
        |index: u32| Vec3::of((Vec3::of(positions[index as usize]) * radius + center.into()).to::<[f32; 3], _>());
    indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner)).collect()
}

fn reversed(triangles: &[[Vec3; 3]]) -> Triangles {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn mesh(triangles: &[[Vec3; 3]]) -> Mesh {
    let positions: Vec<[f32; 3]> = triangles.concat().into_iter().map(Vec3::to).collect();
    Mesh::new(&positions, Vec::from_iter(0..positions.len() as u32)).unwrap()
}

/// Holds a scene of some parts to the solid that `truth` winds around, on every path and under a random transform.
#[track_caller]
fn assert_solid(random: &mut Rng, parts: &[&[[Vec3; 3]]], truth: &[[Vec3; 3]]) {
    let (frame, transform) = (Frame::random(random), random_linear(random));
    let mut scenes = [(); 3].map(|()| new_scene());
    for (part, id) in parts.iter().zip(0..) {
        for (scene, mesh) in scenes.iter_mut().zip(on_every_path(|| mesh(part))) {
            scene.set_indexing(Indexing::Manual);
            scene.insert(Object::new(mesh).with_id(id).with_sides(Sides::Front), frame.matrix() * transform).unwrap();
        }
    }
    scenes[2].prepare();
    let mut inside = 0;
    for _ in 0..200 {
        let local = random_point(random, 1.0);
        let (point, expected) = (transform.transform_point(local), winding_number(truth, local) != 0);
        let distances = truth.iter().map(|it| distance_to(&it.map(|at| transform.transform_point(at)), point));
        let distance = distances.fold(f64::INFINITY, f64::min) * if expected { -1.0 } else { 1.0 };
        for scene in &scenes {
            assert_eq!(scene.contains(frame.place(point)), expected, "{local:?}");
            assert_close(scene.signed_distance(frame.place(point)).unwrap() / frame.scale, distance, 1e-4);
        }
        inside += usize::from(expected);
    }
    assert!((20..180).contains(&inside), "{inside}");
}

#[test]
fn closed_meshes_are_solid_however_they_are_wound_nested_or_split() {
    let random = &mut Rng::with_seed(1);
    let one = shell(random, [0.0; 3], 1.0);
    let overlapping = [shell(random, [-0.2, 0.0, 0.0], 0.9), shell(random, [0.2, 0.1, 0.0], 0.9)].concat();
    let hollow = [one.clone(), reversed(&shell(random, [0.0; 3], 0.75))].concat();
    for solid in [&one, &overlapping, &hollow] {
        assert_solid(random, &[solid], solid);
        assert_solid(random, &[&reversed(solid)], solid);
    }
    for solid in [&one, &hollow] {
        let mixed: Triangles =
            solid.iter().map(|&[a, b, c]| if random.bool() { [a, b, c] } else { [a, c, b] }).collect();
        assert_solid(random, &[&mixed], solid);
    }
    assert_solid(random, &[&one[..30], &one[30..70], &reversed(&one[70..])], &one);
    assert_solid(random, &[&overlapping[..120], &reversed(&overlapping[120..])], &overlapping);
}

/// A wide sheet at a height on an axis, which faces along that.
fn sheet(axis: usize, height: f64) -> Triangles {
    let [a, b, c, d] = [(-50.0, -60.0), (50.0, -50.0), (50.0, 60.0), (-50.0, 50.0)].map(|(u, v)| {
        let mut corner = [height, u, v];
        corner.rotate_right(axis);
        Vec3::from(corner)
    });
    vec![[a, b, c], [a, c, d]]
}

/// Holds some triangles to a rule, as one mesh and as an object for each two.
#[track_caller]
fn assert_encloses(triangles: &[[Vec3; 3]], is_inside: impl Fn(Vec3) -> bool) {
    for scene in [scene_of([mesh(triangles)]), scene_of(triangles.chunks(2).map(mesh))] {
        let random = &mut Rng::with_seed(5);
        for point in (0..400).map(|_| random_point(random, 2.0)) {
            assert_eq!(scene.contains(point), is_inside(point), "{point:?}");
        }
    }
}

fn unit_cube() -> Triangles {
    Shape::cuboid([-1.0; 3], [1.0; 3]).triangles(1)
}

fn is_in_unit_cube(point: Vec3) -> bool {
    point.abs().max_element() < 1.0
}

#[test]
fn a_floor_does_not_hollow_a_solid_that_is_above_it_on_it_or_sunk_into_it() {
    for (axis, height) in [(1, -1.5), (1, -1.0), (2, -1.0), (1, -0.99), (2, -0.5)] {
        for floor in [sheet(axis, height), reversed(&sheet(axis, height))] {
            assert_encloses(&[floor, unit_cube()].concat(), is_in_unit_cube);
        }
    }
    let room = [sheet(1, -1.0), reversed(&sheet(1, 1.8)), sheet(0, -1.5), unit_cube()];
    assert_encloses(&room.concat(), is_in_unit_cube);
}

#[test]
fn open_air_among_floors_and_walls_is_outside() {
    for other in [sheet(1, 1.0), sheet(0, 0.5), sheet(2, -0.5)] {
        for other in [reversed(&other), other] {
            assert_encloses(&[sheet(1, -1.0), other].concat(), |_| false);
        }
    }
}

#[test]
fn a_solid_whose_faces_are_given_in_both_windings_has_its_inside() {
    let (both, random) = (scene_of([mesh(&[unit_cube(), reversed(&unit_cube())].concat())]), &mut Rng::with_seed(6));
    for point in (0..400).map(|_| random_point(random, 2.0)) {
        assert_eq!(both.contains(point), is_in_unit_cube(point), "{point:?}");
    }
}

#[test]
fn lines_through_edges_and_vertices_are_not_miscounted() {
    let (random, mut through_seams) = (&mut Rng::with_seed(2), 0);
    for _ in 0..40 {
        // Around the origin, a vertex lies exactly on each of the first lines, as nearly as `f32` allows.
        let tips = ASKEW.map(Vec3::from);
        let corner = |axis: usize, sign: f64| Vec3::of((tips[axis] * sign).to::<[f32; 3], _>());
        let faces = (0..8).map(|bits| {
            let [a, b, c] = [0, 1, 2].map(|axis| corner(axis, if bits >> axis & 1 == 0 { 1.0 } else { -1.0 }));
            if u32::count_ones(bits) % 2 == 0 { [a, b, c] } else { [a, c, b] }
        });
        let octahedron: Triangles = faces.collect();
        assert!(scene_of([mesh(&octahedron)]).contains(Vec3::ZERO));
        for solid in [octahedron, shell(random, [0.0; 3], 1.0)] {
            let scene = scene_of([mesh(&solid)]);
            for _ in 0..40 {
                let [a, b, _] = solid[random.usize(..solid.len())];
                let direction = ray(a, tips[random.usize(..3)]).direction();
                let point = a.lerp(b, random.choice([0.0, 0.5]).unwrap())
                    - direction * random.choice([-2.0, -0.25, 0.25, 2.0]).unwrap();
                if solid.iter().all(|corners| distance_to(corners, point) > 1e-6) {
                    assert_eq!(scene.contains(point), winding_number(&solid, point) != 0, "{point:?}");
                }
                let hits = scene.cast_all(&ray(point, direction).with_range(-9.0..=9.0).unwrap());
                through_seams += hits.iter().filter(|hit| hit.triangle().unwrap().barycentric.contains(&0.0)).count();
            }
        }
    }
    assert!(through_seams > 100, "{through_seams}");
}

#[test]
fn a_hole_leaves_a_solid_its_inside() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..12 {
        let (mut torn, toward) = (Shape::sphere([0.0; 3], 1.0).triangles(24), random_point(random, 1.0));
        torn.retain(|triangle| triangle[0].dot(toward) < 0.97 * toward.length());
        for scene in [scene_of([mesh(&torn)]), scene_of([mesh(&reversed(&torn))])] {
            for point in (0..60).map(|_| random_point(random, 0.25)) {
                assert!(scene.contains(point), "{point:?}");
                assert!(!scene.contains(point + point.normalized().unwrap() * 1.1), "{point:?}");
            }
        }
    }
}

#[test]
fn posed_rigs_and_solid_shapes_hold_what_their_triangles_wind_around() {
    let (random, mut inside) = (&mut Rng::with_seed(4), 0);
    let (a, b) = (Vec3::new(-0.5, -0.4, -0.6), Vec3::new(0.6, 0.7, 0.5));
    let shapes = [
        Shape::sphere(a, 1.0),
        Shape::cuboid(a, b),
        Shape::cone(a, b, 1.0),
        Shape::cylinder(a, b, 0.6),
        Shape::capsule(a, b, 0.5),
    ];
    let mut solids = Vec::from_iter(shapes.map(|shape| (shape.triangles(24), Geometry::from(shape))));
    for is_clustered in [false, true] {
        let character = Character::random(random, 8);
        let (rig, pose) = (character.rig(), Pose::new((0..character.joints).map(|_| slight_move(random))).unwrap());
        is_clustered.then(|| rig.prepare());
        let vertices = character.skin(&pose);
        let triangles = character.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| vertices[index as usize]));
        solids.push((triangles.collect(), rig.posed(pose).unwrap().into()));
    }
    for (triangles, geometry) in solids {
        let transform = Frame::random(random).matrix() * random_linear(random);
        let scene = manual_scene(geometry, transform);
        for _ in 0..150 {
            let point = random_point(random, 1.0);
            if triangles.iter().all(|corners| distance_to(corners, point) > 0.02) {
                let expected = winding_number(&triangles, point) != 0;
                assert_eq!(scene.contains(transform.transform_point(point)), expected);
                inside += usize::from(expected);
            }
        }
    }
    assert!(inside > 200, "{inside}");
}

/// Holds each kind of batch to its points asked one at a time.
#[track_caller]
fn assert_batches_agree(scene: &Scene, points: &[Vec3]) {
    for options in [Options::new(), Options::new().with_range(0.0..=0.3), Options::new().with_range(0.1..=0.6)] {
        let query = scene.query(options);
        let (closest, inside) = (query.closest_points(points), query.contains_batch(points));
        let (signed, by_normals) = (query.signed_distances(points), query.signed_distances_by_normals(points));
        for (place, &point) in points.iter().enumerate() {
            assert_eq!(
                (closest[place], inside[place]),
                (query.closest_point(point), query.contains(point)),
                "{point:?}"
            );
            assert_eq!(signed[place], query.signed_distance(point), "{point:?}");
            assert_eq!(by_normals[place], query.signed_distance_by_normals(point), "{point:?}");
        }
    }
}

#[test]
fn batches_equal_single_points_on_closed_and_open_meshes() {
    let random = &mut Rng::with_seed(7);
    let one = shell(random, [0.0; 3], 1.0);
    let meshes = [
        unit_cube(),
        reversed(&one),
        [one.clone(), shell(random, [0.3, 0.1, 0.0], 0.9)].concat(),
        [one.clone(), reversed(&shell(random, [0.0; 3], 0.6))].concat(),
        [unit_cube(), reversed(&unit_cube())].concat(),
        [&one[9..], &reversed(&one[9..])].concat(),
        [sheet(1, -1.0), unit_cube()].concat(),
        one[20..].to_vec(),
    ];
    for (triangles, is_moved) in meshes.iter().flat_map(|it| [(it, false), (it, true)]) {
        let transform = if is_moved { random_transform(random, 3.0) } else { Matrix4::IDENTITY };
        let scene = manual_scene(mesh(triangles), transform);
        scene.prepare();
        let on_surface =
            triangles.iter().take(12).flat_map(|&[a, b, c]| [a, a.lerp(b, 0.5), a.lerp(b, 0.5).lerp(c, 0.25)]);
        let points =
            (0..200).map(|_| random_point(random, 1.5)).chain(on_surface).map(|at| transform.transform_point(at));
        let odd = [Vec3::splat(f64::NAN), Vec3::X * f64::INFINITY, Vec3::splat(1e30), Vec3::splat(1e300)];
        assert_batches_agree(&scene, &Vec::from_iter(points.chain(odd)));
    }
}

#[test]
fn a_batch_sees_that_an_edit_has_opened_a_mesh() {
    let random = &mut Rng::with_seed(8);
    let (mut scene, points) =
        (scene_of([mesh(&unit_cube())]), Vec::from_iter((0..300).map(|_| random_point(random, 1.5))));
    scene.prepare();
    assert_batches_agree(&scene, &points);
    // One triangle shrinks to a point.
    let handle = scene.iter().next().unwrap().0;
    scene.set_positions_at(handle, [0, 1, 2], [[1.0f32; 3]; 3]).unwrap();
    assert_batches_agree(&scene, &points);
    let inside = Vec::from_iter(points.iter().map(|&point| is_in_unit_cube(point)));
    assert_eq!(scene.query(Options::new()).contains_batch(&points), inside);
}
