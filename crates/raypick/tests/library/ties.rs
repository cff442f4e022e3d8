//! Coplanar surfaces do not flicker, and surfaces that are really apart do not tie.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// A square of `cells` by `cells` quads, put through `matrix` and then rounded to `f32`.
fn baked_grid(cells: u32, matrix: Matrix4) -> Mesh {
    let corner =
        |x: u32, y: u32| matrix.transform_point([x, y, cells / 2].map(|n| 2.0 * f64::from(n) / f64::from(cells) - 1.0));
    let quads = (0..cells * cells).map(|cell| (cell % cells, cell / cells));
    let corners =
        quads.flat_map(|(x, y)| [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(i, j)| corner(x + i, y + j)));
    Mesh::new(corners.map(Vec3::to).collect::<Vec<[f32; 3]>>(), Indices::None).unwrap()
}

#[test]
fn tilted_and_differently_triangulated_surfaces_tie_everywhere() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..50 {
        let matrix = random_transform(random, 5.0);
        let in_f32 = Matrix4::from_columns(matrix.to_columns::<f32>());
        let mut surfaces = [
            (baked_grid(2, matrix), Matrix4::IDENTITY),
            (baked_grid(6, matrix), Matrix4::IDENTITY),
            (quad(1.0, 0.0), in_f32),
        ];
        random.shuffle(&mut surfaces);
        let (mut scene, favourite) = (Scene::new(), random.u64(..4));
        for ((mesh, matrix), id) in surfaces.into_iter().zip(0..) {
            scene.insert(Object::new(mesh).with_id(id).with_priority((id == favourite).into()), matrix).unwrap();
        }
        for _ in 0..100 {
            let target = random_point(random, 0.9);
            let [from, to] = [random_point(random, 3.0) + Vec3::Z * 5.0, Vec3 { z: 0.0, ..target }]
                .map(|p| matrix.transform_point(p));
            let hits = scene.cast_all(&ray(from, to - from));
            assert_eq!((hits.len(), hits[0].id), (3, favourite % 3));
            assert_eq!(scene.cast(&ray(from, to - from)), Some(hits[0]));
        }
    }
}

#[test]
fn a_surface_ten_millionths_nearer_beats_a_higher_priority() {
    let scene = scene_of([Object::new(quad(1.0, -4.0)).with_priority(9), quad(1.0, -3.99999).into()]);
    assert_eq!(scene.pick(&camera(), pixel(410, 190)).unwrap().id, 1);
}

#[test]
fn a_chain_of_near_ties_has_one_winner_in_any_order() {
    let random = &mut Rng::with_seed(2);
    let mut winners = std::collections::BTreeSet::new();
    for _ in 0..500 {
        // Boxes of different depths, so that the search meets the faces out of order.
        let layers = (0..6).map(|priority| {
            let z = -4.0 - random.f32() * 4e-6;
            let spike = [[5.0, 5.0, -random.f32()], [6.0, 5.0, z], [5.0, 6.0, z]];
            let corners = [quad_corners(1.0, z).as_slice(), &spike].concat();
            Object::new(Mesh::new(corners, [0, 1, 2, 0, 2, 3, 4, 5, 6]).unwrap()).with_priority(priority)
        });
        let mut layers: Vec<_> = layers.collect();
        let winner = |layers: &[Object]| {
            let scene = scene_of(layers.to_vec());
            let hit = scene.pick(&camera(), pixel(410, 195)).unwrap();
            assert_eq!(scene.pick_all(&camera(), pixel(410, 195))[0], hit);
            layers[hit.id as usize].priority
        };
        let expected = winner(&layers);
        random.shuffle(&mut layers);
        assert_eq!(winner(&layers), expected);
        winners.insert(expected);
    }
    assert_eq!(winners.len(), 6);
}

#[test]
fn small_shapes_at_map_coordinates_do_not_tie() {
    let place = Vec3::new(6_378_137.0, 0.0, 0.0);
    let scene = scene_of([0.5, 0.0].map(|behind| Shape::sphere(place + Vec3::X * behind, 0.1)));
    assert_eq!(scene.cast(&ray(place - Vec3::X * 3.0, Vec3::X)).unwrap().id, 1);

    let cut = Object::new(Shape::sphere(place, 0.1)).with_section(Plane::new(place, Vec3::X).unwrap());
    assert_close(scene_of([cut]).cast(&ray(place - Vec3::X * 3.0, Vec3::X)).unwrap().distance, 3.1, 1e-6);
}

#[test]
fn a_wide_floor_does_not_swallow_what_lies_on_it() {
    let floor = Geometry::from(Shape::quad([0.0; 3], Vec3::X * 1e5, Vec3::Y * 1e5));
    assert_eq!(scene_of([floor, quad(1.0, 0.001).into()]).cast(&ray(Vec3::Z, -Vec3::Z)).unwrap().id, 1);

    let (mut scene, surface) = (new_scene(), at(0.0, 0.0, 6_378_137.3));
    scene.insert(quad(5000.0, 0.0), surface).unwrap();
    let step = scene.insert(quad(1.0, 0.1), surface).unwrap();
    assert_eq!(scene.cast(&ray(surface.transform_point(Vec3::Z * 3.0), -Vec3::Z)).unwrap().object, step);
}

/// The radius of the Earth, which `f32` holds exactly.
const EARTH: f64 = 6_378_137.0;

#[test]
fn ground_of_the_earths_size_does_not_beat_what_is_above_it() {
    let grounds: [(Geometry, Matrix4); 3] = [
        (Shape::sphere([0.0; 3], EARTH).into(), Matrix4::IDENTITY),
        (quad(500.0, 0.0).into(), at(0.0, 0.0, EARTH)),
        (quad(500.0, EARTH as f32).into(), Matrix4::IDENTITY),
    ];
    let (target, viewport) = (Vec3::Z * EARTH, Viewport::new(800, 400));
    for (ground, placement) in grounds {
        // From 5 m, a pixel of either lens is at most 2.5 cm.
        for height in [0.75, 0.18, 0.04] {
            let mut scene = manual_scene(ground.clone(), placement);
            let above = scene.insert(quad(9.0, 0.0), at(0.0, 0.0, EARTH + height)).unwrap();
            for (offset, lens) in
                [([0.0, 0.0, 5.0], lens()), ([4.0, 0.0, 3.0], lens()), ([0.0, 0.0, 5000.0], Lens::orthographic(10.0))]
            {
                let camera = Camera::look_at(target + Vec3::from(offset), target, Vec3::Y, lens, viewport).unwrap();
                assert_eq!(scene.pick(&camera, CENTER).unwrap().object, above, "{ground:?} {height} {offset:?}");
                assert_eq!(scene.pick_all(&camera, CENTER)[0].object, above);
            }
            assert_eq!(scene.cast(&ray(target + Vec3::Z * 5.0, -Vec3::Z)).unwrap().object, above);
        }
    }
}

#[test]
fn rounding_keeps_nothing_that_a_section_has_plainly_cut_away() {
    let camera =
        Camera::look_at(Vec3::Z * (EARTH + 5.0), Vec3::ZERO, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    let kinds: [Geometry; 2] =
        [quad(500.0, EARTH as f32).into(), Points::new([[0.0, 0.0, EARTH as f32]]).unwrap().into()];
    for geometry in kinds {
        let mut scene = scene_of([geometry]);
        scene.set_sections([Plane::new(Vec3::Z * (EARTH - 0.2), -Vec3::Z).unwrap()]);
        assert_eq!(scene.pick(&camera, CENTER), None);
    }
}

#[test]
fn far_from_zero_the_nearer_of_two_points_wins() {
    let points = Points::new([[0.0, 0.0, EARTH as f32], [0.0, 0.0, EARTH as f32 + 1.0]]).unwrap();
    let camera =
        Camera::look_at(Vec3::Z * (EARTH + 5.0), Vec3::ZERO, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    assert_eq!(scene_of([points]).pick(&camera, CENTER).unwrap().primitive(), Some(1));
}

#[test]
fn a_ray_that_grazes_a_solid_from_outside_meets_a_front_face() {
    let random = &mut Rng::with_seed(3);
    let (positions, indices) = ball(8, random);
    for winding in [Winding::CounterClockwise, Winding::Clockwise] {
        let mut indices = indices.clone();
        if winding == Winding::Clockwise {
            indices.reverse();
        }
        for mesh in on_every_path(|| Mesh::new(&positions, &indices).unwrap()) {
            let scene = manual_scene(Object::new(mesh.clone()).with_winding(winding), Matrix4::IDENTITY);
            let mut rays = Vec::new();
            for triangle in 0..mesh.triangle_count() {
                let [a, b, _] = mesh.triangle(triangle).unwrap();
                for target in [a, a.lerp(b, 0.5)] {
                    let tangent = target.cross(random_point(random, 1.0)).normalized().unwrap();
                    let directions = [tangent, Vec3::X, Vec3::Y, Vec3::Z];
                    rays.extend(directions.map(|direction| ray(target - direction * 4.0, direction)));
                }
            }
            let hits: Vec<_> = rays.iter().filter_map(|ray| Some((ray, scene.cast(ray)?))).collect();
            assert!(hits.len() > 1000);
            for (ray, hit) in hits {
                assert!(hit.front_face, "{ray:?}");
                assert_eq!(scene.cast_all(ray)[0], hit);
            }
        }
    }
}
