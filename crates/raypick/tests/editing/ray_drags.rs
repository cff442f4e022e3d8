//! Drags and the gizmo, moved by a ray.

use raypick::interact::{Axis, Constraint, Drag, GizmoMode, GizmoPart, Phase, SurfaceDrag};
use raypick::{Camera, Matrix4, Plane, Ray, Scene, Shape, Vec3, Viewport};

use crate::app::App;
use crate::support::*;
use crate::{LET_GO, SQUEEZE, heading, point};

fn toward(from: impl Into<Vec3>, at: impl Into<Vec3>) -> Ray {
    let from = from.into();
    ray(from, at.into() - from)
}

/// A drag of the point that a hand at the origin points at.
fn grabbed(constraint: Constraint, anchor: [f64; 3]) -> Drag {
    Drag::new(constraint, &camera(), toward(Vec3::ZERO, anchor), anchor).unwrap()
}

fn moved(drag: &mut Drag, ray: Ray) -> Vec3 {
    drag.follow(&camera(), ray).translation()
}

#[test]
fn on_a_plane_it_goes_all_the_way_round_the_hand() {
    let mut drag = grabbed(Constraint::plane(Vec3::Y), [0.0, -1.0, -2.0]);
    assert_near(moved(&mut drag, toward(Vec3::ZERO, [3.0, -1.0, 5.0])), [3.0, 0.0, 7.0], 1e-12);
    assert_near(moved(&mut drag, ray([1.0, 1.0, 1.0], -Vec3::Y)), [1.0, 0.0, 3.0], 1e-12);
    // Above the horizon it stays, and so it does for a pixel.
    assert_near(moved(&mut drag, ray(Vec3::ZERO, Vec3::Y)), [1.0, 0.0, 3.0], 1e-12);
    assert_near(drag.follow(&camera(), pixel(400, 300)).translation(), [1.0, 0.0, 3.0], 1e-12);
    assert_eq!(moved(&mut drag, toward(Vec3::ZERO, [0.0, -1.0, -2.0])), Vec3::ZERO);
}

#[test]
fn along_an_axis_it_follows_a_swing_of_more_than_a_right_angle() {
    let mut drag = grabbed(Constraint::axis(Vec3::X), [-4.0, 0.0, 2.0]);
    assert_near(moved(&mut drag, toward(Vec3::ZERO, [6.0, 0.0, 2.0])), [10.0, 0.0, 0.0], 1e-12);
    assert_near(moved(&mut drag, toward(Vec3::ZERO, [6.0, 3.0, 2.0])), [10.0, 0.0, 0.0], 1e-12);
    // A ray of length 5.2 reaches the line up to x = √(5.2² - 2²) = 4.8.
    let away = toward(Vec3::ZERO, [1.0, 0.0, -1.0]).with_range(0.0..=5.2).unwrap();
    assert_near(moved(&mut drag, away), [8.8, 0.0, 0.0], 1e-12);
}

#[test]
fn an_axis_that_is_end_on_to_the_ray_follows_a_push_or_a_lift() {
    let mut drag = grabbed(Constraint::axis(Vec3::X), [4.0, 0.0, 0.0]);
    assert_near(moved(&mut drag, ray([0.5, 0.0, 0.0], Vec3::X)), [0.5, 0.0, 0.0], 1e-12);
    // A quarter of a radian, at a distance of 4.
    assert_near(moved(&mut drag, ray(Vec3::ZERO, [1.0, libm::tan(0.25), 0.0])), [1.0, 0.0, 0.0], 1e-12);
}

#[test]
fn a_free_drag_keeps_its_distance_from_the_hand() {
    let mut drag = grabbed(Constraint::ViewPlane, [0.0, 0.0, -4.0]);
    assert_near(moved(&mut drag, ray(Vec3::ZERO, Vec3::Z)), [0.0, 0.0, 8.0], 1e-12);
    assert_near(moved(&mut drag, ray([1.0, 2.0, 3.0], -Vec3::Z)), [1.0, 2.0, 3.0], 1e-12);
}

#[test]
fn a_ray_steers_round_a_circle_or_rolls_it() {
    let mut facing = grabbed(Constraint::around([0.0, 0.0, 4.0], Vec3::Z), [1.0, 0.0, 4.0]);
    let angles = [[0.0, 2.0, 4.0], [-1.0, -1.0, 4.0], [1.0, 0.0, 4.0]]
        .map(|at| facing.follow(&camera(), toward(Vec3::ZERO, at)).angle().to_degrees());
    assert_near(angles.into(), [90.0, 225.0, 360.0], 1e-9);

    // The near side is 3 away and has a radius of 1, so a swing of 10° to the right rolls it by 30°.
    let mut edge_on = grabbed(Constraint::around([0.0, 0.0, -4.0], Vec3::Y), [0.0, 0.0, -3.0]);
    assert_close(edge_on.follow(&camera(), ray(Vec3::ZERO, heading(10.0))).angle().to_degrees(), 30.0, 1e-9);
}

#[test]
fn a_foot_keeps_its_angle_below_a_crosshair_that_turns_round() {
    let floor = scene_of([Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap())]);
    let foot = Vec3::new(0.0, -1.0, -2.0);
    let mut drag = SurfaceDrag::new(&[], &camera(), toward(Vec3::ZERO, [0.0, -0.5, -2.0]), foot).unwrap();
    for (degrees, expected) in [(0.0, foot), (90.0, [2.0, -1.0, 0.0].into()), (180.0, [0.0, -1.0, 2.0].into())] {
        let target = heading(degrees) * 2.0 - Vec3::Y * 0.5;
        let head = Camera::look_at(Vec3::ZERO, target, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
        // A controller does the same while the head looks elsewhere.
        for head in [head, camera()] {
            assert_near(drag.follow(&floor, &head, toward(Vec3::ZERO, target)).apply_to_point(foot), expected, 1e-12);
        }
    }
}

#[test]
fn a_foot_may_be_behind_the_hand() {
    let floor = scene_of([Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap())]);
    let mut drag = SurfaceDrag::new(&[], &camera(), ray(Vec3::ZERO, -Vec3::Z), [0.0, -1.0, 1.0]).unwrap();
    assert_near(drag.follow(&floor, &camera(), ray(Vec3::X, -Vec3::Z)).translation(), Vec3::X, 1e-12);
}

/// For the head, the gizmo's arrows are 4 long.
fn gizmo_at(z: f64, mode: GizmoMode) -> App {
    let mut app = App::new(Scene::new());
    app.gizmo.mode = mode;
    app.gizmo.attach(at(0.0, 0.0, z)).unwrap();
    app
}

fn pull(app: &mut App, hand: [f64; 3], from: [f64; 3], to: [f64; 3]) -> (GizmoPart, Matrix4) {
    app.play(&[point(hand, from), SQUEEZE, point(hand, to), LET_GO]);
    let last = app.edits.last().expect("no handle was taken");
    assert_eq!(last.phase, Phase::Finish);
    (last.part, last.world_from_local)
}

#[test]
fn the_gizmo_has_the_heads_size_from_wherever_the_ray_comes() {
    // From straight below, the triangles that face the head are edge-on.
    for hand in [[0.3, -0.4, 0.0], [3.0, -1.0, -8.0], [0.0, 20.0, -30.0]] {
        let mut app = gizmo_at(-8.0, GizmoMode::Move);
        let part_at = |x| app.gizmo.pick(&app.camera, toward(hand, [x, 0.0, -8.0])).map(|(part, _)| part);
        assert_eq!([3.9, 5.0].map(part_at), [Some(GizmoPart::Move(Axis::X)), None], "{hand:?}");
        let (part, moved) = pull(&mut app, hand, [3.0, 0.0, -8.0], [43.0, 0.0, -8.0]);
        assert_eq!(part, GizmoPart::Move(Axis::X));
        assert_near(moved.translation(), [40.0, 0.0, -8.0], 1e-9);
    }
}

#[test]
fn a_ray_has_a_degree_to_spare_on_the_gizmo() {
    // From 100 away, a degree is 1.75 units, and the arrow's shaft is 0.06 thick to each side.
    let app = gizmo_at(-8.0, GizmoMode::Move);
    let found = [-1.7, -1.9].map(|y| app.gizmo.pick(&app.camera, ray([2.5, y, 92.0], -Vec3::Z)).map(|(part, _)| part));
    assert_eq!(found, [Some(GizmoPart::Move(Axis::X)), None]);
}

#[test]
fn a_ray_turns_and_scales_with_the_gizmo_also_behind_the_head() {
    for z in [-8.0, 8.0] {
        // The ring's radius is 3.6.
        let (part, turned) = pull(&mut gizmo_at(z, GizmoMode::Rotate), [0.0; 3], [2.88, 2.16, z], [-2.16, 2.88, z]);
        assert_eq!(part, GizmoPart::Rotate(Axis::Z));
        assert_near(turned.transform_vector(Vec3::X), Vec3::Y, 1e-9);

        let (part, scaled) = pull(&mut gizmo_at(z, GizmoMode::Scale), [1.0, -1.0, 0.0], [0.0, 3.0, z], [0.0, 6.0, z]);
        assert_eq!(part, GizmoPart::Scale(Axis::Y));
        assert_near(scaled.transform_vector([1.0; 3]), [1.0, 2.0, 1.0], 1e-9);
    }
}
