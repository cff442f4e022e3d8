//! Dragging over surfaces.

use raypick::interact::{Steps, SurfaceDrag};
use raypick::{Object, Options, Plane, Presence, Scene, Shape, Vec3};

use crate::support::*;

/// On the floor, seen at pixel (400, 300).
const FOOT: Vec3 = Vec3::new(0.0, -1.0, -2.0);

/// A floor at y = -1, and a wall at z = -4 that is 3 high and wide each way.
fn room() -> Scene {
    let mut scene = scene_of([quad(3.0, -4.0)]);
    scene.insert(Shape::Plane(Plane::new(FOOT, Vec3::Y).unwrap()), at(0.0, 0.0, 0.0)).unwrap();
    scene
}

/// Grabbed 20 pixels above the foot.
fn grabbed() -> SurfaceDrag {
    SurfaceDrag::new(&[], &camera(), pixel(400, 280), FOOT).unwrap()
}

#[test]
fn the_foot_goes_from_floor_to_wall_and_holds_over_nothing() {
    let (scene, mut drag) = (room(), grabbed());
    let mut foot = |x, y| drag.follow(&scene, &camera(), pixel(x, y)).apply_to_point(FOOT);
    assert_near(foot(400, 280), FOOT, 1e-12);
    assert_near(foot(500, 280), [1.0, -1.0, -2.0], 1e-12);
    assert_near(foot(450, 130), [1.0, 1.0, -4.0], 1e-12);
    assert_near(foot(790, 30), [1.0, 1.0, -4.0], 1e-12);
}

#[test]
fn what_is_carried_never_climbs_on_itself() {
    let mut scene = room();
    let lamp = scene.insert(Shape::sphere(FOOT, 0.5), at(0.0, 0.0, 0.0)).unwrap();
    let excluded = [scene.insert(quad(9.0, -1.0), at(0.0, 0.0, 0.0)).unwrap()];
    let mut drag = SurfaceDrag::new(&[lamp], &camera(), pixel(400, 280), FOOT).unwrap();
    for x in [410, 420, 430] {
        let motion = drag.follow(scene.query(Options::new().excluding(&excluded)), &camera(), pixel(x, 280));
        assert_near(motion.translation(), Vec3::X * (f64::from(x - 400) / 100.0), 1e-12);
        scene.set_transform(lamp, motion.apply(at(0.0, 0.0, 0.0))).unwrap();
    }
}

#[test]
fn up_turns_to_point_out_of_the_surface() {
    for up in [Vec3::Y, Vec3::Z, -Vec3::Z] {
        let motion = grabbed().with_up(up).unwrap().follow(&room(), &camera(), pixel(450, 130));
        assert_near(motion.apply_to_point(FOOT + up), [1.0, 1.0, -3.0], 1e-12);
    }
}

#[test]
fn a_snapped_foot_stays_on_a_curved_surface() {
    let scene = scene_of([Shape::sphere([0.0, 0.0, -9.0], 5.0)]);
    let mut drag = grabbed().with_steps(Steps { distance: 3.0, ..Steps::NONE });
    // The pointer finds about (2.7, -1, -4.9). The nearest step is x = 3, y = -1, where z = -9 + √15.
    let foot = drag.follow(&scene, &camera(), pixel(510, 220)).apply_to_point(FOOT);
    assert_near(foot, [3.0, -1.0, -9.0 + 15f64.sqrt()], 1e-9);
}

#[test]
fn the_foot_stands_on_what_is_drawn() {
    let floor = |height| Object::new(Shape::Plane(Plane::new(Vec3::Y * height, Vec3::Y).unwrap()));
    let scene = scene_of([
        floor(-1.0).with_presence(Presence::Blocker),
        floor(-0.75).with_presence(Presence::PickOnly),
        floor(-1.25).on_top(),
    ]);
    for steps in [Steps::NONE, Steps::NONE.with_distance(1.0)] {
        let mut drag = grabbed().with_steps(steps);
        assert_near(drag.follow(&scene, &camera(), pixel(500, 280)).apply_to_point(FOOT), [1.0, -1.0, -2.0], 1e-12);
        assert_close(drag.resting_on().unwrap().distance, 6f64.sqrt(), 1e-12);
    }
}
