//! `explain` and `replay`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// The objects of `explain` on the two squares.
fn verdicts(flags: &str) -> Vec<Value> {
    let answer = Folder::new().run(&format!("explain squares.obj {DOWN_Z} --json {flags}")).json().remove(0);
    answer["objects"].as_array().unwrap().clone()
}

fn brief(objects: &[Value]) -> Vec<(&str, &str)> {
    objects.iter().map(|it| (it["object"].as_str().unwrap(), it["verdict"].as_str().unwrap())).collect()
}

#[test]
fn it_prints_the_pick_and_a_verdict_on_each_nearby_object() {
    let folder = Folder::new();
    let [picked, explained] = ["pick", "explain"]
        .map(|verb| folder.run(&format!("{verb} squares.obj {DOWN_Z} --at 400,200 --json")).json().remove(0));
    assert_eq!((&explained["at"], &explained["hit"]), (&picked["at"], &picked["hit"]));
    let objects = explained["objects"].as_array().unwrap();
    assert_eq!(brief(objects), [("Near", "picked"), ("Wall", "occluded")]);
    assert_eq!((&objects[1]["by"], &objects[1]["gap"]), (&json!("Near"), &json!(2.0)));
    assert_eq!(explained["tested"]["primitives"], 2);

    let text = folder.run(&format!("explain squares.obj {DOWN_Z} --at 503,200")).out;
    assert!(text.contains("\n  missed Near by 3 px, past edge 1 of triangle 0\n"), "{text}");
}

#[test]
fn an_object_is_asked_about_by_name_or_id() {
    for object in ["Near", "0"] {
        let objects = verdicts(&format!("--at 503,200 --object {object}"));
        assert_eq!(brief(&objects), [("Near", "missed")]);
        assert_near(&objects[0]["pixels"], &[3.0]);
    }
    assert_eq!(
        brief(&verdicts("--at 400,200 --object Door --object 7")),
        [("Door", "no_geometry"), ("7", "no_geometry")]
    );
}

#[test]
fn the_camera_flags_give_their_verdicts() {
    assert_eq!(
        brief(&verdicts("--at 400,200 --near 2.5 --far 3")),
        [("Near", "near_clipped"), ("Wall", "far_clipped")]
    );
    assert_eq!(brief(&verdicts("--at 900,200 --object Wall")), [("Wall", "outside_viewport")]);
    let turned = Folder::new().run("explain squares.obj --eye 0,0,0 --target 0,0,1 --at 400,300 --object Wall").out;
    assert!(turned.contains("Wall is behind the camera"), "{turned}");
}

/// One object in two materials, whose right half is its triangles 2 and 3.
const HALVES: &str = "mtllib halves.mtl\no Sign\nv -1 -1 -2\nv 0 -1 -2\nv 1 -1 -2\nv 1 1 -2\nv 0 1 -2\nv -1 1 -2\n\
    usemtl a\nf 1 2 5 6\nusemtl b\nf 2 3 4 5\n";

fn with_halves() -> Folder {
    Folder::new().with("halves.obj", HALVES).with("halves.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n")
}

#[test]
fn an_object_of_several_materials_has_one_verdict_in_the_files_numbering() {
    let text = with_halves().run(&format!("explain halves.obj {DOWN_Z} --at 503,200")).out;
    assert!(text.matches("Sign").count() == 1 && text.contains("edge 1 of triangle 2"), "{text}");
}

#[test]
fn a_replay_prints_what_pick_printed_without_the_model() {
    let cases = [
        ("halves.obj", format!("{DOWN_Z} --at 470,210")),
        ("halves.obj", format!("{DOWN_Z} --at 10,10")),
        ("windmill.gltf", "--animation Turn --time 0.4 --at 400,330".to_owned()),
    ];
    for ((model, flags), format) in cases.iter().flat_map(|case| [(case, ""), (case, "--json")]) {
        let folder = with_halves();
        let picked = folder.run(&format!("pick {model} {flags} {format}")).out;
        assert_eq!(picked.contains("distance"), !flags.ends_with("10,10"));
        assert_eq!(folder.run(&format!("explain {model} {flags} --capture it.raypick")).status, Some(0));
        fs::remove_file(folder.path(model)).unwrap();
        let replayed = folder.run(&format!("replay it.raypick {format}"));
        assert_eq!((replayed.status, replayed.out), (Some(0), picked));
    }
}

#[test]
fn a_replay_fails_on_another_answer_and_on_a_file_that_it_cannot_use() {
    let folder = Folder::new();
    folder.run(&format!("explain squares.obj {DOWN_Z} --at 450,200 --capture it.raypick"));
    assert!(folder.run("replay it.raypick --explain").out.contains("Wall is hidden behind Near"));
    let text = fs::read_to_string(folder.path("it.raypick")).unwrap();
    let folder = folder
        .with("moved", text.replace("[450.0,200.0]", "[550.0,200.0]"))
        .with("newer", text.replace("\"version\":2", "\"version\":3"))
        .with("cut", &text[..text.len() / 2]);
    let moved = folder.run("replay moved");
    moved.assert_fails(1, "moved: the answer differs from the recorded one, which was Near");
    assert!(moved.out.contains("Wall"));
    folder.run("replay newer").assert_fails(1, "newer: this capture has version 3");
    folder.run("replay cut").assert_fails(1, "cut: this capture is damaged: it is cut short");
    folder.run("replay windmill.gltf").assert_fails(1, "windmill.gltf: this is not a raypick capture");
    folder.run("replay absent").assert_fails(1, "absent: ");
}

#[test]
fn no_output_takes_the_place_of_an_input_or_of_the_other_output() {
    let folder = with_halves();
    for flag in ["--capture halves.obj", "--capture halves.mtl", "--png ./halves.obj"] {
        folder.run(&format!("explain halves.obj --at 1,1 {flag}")).assert_fails(1, "this file is an input");
    }
    assert_eq!(fs::read_to_string(folder.path("halves.obj")).unwrap(), HALVES);
    fs::create_dir(folder.path("inner")).unwrap();
    for png in ["./out", "inner/../out"] {
        folder.run(&format!("explain halves.obj --at 1,1 --capture out --png {png}")).assert_fails(2, "the same file");
    }
    folder.run("explain halves.obj --at 1,1 --at 2,2 --capture out").assert_fails(2, "give --at once");
}

#[test]
fn a_capture_copies_no_file_that_only_passes_for_geometry() {
    let model = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "notes.txt", "byteLength": 7}]}"#;
    let folder = Folder::new().with("a.gltf", model).with("notes.txt", "private");
    folder.run("explain a.gltf --at 1,1 --capture out").assert_fails(1, "notes.txt: the model reads this file");
    assert!(!folder.path("out").exists());
}

#[test]
#[cfg(feature = "viewer")]
#[ignore = "needs a GPU"]
fn the_picture_has_the_size_that_was_asked_for() {
    let folder = Folder::new();
    let run = folder.run("explain windmill.gltf --size 320x200 --at 160,100 --png why.png");
    assert_eq!(run.status, Some(0), "{run:?}");
    let png = fs::read(folder.path("why.png")).unwrap();
    assert_eq!((&png[1..4], &png[16..24]), (&b"PNG"[..], &[0, 0, 1, 64, 0, 0, 0, 200][..]));
}

#[test]
fn an_obj_group_is_found_by_its_object_its_own_name_or_both() {
    let text = crate::support::TWO_SQUARES.replace("\nf ", "\ng body\nf ");
    let folder = Folder::new().with("groups.obj", text);
    for wanted in ["Wall", "body", "Wall/body"] {
        let answer = folder.run(&format!("explain groups.obj {DOWN_Z} --at 400,200 --json --object {wanted}")).json();
        let wall = answer[0]["objects"].as_array().unwrap().last().unwrap();
        assert!(wall["object"] == "Wall/body" && wall["verdict"] == "occluded", "{wanted}: {wall}");
    }
}
