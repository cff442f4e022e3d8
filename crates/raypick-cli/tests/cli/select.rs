//! `raypick select`.

use serde_json::json;

use crate::support::{DOWN_Z, Folder};

/// `Front` covers the pixels from (300, 100) to (500, 300), and hides `Back`. `Side` reaches from x = 600 to 700.
const THREE_SQUARES: &str = "o Front\nv -1 -1 -2\nv 1 -1 -2\nv 1 1 -2\nv -1 1 -2\nf 1 2 3 4\n\
    o Back\nv -1 -1 -4\nv 1 -1 -4\nv 1 1 -4\nv -1 1 -4\nf 5 6 7 8\n\
    o Side\nv 4 -1 -4\nv 6 -1 -4\nv 6 1 -4\nv 4 1 -4\nf 9 10 11 12\n";

fn names(model: &str, flags: &str) -> Vec<String> {
    let answers = Folder::new().with("a.obj", model).run(&format!("select a.obj {flags} --json {DOWN_Z}")).json();
    answers[0]["objects"].as_array().unwrap().iter().map(|named| named["object"].as_str().unwrap().into()).collect()
}

#[test]
fn each_outline_depth_and_coverage_selects_its_own() {
    for (flags, expected) in [
        ("--rect 250,50,550,350", &["Front"][..]),
        ("--rect 550,350,-250,50 --through", &["Front", "Back"]),
        ("--rect 340,140,650,260", &["Front", "Side"]),
        ("--rect 340,140,650,260 --contained", &[]),
        ("--rect 340,140,650,260 --contained --through", &["Back"]),
        ("--rect 400,200,400,200", &["Front"]),
        ("--lasso 250,20,750,20,750,300,550,300,550,60,250,60 --through", &["Side"]),
        ("--circle 650,200,80 --contained", &["Side"]),
        ("--rect 250,50,550,350 --near 3", &["Back"]),
    ] {
        assert_eq!(names(THREE_SQUARES, flags), expected, "{flags}");
    }
}

#[test]
fn an_object_of_two_materials_is_listed_once_and_contained_only_as_a_whole() {
    let model = "o Both\nv 0 0 -2\nv 1 0 -2\nv 0 1 -2\nv -1 0 -2\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\n";
    assert_eq!(names(model, "--rect 290,90,510,210 --contained"), ["Both"]);
    assert_eq!(names(model, "--rect 390,90,510,210 --contained"), [""; 0]);
}

#[test]
fn answers_are_json_or_text() {
    let run = |flags: &str| Folder::new().run(&format!("select squares.obj {flags} {DOWN_Z}"));
    assert_eq!(run("--rect 0,0,9,9 --json").json(), [json!({"objects": [{"id": 1, "object": "Wall", "node": null}]})]);
    assert_eq!(run("--rect 0,0,800,400").out, "2 objects\n  Near (id 0)\n  Wall (id 1)\n");
    assert_eq!(run("--rect -9,-9,-1,-1").out, "nothing\n");
}

#[test]
fn primitives_and_vertices_have_the_files_numbers() {
    let folder = Folder::new().with("a.obj", THREE_SQUARES);
    let run = |flags: &str| folder.run(&format!("select a.obj {flags} {DOWN_Z}"));
    let side =
        |kind, indices: &[u32]| json!([{"id": 2, "object": "Side", "node": null, "kind": kind, "indices": indices}]);
    assert_eq!(run("--circle 690,240,5 --primitives --json").json()[0]["objects"], side("triangle", &[0]));
    assert_eq!(run("--rect 650,0,800,400 --vertices --json").json()[0]["objects"], side("vertex", &[9, 10]));
    assert_eq!(run("--rect 250,50,550,350 --vertices").out, "1 object\n  Front (id 0), 4 vertices: 0-3\n");
    assert_eq!(run("--rect 420,50,550,200 --vertices --through --csv").columns("object index"), ["Front|2", "Back|6"]);
    assert_eq!(
        run("--rect 340,140,650,260 --primitives --contained --through --csv").columns("id index"),
        ["1|0", "1|1"]
    );
}

#[test]
fn primitives_are_numbered_across_an_objects_materials() {
    let model = "v 0 0 -2\nv 1 0 -2\nv 0 1 -2\nv -1 0 -2\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\n";
    let run = Folder::new().with("a.obj", model).run(&format!("select a.obj --circle 380,180,5 --primitives {DOWN_Z}"));
    assert_eq!(run.out, "1 object\n  a (id 0), 1 triangle: 1\n");
}

#[test]
fn a_wrong_outline_is_named() {
    for (flags, message) in [
        ("", "--rect"),
        ("--rect 1,2,3", "expected 4 numbers"),
        ("--rect 1,2,3,1e99", "the rectangle's corner"),
        ("--lasso 1,2,3,4,5,6,7", "found 7 numbers"),
        ("--lasso 1,2,3,4", "3 or more points"),
        ("--circle 1,2,-3", "the circle's radius"),
        ("--rect 1,2,3,4 --circle 1,2,3", "cannot be used with"),
    ] {
        Folder::new().run(&format!("select squares.obj {flags}")).assert_fails(2, message);
    }
}
