//! Hovering, clicking and dragging in the playground.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use raypick::{Pixel, Vec3};

use super::driver::{Driver, SKY, assert_near};

fn count(driver: &Driver, test: impl Fn([u8; 3]) -> bool) -> usize {
    driver.app().picture().unwrap().pixels.into_iter().filter(|&pixel| test(pixel)).count()
}

/// The point of the scene under a position of the window.
fn under(driver: &Driver, at: egui::Pos2) -> Vec3 {
    driver.app().document().scene().pick(driver.app().camera().unwrap(), Pixel::logical(at.x, at.y)).unwrap().point
}

#[test]
#[ignore = "needs a GPU"]
fn the_cube_at_the_centre_grows_and_lights_up_under_the_pointer() {
    let mut driver = Driver::playground();
    let coral = |[red, green, blue]: [u8; 3]| red > 110 && green < red / 3 * 2 && blue < green;
    let white = |pixel: [u8; 3]| pixel == [255; 3];
    let before = driver.app().picture().unwrap();
    let (area, edges) = (count(&driver, coral), count(&driver, white));

    driver.move_to(driver.harness.ctx.content_rect().center());
    driver.settle();
    assert_eq!(driver.app().hovered(), Some(0));
    assert!(count(&driver, coral) + count(&driver, white) > area && count(&driver, white) > edges + 100);
    assert!(driver.shows("Pick time") && driver.shows("Weights") && driver.shows("Front"));

    driver.send(Event::PointerGone);
    driver.settle();
    assert!(driver.app().hovered().is_none() && driver.app().picture().unwrap() == before);
}

#[test]
#[ignore = "needs a GPU"]
fn hover_does_not_flicker_at_the_rim() {
    let mut driver = Driver::playground();
    let rim = driver.on_screen([-1.0, 0.0, 1.0]);
    for (offset, expected) in [(0.5, Some(0)), (-0.5, None), (0.5, Some(0))] {
        driver.move_to(rim + vec2(offset, 0.0));
        for _ in 0..6 {
            assert_eq!(driver.app().hovered(), expected);
            driver.harness.step();
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_drag_keeps_the_grabbed_point_under_the_pointer_at_any_display_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut driver = Driver::start(Vec::new(), scale);
        let (from, by) = (driver.over(0) + vec2(12.0, 9.0), vec2(-70.0, -45.0));
        let (grabbed, others) = (under(&driver, from), driver.app().document().pose().world_from_node[1..].to_vec());
        driver.drag(from, by);
        assert_near(driver.on_screen(grabbed + driver.place(0)), from + by);
        assert_eq!(driver.selection(), [0]);
        assert_eq!(driver.app().document().pose().world_from_node[1..], others);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn undo_and_redo_step_through_whole_drags() {
    let mut driver = Driver::playground();
    let mut places = vec![driver.place(0)];
    for _ in 0..2 {
        driver.drag(driver.over(0) + vec2(-18.0, 14.0), vec2(10.0, -30.0));
        places.push(driver.place(0));
    }
    assert!(places[0] != places[1] && places[1] != places[2]);
    for (key, expected) in [(Key::Z, 1), (Key::Z, 0), (Key::Z, 0), (Key::Y, 1), (Key::Y, 2), (Key::Y, 2)] {
        driver.chord(Modifiers::COMMAND, key);
        assert_eq!(driver.place(0), places[expected]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn escape_cancels_a_drag_and_leaves_nothing_to_undo() {
    let mut driver = Driver::playground();
    let (from, place) = (driver.over(0), driver.transform(0));
    driver.press(PointerButton::Primary, from);
    driver.move_to(from + vec2(60.0, 0.0));
    assert_ne!(driver.transform(0), place);
    driver.key(Key::Escape);
    driver.release(PointerButton::Primary, from + vec2(90.0, 0.0));
    assert_eq!((driver.transform(0), driver.selection()), (place, vec![0]));
    driver.chord(Modifiers::COMMAND, Key::Q);
    assert!(!driver.shows("Save your moves?"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_drag_goes_on_over_a_panel_but_does_not_start_on_one() {
    let mut driver = Driver::playground();
    let (from, panel) = (driver.over(0), egui::pos2(100.0, 350.0));
    driver.drag(panel, from - panel);
    assert_eq!((driver.place(0), driver.selection()), (Vec3::ZERO, vec![]));
    let grabbed = under(&driver, from);
    driver.drag(from, panel - from);
    assert_near(driver.on_screen(grabbed + driver.place(0)), panel);
}

#[test]
#[ignore = "needs a GPU"]
fn clicks_select_add_toggle_and_clear() {
    let mut driver = Driver::playground();
    let outline = |pixel| pixel == [255, 168, 41];
    assert_eq!(count(&driver, outline), 0);
    for (modifiers, at, expected) in [
        (Modifiers::NONE, driver.over(2), vec![2]),
        (Modifiers::SHIFT, driver.over(1), vec![1, 2]),
        (Modifiers::COMMAND, driver.over(2), vec![1]),
        (Modifiers::SHIFT, SKY, vec![1]),
        (Modifiers::NONE, SKY, vec![]),
    ] {
        driver.hold(modifiers);
        driver.click(at);
        assert_eq!((count(&driver, outline) > 50, driver.selection()), (!expected.is_empty(), expected));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_point_size_is_in_logical_pixels_for_drawing_and_hovering() {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), raypick_viewer::Settings::default());
    std::fs::write(folder.path().join("dot.obj"), "v 0 0 0\n").unwrap();
    settings.point_size = Some(20.0);
    let mut driver = Driver::start_with(vec![folder.path().join("dot.obj")], 2.0, settings);
    driver.key(egui::Key::G);
    let drawn =
        driver.app().picture().unwrap().pixels.into_iter().filter(|&it| !crate::render::is_backdrop(it)).count();
    assert!((40 * 40..=41 * 41).contains(&drawn), "{drawn}");
    // Half its size, and the pick radius of 5.
    for (offset, hovered) in [(14.5, Some(0)), (15.5, None)] {
        driver.move_to(driver.over(0) + vec2(offset, 0.0));
        assert_eq!(driver.app().hovered(), hovered);
    }
}
