//! winit's events.

use std::time::Instant;

use glam::camera::rh::proj::vulkan::perspective;
use raypick::interact::Pointers;
use raypick::{Camera, ClipSpace, Vec3, Viewport};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceId, ElementState, MouseButton, Touch, TouchPhase, WindowEvent};

use super::{App, DOWN, MOUSE, story};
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

/// What winit sends on X11 for the first finger: a move of the cursor comes before all but the touch's end.
fn x11_touch(phase: TouchPhase, x: f64) -> Vec<WindowEvent> {
    let (device_id, location) = (DeviceId::dummy(), PhysicalPosition::new(x, 200.0));
    let cursor = WindowEvent::CursorMoved { device_id, position: location };
    let touch = WindowEvent::Touch(Touch { device_id, phase, location, force: None, id: 3 });
    if phase == TouchPhase::Ended { vec![touch] } else { vec![cursor, touch] }
}

#[test]
fn the_cursor_that_x11_moves_with_a_finger_hovers_nothing() {
    let tap = [(TouchPhase::Started, 400.0), (TouchPhase::Moved, 401.0), (TouchPhase::Ended, 401.0)];
    let tap = tap.map(|(phase, x)| x11_touch(phase, x));
    let mut app = App::new(scene_of([wall()]));
    assert_eq!(play(&mut app, tap.concat()), "Enter 0, Press 0, Release 0, Click 0, Leave 0");

    let mut app = App::new(scene_of([wall()]));
    let frames = tap.clone().map(|events| play(&mut app, events));
    assert_eq!(frames, ["Enter 0, Press 0", "", "Release 0, Click 0, Leave 0"]);

    // An update between the two events cannot know that a touch follows, but no hover is left behind.
    tap.concat().into_iter().for_each(|event| _ = play(&mut app, [event]));
    assert_eq!(app.pointers.hovered(MOUSE), None);
    assert_eq!(play(&mut app, x11_touch(TouchPhase::Moved, 500.0).drain(..1)), "Enter 0");
}

#[test]
fn a_touch_elsewhere_leaves_the_mouse_and_its_press_alone() {
    let mut app = App::new(scene_of([wall()]));
    let [cursor, touch] = [(100.0, 0), (400.0, 1)].map(|(x, index)| x11_touch(TouchPhase::Started, x).remove(index));
    play(&mut app, [cursor, touch]);
    assert!(app.pointers.hovered(MOUSE).is_some());

    app.frame(&[DOWN]);
    assert_eq!(play(&mut app, x11_touch(TouchPhase::Moved, 401.0)), "");
}

/// The snippet of docs/vulkano.md, word for word.
#[test]
#[rustfmt::skip]
#[allow(unused_variables, reason = "the snippet leaves the use of each event to the reader")]
fn the_engines_side_of_the_vulkano_page_hovers() -> raypick::Result<()> {
    /// A real window needs a display.
    struct Window;
    impl Window {
        fn scale_factor(&self) -> f64 { 2.0 }
    }
    let (window, size, scene) = (Window, PhysicalSize::<u32>::new(800, 400), scene_of([wall()]));
    let (view_from_world, clip_from_view) = (glam::Mat4::IDENTITY, perspective(90_f32.to_radians(), 2.0, 0.1, 100.0));
    let (mut pointers, start) = (Pointers::new(), Instant::now());
    let event = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: PhysicalPosition::new(600.0, 100.0) };

    // For each window event, with raypick's `winit` feature:
    pointers.push_winit(&event, start.elapsed());

    // Each frame, with the matrices that the shader gets:
    let viewport = Viewport::new(size.width, size.height).with_scale(window.scale_factor());
    let camera = Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::VULKAN, viewport)?;
    for event in pointers.update(&scene, &camera) { /* hover, click, drag */ }

    assert_near(pointers.hit(MOUSE).unwrap().point, [4.0, 2.0, -4.0], 1e-5);
    Ok(())
}
