//! Files that hide their nodes, make them unselectable, or lie far from zero.

use egui::{Key, Modifiers};
use raypick::Vec3;
use raypick_io::Moment;
use serde_json::{Value, json};

use super::driver::Driver;
use super::panels::triangles;
use super::selecting::on_gizmo;

fn with(document: String, path: &str, value: Value) -> String {
    let mut document: Value = serde_json::from_str(&document).unwrap();
    *document.pointer_mut(path).unwrap() = value;
    document.to_string()
}

#[test]
#[ignore = "needs a GPU"]
fn the_files_flags_outlast_the_users_hiding_and_showing() {
    let hidden =
        json!({"mesh": 0, "translation": [0, 0, 0.1], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let mist =
        json!({"mesh": 0, "translation": [0, 0, 0.2], "extensions": {"KHR_node_selectability": {"selectable": false}}});
    let mut driver = Driver::with_files(&[("layers.gltf", &triangles(vec![json!({"mesh": 0}), hidden, mist]))]);
    driver.chord(Modifiers::COMMAND, Key::A);
    assert_eq!(driver.selection(), [0]);
    driver.key(Key::H);
    driver.move_to(driver.over(0));
    assert_eq!(driver.app().hovered(), None);
    driver.chord(Modifiers::SHIFT, Key::H);
    assert_eq!(driver.app().hovered(), Some(0));
}

#[test]
#[ignore = "needs a GPU"]
fn a_pointer_of_the_second_file_keeps_its_node() {
    let pointer = json!({"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"});
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}});
    let plain = triangles(vec![json!({"mesh": 0})]);
    // The times, 0 and 1, serve as the values too.
    let blinking = with(
        with(plain.clone(), "/animations/0/channels/0/target", target),
        "/animations/0/samplers/0/output",
        1.into(),
    );
    let driver = Driver::with_files(&[("plain.gltf", &plain), ("blinking.gltf", &blinking)]);
    assert_eq!(driver.app().document().model().pose(Some(Moment { clip: 1, seconds: 0.0 })).hidden, [1].into());
}

#[test]
#[ignore = "needs a GPU"]
fn a_tile_is_scaled_about_itself_and_not_about_zero() {
    let mut tile: Value = serde_json::from_str(&triangles(vec![json!({"mesh": 0})])).unwrap();
    tile["extensions"] = json!({"CESIUM_RTC": {"center": [6_378_000, 0, 0]}});
    let mut driver = Driver::with_files(&[("tile.gltf", &tile.to_string())]);
    let centre = Vec3::X * 6_378_000.0;
    driver.click(driver.over(0));
    driver.key(Key::R);
    let from = on_gizmo(&driver, centre, Vec3::X, 90.0);
    driver.drag(from, on_gizmo(&driver, centre, Vec3::X, 135.0) - from);
    let after = driver.transform(0);
    assert!(after.transform_vector(Vec3::X).length() > 1.01, "{after:?}");
    assert!(after.translation().distance(centre) < 1e-6, "{after:?}");
}
