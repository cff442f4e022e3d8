//! Point clouds and splats.

use serde_json::json;

use crate::point_size::FLAT;
use crate::support::{Folder, assert_near, numbers};

const SCAN: &str = "x,y,z,intensity,time\n512345.678,5412345.678,250,40,0.5\n512345.678,5412345.678,260,41,\n";

#[test]
fn a_hit_has_its_points_values() {
    let folder = Folder::new().with("scan.xyz", SCAN);
    let closest = |flags: &str| folder.run(&format!("closest scan.xyz --point 512345.678,5412345.678,{flags}"));
    assert_eq!(closest("0 --json").json()[0]["hit"]["properties"], json!({"intensity": 40, "time": 0.5}));
    assert_eq!(closest("300 --json").json()[0]["hit"]["properties"], json!({"intensity": 41, "time": null}));
    assert_eq!(closest("300 --csv").columns("kind primitive intensity time"), ["point|1|41|"]);
    assert!(closest("0").out.ends_with("distance 250, intensity 40, time 0.5; outside\n"));
    assert_eq!(folder.run("info scan.xyz --json").json()[0]["properties"], json!(["intensity", "time"]));
}

#[test]
fn a_scan_is_framed_upright() {
    let folder = Folder::new().with("scan.xyz", SCAN);
    let seen =
        |rectangle| folder.run(&format!("select scan.xyz --rect {rectangle} --primitives --csv")).columns("index");
    assert_eq!([seen("390,0,410,300"), seen("390,300,410,600")], [["1"], ["0"]]);
    assert_eq!(numbers(&folder.run("info scan.xyz --json").json()[0]["up"]), [0.0, 0.0, 1.0]);
}

#[test]
fn splats_are_counted_picked_and_selected_as_splats() {
    let properties = "x y z opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3".split(' ');
    let header = String::from_iter(properties.map(|name| format!("property float {name}\n")));
    let rows = "0 0 3 -12 -1 -1 -1 1 0 0 0\n0 0 0 5 -1 -1 -1 1 0 0 0\n";
    let folder =
        Folder::new().with("a.ply", format!("ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n{rows}"));
    assert_eq!(folder.run("info a.ply --csv").columns("points splats"), ["0|2"]);
    let hit = &folder.run(&format!("pick a.ply --at 430,300 {FLAT} --json")).json()[0]["hit"];
    assert_eq!((&hit["kind"], &hit["primitive"]), (&json!("splat"), &json!(1)));
    assert_near(&hit["point"], &[0.3, 0.0, 0.0]);
    let selected = folder.run(&format!("select a.ply --circle 400,300,9 --primitives {FLAT} --csv"));
    assert_eq!(selected.columns("kind index"), ["splat|1"]);
}
