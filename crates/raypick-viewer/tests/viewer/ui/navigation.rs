//! Moving the camera.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use raypick::Vec3;

use super::driver::{Driver, SKY, assert_near};

/// On the top of the middle cube.
const ON_TOP: [f64; 3] = [0.5, 1.0, 0.25];

#[test]
#[ignore = "needs a GPU"]
fn a_right_drag_or_a_drag_on_nothing_orbits_and_moves_no_object() {
    let mut driver = Driver::playground();
    for (button, from) in [(PointerButton::Secondary, driver.over(0)), (PointerButton::Primary, SKY)] {
        let (eye, centre) = (driver.app().camera().unwrap().position(), driver.over(0));
        driver.drag_with(button, &[from, from + vec2(30.0, 0.0), from + vec2(60.0, 10.0)]);
        let moved = driver.app().camera().unwrap().position();
        assert!(moved.distance(eye) > 3.0 && (moved.length() - eye.length()).abs() < 1e-9);
        assert_near(driver.over(0), centre);
        assert_eq!(driver.place(0), Vec3::ZERO);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_middle_drag_carries_the_point_under_the_pointer_and_a_middle_click_does_not_move_the_camera() {
    let mut driver = Driver::playground();
    let (from, camera) = (driver.on_screen(ON_TOP), *driver.app().camera().unwrap());
    driver.drag_with(PointerButton::Middle, &[from, from + vec2(1.0, 1.0)]);
    assert_eq!(driver.app().camera().unwrap().position(), camera.position());

    let mut driver = Driver::playground();
    driver.drag_with(PointerButton::Middle, &[from, from + vec2(30.0, 0.0), from + vec2(60.0, 20.0)]);
    assert_near(driver.on_screen(ON_TOP), from + vec2(60.0, 20.0));
}

#[test]
#[ignore = "needs a GPU"]
fn the_wheel_zooms_to_the_cursor_in_either_projection() {
    let mut driver = Driver::playground();
    for is_orthographic in [false, true] {
        let camera = *driver.app().camera().unwrap();
        assert_eq!(camera.is_orthographic(), is_orthographic);
        let at = driver.on_screen(ON_TOP);
        driver.move_to(at);
        let (unit, phase, modifiers) = (MouseWheelUnit::Line, TouchPhase::Move, Modifiers::NONE);
        driver.send(Event::MouseWheel {
            unit,
            delta: vec2(0.0, 2.0),
            phase,
            source: egui::MouseWheelSource::Wheel,
            modifiers,
        });
        driver.settle();
        assert!(driver.app().camera().unwrap().pixel_size_at(ON_TOP) < 0.9 * camera.pixel_size_at(ON_TOP));
        assert_near(driver.on_screen(ON_TOP), at);
        driver.key(Key::O);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn framing_centres_the_selection_and_z_can_be_up() {
    let mut driver = Driver::playground();
    let centre = driver.over(0);
    driver.click(driver.over(5));
    driver.key(Key::F);
    assert_near(driver.over(5), centre);
    assert!(driver.app().camera().unwrap().position().distance(driver.place(5)) < 4.0);

    driver.key(Key::U);
    let above = driver.on_screen(driver.place(5) + Vec3::Z * 0.3);
    assert!((above.x - centre.x).abs() < 0.01 && above.y < centre.y - 20.0);
}

#[test]
#[ignore = "needs a GPU"]
fn keys_and_the_triad_look_along_the_axes() {
    let mut driver = Driver::playground();
    let assert_looks = |driver: &Driver, from: Vec3, up: Vec3| {
        let camera = driver.app().camera().unwrap();
        assert!(camera.forward().distance(-from) < 1e-12 && camera.up().distance(up) < 1e-12, "{from}");
    };
    for views in [
        [(Vec3::Z, Vec3::Y), (Vec3::Y, -Vec3::Z), (Vec3::X, Vec3::Y)],
        [(-Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::Y), (Vec3::X, Vec3::Z)],
    ] {
        for (key, (from, up)) in [Key::Num7, Key::Num8, Key::Num9].into_iter().zip(views) {
            driver.key(key);
            assert_looks(&driver, from, up);
        }
        driver.key(Key::U);
    }
    driver.click(driver.over(0));
    let selection = driver.selection();
    for from in [Vec3::Z, -Vec3::Z] {
        driver.click(driver.row("Look from +Z"));
        assert_looks(&driver, from, Vec3::Y);
    }
    assert!(!selection.is_empty() && driver.selection() == selection);
}

#[test]
#[ignore = "needs a GPU"]
fn a_model_fills_its_frame_though_its_box_is_mostly_empty() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
    let vertices: String = corners.iter().map(|it| format!("v {} {} {}\n", it.x, it.y, it.z)).collect();
    let mut driver = Driver::with_files(&[("star.obj", &format!("{vertices}f 1 2 3\nf 4 5 6\n"))]);
    for _projection in 0..2 {
        let viewport = *driver.app().camera().unwrap().viewport();
        let ([width, height], middle) = (viewport.size(), driver.on_screen([0.0; 3]));
        let reach = corners.map(|corner| (driver.on_screen(corner) - middle).abs() / vec2(width as f32, height as f32));
        let share = 2.0 * reach.into_iter().map(|reach| reach.max_elem()).fold(0.0, f32::max);
        assert!((0.88..0.95).contains(&share), "{share}");
        driver.key(Key::O);
        driver.key(Key::A);
    }
}
