//! The outliner, the timeline, the section plane and the menus.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable as _;
use raypick::Vec3;

use super::driver::Driver;
use super::files::SAIL;

/// A gltf document with one triangle, these nodes, and a clip that slides the first node 4 along x in a second.
pub fn triangles(nodes: Vec<serde_json::Value>) -> String {
    let numbers = [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0];
    let bytes: String =
        numbers.iter().flat_map(|number| number.to_le_bytes()).map(|byte| format!("%{byte:02x}")).collect();
    let accessor = |offset, shape, count| serde_json::json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": shape, "count": count});
    let document = serde_json::json!({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            "samplers": [{"input": 1, "output": 2}],
        }],
        "accessors": [accessor(0, "VEC3", 3), accessor(24, "SCALAR", 2), accessor(36, "VEC3", 2)],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "buffers": [{"uri": format!("data:application/octet-stream,{bytes}"), "byteLength": 60}],
    });
    document.to_string()
}

#[test]
#[ignore = "needs a GPU"]
fn the_outliner_lays_out_only_the_rows_in_view_of_100k() {
    let node = |index: usize| serde_json::json!({"name": format!("Part {index}"), "mesh": 0, "translation": [index % 400 * 3, index / 400 * 3, 0]});
    let mut driver = Driver::with_files(&[("many.gltf", &triangles((0..100_000).map(node).collect()))]);
    assert!(driver.shows("100,000 objects"));
    assert!((5..30).contains(&driver.harness.query_all_by_label_contains("Hide Part ").count()));

    driver.harness.get_by_role(Role::TextInput).click();
    driver.settle();
    driver.send(Event::Text("part 76543".to_owned()));
    driver.choose("Part 76543");
    assert_eq!(driver.selection(), [76_543]);
}

#[test]
#[ignore = "needs a GPU"]
fn hover_follows_a_clip_under_a_still_pointer() {
    let mut driver = Driver::with_files(&[("slide.gltf", &triangles(vec![serde_json::json!({"mesh": 0})]))]);
    driver.move_to(driver.over(0));
    assert_eq!(driver.app().hovered(), Some(0));
    let seconds = driver.play_a_while();
    assert!(seconds > 0.3 && (driver.place(0).x - 4.0 * seconds).abs() < 1e-9);
    assert_eq!(driver.app().hovered(), None);
}

#[test]
#[ignore = "needs a GPU"]
fn a_child_that_is_selected_with_its_parent_moves_once() {
    let parent = serde_json::json!({"mesh": 0, "children": [1], "scale": [2, 2, 2]});
    let child = serde_json::json!({"mesh": 0, "translation": [3, 0, 0]});
    let mut driver = Driver::with_files(&[("pair.gltf", &triangles(vec![parent, child]))]);
    let apart = driver.place(1) - driver.place(0);
    driver.chord(Modifiers::COMMAND, Key::A);
    driver.drag(driver.over(0), vec2(0.0, -40.0));
    assert!(driver.place(0).length() > 0.5 && (driver.place(1) - driver.place(0)).distance(apart) < 1e-12);
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_hidden_or_cut_away_is_neither_drawn_nor_hovered() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    let check = |driver: &mut Driver, expected: [bool; 2]| {
        for (x, is_there) in [-0.6, 0.6].into_iter().zip(expected) {
            let at = driver.on_screen([x, -0.8, 0.0]);
            driver.move_to(at);
            let [left, top] = driver.app().camera().unwrap().viewport().corner();
            let pixel = driver.app().picture().unwrap().at(at.x as u32 - left as u32, at.y as u32 - top as u32);
            assert_eq!([driver.app().hovered().is_some(), pixel[0] > 130], [is_there; 2]);
        }
    };
    driver.choose("View");
    driver.harness.get_by_role_and_label(Role::Button, "Section plane C").click();
    driver.settle();
    check(&mut driver, [true, false]);
    driver.harness.get_by_label("Flip").click();
    driver.settle();
    check(&mut driver, [false, true]);
    driver.key(Key::C);

    driver.choose("Sail");
    driver.key(Key::H);
    check(&mut driver, [false, false]);
    driver.chord(Modifiers::SHIFT, Key::H);
    check(&mut driver, [true, true]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_section_shows_and_picks_the_cap_of_a_solid() {
    let mut driver = Driver::playground();
    driver.key(Key::C);
    driver.move_to(driver.on_screen([-0.2, -0.3, -1.0]));
    driver.settle();
    let at = driver.on_screen([0.0, -0.3, 0.2]);
    let hit = driver.app().document().scene().pick(driver.app().camera().unwrap(), raypick::Pixel::logical(at.x, at.y));
    assert!(hit.is_some_and(|hit| matches!(hit.detail, raypick::Detail::Cap(_)) && hit.id == 0));
    let [red, green, _] = super::display::color_at(&driver, at);
    assert!(driver.app().hovered() == Some(0) && red > green + 40);

    driver.key(Key::C);
    assert!(driver.app().document().scene().iter().all(|(_, object)| object.sides == raypick::Sides::Front));
}

#[test]
#[ignore = "needs a GPU"]
fn names_stay_text_and_the_keys_are_listed() {
    let mut driver = Driver::with_files(&[("odd.obj", &SAIL.replace("Sail", "a\u{202e}b\u{1b}[2J"))]);
    assert!(driver.shows(r"a\u{202e}b\u{1b}[2J"));
    assert!(!driver.shows("Middle drag"));
    driver.key(Key::F1);
    assert!(driver.shows("Frame selection") && driver.shows("Ctrl+Z") && driver.shows("Middle drag"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_long_name_is_cut_short_in_every_panel_and_a_files_own_stays_text() {
    let name = format!("\u{202e}{}", "x".repeat(100_000));
    let file = triangles(vec![serde_json::json!({"mesh": 0, "name": name})]);
    let mut driver = Driver::with_files(&[("a\u{202e}.gltf", &file)]);
    assert_eq!(driver.app().document().name(), r"a\u{202e}.gltf");
    driver.click(driver.over(0));
    driver.key(Key::D);
    // The outliner, the hit, the selection and the verdict.
    assert!(driver.harness.query_all_by_label_contains(r"\u{202e}xxx").count() >= 4);
    assert!(!driver.shows(&"x".repeat(300)) && !driver.shows("\u{202e}"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_press_in_the_view_takes_the_keys_back_from_the_search() {
    let mut driver = Driver::playground();
    driver.click(driver.harness.get_by_role(Role::TextInput).rect().center());
    driver.send(Event::Text("cube".to_owned()));
    let start = driver.place(0);
    driver.drag(driver.over(0), vec2(40.0, -50.0));
    assert_ne!(driver.place(0), start);
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.place(0), start);
}

#[test]
#[ignore = "needs a GPU"]
fn back_faces_are_picked_while_they_are_shown() {
    let turned = triangles(vec![serde_json::json!({"mesh": 0, "rotation": [0, 1, 0, 0]})]);
    let mut driver = Driver::with_files(&[("a.gltf", &turned)]);
    driver.move_to(driver.over(0));
    for expected in [None, Some(0), None] {
        driver.settle();
        assert_eq!(driver.app().hovered(), expected);
        driver.key(Key::Num3);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_object_that_cannot_move_says_why() {
    let nodes =
        vec![serde_json::json!({"children": [1], "scale": [1, 1, 0]}), serde_json::json!({"mesh": 0, "name": "Leaf"})];
    let mut driver = Driver::with_files(&[("a.gltf", &triangles(nodes))]);
    driver.drag(driver.over(1), vec2(40.0, 0.0));
    assert!(driver.shows("Leaf cannot be moved"));
}

#[test]
#[ignore = "needs a GPU"]
fn the_outliner_folds_selects_and_hides_by_the_hierarchy() {
    let leaf = |name: &str, x: i32| serde_json::json!({"name": name, "mesh": 0, "translation": [x, 0, 0]});
    let group = serde_json::json!({"name": "Rig", "children": [1, 2, 4]});
    let nodes = vec![group, leaf("Main", 0), leaf("Jib", 3), leaf("Keel", 6), serde_json::json!({"name": "Joint"})];
    let mut driver = Driver::with_files(&[("boat.gltf", &triangles(nodes))]).at_full_size();
    assert!(driver.row("Main").x > driver.row("Rig").x && !driver.shows("Joint"));
    driver.choose("Rig");
    assert_eq!(driver.selection(), [1, 2]);
    driver.screenshot("hierarchy");

    driver.choose("Hide Rig");
    driver.choose("Show Jib");
    assert!(driver.app().document().hidden().iter().eq(&[1]) && driver.selection().is_empty());
    driver.choose("Fold Rig");
    assert!(!driver.shows("Main") && driver.shows("Keel"));
    driver.click(driver.over(2));
    assert!(driver.shows("Show Main"));
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert!(driver.app().document().hidden().iter().eq(&[1, 2]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_typed_transform_keeps_the_digits_that_are_not_shown_and_refuses_nonsense() {
    let node = serde_json::json!({"name": "Leaf", "mesh": 0, "translation": [0.123456789, 2, 3], "scale": [-1, 2, 3]});
    let mut driver = Driver::with_files(&[("a.gltf", &triangles(vec![node]))]).at_full_size();
    driver.choose("Leaf");
    driver.type_in("Position", "0.123, 7, 3");
    assert_eq!(driver.place(0).to_array(), [0.123456789, 7.0, 3.0]);

    // A quarter turn about x takes y to z, and one about y then takes that to x.
    driver.type_in("Rotation", "90, 90, 0");
    let before = driver.transform(0);
    assert!(before.transform_vector(Vec3::Y).distance(Vec3::X * 2.0) < 1e-12 && before.is_mirrored());
    for (field, text, message) in [("Position", "1,5 2,5 3", "three numbers"), ("Scale", "1, 0, 1", "to zero")] {
        driver.type_in(field, text);
        assert!(driver.shows(message) && driver.transform(0) == before);
    }
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.transform(0).transform_vector(Vec3::Y), Vec3::Y * 2.0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_hit_shows_its_feature_id() {
    let mut file: serde_json::Value = triangles(vec![serde_json::json!({"mesh": 0})]).parse().unwrap();
    // With no attribute or texture, a vertex's number is its feature id.
    file["meshes"][0]["primitives"][0]["extensions"] =
        serde_json::json!({"EXT_mesh_features": {"featureIds": [{"featureCount": 3}]}});
    let mut driver = Driver::with_files(&[("a.gltf", &file.to_string())]);
    driver.move_to(driver.on_screen([0.0, 0.7, 0.0]));
    driver.settle();
    assert_eq!(driver.harness.get_by_label("2").rect().top(), driver.harness.get_by_label("Feature").rect().top());
}
