//! Which events come of which input.

use std::time::Duration;

use raypick::interact::{Button, EventKind, Input, PointerId};
use raypick::{Camera, Object, Options, Scene, Vec3, Viewport};

use super::{App, DOWN, MOUSE, UP, story, to};
use crate::support::*;

/// Object 0 is a square that covers x from 300 to 500 and y from 100 to 300. Object 1 is the wall behind it.
fn square_and_wall() -> App {
    App::new(scene_of([quad(1.0, -2.0), wall()]))
}

/// The same, with the pointer already over the square.
fn hovering() -> App {
    let mut app = square_and_wall();
    assert_eq!(story(&app.play(&[to(400, 200)])), "Enter 0");
    app
}

fn tap(finger: u64, x: i32) -> [Input; 4] {
    let (finger, button) = (PointerId::Touch(finger), Button::Primary);
    [
        Input::Move(finger, pixel(x, 200)),
        Input::Press(finger, button),
        Input::Release(finger, button),
        Input::Leave(finger),
    ]
}

#[test]
fn a_press_is_a_click_or_a_drag_and_never_both() {
    for run in [App::play, App::frame] {
        let mut app = App::new(scene_of([wall()]));
        let events = run(&mut app, &[to(100, 200), DOWN, to(102, 200), UP]);
        assert_eq!(story(&events), "Enter 0, Press 0, Release 0, Click 0");

        let there_and_back = story(&run(&mut app, &[to(100, 200), DOWN, to(160, 200), to(100, 200), UP]));
        assert_eq!(there_and_back.replace(" Drag 0,", ""), "Press 0, DragStart 0, Release 0, DragEnd 0");
    }
}

#[test]
fn the_threshold_is_in_logical_pixels_and_wider_for_a_finger() {
    let mut app = App::new(scene_of([wall()]));
    app.camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400).with_scale(2)).unwrap();
    assert_eq!(story(&app.play(&[to(100, 200), DOWN, to(108, 200)])), "Enter 0, Press 0");
    assert_eq!(story(&app.play(&[to(109, 200)])), "DragStart 0, Drag 0");

    let [land, press, ..] = tap(1, 100);
    assert_eq!(story(&app.play(&[land, press, tap(1, 120)[0]])), "Enter 0, Press 0");
    assert_eq!(story(&app.play(&[tap(1, 121)[0]])), "DragStart 0, Drag 0");
}

#[test]
fn a_lost_release_cancels_once_and_presses_afresh() {
    let mut app = hovering();
    app.play(&[DOWN, to(450, 200)]);
    assert_eq!(story(&app.play(&[DOWN, UP])), "Cancel 0, Press 0, Release 0, Click 0");
}

#[test]
fn a_second_button_cancels_the_drag_and_does_nothing_else() {
    let mut app = hovering();
    let chord = [Input::Press(MOUSE, Button::Secondary), Input::Release(MOUSE, Button::Secondary), UP];
    app.play(&[DOWN, to(450, 200)]);
    assert_eq!(story(&app.play(&chord)), "Cancel 0");
    let kinds: Vec<_> = app.play(&[to(460, 200)]).iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Move]);
}

#[test]
fn leaving_the_window_leaves_the_object_once() {
    let mut app = App::new(scene_of([wall()]));
    assert_eq!(story(&app.play(&[to(799, 200), Input::Leave(MOUSE), Input::Leave(MOUSE)])), "Enter 0, Leave 0");
    assert_eq!((app.pointers.hovered(MOUSE), app.pointers.hit(MOUSE)), (None, None));
}

#[test]
fn hover_follows_the_scene_and_the_camera_under_a_still_pointer() {
    let mut app = hovering();
    assert!(app.frame(&[]).is_empty());
    let square = app.pointers.hit(MOUSE).unwrap().object;

    app.scene.set_transform(square, at(0.0, 0.0, -1.0)).unwrap();
    let [moved] = app.frame(&[])[..] else { panic!("expected one event") };
    assert_eq!((moved.kind, moved.hit.unwrap().distance), (EventKind::Move, 3.0));

    app.scene.remove(square);
    assert_eq!(story(&app.frame(&[])), "Leave 0, Enter 1");
    app.camera = Camera::look_at(Vec3::ZERO, Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    assert_eq!(story(&app.frame(&[])), "Leave 1");
}

#[test]
fn the_ui_blocks_presses_but_not_a_drag_that_crosses_it() {
    let mut app = App::new(scene_of([wall()]));
    let (onto_panel, off_panel) =
        ([to(100, 200), Input::OverUi(MOUSE, true)], [Input::OverUi(MOUSE, false), to(600, 100)]);
    assert!(app.frame(&onto_panel).is_empty());
    assert_eq!(story(&app.play(&[DOWN, UP])), "Blocked");

    app.frame(&off_panel);
    assert_near(app.play(&[DOWN])[0].hit.unwrap().point, [4.0, 2.0, -4.0], 1e-12);
    assert_eq!(story(&app.frame(&onto_panel)), "DragStart 0, Drag 0");
    assert_eq!(story(&app.frame(&off_panel)), "Drag 0");
    assert_eq!(story(&app.play(&[UP])), "Release 0, DragEnd 0");
}

#[test]
fn a_slider_dragged_out_over_the_scene_hovers_nothing() {
    let mut app = square_and_wall();
    app.frame(&[to(100, 200), Input::OverUi(MOUSE, true), DOWN]);
    assert!(app.frame(&[Input::OverUi(MOUSE, false), to(400, 200)]).is_empty());
    let right_click = [Input::Press(MOUSE, Button::Secondary), Input::Release(MOUSE, Button::Secondary)];
    assert_eq!(story(&app.play(&right_click)), "Blocked");
    assert_eq!(story(&app.play(&[UP])), "Enter 0");
}

#[test]
fn a_blocked_press_lasts_until_its_release_wherever_the_cursor_goes() {
    let onto_slider_and_out = [to(100, 200), Input::OverUi(MOUSE, true), DOWN, Input::Leave(MOUSE)];
    let mut app = square_and_wall();
    app.frame(&onto_slider_and_out);
    assert!(app.play(&[to(400, 200)]).is_empty());
    assert_eq!(story(&app.play(&[UP])), "Enter 0");

    app.frame(&onto_slider_and_out);
    assert_eq!(story(&app.play(&[UP, to(400, 200)])), "Enter 0");

    // A release that never came is made up for by the next press.
    app.frame(&onto_slider_and_out);
    assert_eq!(story(&app.play(&[to(400, 200), DOWN, UP])), "Enter 0, Press 0, Release 0, Click 0");
}

#[test]
fn a_blocked_finger_that_lifts_is_forgotten() {
    let (mut app, [outside, press, _, lift]) = (square_and_wall(), tap(1, 900));
    assert_eq!(story(&app.play(&[outside, press, lift, tap(1, 400)[0]])), "Blocked, Enter 0");
}

#[test]
fn a_drop_has_the_hit_where_it_happened() {
    let mut app = square_and_wall();
    let square = app.scene.pick(&app.camera, CENTER).unwrap().object;
    app.play(&[to(450, 200), DOWN, to(600, 100)]);
    // The square has been carried along, and covers the pointer.
    app.scene.set_transform(square, at(1.5, 1.0, 0.0)).unwrap();
    let events = app.play(&[UP]);
    assert_eq!(story(&events), "Release 0, Drop 1, DragEnd 0");
    assert_near(events[1].hit.unwrap().point, [4.0, 2.0, -4.0], 1e-12);
    assert_near(events[2].hit.unwrap().point, [2.0, 1.0, -2.0], 1e-12);
    let EventKind::Drop(grab) = events[1].kind else { unreachable!() };
    assert_near(grab.point.unwrap(), [0.5, 0.0, -2.0], 1e-12);
}

#[test]
fn nothing_is_dropped_through_the_ui() {
    let mut app = hovering();
    app.play(&[DOWN, to(100, 200), Input::OverUi(MOUSE, true)]);
    assert_eq!(story(&app.play(&[UP])), "Release 0, DragEnd 0, Leave 0");
}

#[test]
fn a_drag_keeps_its_object_over_others_and_outside_the_window() {
    let mut app = hovering();
    let events = app.play(&[DOWN, to(700, 200), Input::Leave(MOUSE), to(900, 200)]);
    assert_eq!(story(&events), "Press 0, DragStart 0, Drag 0, Drag 0");
    assert_eq!(events[2].drop_hit.unwrap().id, 1);
    assert_eq!(app.pointers.dragging(MOUSE).unwrap().pixel, CENTER);
    assert_eq!(story(&app.play(&[UP])), "Release 0, DragEnd 0, Leave 0");
}

#[test]
fn a_drag_follows_the_camera_and_is_cancelled_with_its_object() {
    let mut app = hovering();
    let square = app.play(&[DOWN, to(450, 200)])[0].target.object().unwrap();
    assert!(app.frame(&[]).is_empty());
    app.camera = Camera::look_at(Vec3::Z, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap();
    assert_eq!(story(&app.frame(&[])), "Drag 0");
    app.scene.remove(square);
    assert_eq!(story(&app.play(&[UP])), "Cancel 0, Leave 0, Enter 1");
}

#[test]
fn a_click_that_slips_off_the_rim_still_counts() {
    let events = square_and_wall().play(&[to(499, 200), DOWN, to(501, 200), UP]);
    assert_eq!(story(&events), "Enter 0, Press 0, Release 0, Click 0, Leave 0, Enter 1");
    let click = events.iter().find(|event| event.kind == EventKind::Click(Button::Primary)).unwrap();
    assert_eq!((click.pixel, click.hit.unwrap().id), (pixel(499, 200), 0));
}

#[test]
fn a_double_click_is_two_quick_clicks_in_one_place() {
    let mut app = hovering();
    let mut doubles = |pause: u64, x: i32| {
        app.time += Duration::from_millis(pause);
        story(&app.play(&[to(x, 200), DOWN, UP])).contains("Click 0, DoubleClick 0")
    };
    let found =
        [doubles(0, 400), doubles(500, 403), doubles(1, 403), doubles(501, 403), doubles(1, 450), doubles(1, 450)];
    assert_eq!(found, [false, true, false, false, false, true]);
}

#[test]
fn two_taps_are_a_double_click_although_each_is_a_new_finger() {
    let mut app = square_and_wall();
    assert_eq!(story(&app.frame(&tap(1, 400))), "Enter 0, Press 0, Release 0, Click 0, Leave 0");
    assert_eq!(story(&app.frame(&tap(2, 412))), "Enter 0, Press 0, Release 0, Click 0, DoubleClick 0, Leave 0");
}

#[test]
fn two_fingers_that_are_down_together_make_no_double_click() {
    let (first, second) = (tap(1, 400), tap(2, 415));
    for lifts in [[first, second], [second, first]] {
        for run in [App::play, App::frame] {
            let inputs = [&first[..2], &second[..2], &lifts[0][2..], &lifts[1][2..]].concat();
            let story = story(&run(&mut square_and_wall(), &inputs));
            assert!(story.matches("Click 0").count() == 2 && !story.contains("Double"), "{story}");
        }
    }
}

#[test]
fn a_long_press_is_no_part_of_a_double_click() {
    let doubles = |holds: [u64; 2]| {
        let (mut app, mut events) = (hovering(), Vec::new());
        for hold in holds {
            app.play(&[DOWN]);
            app.time += Duration::from_millis(hold);
            events = app.play(&[UP]);
            app.time += Duration::from_millis(100);
        }
        story(&events).contains("DoubleClick")
    };
    assert_eq!([[3000, 80], [80, 3000], [401, 80], [400, 400]].map(doubles), [false, false, false, true]);
}

#[test]
fn pointers_do_not_disturb_each_other_and_all_can_be_cancelled() {
    let mut app = hovering();
    app.play(&[DOWN, to(450, 200)]);
    assert_eq!(story(&app.play(&tap(1, 700))), "Enter 1, Press 1, Release 1, Click 1, Leave 1");
    app.play(&tap(2, 700)[..2]);
    assert_eq!(story(&app.play(&[Input::CancelAll, UP])), "Cancel 0, Cancel 1");
}

#[test]
fn the_background_is_clicked_and_dragged_but_only_inside_the_viewport() {
    let mut app = App::new(Scene::new());
    let events = app.play(&[to(10, 10), DOWN, UP, DOWN, to(50, 10), UP]);
    assert_eq!(story(&events), "Press, Release, Click, Press, DragStart, Drag, Release, DragEnd");
    assert_eq!(story(&app.play(&[to(900, 10), DOWN, UP])), "Blocked");
}

#[test]
fn options_decide_what_is_hovered() {
    let mut app = App::new(scene_of([Object::new(quad(1.0, -2.0)), Object::new(wall()).with_layers(2)]));
    app.pointers.push(to(400, 200), Duration::ZERO);
    assert_eq!(story(&app.pointers.update(app.scene.query(Options::new().with_layers(2)), &app.camera)), "Enter 1");
}

#[test]
fn a_position_that_is_unknown_or_not_finite_does_nothing() {
    assert!(square_and_wall().play(&[DOWN, UP, to(f64::NAN, 0), DOWN, UP]).is_empty());
    assert_eq!(story(&hovering().play(&[DOWN, to(f64::INFINITY, 0), UP])), "Press 0, Release 0, Click 0");
}
