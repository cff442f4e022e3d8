//! Where constrained drags go.

use fastrand::Rng;
use raypick::interact::{Constraint, Drag, Motion, Steps};
use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Vec3, Viewport};

use crate::support::*;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -4.0);

fn drag(constraint: Constraint, from: Pixel, anchor: impl Into<Vec3>) -> Drag {
    Drag::new(constraint, &camera(), from, anchor.into()).unwrap()
}

fn moved(drag: &mut Drag, x: impl Into<f64>, y: impl Into<f64>) -> Vec3 {
    drag.follow(&camera(), pixel(x, y)).translation()
}

fn random_camera(random: &mut Rng) -> Camera {
    let lens = if random.bool() { Lens::perspective(Angle::degrees(70.0)) } else { Lens::orthographic(9.0) };
    let eye = random_point(random, 1.0).normalized().unwrap() * 8.0;
    let viewport = Viewport::new(800, 600).at(Pixel::physical(30, 50)).with_scale(1.5);
    Camera::look_at(eye, Vec3::ZERO, random_point(random, 1.0), lens, viewport).unwrap()
}

#[test]
fn a_drag_keeps_the_grab_offset() {
    for constraint in [Constraint::ViewPlane, Constraint::Plane(Vec3::Z), Constraint::Axis(Vec3::X)] {
        for anchor in [AHEAD, AHEAD + Vec3::X] {
            let mut drag = drag(constraint, pixel(450, 200), anchor);
            assert_eq!(moved(&mut drag, 450, 200), Vec3::ZERO);
            assert_near(drag.follow(&camera(), pixel(500, 200)).apply_to_point(AHEAD), [1.0, 0.0, -4.0], 1e-12);
        }
    }
}

#[test]
fn a_plane_drag_holds_at_the_horizon() {
    let endless = Lens::perspective(Angle::degrees(90.0));
    for lens in [lens(), endless] {
        let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
        let anchor = Vec3::new(0.0, -1.0, -4.0);
        let mut drag = Drag::new(Constraint::Plane(Vec3::Y), &camera, pixel(400, 250), anchor).unwrap();
        for (y, z) in [(250.0, -4.0), (210.0, -20.0), (200.001, -20.0), (200.0, -20.0), (190.0, -20.0), (300.0, -2.0)] {
            assert_near(drag.follow(&camera, pixel(400, y)).apply_to_point(anchor), [0.0, -1.0, z], 1e-12);
        }
    }
}

#[test]
fn a_plane_seen_edge_on_slides_sideways() {
    assert_near(moved(&mut drag(Constraint::Plane(Vec3::Y), CENTER, AHEAD), 450, 120), Vec3::X, 1e-12);
}

#[test]
fn an_axis_seen_end_on_follows_the_pointers_height() {
    for direction in [Vec3::Z, -Vec3::Z] {
        let mut drag = drag(Constraint::Axis(direction), CENTER, AHEAD);
        assert_near(moved(&mut drag, 470, 150), -Vec3::Z, 1e-12);
        // It stops at the near plane.
        assert_near(moved(&mut drag, 400, 4000), Vec3::Z * 3.9, 1e-12);
    }
}

#[test]
fn an_axis_drag_never_comes_back_from_beyond_its_vanishing_point() {
    let mut drag = drag(Constraint::Axis(-Vec3::Z), pixel(400, 250), [0.0, -1.0, -4.0]);
    for (y, z) in [(210, -16.0), (200, -96.0), (100, -96.0), (300, 2.0)] {
        assert_near(moved(&mut drag, 700, y), Vec3::Z * z, 1e-9);
    }
}

#[test]
fn a_turn_counts_whole_turns_and_rolls_when_edge_on() {
    let mut facing = drag(Constraint::Around { pivot: AHEAD, axis: Vec3::Z }, pixel(450, 200), AHEAD + Vec3::X);
    for (quarters, (x, y)) in (1..7).zip([(400, 100), (380, 200), (400, 300), (700, 200)].into_iter().cycle()) {
        assert_close(facing.follow(&camera(), pixel(x, y)).angle().to_degrees(), 90.0 * f64::from(quarters), 1e-9);
    }
    // The near side of a circle of radius 2, which looks 200 pixels long there.
    let mut edge_on = drag(Constraint::Around { pivot: AHEAD, axis: Vec3::Y }, CENTER, [0.0, 0.0, -2.0]);
    assert_close(edge_on.follow(&camera(), pixel(500, 170)).angle().to_radians(), 0.5, 1e-12);
}

#[test]
fn steps_count_from_the_start_and_can_change_on_the_way() {
    let steps = Steps { distance: 0.5, angle: Angle::degrees(15.0), ..Steps::NONE };
    let mut flat = drag(Constraint::Plane(Vec3::Z), pixel(405, 200), [0.1, 0.0, -4.0]).with_steps(steps);
    assert_eq!(moved(&mut flat, 465, 235), Vec3::new(1.0, -0.5, 0.0));
    flat.steps = Steps::NONE;
    assert_near(moved(&mut flat, 465, 235), [1.2, -0.7, 0.0], 1e-12);

    let slanted = Constraint::Grid([Vec3::X, Vec3::new(3.0, 4.0, 0.0)]);
    assert_near(moved(&mut drag(slanted, CENTER, AHEAD).with_steps(steps), 442, 178), [0.8, 0.4, 0.0], 1e-12);

    let around = Constraint::Around { pivot: AHEAD, axis: Vec3::Z };
    let turned = drag(around, pixel(450, 200), AHEAD + Vec3::X).with_steps(steps).follow(&camera(), pixel(500, 110));
    assert_close(turned.angle().to_degrees(), 45.0, 1e-12);
}

#[test]
fn a_motion_in_parent_space_gives_the_same_world_transform() {
    let parent = at(5.0, 0.0, 0.0) * Matrix4::from_scale([2.0; 3]);
    let local = Motion::moving(Vec3::X * 4.0).apply_in_parent(parent, at(1.0, 0.0, 0.0)).unwrap();
    assert_eq!(local, at(3.0, 0.0, 0.0));

    let random = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let (parent, local, point) =
            (random_transform(random, 9.0), random_transform(random, 9.0), random_point(random, 1.0));
        let (pivot, axis, angle) = (random_point(random, 9.0), random_point(random, 1.0), Angle::radians(random.f64()));
        let turn =
            Matrix4::from_translation(pivot) * Matrix4::from_rotation(axis, angle) * Matrix4::from_translation(-pivot);
        let found = parent * Motion::turning(pivot, axis, angle).apply_in_parent(parent, local).unwrap();
        assert_near(found.transform_point(point), (turn * parent * local).transform_point(point), 1e-11);
        assert_eq!(Motion::NONE.apply_in_parent(parent, local), Ok(local));
    }
    assert!(Motion::NONE.apply_in_parent(Matrix4::from_scale([0.0; 3]), local).is_err());
}

#[test]
fn pointing_at_a_place_on_the_track_takes_the_anchor_there() {
    let (random, mut checked) = (&mut Rng::with_seed(2), 0);
    for _ in 0..2000 {
        let (camera, anchor) = (random_camera(random), random_point(random, 1.0));
        let (direction, offset) = (random_point(random, 1.0).normalized().unwrap(), random_point(random, 1.0));
        let turn = Matrix4::from_rotation(direction, Angle::radians(3.0 * offset.x));
        let (constraint, goal) = match random.u8(..4) {
            0 => (Constraint::ViewPlane, anchor + offset.cross(camera.forward())),
            1 => (Constraint::Plane(direction), anchor + offset.cross(direction)),
            2 => (Constraint::Axis(direction), anchor + direction * offset.x),
            _ => (Constraint::Around { pivot: Vec3::ZERO, axis: direction }, turn.transform_point(anchor)),
        };
        let [from, to] = [anchor, goal].map(|point| camera.project(point).unwrap().pixel());
        let facing = camera.ray(from).unwrap().direction().dot(direction).abs();
        if (0.3..0.95).contains(&facing) && anchor.cross(direction).length() > 0.1 {
            let motion = Drag::new(constraint, &camera, from, anchor).unwrap().follow(&camera, to);
            assert_near(motion.apply_to_point(anchor), goal, 1e-9);
            checked += 1;
        }
    }
    assert!(checked > 1000);
}

#[test]
fn a_drag_is_finite_wherever_the_pointer_and_camera_go() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..1000 {
        let (mut camera, anchor) = (random_camera(random), random_point(random, 1.0) * f64::from(random.u8(..2)));
        let direction = [camera.forward(), camera.up(), random_point(random, 1.0)][random.usize(..3)];
        let around = Constraint::Around { pivot: Vec3::ZERO, axis: direction };
        let constraint = random.choice([Constraint::Plane(direction), Constraint::Axis(direction), around]).unwrap();
        let mut drag = Drag::new(constraint, &camera, CENTER, anchor).unwrap();
        drag.steps.distance = random.choice([0.0, 0.5, -1.0, f64::NAN, f64::INFINITY]).unwrap();
        for _ in 0..10 {
            let wide = random.choice([100.0, 1e3, 1e6, f64::NAN, f64::INFINITY]).unwrap();
            let motion = drag.follow(&camera, pixel(400.0 + wide * (random.f64() - 0.5), wide * random.f64()));
            assert!(motion.apply(Matrix4::IDENTITY).is_finite(), "{drag:?}");
            if random.u8(..4) == 0 {
                camera = random_camera(random);
            }
        }
    }
}

#[test]
fn a_drag_keeps_its_digits_at_map_coordinates() {
    let far = Vec3::new(1e7, 2e7, 0.0);
    let camera = Camera::look_at(far, far - Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    for constraint in [Constraint::ViewPlane, Constraint::Axis(Vec3::X)] {
        let mut drag = Drag::new(constraint, &camera, CENTER, far + AHEAD).unwrap();
        assert_near(drag.follow(&camera, pixel(401, 200)).translation(), Vec3::X * 0.02, 1e-12);
    }
}

#[test]
fn a_drag_that_makes_no_sense_is_refused_by_name() {
    let message = |constraint, anchor: Vec3| Drag::new(constraint, &camera(), CENTER, anchor).unwrap_err().to_string();
    assert!(message(Constraint::Axis(Vec3::ZERO), AHEAD).starts_with("the drag's axis has no length"));
    assert!(message(Constraint::Grid([Vec3::X; 2]), AHEAD).starts_with("the drag's two axes are parallel"));
    assert!(message(Constraint::ViewPlane, Vec3::Z).starts_with("the drag's anchor is behind the eye"));
}

#[test]
fn a_turn_goes_on_across_the_horizon_and_the_clip_planes() {
    // Seen from 20 degrees above, the floor's horizon is 73 pixels above the pivot.
    let (sin, cos) = Angle::degrees(20.0).sin_cos();
    for lens in [lens(), Lens::orthographic(40.0)] {
        let camera = Camera::look_at([0.0, 8.0 * sin, 8.0 * cos], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400));
        let camera = camera.unwrap();
        let from = camera.project(Vec3::X).unwrap().pixel();
        let mut drag = Drag::new(Constraint::around(Vec3::ZERO, Vec3::Y), &camera, from, Vec3::X).unwrap();
        for degrees in (10..180).step_by(10) {
            // Every spoke appears as a straight line from the pivot, with its height shortened by the same sine.
            let (up, right) = Angle::degrees(degrees).sin_cos();
            let motion = drag.follow(&camera, pixel(400.0 + 190.0 * right, 200.0 - 190.0 * up));
            assert_close(motion.angle().to_radians(), libm::atan2(up / sin, right), 1e-9);
            assert_eq!((motion.pivot(), motion.axis()), (Vec3::ZERO, Vec3::Y));
        }
    }
}

#[test]
fn a_grid_seen_edge_on_keeps_to_its_steps() {
    let camera = Camera::look_at([3.0, 0.0, 4.0], Vec3::ZERO, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    let mut drag = Drag::new(Constraint::grid([Vec3::X, Vec3::Z]), &camera, CENTER, Vec3::ZERO).unwrap();
    // Eighty pixels are two units along (0.8, 0, -0.6).
    assert_near(drag.follow(&camera, pixel(480, 200)).translation(), [1.6, 0.0, -1.2], 1e-12);
    drag.steps.distance = 1.0;
    assert_near(drag.follow(&camera, pixel(480, 200)).translation(), [2.0, 0.0, -1.0], 1e-12);
}

#[test]
fn an_axis_drag_stops_short_of_an_eye_that_has_no_near_plane() {
    let lens = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    let mut drag = Drag::new(Constraint::axis(Vec3::Z), &camera, CENTER, AHEAD).unwrap();
    assert_near(drag.follow(&camera, pixel(400, 4000)).apply_to_point(AHEAD), [0.0, 0.0, -0.04], 1e-12);
}

#[test]
fn a_motion_does_not_hide_a_transposed_start() {
    let moved = Motion::moving(Vec3::X).apply(at(5.0, 6.0, 7.0).transposed());
    assert!(new_scene().insert(wall(), moved).unwrap_err().to_string().contains("transposed"));
}
