//! Snaps on the outline that a section cuts, worked out on paper.

use fastrand::Rng;
use raypick::SnapKind::{self, Edge, Face, Vertex};
use raypick::{Detail, Hit, Indices, Lines, Mesh, Object, Options, Plane, Query, Scene, Shape, Sides, Snap, Snapping};
use raypick::{Matrix4, Vec3};

use crate::support::{
    assert_close, assert_near, at, ball, camera, cube, manual_scene, pixel, random_transform, scene_of,
};

fn snap<'a>(query: impl Into<Query<'a>>, [x, y]: [i32; 2]) -> Snap {
    query.into().snap(&camera(), pixel(x, y), Snapping::new()).expect("no snap")
}

#[track_caller]
fn assert_snaps<'a>(query: impl Into<Query<'a>>, pointer: [i32; 2], kind: SnapKind, point: [f64; 3]) {
    let snap = snap(query, pointer);
    assert_eq!(snap.kind, kind, "{snap:?}");
    assert_near(snap.point, point, 1e-6);
}

/// In the plane z = -4, a unit is 50 pixels.
fn keep_beyond_four() -> Plane {
    Plane::new([0.0, 0.0, -4.0], -Vec3::Z).unwrap()
}

/// Cubes with a side of 4 around (0, 0, -5), whose cut covers the pixels from (300, 100) to (500, 300).
fn cut_cubes(dress: impl Fn(Object) -> Object) -> [Scene; 2] {
    [Object::new(cube(4.0)), Shape::cuboid([-2.0; 3], [2.0; 3]).into()]
        .map(|solid| manual_scene(dress(solid.with_section(keep_beyond_four())), at(0.0, 0.0, -5.0)))
}

#[test]
fn a_cut_cube_has_edges_along_its_outline_and_vertices_at_its_corners_only() {
    let (open, capped) = (cut_cubes(|cube| cube), cut_cubes(|cube| cube.with_caps().with_sides(Sides::Front)));
    for scene in open.iter().chain(&capped) {
        for inward in [-3, 3] {
            assert_snaps(scene, [500 - inward, 104], Vertex, [2.0, 2.0, -4.0]);
            // One of these is where the face's diagonal is cut.
            assert_snaps(scene, [500 - inward, 150], Edge, [2.0, 1.0, -4.0]);
            assert_snaps(scene, [500 - inward, 250], Edge, [2.0, -1.0, -4.0]);
        }
    }
}

#[test]
fn an_outline_that_is_hidden_or_not_drawn_does_not_snap() {
    for scene in cut_cubes(|cube| cube.with_sides(Sides::Front)) {
        assert_eq!(scene.snap(&camera(), pixel(503, 150), Snapping::new()), None);
    }
    let keep_the_front = Plane::new([0.0, 0.0, -4.0], Vec3::Z).unwrap();
    let scene = manual_scene(Object::new(cube(4.0)).with_section(keep_the_front).with_caps(), at(0.0, 0.0, -5.0));
    assert_snaps(&scene, [500, 100], Face, [1.5, 1.5, -3.0]);
}

#[test]
fn the_filter_is_asked_about_the_cap_where_only_that_is_drawn() {
    let (is_cap, is_no_cap) =
        (|hit: &Hit| matches!(hit.detail, Detail::Cap(_)), |hit: &Hit| !matches!(hit.detail, Detail::Cap(_)));
    for scene in cut_cubes(|cube| cube.with_caps().with_sides(Sides::Front)) {
        assert_snaps(scene.query(Options::new().with_filter(&is_cap)), [503, 150], Edge, [2.0, 1.0, -4.0]);
        let without_caps = scene.query(Options::new().with_filter(&is_no_cap));
        assert_eq!(without_caps.snap(&camera(), pixel(503, 150), Snapping::new()), None);
    }
}

#[test]
fn caps_meet_in_edges_and_corners() {
    let [left_of_one, below_one] = [Vec3::X, Vec3::Y].map(|axis| Plane::new(axis, -axis).unwrap());
    for mut scene in cut_cubes(|cube| cube.with_caps().with_sides(Sides::Front)) {
        scene.set_sections([left_of_one]);
        assert_snaps(&scene, [453, 230], Edge, [1.0, -0.6, -4.0]);
        assert_snaps(&scene, [453, 102], Vertex, [1.0, 2.0, -4.0]);
        assert_eq!(scene.snap(&camera(), pixel(450, 80), Snapping::new()), None, "the planes meet outside it");
        scene.set_sections([left_of_one, below_one]);
        assert_snaps(&scene, [453, 148], Vertex, [1.0, 1.0, -4.0]);
    }
    for mut scene in cut_cubes(|cube| cube) {
        scene.set_sections([left_of_one]);
        assert_eq!(scene.snap(&camera(), pixel(450, 230), Snapping::new()).map(|snap| snap.kind), None);
    }
}

#[test]
fn a_round_shapes_outline_is_exact() {
    // The cut is a circle with a radius of 2.
    let sphere = Object::new(Shape::sphere([0.0, 0.0, -5.5], 2.5)).with_section(keep_beyond_four());
    let mut scene = scene_of([sphere.with_caps()]);
    for [x, y] in [[458, 122], [462, 118], [303, 200], [400, 304]] {
        let Snap { kind, point, edge, .. } = snap(&scene, [x, y]);
        let outward = Vec3::new(f64::from(x - 400), f64::from(200 - y), 0.0).normalized().unwrap();
        assert_eq!((kind, edge), (Edge, None));
        assert_near(point, outward * 2.0 - Vec3::Z * 4.0, 1e-3);
        assert_close(point.distance(Vec3::Z * -5.5), 2.5, 1e-12);
        assert_close(point.z, -4.0, 1e-12);
    }
    scene.set_sections([Plane::new(Vec3::X * 1.2, -Vec3::X).unwrap()]);
    assert_snaps(&scene, [463, 118], Vertex, [1.2, 1.6, -4.0]);
}

#[test]
fn a_cylinder_that_is_cut_along_its_axis_shows_a_rectangle() {
    // A chord 0.6 from the axis is 1.6 long.
    let cylinder = Object::new(Shape::cylinder([0.0, -2.0, 0.0], [0.0, 2.0, 0.0], 1.0)).with_caps();
    let mirrored = at(0.0, 0.0, -4.6) * Matrix4::from_scale([-2.0, 1.0, 1.0]);
    let scene = manual_scene(cylinder.with_section(keep_beyond_four()), mirrored);
    assert_snaps(&scene, [477, 150], Edge, [1.6, 1.0, -4.0]);
    assert_snaps(&scene, [430, 97], Edge, [0.6, 2.0, -4.0]);
    assert_snaps(&scene, [478, 103], Vertex, [1.6, 2.0, -4.0]);
}

#[test]
fn a_cut_segment_ends_in_a_vertex_and_a_cut_plane_in_an_edge() {
    let line = Lines::new([[1.0, 1.0, -2.0], [1.0, 1.0, -12.0]], Indices::None).unwrap();
    assert_snaps(&scene_of([Object::new(line).with_section(keep_beyond_four())]), [452, 150], Vertex, [1.0, 1.0, -4.0]);
    let ground = Object::new(Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap()));
    assert_snaps(&scene_of([ground.with_section(keep_beyond_four())]), [500, 247], Edge, [2.0, -1.0, -4.0]);
}

#[test]
fn an_outline_may_run_along_the_edges_of_a_smooth_mesh() {
    let (mut positions, indices) = ball(24, &mut Rng::with_seed(1));
    positions.iter_mut().for_each(|at| *at = (Vec3::of(*at).normalized().unwrap() * 2.0).to());
    let half = Object::new(Mesh::new(positions, indices).unwrap()).with_section(keep_beyond_four());
    let edges = Snapping::new().with_kinds(&[Edge]);
    let snap = manual_scene(half, at(0.0, 0.0, -4.0)).snap(&camera(), pixel(462, 118), edges).unwrap();
    assert_near(snap.point, [1.206, 1.595, -4.0], 0.01);
}

#[test]
fn the_outline_of_a_stretched_ball_snaps_at_its_nearest_point() {
    let (random, mut compared) = (&mut Rng::with_seed(2), 0);
    for _ in 0..40 {
        // The ball's own plane z = height cuts a circle from it, and the part that is kept lies beyond that.
        let (height, world_from_local) = (1.6 * random.f64() - 0.8, at(0.0, 0.0, -3.0) * random_transform(random, 0.5));
        let on_circle = |turns: f64| {
            let ((sin, cos), radius) = (libm::sincos(turns * std::f64::consts::TAU), (1.0 - height * height).sqrt());
            world_from_local.transform_point([radius * cos, radius * sin, height])
        };
        let [a, b, c] = [0.0, 0.3, 0.6].map(on_circle);
        let normal = (b - a).cross(c - a);
        let section = Plane::new(a, normal * normal.dot(a).signum()).unwrap();
        let ball = Object::new(Shape::sphere([0.0; 3], 1.0)).with_section(section).with_caps().with_sides(Sides::Front);
        let scene = manual_scene(ball, world_from_local);

        let on_screen = |point| camera().project(point).unwrap().physical;
        let [x, y] = on_screen(on_circle(random.f64())).map(|at| at + 8.0 * random.f64() - 4.0);
        let gaps = (0..20_000).map(|step| on_screen(on_circle(f64::from(step) / 20_000.0)));
        let least = gaps.map(|at| (at[0] - x).hypot(at[1] - y)).fold(f64::INFINITY, f64::min);
        let snap = scene.snap(&camera(), pixel(x, y), Snapping::new()).unwrap();
        assert_eq!(snap.kind, Edge);
        assert_close(snap.pixels, least, 0.02);
        assert_close(section.signed_distance(snap.point), 0.0, 1e-12);
        compared += usize::from(least > 1.0);
    }
    assert!(compared > 15, "{compared}");
}
