//! `--section`.

use serde_json::json;

use crate::point_size::FLAT;
use crate::support::{DOWN_Z, Folder, assert_near};

/// A closed cube from -1 to 1. Its last face is the top.
const CUBE: &str = "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n\
    f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n";

#[test]
fn every_command_with_a_camera_keeps_the_side_that_the_normal_points_to() {
    let folder = Folder::new();
    let answer = |line: &str| folder.run(&format!("{line} squares.obj --section 0,0,-3,0,0,-2 {DOWN_Z} --json")).json();
    assert_eq!(answer("pick --at 450,200")[0]["hit"]["object"], "Wall");
    assert_eq!(answer("snap --at 500,100")[0]["snap"]["object"], "Wall");
    assert_eq!(
        answer("select --rect 0,0,800,400 --through")[0]["objects"],
        json!([{"id": 1, "object": "Wall", "node": null}])
    );
    let explained = &answer("explain --at 450,200 --object Near --capture a.raypick")[0];
    assert!(explained["objects"].as_array().unwrap().iter().any(|object| object["verdict"] == "section_clipped"));
    assert_eq!(folder.run("replay a.raypick --json").json()[0]["hit"], explained["hit"]);
}

#[test]
fn a_solid_is_hit_on_its_cap_and_an_open_box_inside() {
    let folder = Folder::new().with("cube.obj", CUBE).with("box.obj", CUBE.replace("f 5 6 7 8\n", ""));
    let run = |line: &str| folder.run(&format!("{line} --section 0,0,0.25,0,0,-1 {FLAT}"));
    let cap = run("pick cube.obj --at 450,280").out;
    assert_eq!(cap, "450,280: cube (id 0), cap, at (0.5, 0.2, 0.25), normal (0, 0, 1), distance 9.75\n");
    assert_near(&run("pick box.obj --at 450,280 --json").json()[0]["hit"]["point"], &[0.5, 0.2, -1.0]);
    // Where the plane cuts an edge is a corner to measure from.
    assert_near(&run("snap cube.obj --at 498,202 --json").json()[0]["snap"]["point"], &[1.0, 1.0, 0.25]);
}
