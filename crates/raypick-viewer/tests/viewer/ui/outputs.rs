//! Pictures, captures and the view as flags.

use egui::{Key, Modifiers, vec2};
use raypick::detective::Capture;

use super::driver::Driver;
use super::files::SAIL;

#[test]
#[ignore = "needs a GPU"]
fn a_saved_picture_is_the_view_with_its_labels() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    driver.key(Key::P);
    driver.click(driver.on_screen([0.0, -0.3, 0.0]));
    driver.chord(Modifiers::COMMAND, Key::P);
    driver.key(Key::Enter);
    let (saved, shown) =
        (image::open(driver.folder.path().join("sail-view.png")).unwrap(), driver.app().picture().unwrap());
    assert_eq!([saved.width(), saved.height()], shown.size);
    let differing = saved.into_rgb8().pixels().zip(&shown.pixels).filter(|(saved, shown)| saved.0 != **shown).count();
    assert!((200..800).contains(&differing), "{differing} pixels are not those of one short label");
}

#[test]
#[ignore = "needs a GPU"]
fn a_saved_capture_replays_the_frozen_pick_and_a_stale_one_is_refused() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    driver.move_to(driver.over(0));
    driver.key(Key::D);
    driver.chord(Modifiers::COMMAND, Key::D);
    driver.key(Key::Enter);
    let replay = Capture::open(driver.folder.path().join("sail-pick.raypick")).unwrap().replay();
    let frozen = driver.app().frozen().unwrap().hit.unwrap();
    assert!(replay.agrees() && replay.explanation.hit.unwrap().point == frozen.point);

    driver.drag(driver.over(0), vec2(150.0, 0.0));
    driver.chord(Modifiers::COMMAND, Key::D);
    driver.enter_path("later".as_ref());
    assert!(driver.shows("freeze it again") && !driver.folder.path().join("later.raypick").exists());
}

/// The command line's own tests hold its picks to such flags.
#[test]
#[ignore = "needs a GPU"]
fn the_copied_flags_name_the_camera_and_the_section() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    driver.key(Key::C);
    driver.choose("Edit");
    let flags = driver.copied(|driver| driver.press_button("Copy the view as flags"));
    let camera = driver.app().camera().unwrap();
    let ([x, y, z], [width, height]) = (camera.position().to_array(), camera.viewport().resolution());
    assert!(flags.starts_with(&format!("--eye {x},{y},{z} --target 0,0,0 ")), "{flags}");
    assert!(flags.ends_with(&format!("--size {width}x{height} --section 0,0,0,-1,0,0 --faces both")), "{flags}");
}
