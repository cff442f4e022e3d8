//! Selecting, hiding and exporting points and faces.

use std::fs;

use egui::{Key, Modifiers, PointerButton};
use raypick::Pixel;

use super::driver::{Driver, SKY};
use super::panels::triangles;

/// The file's number of what is picked at a point of the plane z = 0, and the colour that is drawn there.
fn seen(driver: &mut Driver, [x, y]: [f64; 2]) -> (Option<u32>, [u8; 3]) {
    driver.move_to(SKY);
    driver.settle();
    let (at, app) = (driver.on_screen([x, y, 0.0]), driver.app());
    let [left, top] = app.camera().unwrap().viewport().corner();
    let hit = app.document().scene().pick(app.camera().unwrap(), Pixel::logical(at.x, at.y));
    (
        hit.and_then(|hit| hit.primitive()),
        app.picture().unwrap().at(at.x as u32 - left as u32, at.y as u32 - top as u32),
    )
}

fn is_drawn((_, color): (Option<u32>, [u8; 3])) -> bool {
    color.into_iter().any(|channel| channel > 130)
}

fn is_selected((_, [red, green, _]): (Option<u32>, [u8; 3])) -> bool {
    red > 130 && green < red / 2
}

fn sweep(driver: &mut Driver, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
    let from = driver.on_screen([x, y, 0.0]);
    driver.drag(from, driver.on_screen([to_x, to_y, 0.0]) - from);
}

fn export(driver: &mut Driver, name: &str) -> String {
    driver.choose("Export numbers…");
    driver.enter_path(name.as_ref());
    fs::read_to_string(driver.folder.path().join(name)).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn hidden_points_are_neither_drawn_nor_picked_and_the_rest_keep_their_numbers() {
    let rows: String = (0..16).map(|index| format!("{} {} 0\n", index % 4, index / 4)).collect();
    let header = "ply\nformat ascii 1.0\nelement vertex 16\nproperty float x\nproperty float y\nproperty float z";
    let mut driver = Driver::with_files(&[("grid.ply", &format!("{header}\nend_header\n{rows}"))]).at_full_size();
    driver.key(Key::Num7);
    driver.choose("Points and faces");
    sweep(&mut driver, [0.5, 0.5], [2.5, 1.5]);
    assert!(driver.shows("2 points") && is_selected(seen(&mut driver, [1.0, 1.0])));
    assert!(!is_selected(seen(&mut driver, [3.0, 1.0])));
    driver.key(Key::H);
    let gone = seen(&mut driver, [1.0, 1.0]);
    assert!(gone.0.is_none() && !is_drawn(gone));
    assert_eq!(seen(&mut driver, [3.0, 1.0]).0, Some(7));

    // A lasso around the points 4 to 7 and 11, less the first.
    driver.key(Key::L);
    let path = [[-0.1, 0.5], [3.1, 0.5], [3.1, 2.5], [2.5, 2.5], [2.5, 1.5], [-0.1, 1.5]];
    driver.drag_with(PointerButton::Primary, &path.map(|[x, y]| driver.on_screen([x, y, 0.0])));
    driver.hold(Modifiers::COMMAND);
    driver.click(driver.on_screen([0.0, 1.0, 0.0]));
    driver.hold(Modifiers::NONE);
    assert_eq!(
        export(&mut driver, "a.csv"),
        "object,id,kind,part,primitive,face\ngrid,0,point,,7,\ngrid,0,point,,11,\n"
    );
    driver.choose("Invert");
    assert!(driver.shows("12 points"));

    driver.chord(Modifiers::COMMAND, Key::Z);
    let back = seen(&mut driver, [1.0, 1.0]);
    assert!(back.0 == Some(5) && is_drawn(back) && driver.exit().is_none());
}

#[test]
#[ignore = "needs a GPU"]
fn selected_points_stand_out_from_a_ramp_of_heights() {
    let rows: String = (0..1600).map(|index| format!("{} {} 0\n", index % 40, index / 40)).collect();
    let header = "ply\nformat ascii 1.0\nelement vertex 1600\nproperty float x\nproperty float y\nproperty float z";
    let mut driver = Driver::with_files(&[("grid.ply", &format!("{header}\nend_header\n{rows}"))]).at_full_size();
    [Key::Num7, Key::V].into_iter().for_each(|key| driver.key(key));
    sweep(&mut driver, [9.5, 9.5], [12.5, 12.5]);
    let [(_, [red, green, _]), (_, other)] = [11.0, 15.0].map(|x| seen(&mut driver, [x, 11.0]));
    assert!(driver.shows("9 points") && green < red / 2 && other[1] > other[0], "{red} {green} {other:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_polygon_is_selected_and_hidden_whole_and_is_still_saved() {
    let vertices: String = (0..8).map(|index| format!("v {} {} 0\n", index / 2, index % 2)).collect();
    let strip = format!("o Strip\n{vertices}f 1 3 4 2\nf 3 5 6 4\nf 5 7 8 6\n");
    let mut driver = Driver::with_files(&[("strip.obj", &strip)]).at_full_size();
    driver.key(Key::V);
    sweep(&mut driver, [1.45, 0.1], [1.55, 0.15]);
    let expected = "object,id,kind,part,primitive,face\nStrip,0,triangle,,2,1\nStrip,0,triangle,,3,1\n";
    assert_eq!(export(&mut driver, "a.csv"), expected);
    assert!(is_selected(seen(&mut driver, [1.5, 0.9])));
    driver.screenshot("select-faces");

    driver.choose("Hide");
    assert_eq!([0.5, 1.5, 2.5].map(|x| is_drawn(seen(&mut driver, [x, 0.9]))), [true, false, true]);
    assert!(seen(&mut driver, [1.5, 0.9]).0.is_none() && seen(&mut driver, [2.5, 0.9]).0 >= Some(4));
    driver.key(Key::X);
    sweep(&mut driver, [-0.05, -0.1], [3.0, 1.3]);
    assert!(driver.shows("4 triangles"));

    driver.chord(Modifiers::COMMAND, Key::S);
    driver.enter_path("whole".as_ref());
    let saved = Driver::start(vec![driver.folder.path().join("whole.glb")], 1.0);
    assert!(
        saved.app().document().scene().cast(&raypick::Ray::new([1.5, 0.9, 1.0], -raypick::Vec3::Z).unwrap()).is_some()
    );
}

#[test]
#[ignore = "needs a GPU"]
fn hiding_a_face_leaves_it_on_another_node_of_the_same_mesh() {
    let nodes = vec![serde_json::json!({"mesh": 0}), serde_json::json!({"mesh": 0, "translation": [3, 0, 0]})];
    let mut driver = Driver::with_files(&[("pair.gltf", &triangles(nodes))]);
    driver.key(Key::V);
    driver.click(driver.over(1));
    driver.key(Key::H);
    assert_eq!([0.0, 3.0].map(|x| seen(&mut driver, [x, 0.0]).0), [Some(0), None]);
    driver.chord(Modifiers::SHIFT, Key::H);
    assert_eq!([0.0, 3.0].map(|x| seen(&mut driver, [x, 0.0]).0), [Some(0); 2]);
}
