//! Snapping against brute force, over random scenes, cameras and pointers.

use std::collections::BTreeMap;

use fastrand::Rng;
use raypick::{Angle, Pixel, Plane, SnapKind, Snapping, Vec3};

use super::brute_force::{SIZE, Spot, World, distance_to};

/// In physical pixels.
const RADIUS: f64 = 4.0;
const CREASE: f64 = 25.0;

/// Where a segment passes through a plane.
fn crossing([from, to]: [Vec3; 2], plane: &Plane) -> Option<Vec3> {
    let [first, second] = [from, to].map(|end| plane.signed_distance(end));
    (first * second < 0.0).then(|| from.lerp(to, first / (first - second)))
}

/// The segments in which each section meets the drawn triangles, with the number of the section.
fn outline(world: &World) -> Vec<(usize, [Vec3; 2])> {
    let drawn = world.triangles().filter(|(.., culled)| !culled);
    let chords = drawn.flat_map(|(_, [a, b, c], _)| {
        world.scene.sections().iter().enumerate().filter_map(move |(number, plane)| {
            let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(|side| crossing(side, plane));
            Some((number, [ends.next()?, ends.next()?]))
        })
    });
    chords.collect()
}

/// Where a section cuts a real edge, or the outline of another section.
fn outline_corners(world: &World) -> Vec<Vec3> {
    let real = real_edges(world).into_iter().map(|ends| (usize::MAX, ends));
    let corners = real.chain(outline(world)).flat_map(|(own, ends)| {
        let others = world.scene.sections().iter().enumerate().filter(move |&(number, _)| number != own);
        others.filter_map(move |(_, plane)| crossing(ends, plane))
    });
    corners.collect()
}

/// The edges that are drawn, and are a boundary or a crease, by the normals of a table of all edges.
fn real_edges(world: &World) -> Vec<[Vec3; 2]> {
    let mut table = BTreeMap::<_, Vec<_>>::new();
    for ((id, index), corners @ [a, b, c], culled) in world.triangles() {
        let vertices = world.objects[id as usize].0.triangle_vertices(index as usize).unwrap();
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let key = (id, vertices[from].min(vertices[to]), vertices[from].max(vertices[to]));
            let normal = (b - a).cross(c - a).normalized().unwrap();
            table.entry(key).or_default().push(([corners[from], corners[to]], normal, culled));
        }
    }
    let real = table.into_values().filter(|users| {
        let sharp = users.len() == 1 || users[0].1.dot(users[1].1) < libm::cos(CREASE.to_radians());
        sharp && users.iter().any(|(.., culled)| !culled)
    });
    real.map(|users| users[0].0).collect()
}

/// How far the nearest visible one of some points is, if one is within the radius.
fn nearest_visible(world: &World, pointer: Spot, points: impl Iterator<Item = Vec3>) -> Option<f64> {
    let gap = |point| Some((distance_to(world.in_view(&[point]).first().map(|&at| (at, at))?, pointer), point));
    let mut near: Vec<_> = points.filter_map(gap).filter(|(gap, _)| *gap <= RADIUS).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().find(|(_, point)| world.is_clear(*point)).map(|(gap, _)| gap)
}

/// Runs `check` on many pointers, with how far away the snap of one kind was, and its point.
fn for_random_snaps(kind: SnapKind, check: impl Fn(&World, Spot, Option<(f64, Vec3)>, &str)) {
    let mut snaps = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let world = World::random(random);
        let scale = world.camera.viewport().scale();
        let snapping =
            Snapping::new().with_kinds(&[kind]).with_radius(RADIUS / scale).with_crease(Angle::degrees(CREASE));
        let mut pointers = Vec::from([(); 6].map(|()| SIZE.map(|size| random.f64() * f64::from(size))));
        // Few of those come near an outline.
        let mut aimed: Vec<_> = outline_corners(&world).iter().flat_map(|&corner| world.in_view(&[corner])).collect();
        random.shuffle(&mut aimed);
        pointers.extend(aimed.iter().take(8).map(|spot| spot.map(|at| (at + random.f64() - 0.5).clamp(0.0, 47.9))));
        for pointer in pointers {
            let snap = world.scene.snap(&world.camera, Pixel::Physical(pointer), snapping);
            snaps += usize::from(snap.is_some());
            check(
                &world,
                pointer,
                snap.map(|snap| (snap.pixels * scale, snap.point)),
                &format!("seed {seed}, {pointer:?}"),
            );
        }
    }
    assert!(snaps > 50, "{snaps}");
}

#[track_caller]
fn assert_same_gap(found: Option<(f64, Vec3)>, expected: Option<f64>, case: &str) {
    let gaps = [found.map(|(gap, _)| gap), expected].map(|gap| gap.unwrap_or(-1.0));
    assert!((gaps[0] - gaps[1]).abs() < 1e-6, "{case}: found {found:?}, expected {expected:?}");
}

#[test]
fn a_vertex_snap_is_the_nearest_visible_of_all_vertices() {
    for_random_snaps(SnapKind::Vertex, |world, pointer, found, case| {
        let drawn = world.triangles().filter(|(.., culled)| !culled).flat_map(|(_, corners, _)| corners);
        assert_same_gap(found, nearest_visible(world, pointer, drawn.chain(outline_corners(world))), case);
    });
}

#[test]
fn a_midpoint_snap_is_the_nearest_visible_of_all_real_edges() {
    for_random_snaps(SnapKind::Midpoint, |world, pointer, found, case| {
        let midpoints = real_edges(world).into_iter().map(|[from, to]| (from + to) / 2.0);
        assert_same_gap(found, nearest_visible(world, pointer, midpoints), case);
    });
}

#[test]
fn an_edge_snap_is_a_visible_point_of_a_real_edge_with_none_clearly_nearer() {
    for_random_snaps(SnapKind::Edge, |world, pointer, found, case| {
        let mut edges = real_edges(world);
        edges.extend(outline(world).into_iter().map(|(_, ends)| ends));
        edges.retain(|ends| world.in_view(ends).windows(2).any(|on| distance_to((on[0], on[1]), pointer) <= RADIUS));
        if let Some((_, point)) = found {
            let on_edge =
                |[from, to]: &[Vec3; 2]| point.distance(*from) + point.distance(*to) - from.distance(*to) < 1e-9;
            assert!(edges.iter().any(on_edge) && world.is_clear(point), "{case}");
        }
        // A partly hidden edge is followed at the picture's resolution, so only stretches longer than a pixel must be found.
        let stretches = edges.iter().flat_map(|&[from, to]| {
            (1..12).map(move |n| [-1.0, -0.5, 0.0, 0.5, 1.0].map(|step| from.lerp(to, (f64::from(n) + step) / 12.0)))
        });
        let whole = |points: &[Vec3; 5]| {
            let on_screen = [points[0], points[4]].map(|at| world.in_view(&[at]).first().copied());
            let [Some(a), Some(b)] = on_screen else { return false };
            distance_to((a, a), b) > 1.5 && points.iter().all(|&at| world.is_clear(at))
        };
        let bound = nearest_visible(world, pointer, stretches.filter(whole).map(|points| points[2]));
        if let Some(bound) = bound.filter(|bound| bound + 1.0 < RADIUS) {
            assert!(found.is_some_and(|(gap, _)| gap <= bound + 1.0), "{case}: {found:?}, but one is {bound} away");
        }
    });
}
