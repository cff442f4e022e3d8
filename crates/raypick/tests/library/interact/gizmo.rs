//! The gizmo, driven by pointer input.

use fastrand::Rng;
use raypick::interact::{Axis, Button, GizmoMode, GizmoPart, GizmoSpace, Input, Phase, PointerId, Steps};
use raypick::{Angle, Camera, Lens, Matrix4, Vec3, Viewport};

use super::{App, DOWN, MOUSE, UP, story, to};
use crate::support::*;

/// The gizmo stands behind the wall, in the middle of the picture, where 25 pixels are one unit.
fn app(mode: GizmoMode, turn_and_scale: Matrix4) -> App {
    let mut app = App::new(scene_of([wall()]));
    app.gizmo.mode = mode;
    app.gizmo.attach(at(0.0, 0.0, -8.0) * turn_and_scale).unwrap();
    app
}

fn quarter_turn() -> Matrix4 {
    Matrix4::from_rotation(Vec3::Z, Angle::degrees(90.0))
}

/// Drags, and returns the final transform.
fn pull(app: &mut App, from: Input, to: Input) -> Matrix4 {
    app.play(&[from, DOWN, to, UP]);
    let last = app.edits.last().expect("no handle was taken");
    assert_eq!(last.phase, Phase::Finish);
    last.world_from_local
}

#[test]
fn a_handle_covers_the_scene_and_moves_along_its_axis() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    assert_eq!(story(&app.play(&[to(460, 230), to(460, 204)])), "Enter 0, Leave 0, Enter Move(X)");
    assert_near(pull(&mut app, to(460, 204), to(510, 300)).translation(), [2.0, 0.0, -8.0], 1e-12);
    let phases: Vec<_> = app.edits.iter().map(|edit| edit.phase).collect();
    assert_eq!(phases, [Phase::Start, Phase::Change, Phase::Finish]);
}

#[test]
fn a_handle_pressed_without_hovering_starts_from_rest() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    let after_x = pull(&mut app, to(460, 200), to(510, 200));
    app.edits.clear();
    app.frame(&[to(450, 140), DOWN, to(450, 139)]);
    let first = app.edits[0];
    assert_eq!(
        (first.part, first.motion.translation(), first.world_from_local),
        (GizmoPart::Move(Axis::Y), Vec3::ZERO, after_x)
    );
    assert_near(app.edits[1].motion.translation(), Vec3::Y * 0.04, 1e-12);
}

#[test]
fn a_child_is_edited_in_its_parents_space() {
    let (parent, child) = (at(5.0, 0.0, 0.0) * Matrix4::from_scale([2.0; 3]), at(1.0, 0.0, 0.0));
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    app.camera = Camera::look_at([7.0, 0.0, 8.0], Vec3::X * 7.0, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    app.gizmo.attach(parent * child).unwrap();
    pull(&mut app, to(460, 200), to(560, 200));
    assert_eq!(app.edits[0].world_from_local.translation(), Vec3::X * 7.0);
    assert_near(app.edits[2].motion.apply_in_parent(parent, child).unwrap().translation(), Vec3::X * 3.0, 1e-12);
}

#[test]
fn local_axes_turn_with_the_object() {
    let mut app = app(GizmoMode::Move, quarter_turn());
    assert_eq!(app.gizmo.pick(&app.camera, pixel(400, 140)).unwrap().0, GizmoPart::Move(Axis::Y));
    app.gizmo.space = GizmoSpace::Local;
    assert_eq!(app.gizmo.pick(&app.camera, pixel(400, 140)).unwrap().0, GizmoPart::Move(Axis::X));
    assert_near(pull(&mut app, to(360, 160), to(385, 110)).translation(), [1.0, 2.0, -8.0], 1e-12);
    assert_eq!(app.edits[0].part, GizmoPart::MoveAcross(Axis::Z));
}

#[test]
fn rings_turn_about_the_pivot_in_steps() {
    for (radius, part) in [(90.0, GizmoPart::Rotate(Axis::Z)), (110.0, GizmoPart::RotateInView)] {
        let mut app = app(GizmoMode::Rotate, Matrix4::IDENTITY);
        app.gizmo.steps = Steps { angle: Angle::degrees(15.0), ..Steps::NONE };
        let turned = pull(&mut app, to(400.0 + 0.8 * radius, 200.0 - 0.6 * radius), to(342, 118));
        assert_eq!(app.edits[0].part, part);
        assert_near(turned.transform_point(Vec3::X), [0.0, 1.0, -8.0], 1e-12);
    }
}

#[test]
fn scaling_uses_the_objects_own_axes_and_never_flattens_it() {
    let sheared = Matrix4::from_scale([1.0, 3.0, 1.0]) * Matrix4::from_rotation(Vec3::Z, Angle::degrees(45.0));
    let mut stretched = app(GizmoMode::Scale, sheared);
    let found = pull(&mut stretched, to(420, 140), to(440, 80));
    assert_near(found.transform_vector(Vec3::X), sheared.transform_vector(Vec3::X) * 2.0, 1e-9);
    assert_near(found.transform_vector(Vec3::Y), sheared.transform_vector(Vec3::Y), 1e-9);

    for (step, least) in [(0.0, 0.01), (0.25, 0.25), (0.3, 0.1), (0.4, 0.2)] {
        let mut crushed = app(GizmoMode::Scale, Matrix4::IDENTITY);
        crushed.gizmo.steps.factor = step;
        assert_near(pull(&mut crushed, to(490, 200), to(100, 200)).transform_vector(Vec3::X), Vec3::X * least, 1e-12);
    }
    let grown = pull(&mut app(GizmoMode::Scale, Matrix4::IDENTITY), to(400, 200), to(500, 200));
    assert_near(grown.transform_point([1.0, 1.0, 1.0]), [2.0, 2.0, -6.0], 1e-12);
}

#[test]
fn a_pressed_handle_keeps_its_axes_when_the_mode_changes() {
    let mut app = app(GizmoMode::Scale, quarter_turn());
    app.play(&[to(400, 140), DOWN]);
    app.gizmo.mode = GizmoMode::Move;
    app.play(&[to(400, 80)]);
    assert_near(app.edits[1].world_from_local.transform_vector(Vec3::X), Vec3::Y * 2.0, 1e-9);
}

#[test]
fn cancelling_or_detaching_puts_the_start_back_exactly() {
    let escape: fn(&mut App) = |app| app.pointers.push(Input::CancelAll, app.time);
    for abandon in [escape, |app| app.gizmo.detach()] {
        let mut app = app(GizmoMode::Move, quarter_turn());
        app.play(&[to(460, 200), DOWN, to(533, 200)]);
        abandon(&mut app);
        app.frame(&[]);
        let last = app.edits.last().unwrap();
        assert_eq!((last.phase, last.world_from_local), (Phase::Cancel, at(0.0, 0.0, -8.0) * quarter_turn()));
        assert_eq!(app.gizmo.held(), None);
    }
}

#[test]
fn only_the_first_primary_button_drags() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    let right = Button::Secondary;
    app.play(&[to(460, 200), Input::Press(MOUSE, right), to(500, 200), Input::Release(MOUSE, right)]);
    assert!(app.edits.is_empty());

    let finger = PointerId::Touch(1);
    app.play(&[
        Input::Move(finger, pixel(400, 140)),
        Input::Press(finger, Button::Primary),
        to(460, 200),
        DOWN,
        to(485, 200),
    ]);
    app.play(&[Input::Move(finger, pixel(400, 40)), Input::Release(finger, Button::Primary)]);
    assert_eq!((app.edits.len(), app.gizmo.held()), (2, Some(GizmoPart::Move(Axis::X))));
}

#[test]
fn it_has_one_size_on_screen_at_any_depth_lens_and_display_scale() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    for lens in [Lens::perspective(Angle::degrees(30.0)), Lens::orthographic(7.0)] {
        for (depth, scale) in [(1e-3, 1.0), (5.0, 2.0), (1e6, 1.0)] {
            let viewport = Viewport::new(800, 400).with_scale(scale);
            let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, viewport).unwrap();
            app.gizmo.attach(at(0.0, 0.0, -depth) * Matrix4::from_scale([depth; 3])).unwrap();
            let corners = app.gizmo.draw(&camera).triangles.into_iter().flat_map(|triangle| triangle.corners);
            let right = corners.map(|corner| camera.project(corner).unwrap().logical[0]).fold(0.0, f64::max);
            assert_close(right, 400.0 / scale + 100.0, 1e-6);
        }
    }
    app.gizmo.attach(at(0.0, 0.0, 1.0)).unwrap();
    assert!(app.gizmo.draw(&app.camera).is_empty());
}

#[test]
fn the_handle_drawn_on_top_is_the_one_picked() {
    let random = &mut Rng::with_seed(4);
    for mode in [GizmoMode::Move, GizmoMode::Rotate, GizmoMode::Scale].repeat(8) {
        let flatten = Matrix4::from_scale([1.0, 1.0, f64::from(random.u8(..2))]);
        let mut app = app(mode, random_transform(random, 3.0) * flatten);
        app.gizmo.space = GizmoSpace::Local;
        let triangles = app.gizmo.draw(&app.camera).triangles;
        let on_screen =
            triangles.iter().map(|triangle| triangle.corners.map(|at| app.camera.project(at).unwrap().physical));
        let on_screen: Vec<_> = on_screen.collect();
        for [a, b, c] in on_screen.iter().step_by(on_screen.len().div_ceil(20)) {
            let [x, y] = [0, 1].map(|axis| 0.2 * a[axis] + 0.33 * b[axis] + 0.47 * c[axis]);
            let covers = |corners: &[[f64; 2]; 3]| {
                let side = |from: usize| {
                    let ([x0, y0], [x1, y1]) = (corners[from], corners[(from + 1) % 3]);
                    (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)
                };
                side(0) == side(1) && side(1) == side(2)
            };
            let [red, green, blue, _] = triangles[on_screen.iter().rposition(covers).unwrap()].color.0;
            let axis = [(red > green, Axis::X), (green > blue, Axis::Y), (blue > red, Axis::Z)]
                .into_iter()
                .find(|pair| pair.0);
            if app.camera.viewport().contains(pixel(x, y)) {
                assert_eq!(app.gizmo.pick(&app.camera, pixel(x, y)).unwrap().0.axis(), axis.map(|pair| pair.1));
            }
        }
    }
}

#[test]
fn a_held_handle_still_covers_the_scene() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    app.play(&[to(460, 200), DOWN, to(510, 200)]);
    let events = app.frame(&[UP, DOWN, to(535, 200)]);
    let again = "Release Move(X), DragEnd Move(X), Press Move(X), DragStart Move(X), Drag Move(X)";
    assert_eq!(story(&events), again);
    assert!(events.iter().all(|event| event.hit.is_none()));
    assert_near(app.edits.last().unwrap().world_from_local.translation(), [3.0, 0.0, -8.0], 1e-12);
    assert_eq!(story(&app.play(&[UP])), "Release Move(X), DragEnd Move(X)");
}

#[test]
fn another_selection_does_not_inherit_the_drag() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    app.play(&[to(460, 200), DOWN, to(510, 200)]);
    app.gizmo.detach();
    app.gizmo.attach(at(-8.0, 0.0, -8.0)).unwrap();
    app.play(&[to(520, 200), UP]);
    let last = app.edits.last().unwrap();
    assert_eq!((last.phase, last.world_from_local), (Phase::Cancel, at(0.0, 0.0, -8.0)));
    assert_eq!(app.gizmo.pick(&app.camera, pixel(200, 200)).unwrap().0, GizmoPart::MoveInView);
}

#[test]
fn new_steps_apply_under_a_still_pointer() {
    let mut app = app(GizmoMode::Move, Matrix4::IDENTITY);
    app.play(&[to(460, 200), DOWN, to(493, 200)]);
    app.gizmo.steps.distance = 1.0;
    app.play(&[UP]);
    assert_eq!(app.edits.last().unwrap().motion.translation(), Vec3::X);
}

#[test]
fn a_square_has_pixels_to_spare_too() {
    // It covers x from 430 to 452.
    let app = app(GizmoMode::Move, Matrix4::IDENTITY);
    let found = [458, 462].map(|x| app.gizmo.pick(&app.camera, pixel(x, 160)).map(|(part, _)| part));
    assert_eq!(found, [Some(GizmoPart::MoveAcross(Axis::Z)), None]);
}
