//! Steps that are counted from the world's origin.

use raypick::interact::{Constraint, Drag, GizmoMode, Steps, SurfaceDrag};
use raypick::{Plane, Scene, Shape, Vec3};

use crate::app::{App, DOWN, UP, to};
use crate::support::*;

const WHOLE: Steps = Steps { distance: 1.0, ..Steps::NONE };

#[test]
fn a_drag_lands_on_the_grid_as_far_as_its_constraint_allows() {
    // It is seen at (415, 190), where 50 pixels are one unit. The pointer goes 1.3 right and 0.65 up.
    let anchor = Vec3::new(0.3, 0.2, -4.0);
    let end = |constraint, on_grid| {
        let mut drag = Drag::new(constraint, &camera(), pixel(415, 190), anchor).unwrap().with_steps(WHOLE);
        drag.on_grid = on_grid;
        drag.follow(&camera(), pixel(480, 157.5)).apply_to_point(anchor)
    };
    assert_near(end(Constraint::ViewPlane, false), [1.3, 1.2, -4.0], 1e-12);
    assert_near(end(Constraint::ViewPlane, true), [2.0, 1.0, -4.0], 1e-12);
    assert_near(end(Constraint::axis(-Vec3::X), true), [2.0, 0.2, -4.0], 1e-12);
    assert_near(end(Constraint::axis([2.0, 1.0, 0.0]), true), [2.0, 1.05, -4.0], 1e-12);
}

#[test]
fn on_a_slope_two_axes_are_on_the_grid_and_the_third_keeps_to_the_slope() {
    // The plane y = x / 2 - 3.
    let (anchor, normal, hand) = (Vec3::new(0.4, -2.8, -4.3), [-1.0, 2.0, 0.0], Vec3::Y);
    let [from, to] = [anchor, Vec3::new(2.8, -1.6, -6.4)].map(|at| ray(hand, at - hand));
    let mut drag = Drag::new(Constraint::plane(normal), &camera(), from, anchor).unwrap().with_steps(WHOLE).with_grid();
    assert_near(drag.follow(&camera(), to).apply_to_point(anchor), [3.0, -1.5, -6.0], 1e-12);

    let slope = scene_of([Shape::Plane(Plane::new(anchor, normal).unwrap())]);
    let mut drag = SurfaceDrag::new(&[], &camera(), from, anchor).unwrap().with_steps(WHOLE);
    assert_near(drag.follow(&slope, &camera(), to).apply_to_point(anchor), [2.4, -1.8, -6.3], 1e-12);
    assert_near(drag.with_grid().follow(&slope, &camera(), to).apply_to_point(anchor), [3.0, -1.5, -6.0], 1e-12);
}

#[test]
fn a_ray_that_carries_freely_lands_on_all_three_axes() {
    let anchor = Vec3::new(0.0, 0.0, -4.3);
    let drag = Drag::new(Constraint::ViewPlane, &camera(), ray(Vec3::ZERO, anchor), anchor).unwrap();
    let motion = drag.with_steps(WHOLE).with_grid().follow(&camera(), ray([0.6, 1.4, 0.0], anchor));
    assert_near(motion.apply_to_point(anchor), [1.0, 1.0, -4.0], 1e-12);
}

#[test]
fn the_gizmo_puts_its_origin_on_the_grid_also_under_a_still_pointer() {
    // It stands at (407.5, 195), where 25 pixels are one unit.
    let mut app = App::new(Scene::new());
    app.gizmo.attach(at(0.3, 0.2, -8.0)).unwrap();
    app.gizmo.steps = WHOLE;
    app.play(&[to(470, 195), DOWN, to(503, 195)]);
    assert_near(app.edits[1].world_from_local.translation(), [1.3, 0.2, -8.0], 1e-12);
    app.gizmo.on_grid = true;
    app.play(&[UP]);
    assert_near(app.edits[3].world_from_local.translation(), [2.0, 0.2, -8.0], 1e-12);

    // A knob is not moved by the grid.
    app.gizmo.mode = GizmoMode::Scale;
    app.play(&[to(510, 195), DOWN, to(525, 195), UP]);
    assert_close(app.edits.last().unwrap().motion.factor(), 1.25, 1e-12);
}
