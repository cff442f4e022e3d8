//! Edits as a translation, a rotation and a scale under a parent.

use fastrand::Rng;
use raypick::interact::{GizmoMode, GizmoSpace, Input, Motion, Phase, Trs};
use raypick::{Angle, Matrix4, Scene, Vec3};

use crate::app::{App, DOWN, UP, to};
use crate::support::*;

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;
const HALF_ROOT_2: f64 = std::f64::consts::FRAC_1_SQRT_2;

#[track_caller]
fn assert_rotation(found: Trs, expected: [f64; 4]) {
    (0..4).for_each(|index| assert_close(found.rotation[index], expected[index], 1e-9));
}

#[track_caller]
fn assert_same(found: Matrix4, expected: Matrix4) {
    for corner in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
        assert_near(found.transform_point(corner), expected.transform_point(corner), 1e-9);
    }
}

/// The gizmo stands in the middle of the picture, where 25 pixels are one unit.
fn attached(mode: GizmoMode, parent_scale: [f64; 3], local: Trs) -> App {
    let mut app = App::new(Scene::new());
    app.gizmo.mode = mode;
    app.gizmo.attach_in_parent(at(0.0, 0.0, -8.0) * Matrix4::from_scale(parent_scale), local).unwrap();
    app
}

fn pull(app: &mut App, from: Input, to: Input) -> Trs {
    app.play(&[from, DOWN, to, UP]);
    app.edits.last().expect("no handle was taken").local.unwrap()
}

/// On the ring around z, so many degrees counter-clockwise from the right.
fn on_ring(degrees: f64) -> Input {
    let (sin, cos) = Angle::degrees(degrees).sin_cos();
    to(400.0 + 90.0 * cos, 200.0 - 90.0 * sin)
}

#[test]
fn a_turn_under_an_uneven_parent_changes_only_the_rotation() {
    let start = Trs { scale: Vec3::new(2.0, -1.0, 0.0), ..Trs::IDENTITY };
    let mut app = attached(GizmoMode::Rotate, [3.0, 1.0, 0.5], start);
    let local = pull(&mut app, on_ring(15.0), on_ring(75.0));
    assert_rotation(local, [0.0, 0.0, 0.5, HALF_ROOT_3]);
    assert_eq!((local.translation, local.scale), (start.translation, start.scale));
    // The child's x is (2 cos 60°, 2 sin 60°, 0) in the parent, which triples the first.
    assert_near(app.edits[2].world_from_local.transform_point(Vec3::X), [3.0, 2.0 * HALF_ROOT_3, -8.0], 1e-9);

    // The next drag goes on from there.
    assert_rotation(pull(&mut app, on_ring(15.0), on_ring(45.0)), [0.0, 0.0, HALF_ROOT_2, HALF_ROOT_2]);
}

#[test]
fn under_a_mirror_the_child_still_turns_with_the_pointer() {
    for (parent, sign) in [([-2.0, 2.0, 1.0], -1.0), ([2.0, 2.0, -1.0], 1.0), ([-2.0, -2.0, 1.0], 1.0)] {
        let mut app = attached(GizmoMode::Rotate, parent, Trs::IDENTITY);
        assert_rotation(pull(&mut app, on_ring(30.0), on_ring(120.0)), [0.0, 0.0, sign * HALF_ROOT_2, HALF_ROOT_2]);
        assert_near(app.edits[2].world_from_local.transform_vector(Vec3::X), Vec3::Y * parent[0], 1e-9);
    }
}

#[test]
fn a_local_ring_turns_about_the_childs_own_axis_however_the_parent_shears_it() {
    // The child is turned 60° about y, so its z is (sin 60°, 0, cos 60°) in the parent.
    let start = Trs::new(Vec3::ZERO, [0.0, 0.5, 0.0, HALF_ROOT_3], Vec3::splat(1.0));
    let parent = Matrix4::from_scale([3.0, 1.0, 0.5]);
    let turn = Motion::turning(Vec3::ZERO, [3.0 * HALF_ROOT_3, 0.0, 0.25], Angle::degrees(180.0));
    // (0, 1/2, 0, √3/2) times (0, 0, 1, 0).
    assert_rotation(turn.apply_to_trs(parent, start).unwrap(), [0.5, 0.0, HALF_ROOT_3, 0.0]);
}

#[test]
fn a_move_is_in_the_parents_units_and_a_knob_scales_one_axis_with_its_sign() {
    let start = Trs::new(Vec3::ZERO, [0.0, 0.0, HALF_ROOT_2, HALF_ROOT_2], [-1.0, 3.0, 1.0]);
    let moved = pull(&mut attached(GizmoMode::Move, [-4.0, 1.0, 0.5], start), to(460, 200), to(510, 200));
    assert_near(moved.translation, [-0.5, 0.0, 0.0], 1e-12);
    assert_eq!((moved.rotation, moved.scale), (start.rotation, start.scale));

    // The child's x is turned to +y, and its negative scale points it down the screen.
    let scaled = pull(&mut attached(GizmoMode::Scale, [-4.0, 1.0, 0.5], start), to(400, 260), to(400, 320));
    assert_near(scaled.scale, [-2.0, 3.0, 1.0], 1e-9);
    assert_eq!(scaled.rotation, start.rotation);
}

#[test]
fn cancelling_gives_the_start_back_bit_for_bit() {
    let start = Trs::new(Vec3::ZERO, [0.0, 0.0, 0.3, 0.7], [0.1, 0.2, 0.3]);
    let mut app = attached(GizmoMode::Rotate, [3.0, 1.0, 0.5], start);
    app.gizmo.space = GizmoSpace::Local;
    app.play(&[on_ring(45.0), DOWN, on_ring(100.0), Input::CancelAll]);
    let [first, changed, last] = app.edits[..] else { panic!("expected three edits") };
    assert_ne!(changed.local, Some(start));
    assert_eq!((last.phase, last.local, last.world_from_local), (Phase::Cancel, Some(start), first.world_from_local));
}

#[test]
fn where_nothing_would_shear_it_agrees_with_the_matrices() {
    let random = &mut Rng::with_seed(17);
    for _ in 0..300 {
        let signs = Vec3::from([(); 3].map(|()| if random.bool() { 1.0 } else { -1.0 }));
        let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(360.0 * random.f64()));
        let even = at(1.0, 2.0, 3.0) * turn * Matrix4::from_scale(signs * (0.2 + 3.0 * random.f64()));
        let sheared = random_transform(random, 3.0) * random_transform(random, 3.0);
        let rotation = [(); 4].map(|()| random.f64() - 0.5);
        let start = Trs::new(random_point(random, 3.0), rotation, random_point(random, 2.0));
        let (pivot, axis) = (random_point(random, 3.0), random_point(random, 1.0));
        for (parent, motion) in [
            (even, Motion::turning(pivot, axis, Angle::degrees(1000.0 * (random.f64() - 0.5)))),
            (sheared, Motion::moving(pivot)),
            (sheared, Motion::scaling(pivot, 4.0 * (random.f64() - 0.5))),
        ] {
            assert_same(
                parent * motion.apply_to_trs(parent, start).unwrap().to_matrix(),
                motion.apply(parent * start.to_matrix()),
            );
        }
    }
}

#[test]
fn the_callers_quaternions_pass_in_and_out() {
    let (translation, rotation, scale) =
        (glam::vec3(1.0, 2.0, 3.0), glam::Quat::from_xyzw(0.5, -0.5, 0.5, 0.5), glam::vec3(2.0, -1.0, 4.0));
    let local = Trs::new(translation, rotation, scale);
    assert_eq!(local.to_quaternion::<glam::Quat, _>(), rotation);
    assert_eq!(
        local.to_matrix().to::<glam::Mat4, _>(),
        glam::Mat4::from_scale_rotation_translation(scale, rotation, translation)
    );

    let theirs = nalgebra::Quaternion::new(0.5f32, 0.5, -0.5, 0.5);
    assert_eq!(Trs::new(translation, theirs, scale), local);
}

#[test]
fn a_flat_parent_or_a_rotation_of_no_length_is_refused() {
    let (flat, mut app) = (Matrix4::from_scale([1.0, 0.0, 1.0]), App::new(Scene::new()));
    let unturned = Trs { rotation: [0.0; 4], ..Trs::IDENTITY };
    for (parent, local, message) in [
        (flat, Trs::IDENTITY, "the parent's transform has no inverse"),
        (Matrix4::IDENTITY, unturned, "the local rotation is zero or not finite"),
        (Matrix4::IDENTITY, Trs { scale: Vec3::splat(f64::NAN), ..Trs::IDENTITY }, "the local scale is not finite"),
    ] {
        assert!(app.gizmo.attach_in_parent(parent, local).unwrap_err().to_string().starts_with(message));
        assert!(Motion::NONE.apply_to_trs(parent, local).unwrap_err().to_string().starts_with(message));
    }
    assert!(!app.gizmo.is_attached() && app.scene.insert(wall(), unturned).is_err());
}
