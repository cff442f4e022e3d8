//! On meshes, rigs, lines, points and sprites, every path gives the same bits, and those agree with brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use raypick::*;

use super::brute_force::*;
use super::probe::*;
use super::worlds::*;
use crate::support::*;

/// Coordinates of three million sizes have errors of 1e-9, and a sweep that grazes something makes more of them.
const TOLERANCE: f64 = 1e-6;

/// Objects that are this near to each other may tie.
const TIE: f64 = 1e-4;

/// Runs some queries on each of many worlds, and asserts that at least a third of them find something.
fn for_random_queries(seed: u64, check: impl Fn(&World, &mut Rng, Options) -> bool) {
    let (random, mut found) = (&mut Rng::with_seed(seed), 0);
    for _ in 0..60 {
        let world = World::random(random);
        for _ in 0..25 {
            world.with_options(random, |random, options| found += usize::from(check(&world, random, options)));
        }
    }
    assert!(found > 400, "only {found} queries found anything");
}

#[test]
fn closest_points_and_sweeps_match_brute_force() {
    for_random_queries(1, |world, random, options| {
        let (probe, scale) = (Probe::random(random, 2.5), world.frame.scale);
        let has_range = probe.ray().is_none() && random.bool();
        let [least, most] = if has_range { [0.3, 1.0] } else { [f64::NEG_INFINITY, f64::INFINITY] };
        let options = options.with_range(least * scale..=most * scale);
        let is_culled = |body: &Body, primitive: &Primitive| {
            let path = probe.ray().filter(|_| options.faces == Faces::Drawn && !primitive.polygon.is_empty());
            let slant = path.map(|it| (primitive.polygon[0] - it.at(*it.range().start())).dot(primitive.normal));
            slant.is_some_and(|slant| {
                slant != 0.0 && body.object.sides == if slant < 0.0 { Sides::Back } else { Sides::Front }
            })
        };
        let touches = world.counted(options, probe.ray().is_some()).into_iter().filter_map(|(body, primitive)| {
            let distance = probe.touch(&primitive.polygon).filter(|it| (least..=most).contains(it))?;
            (!is_culled(body, primitive)).then_some((distance, body, primitive))
        });
        let mut touches: Vec<_> = touches.collect();
        if probe.ray().is_some() && touches.iter().any(|(_, body, _)| body.object.overlay) {
            touches.retain(|(_, body, _)| body.object.overlay);
        }
        let first = touches.iter().map(|touch| touch.0).fold(f64::INFINITY, f64::min);
        touches.retain(|touch| touch.0 <= first + TIE);

        let Some(hit) = world.ask(options, |query| probe.ask(query, world.frame)) else {
            let is_blocked = touches.iter().any(|(_, body, _)| body.object.presence == Presence::Blocker);
            assert!(touches.is_empty() || is_blocked, "{probe:?} missed something at {first}");
            return false;
        };
        touches.retain(|(_, body, _)| body.handle == hit.object);
        let named = touches.iter().find(|(.., primitive)| Some(primitive.index) == hit.primitive());
        let (distance, body, primitive) = named.unwrap_or_else(|| panic!("{probe:?} gave {hit:?}, not one at {first}"));
        assert!(
            touches.iter().all(|touch| touch.0 >= distance - TOLERANCE) && body.object.presence != Presence::Blocker
        );
        assert_close(hit.distance, *distance, TOLERANCE);
        assert_close(distance_to(&primitive.polygon, hit.point), 0.0, TOLERANCE);
        probe.assert_touches(&hit, TOLERANCE);
        if let (Probe::Point(point), Some(normal)) = (probe, primitive.normal.normalized()) {
            assert_near(hit.normal, normal, 1e-4);
            assert!(hit.facing_normal().dot(point - hit.point) >= -TOLERANCE);
        }
        true
    });
}

#[test]
fn batches_and_limits_give_the_single_answer() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..12 {
        let world = World::random(random);
        let mut points: Vec<_> = (0..150).map(|_| world.frame.place(random_point(random, 3.0))).collect();
        points[7].x = f64::NAN;
        world.with_options(random, |_, options| {
            let query = world.scenes[0].query(options);
            let singly: Vec<_> = points.iter().map(|&point| query.closest_point(point)).collect();
            assert_eq!(world.ask(options, |query| query.closest_points(&points)), singly);
            for (&point, hit) in points.iter().zip(singly).filter_map(|(point, hit)| Some((point, hit?))).take(30) {
                let within = |distance: f64| world.ask(options, |query| query.closest_point_within(point, distance));
                assert_eq!((within(hit.distance), within(0.99 * hit.distance)), (Some(hit), None));
            }
        });
    }
}

#[test]
fn overlaps_match_brute_force() {
    for_random_queries(3, |world, random, options| {
        let (center, size) = (random_point(random, 1.5), random.choice([0.1, 0.7, 1.5, 6.0]).unwrap());
        let (frame, is_sphere) = (world.frame, random.bool());
        let placed = Matrix4::from_translation(center) * random_linear(random);
        let cube_from_world = (placed * Matrix4::from_scale([size; 3])).inverse().unwrap();
        let volume = match is_sphere {
            true => Volume::sphere(frame.place(center), size * frame.scale).unwrap(),
            false => Volume::cuboid([size; 3], frame.matrix() * placed).unwrap(),
        };
        let overlaps = |polygon: &[Vec3]| match is_sphere {
            true => distance_to(polygon, center) <= size,
            false => overlaps_cube(polygon, cube_from_world),
        };
        let (mut primitives, mut vertices) = (Vec::new(), BTreeSet::new());
        for (body, primitive) in world.counted(options, false).into_iter().filter(|(_, it)| overlaps(&it.polygon)) {
            primitives.push((body.object.id, primitive.index));
            vertices.extend(primitive.vertices.iter().filter(|it| overlaps(&[it.1])).map(|it| (body.object.id, it.0)));
        }
        let mut objects: Vec<_> = primitives.iter().map(|&(id, _)| world.bodies[id as usize].handle).collect();
        objects.dedup();

        let options = options.with_range(100.0..=101.0);
        let listed = |found: Vec<Selected>| -> Vec<_> {
            found.iter().flat_map(|it| it.indices.iter().map(|&index| (it.id, index))).collect()
        };
        assert_eq!(world.ask(options, |query| query.overlapping(&volume)), objects);
        assert_eq!(listed(world.ask(options, |query| query.overlapping_primitives(&volume))), primitives);
        assert_eq!(listed(world.ask(options, |query| query.overlapping_vertices(&volume))), Vec::from_iter(vertices));
        !objects.is_empty()
    });
}

#[test]
fn a_search_finds_the_lowest_corner_along_any_direction() {
    for_random_queries(4, |world, random, options| {
        let up = random_point(random, 1.0);
        let lowest = |corners: &[Vec3]| corners.iter().map(|at| at.dot(up)).fold(f64::INFINITY, f64::min);
        let in_frame = |corners: &[Vec3]| lowest(&Vec::from_iter(corners.iter().map(|&at| world.frame.unplace(at))));
        let found = world.ask(options, |query| {
            let mut least = f64::INFINITY;
            query.search(
                |bounds| Some(in_frame(&bounds.corners())),
                |piece| {
                    least = least.min(in_frame(piece.corners));
                    least
                },
            );
            least
        });
        let expected =
            world.counted(options, false).iter().map(|(_, it)| lowest(&it.polygon)).fold(f64::INFINITY, f64::min);
        assert!(found == expected || (found - expected).abs() < TOLERANCE, "found {found}, expected {expected}");
        found.is_finite()
    });
}
