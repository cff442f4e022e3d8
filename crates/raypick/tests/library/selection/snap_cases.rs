//! Snaps whose answers can be worked out on paper.

use raypick::SnapKind::{self, Edge, Face, Midpoint, Vertex};
use raypick::{Camera, Cutout, Indices, Lens, Lines, Mesh, Object, Options, Plane, Points, Presence, Query, Scene};
use raypick::{Shape, Sides, Snapping, Vec3, Viewport};

use crate::support::{assert_near, at, camera, cube, pixel, quad, quad_corners, scene_of, wall};

#[track_caller]
fn assert_snaps<'a>(query: impl Into<Query<'a>>, [x, y]: [i32; 2], kind: SnapKind, point: [f64; 3]) {
    let snap = query.into().snap(&camera(), pixel(x, y), Snapping::new()).expect("no snap");
    assert_eq!(snap.kind, kind, "{snap:?}");
    assert_near(snap.point, point, 1e-6);
}

#[test]
fn a_midpoint_is_the_worlds_and_not_the_screens() {
    let ends = [[-2.0, 0.0, -2.0], [2.0, 0.0, -6.0]];
    let triangle = Mesh::new([ends[0], ends[1], [0.0, -3.0, -4.0]], Indices::None).unwrap();
    for object in [Object::new(triangle), Lines::new(ends, Indices::None).unwrap().into()] {
        let scene = scene_of([object]);
        assert_snaps(&scene, [403, 202], Midpoint, [0.0, 0.0, -4.0]);
        assert_snaps(&scene, [300, 197], Edge, [-4.0 / 3.0, 0.0, -8.0 / 3.0]);
    }
}

#[test]
fn a_vertex_beats_a_midpoint_an_edge_and_a_face_on_or_just_off_the_object() {
    let scene = scene_of([quad(1.0, -2.0)]);
    for inward in [-3, 3] {
        assert_snaps(&scene, [500 - inward, 105], Vertex, [1.0, 1.0, -2.0]);
        assert_snaps(&scene, [500 - inward, 205], Midpoint, [1.0, 0.0, -2.0]);
        assert_snaps(&scene, [500 - inward, 150], Edge, [1.0, 0.5, -2.0]);
    }
    assert_eq!(scene.snap(&camera(), pixel(509, 150), Snapping::new()), None);
    let only =
        |kind| scene.snap(&camera(), pixel(503, 105), Snapping::new().with_kinds(&[kind])).map(|snap| snap.point);
    assert_eq!(only(Midpoint), None);
    for kind in [Edge, Face] {
        assert_near(only(kind).unwrap(), [1.0, 0.95, -2.0], 1e-6);
    }
}

#[test]
fn a_flat_quads_diagonal_is_an_edge_only_between_two_face_ids() {
    let [a, b, c, d] = quad_corners(1.0, -2.0);
    let soups = [vec![a, b, c, a, c, d], vec![a, b, c, a, d, c], vec![a, b, c, a, c, d, c, b, a, d, c, a]];
    for mesh in soups.map(|corners| Mesh::new(corners, Indices::None).unwrap()).into_iter().chain([quad(1.0, -2.0)]) {
        assert_snaps(&scene_of([mesh]), [402, 200], Face, [0.02, 0.0, -2.0]);
    }
    let with_ids = |ids: [u32; 2]| scene_of([quad(1.0, -2.0).with_face_ids(ids).unwrap()]);
    assert_snaps(&with_ids([5, 5]), [402, 200], Face, [0.02, 0.0, -2.0]);
    assert_snaps(&with_ids([5, 6]), [402, 200], Midpoint, [0.0, 0.0, -2.0]);
}

#[test]
fn a_silhouette_snaps_and_the_far_side_does_not() {
    for object in [Object::new(cube(2.0)), Object::new(Shape::cuboid([-1.0; 3], [1.0; 3]))] {
        for sides in [Sides::Both, Sides::Front] {
            let mut scene = Scene::new();
            scene.insert(object.clone().with_sides(sides), at(3.0, 0.0, -5.0)).unwrap();
            assert_snaps(&scene, [463, 165], Vertex, [2.0, 1.0, -6.0]);
            assert_snaps(&scene, [603, 175], Edge, [4.0, 0.5, -4.0]);
            assert_snaps(&scene, [533, 167], Face, [2.66, 0.66, -4.0]);
        }
    }
}

#[test]
fn of_two_corners_in_line_the_nearer_snaps() {
    let mut scene = Scene::new();
    scene.insert(cube(2.0), at(0.3, 0.1, -5.0)).unwrap();
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::orthographic(4.0), Viewport::new(800, 400));
    for (x, y) in [(532, 88), (328, 292), (532, 191), (400, 88)] {
        assert_eq!(scene.snap(camera.as_ref().unwrap(), pixel(x, y), Snapping::new()).unwrap().point.z, -4.0);
    }
}

#[test]
fn an_edge_snaps_where_it_comes_out_from_behind_something() {
    // The line runs along y = 150, and the square, whose own edges are out of the question, hides it up to x = 500.
    let line = Lines::new([[0.0, 1.0, -4.0], [9.0, 1.0, -4.0]], Indices::None).unwrap();
    let scene = scene_of([Object::new(quad(1.0, -2.0)).with_presence(Presence::Blocker), line.into()]);
    let snap = scene.snap(&camera(), pixel(496, 150), Snapping::new()).unwrap();
    assert!(snap.kind == Edge && snap.id == 1 && (4.0..4.1).contains(&snap.pixels), "{snap:?}");
    assert_eq!(scene.snap(&camera(), pixel(490, 150), Snapping::new()), None);
}

#[test]
fn what_is_left_out_cut_away_or_not_drawn_neither_snaps_nor_hides() {
    let point = || Object::new(Points::new([[2.0, 2.0, -4.0]]).unwrap());
    let front = || Object::new(quad(1.02, -2.0));
    let scene = scene_of([front(), point()]);
    assert_snaps(&scene, [500, 100], Vertex, [1.02, 1.02, -2.0]);
    let dragged = [scene.pick(&camera(), pixel(400, 200)).unwrap().object];
    assert_snaps(scene.query(Options::new().excluding(&dragged)), [502, 98], Vertex, [2.0, 2.0, -4.0]);
    for object in [
        front().with_presence(Presence::PickOnly),
        front().with_sides(Sides::Back),
        front().with_cutout(Cutout::below(0.5).with_factor(0.0)),
        front().with_section(Plane::new(Vec3::ZERO, -Vec3::X).unwrap()),
    ] {
        assert_snaps(&scene_of([object, point()]), [502, 98], Vertex, [2.0, 2.0, -4.0]);
    }
    let proxy_on_a_wall = scene_of([front().with_presence(Presence::PickOnly), wall().into()]);
    assert_snaps(&proxy_on_a_wall, [450, 200], Face, [1.0, 0.0, -4.0]);
}

#[test]
fn a_face_snaps_through_any_number_of_proxies() {
    let proxy = Object::new(quad(1.0, -2.0)).with_presence(Presence::PickOnly);
    let scene = scene_of(std::iter::repeat_n(proxy, 10_000).chain([wall().into(), quad(50.0, -8.0).into()]));
    assert_snaps(&scene, [450, 200], Face, [1.0, 0.0, -4.0]);
    let beyond_the_wall = |hit: &raypick::Hit| hit.id != 10_000;
    assert_snaps(scene.query(Options::new().with_filter(&beyond_the_wall)), [450, 200], Face, [2.0, 0.0, -8.0]);
}

#[test]
fn a_sphere_has_only_a_face() {
    // Its outline is a circle of 150 pixels around the middle.
    let scene = scene_of([Shape::sphere([0.0, 0.0, -5.0], 3.0)]);
    assert_snaps(&scene, [400, 200], Face, [0.0, 0.0, -2.0]);
    let snap = scene.snap(&camera(), pixel(554, 200), Snapping::new()).unwrap();
    assert!(snap.kind == Face && (snap.pixels - 4.0).abs() < 0.1, "{snap:?}");
}

#[test]
fn a_cylinder_snaps_to_its_rim() {
    let scene = scene_of([Shape::cylinder([0.0, 0.0, -6.0], [0.0, 0.0, -2.0], 1.0)]);
    let snap = scene.snap(&camera(), pixel(400.0 + 0.6 * 97.0, 200.0 - 0.8 * 97.0), Snapping::new()).unwrap();
    assert_eq!(snap.kind, Edge);
    assert_near(snap.point, [0.6, 0.8, -2.0], 1e-3);
}

#[test]
fn a_snap_is_drawn_with_its_edge_and_its_name() {
    let snap = scene_of([quad(1.0, -2.0)]).snap(&camera(), pixel(500, 200), Snapping::new()).unwrap();
    let drawing = snap.draw(&camera());
    assert_eq!((drawing.labels[0].text.as_str(), drawing.points[0].position), ("midpoint", snap.point));
    assert_eq!(Some(drawing.segments[0].ends), snap.edge);
}

#[test]
fn a_rim_or_tip_whose_faces_are_all_culled_does_not_snap() {
    // Both point at the camera, which sees only their outsides there.
    let [near, far] = [[0.0, 0.0, -4.0], [0.0, 0.0, -6.0]];
    let kinds = Snapping::new().with_kinds(&[Vertex, Edge]);
    for (shape, x) in [
        (Shape::cylinder(Vec3::from(near) + Vec3::X * 4.0, Vec3::from(far) + Vec3::X * 4.0, 1.0), 550),
        (Shape::cone(far, near, 1.0), 400),
    ] {
        let snaps =
            |sides| scene_of([Object::new(shape.clone()).with_sides(sides)]).snap(&camera(), pixel(x, 200), kinds);
        assert_eq!([Sides::Front, Sides::Back].map(|sides| snaps(sides).is_some()), [true, false]);
    }
}

#[test]
fn priority_settles_corners_that_differ_by_rounding() {
    for z in [(-2f32).next_up(), (-2f32).next_down()] {
        let scene = scene_of([quad(1.0, -2.0).into(), Object::new(quad(1.0, z)).with_priority(5)]);
        assert_eq!(scene.snap(&camera(), pixel(502, 98), Snapping::new()).unwrap().id, 1);
    }
}
