//! Lines and points.

use raypick::{Angle, Camera, Detail, Handle, Hit, Indexing, Indices, Lens, Lines, Matrix4, Object, Observer, Options};
use raypick::{Pixel, Plane, Points, Presence, Rejection, Scene, Shape, Sides, Vec3, Viewport};

use crate::support::*;

/// Of no size, so that the radius counts from its middle.
pub fn point(x: f64, y: f64, z: f64) -> Object {
    Points::new([[x, y, z]]).unwrap().with_size(0).into()
}

/// Of no width.
pub fn segment(from: [f64; 3], to: [f64; 3]) -> Object {
    Lines::new([from, to], Indices::None).unwrap().with_width(0).into()
}

/// Across the middle of the picture.
pub fn level_line(z: f64) -> Object {
    segment([-1.0, 0.0, z], [1.0, 0.0, z])
}

pub fn picked(scene: &Scene, pointer: Pixel) -> Option<u64> {
    picked_with(scene, Options::new(), pointer)
}

pub fn picked_with(scene: &Scene, options: Options, pointer: Pixel) -> Option<u64> {
    let hit = scene.query(options).pick(&camera(), pointer);
    assert_eq!(scene.query(options).pick_all(&camera(), pointer).first(), hit.as_ref());
    hit.map(|hit| hit.id)
}

#[test]
fn a_points_radius_is_in_pixels_at_any_depth() {
    for (x, z, pixels) in [(0.04, -2.0, Some(4.0)), (0.8, -40.0, Some(4.0)), (0.06, -2.0, None)] {
        let hit = scene_of([point(x, 0.0, z)]).pick(&camera(), CENTER);
        assert_eq!(hit.is_some(), pixels.is_some());
        if let Some((hit, pixels)) = hit.zip(pixels) {
            assert_close(hit.pixels, pixels, 1e-9);
            assert_near(hit.point, [x, 0.0, z], 1e-12);
            assert_close(hit.distance, hit.point.length(), 1e-12);
        }
    }
}

#[test]
fn a_lines_radius_ignores_its_scale() {
    for scale in [1.0, 50.0] {
        let line = segment([-1.0 / scale, 0.0, -4.0 / scale], [1.0 / scale, 0.0, -4.0 / scale]);
        let scene = manual_scene(line, Matrix4::from_scale([scale; 3]));
        assert_near(scene.pick(&camera(), pixel(400, 204)).unwrap().point, [0.0, 0.0, -4.0], 1e-6);
        assert_eq!(scene.pick(&camera(), pixel(400, 206)), None);
    }
}

#[test]
fn the_radius_counts_logical_pixels_from_the_drawn_edge() {
    let viewport = Viewport::new(800, 400).at(Pixel::physical(100, 50)).with_scale(2.0);
    let dense = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), viewport).unwrap();
    let scene = scene_of([level_line(-4.0)]);
    assert_close(scene.pick(&dense, pixel(500, 259)).unwrap().pixels, 4.5, 1e-9);
    assert_eq!(scene.pick(&dense, pixel(500, 261)), None);

    let wide = Lines::new([[-1.0, 0.0, -4.0], [1.0, 0.0, -4.0]], Indices::None).unwrap().with_width(10.0);
    let scene = scene_of([wide.into(), point(0.0, -0.24, -4.0)]);
    assert_eq!([191, 189, 208, 209].map(|y| picked(&scene, pixel(400, y))), [Some(0), None, Some(0), Some(1)]);
    assert_eq!(picked_with(&scene, Options::new().with_radius(0), pixel(400, 196)), Some(0));
    assert_eq!(picked_with(&scene, Options::new().with_radius(f64::INFINITY), pixel(0, 0)), Some(0));
}

#[test]
fn of_two_points_that_cover_the_pointer_the_front_one_wins() {
    let cloud = Points::new([[0.0, 0.0, -8.0], [0.04, 0.0, -2.0]]).unwrap();
    assert_eq!(scene_of([cloud.clone()]).pick(&camera(), CENTER).unwrap().primitive(), Some(0));
    assert_eq!(scene_of([cloud.with_size(10.0)]).pick(&camera(), CENTER).unwrap().primitive(), Some(1));
}

#[test]
fn along_is_measured_in_space() {
    let hit = scene_of([segment([-2.0, 0.0, -2.0], [2.0, 0.0, -6.0])]).pick(&camera(), pixel(400, 202)).unwrap();
    assert!(matches!(hit.detail, Detail::Segment(on) if (on.along - 0.5).abs() < 1e-12));
}

#[test]
fn a_segment_that_runs_behind_the_eye_shows_only_its_front_part() {
    let scene = scene_of([segment([0.5, 0.0, 5.0], [0.5, 0.0, -5.0])]);
    let no_near = Lens::perspective(Angle::degrees(90.0));
    for lens in [lens(), no_near] {
        let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
        assert_near(scene.pick(&camera, pixel(600, 203)).unwrap().point, [0.5, 0.0, -0.5], 1e-9);
        // Its far end is at x = 420, and the part behind the eye would project to the left of 380.
        assert_eq!([400, 380, 200].map(|x| scene.pick(&camera, pixel(x, 200))), [None; 3]);
    }
}

#[test]
fn a_segment_through_the_eye_is_a_dot() {
    let (eye, ahead) = (Vec3::new(3.0, 1.0, 7.0), Vec3::new(-0.75, -0.25, -1.75));
    let lens = Lens::perspective(Angle::degrees(50.0));
    let camera = Camera::look_at(eye, eye + ahead, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    let scene = scene_of([segment((eye - ahead).into(), (eye + ahead * 8.0).into())]);
    assert!(scene.pick(&camera, CENTER).is_some());
    for (x, y) in (0..100).flat_map(|x| (0..50).map(move |y| (8 * x, 8 * y))).filter(|&at| at != (400, 200)) {
        assert_eq!(scene.pick(&camera, pixel(x, y)), None);
    }
}

#[test]
fn what_is_clipped_or_outside_the_viewport_is_not_picked() {
    let scene = scene_of([point(0.0, 0.0, -0.05), point(0.0, 0.0, -101.0), point(0.0, 0.0, 3.0)]);
    assert_eq!(picked(&scene, CENTER), None);
    assert_eq!(picked(&scene_of([point(8.04, 0.0, -4.0)]), pixel(799, 200)), None);
}

#[test]
fn strips_and_loops_restart_and_count_in_order() {
    let (corners, restart) = (quad_corners(1.0, -4.0), u16::MAX);
    let strips = Lines::strip(corners, [0, 1, restart, 2, 3, 0]).unwrap();
    let square = Lines::closed(corners, Indices::None).unwrap();
    let sides = [pixel(400, 251), pixel(451, 200), pixel(400, 149), pixel(349, 200)];
    let numbers = |lines| {
        let scene = scene_of([lines]);
        sides.map(|side| scene.pick(&camera(), side).and_then(|hit| hit.primitive()))
    };
    assert_eq!(numbers(strips), [Some(0), None, Some(1), Some(2)]);
    assert_eq!(numbers(square.clone()), [0, 1, 2, 3].map(Some));
    let joint = scene_of([square]).pick_all(&camera(), pixel(452, 252));
    assert_eq!(joint.iter().map(Hit::primitive).collect::<Vec<_>>(), [Some(0)]);
    assert_eq!(Lines::closed(corners, [0, 1, 2, restart, 3]).unwrap().segment_count(), 3);
}

#[test]
fn bad_values_are_refused_and_broken_vertices_harm_no_other() {
    let corners = quad_corners(1.0, -4.0);
    assert!(Lines::new(corners, [0, 1, 2]).unwrap_err().to_string().contains("is not even"));
    assert!(Lines::closed(corners, [0, 4]).is_err() && Points::indexed(corners, [4]).is_err());
    let too_wide = Lines::new(corners, Indices::None).unwrap().with_width(f64::INFINITY);
    assert!(Scene::new().insert(too_wide, Matrix4::IDENTITY).is_err());
    assert!(Scene::new().insert(Points::new(corners).unwrap().with_size(-1.0), Matrix4::IDENTITY).is_err());

    let odd = [[f32::NAN, 0.0, -4.0], [0.0, f32::INFINITY, -4.0], [3e38, 3e38, -4.0], [0.0, 0.0, -4.0]];
    let (empty, lines) = (Points::new(&odd[..0]).unwrap(), Lines::new(odd, [0, 3, 3, 1, 3, 3]).unwrap());
    let scene = scene_of([Object::new(empty), lines.into(), Points::new(odd).unwrap().into()]);
    let hits = scene.pick_all(&camera(), CENTER);
    assert_eq!(hits.iter().map(|hit| (hit.id, hit.primitive())).collect::<Vec<_>>(), [(1, Some(2)), (2, Some(3))]);
}

#[test]
fn a_surface_hides_what_is_behind_it_at_its_own_pixel() {
    assert_eq!(picked(&scene_of([wall().into(), level_line(-4.001)]), CENTER), Some(0));
    assert_eq!(picked(&scene_of([wall().into(), level_line(-3.0)]), pixel(400, 204)), Some(1));
    // The quad's right edge is at x = 500. One point is 2 pixels inside it, and the other 2 outside.
    let beside = |x| scene_of([quad(1.0, -2.0).into(), point(x, 0.0, -4.0)]);
    assert_eq!(picked(&beside(1.96), pixel(501, 200)), None);
    assert_eq!(picked(&beside(2.04), pixel(499, 200)), Some(1));
}

#[test]
fn a_line_on_a_surface_wins_at_any_slant_scale_and_place() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..2000 {
        let (scale, place) = ([1e-4, 1.0, 1e5][case % 3], Vec3::X * [0.0, 1e7][case % 2]);
        let turn = random_transform(&mut random, 0.5) * Matrix4::from_scale([scale; 3]);
        let turn = Matrix4::from_translation(-turn.translation()) * turn;
        let on_quad = |x: f64, y: f64| -> [f32; 3] { turn.transform_point([x, y, 0.0]).to() };
        let ends = [(); 2].map(|()| on_quad(random.f64() - 0.5, random.f64() - 0.5));
        let mut scene = manual_scene(quad(1.0, 0.0), Matrix4::from_translation(place) * turn);
        let line = scene.insert(Lines::new(ends, Indices::None).unwrap(), Matrix4::from_translation(place)).unwrap();
        let lens = [Lens::perspective(Angle::degrees(60.0)), Lens::orthographic(4.0 * scale)][case / 6 % 2];
        let camera = Camera::look_at(place + Vec3::Z * 4.0 * scale, place, Vec3::Y, lens, Viewport::new(800, 400));
        let camera = camera.unwrap();
        let [x, y] = camera.project(place + Vec3::of(ends[0]).lerp(Vec3::of(ends[1]), 0.4)).unwrap().physical;
        assert_eq!(scene.pick(&camera, pixel(x + 2.0, y - 1.0)).unwrap().object, line, "case {case}");
    }
}

#[test]
fn only_what_is_drawn_and_counts_hides_a_line() {
    let behind = |front: Object| scene_of([front, level_line(-8.0)]);
    let with = |presence| behind(Object::new(wall()).with_presence(presence));
    assert_eq!(picked(&with(Presence::Blocker), CENTER), None);
    assert_eq!(picked(&with(Presence::Hidden), CENTER), Some(1));
    assert_eq!(picked(&with(Presence::PickOnly), CENTER), Some(1));
    assert_eq!(picked(&behind(Object::new(wall()).with_sides(Sides::Back)), CENTER), Some(1));
    assert_eq!(picked(&behind(Shape::sphere([0.0, 0.0, -4.0], 1.0).into()), CENTER), Some(0));
    let layered = behind(Object::new(wall()).with_layers(2));
    assert_eq!(picked_with(&layered, Options::new().with_layers(1), CENTER), Some(1));
    assert_eq!(picked_with(&layered, Options::new().with_filter(&|hit| hit.id == 1), CENTER), Some(1));
    assert_eq!(picked_with(&layered, Options::new().with_range(5.0..=9.0), CENTER), Some(1));
}

#[test]
fn lines_follow_the_rules() {
    let mut scene = scene_of([level_line(-2.0).with_layers(2), level_line(-4.0), level_line(-6.0)]);
    let first = scene.pick(&camera(), CENTER).unwrap().object;
    assert_eq!(picked_with(&scene, Options::new().with_layers(1), CENTER), Some(1));
    assert_eq!(picked_with(&scene, Options::new().excluding(&[first]), CENTER), Some(1));
    assert_eq!(picked_with(&scene, Options::new().with_filter(&|hit| hit.id == 2), CENTER), Some(2));
    assert_eq!(picked_with(&scene, Options::new().with_range(3.0..=5.0), CENTER), Some(1));
    assert_eq!(scene.cast(&ray(Vec3::ZERO, -Vec3::Z)), None);
    scene.modify(first, |line| line.presence = Presence::Hidden).unwrap();
    assert_eq!(picked(&scene, CENTER), Some(1));

    let blocker = Points::new([[0.0, 0.0, -2.0]]).unwrap().with_size(4.0);
    let scene = scene_of([Object::new(blocker).with_presence(Presence::Blocker), wall().into()]);
    assert_eq!([401, 404].map(|x| picked(&scene, pixel(x, 200))), [None, Some(1)]);
}

#[test]
fn overlays_come_first() {
    assert_eq!(picked(&scene_of([wall().into(), level_line(-8.0).on_top()]), pixel(400, 203)), Some(1));
    // The overlay's right edge is at x = 425, and the points are at 427 and 423.
    let gizmo = || Object::new(quad(1.0, -8.0)).on_top();
    assert_eq!(picked(&scene_of([gizmo(), point(0.27, 0.0, -2.0)]), pixel(424, 200)), Some(0));
    assert_eq!(picked(&scene_of([gizmo(), point(0.23, 0.0, -2.0)]), pixel(426, 200)), None);
}

#[test]
fn a_section_shortens_a_line_and_keeps_one_that_lies_in_it() {
    let mut scene = scene_of([level_line(-4.0)]);
    scene.set_sections([Plane::new([0.0; 3], [1.0, 0.0, 0.0]).unwrap()]);
    assert_near(scene.pick(&camera(), pixel(397, 203)).unwrap().point, [0.0, 0.0, -4.0], 1e-5);
    assert_eq!(picked(&scene, pixel(394, 200)), None);
    for side in [1.0, -1.0] {
        let plane = Plane::new([0.0, 0.0, -4.1], [0.3 * side, 0.0, side]).unwrap();
        let outline = segment([-1.0, 0.0, -3.8], [1.0, 0.0, -4.4]).with_section(plane);
        assert_close(scene_of([outline]).pick(&camera(), CENTER).unwrap().pixels, 0.0, 1e-9);
    }
}

#[test]
fn lines_that_overlap_on_screen_go_by_depth_and_then_by_priority() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        // A drawing's front view, turned so that every coordinate is rounded.
        let turn = Matrix4::from_rotation(random_point(&mut random, 1.0), Angle::degrees(360.0 * random.f64()));
        let at = |x: f64, z: f64| turn.transform_point([x, 0.3, z]).to::<[f32; 3], _>();
        let line = |half: f64, z| Object::new(Lines::new([at(-half, z), at(half, z)], Indices::None).unwrap());
        let [ahead, up] = [-Vec3::Z, Vec3::Y].map(|axis| turn.transform_vector(axis));
        let camera = Camera::look_at(Vec3::ZERO, ahead, up, Lens::orthographic(4.0), Viewport::new(800, 400)).unwrap();
        let lines = [line(1.0, -5.0).with_priority(9), line(1.1, -3.0), line(1.2, -3.0).with_priority(1)];
        let scene = scene_of(lines.into_iter().chain([line(1.3, -3.0).with_priority(1)]));
        assert_eq!(scene.pick(&camera, pixel(420, 172)).unwrap().id, 2);
    }
}

#[test]
fn all_hits_list_visible_lines_and_then_surfaces() {
    let objects =
        [wall().into(), level_line(-9.0), point(0.0, 0.0, -2.0), point(0.0, -0.03, -3.0), quad(9.0, -6.0).into()];
    let hits = scene_of(objects).pick_all(&camera(), pixel(400, 203));
    assert_eq!(hits.iter().map(|hit| hit.id).collect::<Vec<_>>(), [3, 2, 0, 4]);
}

#[test]
fn new_positions_move_every_sharer_and_keep_its_size() {
    let dot = Points::new([[0.0f32, 0.0, -4.0]]).unwrap();
    let mut scene = Scene::new();
    let small = scene.insert(Object::new(dot.clone()).with_id(0), at(0.0, 0.0, 0.0)).unwrap();
    scene.insert(Object::new(dot.with_size(40.0)).with_id(1), at(0.0, 2.0, 0.0)).unwrap();
    let line = scene.insert(level_line(-4.0).with_id(2), at(0.0, -2.0, 0.0)).unwrap();
    scene.set_positions(small, [[4.0f32, 0.0, -4.0]]).unwrap();
    scene.set_positions_from(line, 1, [[4.0, 0.0, -4.0]]).unwrap();
    let pointers = [CENTER, pixel(600, 200), pixel(620, 200), pixel(620, 100), pixel(600, 300)];
    assert_eq!(pointers.map(|pointer| picked(&scene, pointer)), [None, Some(0), None, Some(1), Some(2)]);
    assert!(scene.set_positions(small, [[0.0f32; 3]; 2]).is_err());
}

#[derive(Default)]
struct Log {
    rejections: Vec<(u64, Rejection)>,
    accepted: Vec<u64>,
    tested: usize,
}

impl Observer for Log {
    fn tested_primitives(&mut self, _object: Handle, count: usize) {
        self.tested += count;
    }

    fn rejected(&mut self, hit: &Hit, reason: Rejection) {
        self.rejections.push((hit.id, reason));
    }

    fn accepted(&mut self, hit: &Hit) {
        self.accepted.push(hit.id);
    }
}

#[test]
fn an_observer_hears_why_a_line_was_passed_over() {
    let plane = Plane::new([0.0, 0.0, -3.0], [0.0, 0.0, -1.0]).unwrap();
    let (scene, mut log) =
        (scene_of([wall().into(), level_line(-8.0), level_line(-2.0).with_section(plane)]), Log::default());
    let hit = scene.query(Options::new()).pick_observed(&camera(), pixel(400, 202), &mut log).unwrap();
    assert_eq!(log.rejections, [(2, Rejection::Section(plane)), (1, Rejection::Behind(hit.object))]);
    assert_eq!(log.accepted, [0]);
}

#[test]
fn a_cloud_earns_its_index_and_then_tests_few_points() {
    let mut random = fastrand::Rng::with_seed(3);
    let cloud = Points::new((0..50_000).map(|_| random_point(&mut random, 1.0)).collect::<Vec<_>>()).unwrap();
    let mut scene = manual_scene(cloud.clone().with_size(0), at(0.0, 0.0, -4.0));
    let scanned = scene.pick(&camera(), CENTER);
    assert!(scanned.is_some() && !cloud.is_indexed());
    scene.set_indexing(Indexing::Slices);
    assert!((0..1000).any(|_| (assert_eq!(scene.pick(&camera(), CENTER), scanned), cloud.is_indexed()).1));
    let mut log = Log::default();
    assert_eq!(scene.query(Options::new()).pick_observed(&camera(), CENTER, &mut log), scanned);
    assert!((1..50).contains(&log.tested), "{} points were tested", log.tested);
}

#[test]
fn a_very_long_line_does_not_show_through_a_solid() {
    let camera = Camera::look_at([3.0, -2.0, 1.0], Vec3::ZERO, Vec3::Z, lens(), Viewport::new(800, 400)).unwrap();
    let scene = scene_of([segment([-1e6, 0.0, 0.0], [1e6, 0.0, 0.0]), cube(1.0).into()]);
    let ids = [0.1, 0.3, 1.0].map(|x| scene.pick(&camera, camera.project(Vec3::X * x).unwrap().pixel()).unwrap().id);
    assert_eq!(ids, [1, 1, 0]);
}

#[test]
fn a_line_that_is_filled_in_later_keeps_its_digits() {
    let mut scene = scene_of([segment([0.0; 3], [0.0; 3])]);
    let (line, place) = (scene.iter().next().unwrap().0, Vec3::new(500_000.123, 5_000_000.2, 10.0));
    scene.set_positions_from(line, 0, [place - Vec3::X, place + Vec3::X]).unwrap();
    let camera = Camera::look_at(place + Vec3::Z, place, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    assert_near(scene.pick(&camera, CENTER).unwrap().point, place, 1e-6);
}

#[test]
fn a_hit_whose_uv_is_no_number_is_listed_once() {
    let scene = scene_of([wall().with_uvs([[f32::NAN; 2]; 4]).unwrap().into(), point(9.0, 0.0, -5.0)]);
    assert_eq!(scene.pick_all(&camera(), pixel(410, 205)).len(), 1);
}
