//! winit's events.

use raypick::{Camera, Vec3, Viewport};
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceId, ElementState, MouseButton, Touch, TouchPhase, WindowEvent};

use super::{App, MOUSE, story};
use crate::support::*;

fn play(app: &mut App, events: impl IntoIterator<Item = WindowEvent>) -> String {
    events.into_iter().for_each(|event| assert!(app.pointers.push_winit(&event, app.time)));
    story(&app.frame(&[]))
}

#[test]
fn the_mouse_is_in_physical_pixels_and_a_lost_focus_cancels() {
    let (mut app, device_id) = (App::new(scene_of([wall()])), DeviceId::dummy());
    app.camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400).with_scale(2)).unwrap();
    let moved = WindowEvent::CursorMoved { device_id, position: PhysicalPosition::new(600.0, 100.0) };
    let button = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Left };

    let click = [moved, button(ElementState::Pressed), button(ElementState::Released)];
    assert_eq!(play(&mut app, click), "Enter 0, Press 0, Release 0, Click 0");
    assert_near(app.pointers.hit(MOUSE).unwrap().point, [4.0, 2.0, -4.0], 1e-12);

    let away = [button(ElementState::Pressed), WindowEvent::Focused(false), WindowEvent::CursorLeft { device_id }];
    assert_eq!(play(&mut app, away), "Press 0, Cancel 0, Leave 0");
    assert!(!app.pointers.push_winit(&WindowEvent::RedrawRequested, app.time));
}

#[test]
fn a_touch_taps_drags_and_cancels() {
    let mut app = App::new(scene_of([wall()]));
    let touch = |phase, x| {
        let location = PhysicalPosition::new(x, 100.0);
        WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), phase, location, force: None, id: 3 })
    };
    let tap = [touch(TouchPhase::Started, 100.0), touch(TouchPhase::Ended, 101.0)];
    assert_eq!(play(&mut app, tap), "Enter 0, Press 0, Release 0, Click 0, Leave 0");
    let swipe = [touch(TouchPhase::Started, 100.0), touch(TouchPhase::Moved, 200.0)];
    assert_eq!(play(&mut app, swipe), "Enter 0, Press 0, DragStart 0, Drag 0");
    assert_eq!(play(&mut app, [touch(TouchPhase::Cancelled, 200.0)]), "Cancel 0, Leave 0");
}
