//! The controls of how a model is drawn.

use egui::accesskit::Role;
use egui::{Key, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable as _;
use raypick::{Options, Pixel};
use raypick_viewer::render::Ramp;

use super::driver::{Driver, SKY};
use crate::render::differing;

/// A cloud with no colours: a wall of points, whose intensity falls as they rise, and one above it.
fn scan() -> String {
    let wall = (0..1600).map(|at| format!("{} {} 0 {}\n", at % 40, at / 40, 39 - at / 40));
    let properties = ["x", "y", "z", "intensity"].map(|name| format!("property float {name}\n")).concat();
    format!(
        "ply\nformat ascii 1.0\nelement vertex 1601\n{properties}end_header\n{}20 50 0 0\n",
        String::from_iter(wall)
    )
}

pub fn color_at(driver: &Driver, at: Pos2) -> [u8; 3] {
    let [left, top] = driver.app().camera().unwrap().viewport().corner();
    driver.app().picture().unwrap().at(at.x as u32 - left as u32, at.y as u32 - top as u32)
}

#[test]
#[ignore = "needs a GPU"]
fn a_scan_opens_coloured_by_height_and_takes_other_colours_and_sizes() {
    let mut driver = Driver::with_files(&[("scan.ply", &scan())]);
    driver.harness.set_size(vec2(900.0, 600.0));
    driver.key(Key::G);
    let top = driver.on_screen([20.0, 50.0, 0.0]);
    assert_eq!(color_at(&driver, top), Ramp::STOPS[5]);

    driver.harness.get_by_role_and_label(Role::ComboBox, "Colour").click();
    driver.settle();
    driver.choose("intensity");
    assert_eq!(color_at(&driver, top), Ramp::STOPS[0]);

    let beside = top + vec2(4.5, 0.0);
    let is_drawn_and_picked = |driver: &Driver| {
        let exactly = driver.app().document().scene().query(Options::new().with_radius(0));
        let hit = exactly.pick(driver.app().camera().unwrap(), Pixel::logical(beside.x, beside.y));
        [color_at(driver, beside) == Ramp::STOPS[0], hit.is_some()]
    };
    assert_eq!(is_drawn_and_picked(&driver), [false; 2]);
    let slider = driver.harness.get_by_role_and_label(Role::Slider, "Size").rect();
    driver.click(slider.right_center() - vec2(2.0, 0.0));
    assert_eq!(is_drawn_and_picked(&driver), [true; 2]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_part_opens_with_its_edges_and_a_key_takes_them_away() {
    let wedge = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let mut driver = Driver::with_files(&[("wedge.obj", wedge)]);
    let edged = driver.app().picture().unwrap();
    driver.key(Key::Num4);
    let plain = driver.app().picture().unwrap();
    assert!(differing(&edged, &plain) > 200 && edged.pixels.iter().zip(&plain.pixels).all(|(a, b)| a[0] <= b[0]));
}

/// A drag poses only what it moves, and its end poses everything.
#[test]
#[ignore = "needs a GPU"]
fn what_is_drawn_and_picked_during_a_drag_is_what_its_end_leaves() {
    let mut driver = Driver::playground();
    driver.key(Key::C);
    let (from, to) = (driver.on_screen([-0.5, 1.0, 0.0]), driver.on_screen([-0.5, 1.0, 0.0]) + vec2(9.0, -50.0));
    // It is away from the gizmo that the end brings back.
    let corner = |driver: &Driver| driver.on_screen(driver.transform(0).transform_point([-0.4, -0.4, 0.5]));
    let state = |driver: &Driver| {
        let document = driver.app().document();
        let placed: Vec<_> = document.scene().iter().map(|(handle, _)| document.scene().transform(handle)).collect();
        (document.pose().clone(), placed, color_at(driver, corner(driver)))
    };
    let before = state(&driver);
    driver.press(PointerButton::Primary, from);
    [SKY, to, to, to, to].into_iter().for_each(|at| driver.move_to(at));
    let during = state(&driver);
    driver.release(PointerButton::Primary, to);
    // The cube is hovered during the drag, and so must be now.
    driver.move_to(driver.on_screen(driver.transform(0).transform_point([-0.45, 0.45, 0.5])));
    driver.settle();
    assert_eq!(driver.app().hovered(), Some(0));
    assert_ne!(during.0, before.0);
    assert_eq!(during, state(&driver));
}
