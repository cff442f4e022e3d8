//! Pinch, twist and pan.

use raypick::interact::{Button, Event, EventKind, FingerMotion, Gesture, Input, Phase, PointerId::Touch};
use raypick::{Camera, Pixel, Vec3, Viewport};

use crate::app::{App, DOWN, story, to};
use crate::support::*;

fn app() -> App {
    let mut app = App::new(scene_of([wall()]));
    app.pointers.gestures = true;
    app
}

fn slide(finger: u64, x: i32, y: i32) -> Vec<Input> {
    vec![Input::Move(Touch(finger), pixel(x, y))]
}

fn land(finger: u64, x: i32, y: i32) -> Vec<Input> {
    [slide(finger, x, y), vec![Input::Press(Touch(finger), Button::Primary)]].concat()
}

fn lift(finger: u64) -> Vec<Input> {
    vec![Input::Release(Touch(finger), Button::Primary), Input::Leave(Touch(finger))]
}

fn gestures(events: &[Event]) -> Vec<Gesture> {
    events.iter().filter_map(|event| if let EventKind::Gesture(it) = event.kind { Some(it) } else { None }).collect()
}

fn phases(events: &[Event]) -> Vec<Phase> {
    gestures(events).iter().map(|gesture| gesture.phase).collect()
}

#[track_caller]
fn assert_motion(found: FingerMotion, pinch: f64, degrees: f64, pan: [f64; 2]) {
    assert_close(found.pinch, pinch, 1e-12);
    assert_close(found.twist.to_degrees(), degrees, 1e-9);
    assert_eq!(found.pan, pan);
}

#[test]
fn two_fingers_pinch_twist_and_pan_in_logical_pixels() {
    let mut app = app();
    app.camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400).with_scale(2)).unwrap();
    let events = app.frame(&[land(1, 400, 200), land(2, 500, 200)].concat());
    assert_eq!(story(&events), "Enter 0, Press 0, Cancel 0, Leave 0, Gesture");
    let start = events.last().unwrap();
    assert_eq!((start.pixel, gestures(&events)[0].fingers), (Pixel::logical(225, 100), [Touch(1), Touch(2)]));
    assert_near(start.hit.unwrap().point, [1.0, 0.0, -4.0], 1e-12);

    // The second finger is now 200 above the first.
    let [change] = gestures(&app.frame(&[slide(1, 470, 340), slide(2, 470, 140)].concat()))[..] else { panic!() };
    assert_motion(change.since_start, 2.0, 90.0, [10.0, 20.0]);
    assert!(app.frame(&[]).is_empty());

    // And now 300 to its left.
    let events = app.frame(&[slide(2, 170, 340), lift(2), lift(1)].concat());
    assert_eq!((story(&events), phases(&events)), ("Gesture, Gesture".into(), vec![Phase::Change, Phase::Finish]));
    assert_motion(gestures(&events)[0].since_last, 1.5, 90.0, [-75.0, 50.0]);
    assert_motion(gestures(&events)[1].since_start, 3.0, 180.0, [-65.0, 70.0]);
    assert_eq!(gestures(&events)[1].since_last, FingerMotion::NONE);
}

#[test]
fn a_twist_counts_whole_turns_within_one_update_and_a_cancel_undoes_it() {
    let mut app = app();
    let round = [slide(2, 400, 300), slide(2, 300, 200), slide(2, 400, 100), slide(2, 600, 200)].concat();
    let events = app.frame(&[land(1, 400, 200), land(2, 500, 200), round].concat());
    assert_motion(gestures(&events)[1].since_start, 2.0, -360.0, [50.0, 0.0]);

    let [cancel] = gestures(&app.frame(&[Input::Cancel(Touch(1))]))[..] else { panic!() };
    assert_eq!((cancel.phase, cancel.since_start), (Phase::Cancel, FingerMotion::NONE));
    assert_motion(cancel.since_last, 0.5, 360.0, [-50.0, 0.0]);
}

#[test]
fn a_gesture_cancels_a_drag_and_its_fingers_click_nothing() {
    let mut app = app();
    app.frame(&[land(1, 400, 200), slide(1, 450, 200)].concat());
    let events = app.frame(&[land(2, 500, 200), lift(2), slide(1, 100, 100), lift(1)].concat());
    assert_eq!(story(&events), "Cancel 0, Leave 0, Gesture, Gesture");
    assert_eq!(story(&app.frame(&[land(1, 9, 9), lift(1)].concat())), "Enter 0, Press 0, Release 0, Click 0, Leave 0");
}

#[test]
fn a_third_finger_does_nothing_and_a_finger_that_lands_again_starts_afresh() {
    let mut app = app();
    app.frame(&[land(1, 400, 200), land(2, 500, 200)].concat());
    assert!(app.frame(&[land(3, 100, 100), slide(3, 200, 200), lift(3)].concat()).is_empty());
    let events = app.frame(&[lift(1), land(4, 500, 300), slide(4, 500, 250)].concat());
    assert_eq!(phases(&events), [Phase::Finish, Phase::Start, Phase::Change]);
    assert_eq!(gestures(&events)[2].fingers, [Touch(2), Touch(4)]);
    assert_motion(gestures(&events)[2].since_start, 0.5, 0.0, [0.0, -25.0]);
}

#[test]
fn fingers_that_land_on_one_spot_give_finite_numbers() {
    let events = app().frame(&[land(1, 400, 200), land(2, 400, 200), slide(2, 400, 210)].concat());
    assert_motion(gestures(&events)[1].since_start, 10.0, 0.0, [0.0, 5.0]);
}

#[test]
fn the_mouse_and_fingers_on_the_ui_or_in_another_viewport_make_no_gesture() {
    let on_ui = [vec![Input::OverUi(Touch(2), true)], land(2, 500, 200)].concat();
    for other in [vec![to(500, 200), DOWN], on_ui, land(2, 900, 200)] {
        for inputs in [[land(1, 400, 200), other.clone()], [other, land(1, 400, 200)]] {
            let story = story(&app().frame(&[inputs.concat(), lift(1)].concat()));
            assert!(story.contains("Click 0") && !story.contains("Gesture"), "{story}");
        }
    }
}

#[test]
fn unless_gestures_are_asked_for_each_finger_drags_on_its_own() {
    let mut app = App::new(scene_of([wall()]));
    let events = app.frame(&[land(1, 400, 200), land(2, 500, 200), slide(1, 300, 200), slide(2, 600, 200)].concat());
    assert_eq!(story(&events), "Enter 0, Press 0, Enter 0, Press 0, DragStart 0, Drag 0, DragStart 0, Drag 0");
}
