//! The events of pointers that have a ray and no pixel.

use raypick::interact::{Aim, Button, EventKind, Input, PointerId};
use raypick::{Angle, Camera, Lens, Lines, Object, Points, Ray, Scene, Vec3, Viewport};

use crate::app::{App, DOWN, MOUSE, UP, story, to};
use crate::support::*;
use crate::{HAND, LET_GO, SQUEEZE, heading, point};

const CLICK: &str = "Enter 0, Press 0, Release 0, Click 0";
const DRAG: &str = "Enter 0, Press 0, DragStart 0, Drag 0, Release 0, DragEnd 0";

fn turned(degrees: f64) -> Input {
    point(Vec3::ZERO, heading(degrees))
}

#[test]
fn a_swing_beyond_the_threshold_is_a_drag_and_no_click() {
    let swing = |degrees, threshold| {
        let mut app = App::new(scene_of([wall()]));
        app.pointers.thresholds.ray_drag = threshold;
        story(&app.frame(&[turned(0.0), SQUEEZE, turned(degrees), LET_GO]))
    };
    let usual = App::new(Scene::new()).pointers.thresholds.ray_drag;
    assert_eq!([31.0, 2.001, 1.999].map(|degrees| swing(degrees, usual)), [DRAG, DRAG, CLICK]);
    assert_eq!([31.0, 29.0].map(|degrees| swing(degrees, Angle::degrees(30.0))), [DRAG, CLICK]);
}

#[test]
fn a_shift_without_a_turn_counts_by_the_angle_that_it_spans() {
    // At a distance of 4, a turn of 2° moves the tip by 8 sin 1° = 0.1396.
    for direction in [Vec3::X, Vec3::Y, Vec3::Z] {
        let shift = |by: f64| {
            let shifted = Input::Aim(HAND, ray(direction * by, -Vec3::Z));
            story(&App::new(scene_of([wall()])).frame(&[turned(0.0), SQUEEZE, shifted, LET_GO]))
        };
        assert_eq!([0.139, 0.14].map(shift), [CLICK, DRAG]);
    }
    // Over nothing, the tip is the end of the range: 20 sin 1° = 0.349.
    let drags = |by: f64| {
        let short = |x| Input::Aim(HAND, ray([x, 0.0, 0.0], -Vec3::Z).with_range(0.0..=10.0).unwrap());
        story(&App::new(Scene::new()).frame(&[short(0.0), SQUEEZE, short(by), LET_GO])).contains("Drag")
    };
    assert_eq!([0.34, 0.36].map(drags), [false, true]);
}

#[test]
fn a_crosshair_drags_when_its_camera_turns() {
    let mut app = App::new(scene_of([wall()]));
    let mut events = Vec::new();
    for (degrees, button) in [(0.0, DOWN), (31.0, UP)] {
        app.camera = Camera::look_at(Vec3::ZERO, heading(degrees), Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
        events.extend(app.frame(&[Input::Aim(MOUSE, app.camera.ray(CENTER).unwrap()), button]));
    }
    assert_eq!(story(&events), DRAG);
    let last = events.last().unwrap();
    // 4 tan 31°.
    assert_near(last.hit.unwrap().point, [2.403_442, 0.0, -4.0], 1e-6);
    let [x, y] = app.camera.viewport().physical(last.pixel);
    assert_near(Vec3::new(x, y, 0.0), [400.0, 200.0, 0.0], 1e-9);
}

#[test]
fn a_ray_hovers_and_drops_behind_the_head() {
    let mut app = App::new(scene_of([quad(1.0, 3.0), quad(50.0, 6.0)]));
    let hand = [0.0, -4.0, 0.0];
    let [enter, _] = app.frame(&[point(hand, [0.0, 0.0, 3.0])])[..] else { panic!("expected Enter and Move") };
    assert_eq!((enter.kind, enter.aim), (EventKind::Enter, Aim::Ray(ray(hand, [0.0, 4.0, 3.0]))));
    assert_close(enter.hit.unwrap().distance, 5.0, 1e-12);
    assert!(!app.camera.viewport().contains(enter.pixel));

    let events = app.frame(&[SQUEEZE, point(hand, [0.5, 0.0, 3.0]), LET_GO]);
    assert_eq!(story(&events), "Press 0, DragStart 0, Drag 0, Release 0, Drop 1, DragEnd 0");
    assert_near(events[4].hit.unwrap().point, [1.0, 4.0, 6.0], 1e-12);
    assert_eq!(story(&app.frame(&[Input::Leave(HAND)])), "Leave 0");
}

#[test]
fn its_pixel_is_where_the_head_sees_its_tip() {
    let mut app = App::new(scene_of([wall()]));
    let [x, y] = camera().viewport().physical(app.frame(&[point([1.0, -1.0, 0.0], [2.0, 1.0, -4.0])])[0].pixel);
    assert_near(Vec3::new(x, y, 0.0), [500.0, 150.0, 0.0], 1e-9);
}

#[test]
fn a_ray_reaches_as_far_as_its_range_and_not_as_the_camera() {
    let hit = |z, range| {
        let mut app = App::new(scene_of([quad(1.0, z)]));
        app.frame(&[Input::Aim(HAND, ray(Vec3::ZERO, -Vec3::Z).with_range(range).unwrap())]);
        app.pointers.hit(HAND).is_some()
    };
    let ranges = [0.0..=3.9, 0.0..=4.1, 4.1..=9.0, 9.0..=1.0, f64::INFINITY..=f64::NEG_INFINITY];
    assert_eq!(ranges.map(|range| hit(-4.0, range)), [false, true, false, false, false]);
    assert_eq!([-500.0, 1.0].map(|z| hit(z, f64::NEG_INFINITY..=f64::INFINITY)), [true, false]);
}

#[test]
fn lines_and_points_are_reached_within_the_cone_whatever_the_head_sees() {
    let lenses = [lens(), Lens::perspective(Angle::degrees(0.5)), Lens::orthographic(3.0)];
    for (lens, forward) in lenses.into_iter().flat_map(|lens| [Vec3::Z, Vec3::Y, -Vec3::X].map(|it| (lens, it))) {
        let side = forward.any_perpendicular();
        let across = side.cross(forward);
        let reaches = |cone: Option<f64>, degrees: f64| {
            let place = forward * 10.0 + side * (10.0 * libm::tan(degrees.to_radians()));
            let ends = [place - across, place + across].map(Vec3::to_array);
            let scenes = [
                scene_of([Points::new([place.to_array()]).unwrap()]),
                scene_of([Lines::strip(ends, raypick::Indices::None).unwrap()]),
            ];
            scenes.map(|scene| {
                let mut app = App::new(scene);
                app.camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(4000, 2000)).unwrap();
                app.pointers.cone = cone.map_or(app.pointers.cone, Angle::degrees);
                app.frame(&[point(Vec3::ZERO, forward)]);
                app.pointers.hit(HAND).inspect(|hit| assert_near(hit.point, place, 1e-5)).is_some()
            })
        };
        let found = [reaches(None, 0.99), reaches(None, 1.1), reaches(Some(10.0), 9.9), reaches(Some(10.0), 10.1)];
        assert_eq!(found, [[true; 2], [false; 2], [true; 2], [false; 2]], "{lens:?} {forward}");
    }
}

#[test]
fn a_point_in_the_cone_is_hidden_from_the_ray_and_not_from_the_head() {
    let mut scene = scene_of([Points::new([[0.05, 0.0, -8.0]]).unwrap()]);
    scene.insert(Object::new(wall()).with_id(1), at(0.0, 0.0, 0.0)).unwrap();
    let mut app = App::new(scene);
    let events = app.play(&[point(Vec3::ZERO, -Vec3::Z), point(Vec3::Z * -16.0, Vec3::ZERO)]);
    assert_eq!(story(&events), "Enter 1, Leave 1, Enter 0");
}

#[test]
fn a_double_click_is_by_one_controller_within_twice_the_threshold() {
    let doubles = |second: PointerId, degrees| {
        let aim = Input::Aim(second, Ray::new(Vec3::ZERO, heading(degrees)).unwrap());
        let again = [aim, Input::Press(second, Button::Primary), Input::Release(second, Button::Primary)];
        story(&App::new(scene_of([wall()])).frame(&[[turned(0.0), SQUEEZE, LET_GO], again].concat())).contains("Double")
    };
    assert_eq!([doubles(HAND, 3.9), doubles(HAND, 4.1), doubles(PointerId::Pen(2), 0.0)], [true, false, false]);
}

#[test]
fn a_change_between_a_pixel_and_a_ray_cancels_the_press() {
    let mut app = App::new(scene_of([wall()]));
    let locked = Input::Aim(MOUSE, ray(Vec3::ZERO, -Vec3::Z));
    assert_eq!(story(&app.frame(&[to(400, 200), DOWN, locked, UP])), "Enter 0, Press 0, Cancel 0");
    assert_eq!(story(&app.frame(&[DOWN, to(400, 200), UP])), "Press 0, Cancel 0");
}
