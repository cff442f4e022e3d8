//! `raypick snap`.

use serde_json::{Value, json};

use crate::support::{DOWN_Z, Folder, assert_near};

fn snap(flags: &str) -> Value {
    Folder::new().run(&format!("snap squares.obj {flags} --json {DOWN_Z}")).json().remove(0)["snap"].take()
}

#[test]
fn the_best_kind_within_the_radius_wins() {
    for (flags, kind, object, point) in [
        ("--at 503,97", "vertex", "Near", [1.0, 1.0, -2.0]),
        ("--at 497,204", "midpoint", "Near", [1.0, 0.0, -2.0]),
        ("--at 504,150", "edge", "Near", [1.0, 0.5, -2.0]),
        ("--at 402,200", "face", "Near", [0.02, 0.0, -2.0]),
        ("--at 504,150 --radius 3", "face", "Wall", [2.08, 1.0, -4.0]),
        ("--at 497,204 --kinds face,EDGE", "edge", "Near", [1.0, -0.04, -2.0]),
    ] {
        let snap = snap(flags);
        assert_eq!((&snap["kind"], &snap["object"]), (&json!(kind), &json!(object)), "{flags}");
        assert_near(&snap["point"], &point);
    }
    assert_eq!(snap("--at 402,200 --kinds vertex"), Value::Null);
}

#[test]
fn the_crease_angle_decides_whether_an_stl_fold_is_an_edge() {
    // Two facets that meet along x = 0 at about 11 degrees.
    let facet = |x| {
        format!("facet normal 0 0 1\nouter loop\nvertex 0 -1 -2\nvertex 0 1 -2\nvertex {x} 0 -2.1\nendloop\nendfacet\n")
    };
    let folder = Folder::new().with("fold.stl", format!("solid fold\n{}{}endsolid\n", facet(1), facet(-1)));
    let kind = |flags| folder.run(&format!("snap fold.stl --at 402,170 {flags} --json {DOWN_Z}")).json().remove(0);
    assert_eq!(kind("")["snap"]["kind"], "face");
    assert_eq!(kind("--crease 10")["snap"]["kind"], "edge");
}

#[test]
fn text_has_a_line_for_each_pointer() {
    let run = Folder::new().run(&format!("snap squares.obj --at 503,96 --at -50,0 {DOWN_Z}"));
    assert_eq!(run.out, "503,96: vertex of Near (id 0), point (1, 1, -2), 5.0 px away\n-50,0: nothing\n");
}

#[test]
fn wrong_flags_are_named() {
    for (flags, message) in
        [("--radius -1", "--radius"), ("--kinds corner", "vertex, crossing, midpoint, center, edge, face")]
    {
        Folder::new().run(&format!("snap squares.obj --at 1,1 {flags}")).assert_fails(2, message);
    }
}

#[test]
fn an_obj_group_that_is_opened_again_has_no_edge_where_it_goes_on() {
    let text = "v -1 -1 -2\nv 1 -1 -2\nv 1 1 -2\nv -1 1 -2\ng Panel\nf 1 2 3\ng Trim\np 1\ng Panel\nf 1 3 4\n";
    let answer =
        Folder::new().with("panel.obj", text).run(&format!("snap panel.obj {DOWN_Z} --at 452,150 --json")).json();
    assert_eq!(answer[0]["snap"]["kind"], "face");
}

#[test]
fn centres_and_crossings_are_found_on_request() {
    // An octagon of radius 1 around (0.5, 0, -2), and a line that crosses two of its sides.
    let corner = |step: i32| (45.0 * f64::from(step)).to_radians().sin_cos();
    let ring: String = (0..8).map(corner).map(|(sin, cos)| format!("v {:.6} {sin:.6} -2\n", 0.5 + cos)).collect();
    let folder = Folder::new().with("ring.obj", ring + "v -1 0.5 -2\nv 2 0.5 -2\nl 1 2 3 4 5 6 7 8 1\nl 9 10\n");
    let run = |flags| folder.run(&format!("snap ring.obj --kinds center,crossing {flags} {DOWN_Z}"));
    let center = run("--at 453,204 --json").json().remove(0)["snap"].take();
    assert_eq!((&center["kind"], &center["circle"]["degrees"]), (&json!("center"), &json!(360.0)));
    assert_near(&center["point"], &[0.5, 0.0, -2.0]);
    assert_near(&center["circle"]["axis"], &[0.0, 0.0, 1.0]);
    assert!(run("--at 453,204").out.ends_with("radius 1, axis (0, 0, 1), 360 degrees, 5.0 px away\n"));

    let crossing = run("--at 528,152 --json").json().remove(0)["snap"].take();
    assert_eq!(crossing["kind"], "crossing");
    assert_near(&crossing["point"], &[2.0 - 0.5_f64.sqrt(), 0.5, -2.0]);
}
