//! `raypick pick`.

use serde_json::{Value, json};

use crate::support::{DOWN_Z, Folder, assert_near};

#[test]
fn json_has_a_line_for_each_pointer() {
    let answers =
        Folder::new().run(&format!("pick squares.obj --at 450,200 --at 600,100 --at -1,5 --json {DOWN_Z}")).json();
    let hit = &answers[0]["hit"];
    assert_eq!(answers[0]["at"], json!([450.0, 200.0]));
    for (field, value) in
        json!({"id": 0, "object": "Near", "primitive": 0, "face": 0, "front_face": true}).as_object().unwrap()
    {
        assert_eq!(&hit[field], value);
    }
    assert_eq!(hit.get("node"), Some(&Value::Null));
    assert_near(&hit["point"], &[0.5, 0.0, -2.0]);
    assert_near(&hit["normal"], &[0.0, 0.0, 1.0]);
    assert_near(&hit["distance"], &[4.25_f64.sqrt()]);
    assert_near(&hit["barycentric"], &[0.25, 0.25, 0.5]);
    assert_near(&answers[1]["hit"]["point"], &[4.0, 2.0, -4.0]);
    assert_eq!(answers[2], json!({"at": [-1.0, 5.0], "hit": null}));
}

#[test]
fn text_names_the_object_triangle_point_and_normal() {
    let run = Folder::new().run(&format!("pick squares.obj --at 600,100 --at 900,0 {DOWN_Z}"));
    let hit = "600,100: Wall (id 1), triangle 0, face 0, at (4, 2, -4), normal (0, 0, 1), distance 6";
    assert_eq!(run.out, format!("{hit}\n900,0: nothing\n"));
    assert!(run.errors.contains("outside the 800x400 picture") && run.status == Some(0));
}

#[test]
fn all_lists_each_crossing_once_and_nearest_first() {
    let answers = Folder::new().run(&format!("pick squares.obj --at 400,200 --at -1,0 --all --json {DOWN_Z}")).json();
    let distances: Value = answers[0]["hits"].as_array().unwrap().iter().map(|hit| hit["distance"].clone()).collect();
    assert_eq!((distances, &answers[1]["hits"]), (json!([2.0, 4.0]), &json!([])));
}

#[test]
fn pointers_come_from_a_file_or_standard_input() {
    let list = "\u{feff}Clicks\r\nx;y\r\n450,5;200\r\n\r\n600;100";
    let folder = Folder::new().with("clicks.csv", list);
    let line = |source: &str| format!("pick squares.obj --json {DOWN_Z} {source}");
    let expected = folder.run(&line("--at 450.5,200 --at 600,100")).json();
    let run = folder.run(&line("--pointers clicks.csv"));
    assert_eq!(run.json(), expected);
    assert_eq!(run.errors, "warning: clicks.csv: line 1: `Clicks` is skipped as a heading\n");
    assert_eq!(folder.run_with_input(&line("--pointers -"), list).json(), expected);
}

#[test]
fn gltf_hides_back_faces_unless_asked() {
    let from_inside_the_tower = "pick windmill.gltf --at 400,300 --eye 0,2,0 --target -1,2,0 --json";
    let folder = Folder::new();
    assert_eq!(folder.run(from_inside_the_tower).json()[0]["hit"], Value::Null);
    let hit = &folder.run(&format!("{from_inside_the_tower} --faces both")).json()[0]["hit"];
    assert_eq!((&hit["object"], &hit["node"], &hit["front_face"]), (&json!("Tower"), &json!(1), &json!(false)));
}

#[test]
fn lines_and_points_are_picked_within_the_radius() {
    let folder = Folder::new().with("wire.obj", "v -1 0 -4\nv 1 0 -4\nv 4 2 -4\nl 1 2\np 3\n");
    let pick = |flags: &str| folder.run(&format!("pick wire.obj --json {DOWN_Z} {flags}")).json()[0]["hit"].clone();
    assert_eq!([pick("--at 400,206"), pick("--at 400,204 --radius 3")], [Value::Null, Value::Null]);
    for (flags, kind, point, pixels) in [
        ("--at 400,204", "segment", [0.0, 0.0, -4.0], 4.0),
        ("--at 606,108 --radius 11", "point", [4.0, 2.0, -4.0], 10.0),
    ] {
        let hit = pick(flags);
        assert_eq!((&hit["kind"], &hit["primitive"]), (&json!(kind), &json!(0)));
        assert_near(&hit["point"], &point);
        assert_near(&hit["pixels"], &[pixels]);
    }
}

#[test]
fn a_clip_poses_the_model() {
    // The sails start at 45 degrees and turn once in 8 s, so after 1 s the last one points along +x.
    let folder = Folder::new();
    let object = |pose: &str| {
        let line = format!("pick windmill.gltf --at 400,300 --eye 1.5,2.875,9 --target 1.5,2.875,0 --json {pose}");
        folder.run(&line).json()[0]["hit"]["object"].clone()
    };
    assert_eq!([object("--animation Turn --time 1"), object("--time 1")], ["Sail 4", "Sail 4"]);
    assert_eq!(object("--animation 0 --time 3"), "Sail 3");
    for at_rest in ["", "--animation Turn", "--time -1", "--time 9"] {
        assert_eq!(object(at_rest), Value::Null);
    }
}

#[test]
fn names_stay_text() {
    let name = "a\x1b[2J\u{9b}\u{202e}\"b\\c\x7f";
    let folder = Folder::new().with("odd.obj", format!("o {name}\nv -9 -9 -1\nv 9 -9 -1\nv 0 9 -1\nf 1 2 3\n"));
    let pick = format!("pick odd.obj --at 400,200 {DOWN_Z}");
    assert_eq!(folder.run(&format!("{pick} --json")).json()[0]["hit"]["object"], name);
    for line in [&pick, &format!("{pick} --json"), "info odd.obj", "info odd.obj --json"] {
        let shown = folder.run(line).out;
        assert!(shown.contains("[2J") && shown.lines().all(|line| line.bytes().all(|byte| (32..127).contains(&byte))));
    }
}
