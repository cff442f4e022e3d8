//! Points and lines are picked as wide as they are drawn.

use crate::support::{Folder, assert_near};

/// The pixel (x, y) looks down -z at ((x - 400) / 100, (300 - y) / 100).
pub const FLAT: &str = "--eye 0,0,10 --target 0,0,0 --ortho 6";

/// A sheet of red points three pixels apart, and a blue one far behind that is exactly at the pixel (401.5, 298.5).
pub fn cloud() -> Folder {
    let red = (0..121).map(|at| [at / 11, at % 11].map(|step| f64::from(step - 5) * 0.03));
    let rows: String = red.map(|[x, y]| format!("{x:.2} {y:.2} 0 255 0 0\n")).collect();
    let header = "ply\nformat ascii 1.0\nelement vertex 122\nproperty float x\nproperty float y\nproperty float z\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
    Folder::new().with("cloud.ply", format!("{header}{rows}0.015 0.015 -20 0 0 255\n"))
}

/// `Front` is a point or a line a little way off the pixel (400, 300), and `Back` is a point exactly at it.
fn front_and_back(front: &str) -> Folder {
    Folder::new().with("two.obj", format!("o Front\n{front}\no Back\nv 0 0 -5\np -1\n"))
}

#[test]
fn the_front_point_wins_as_far_as_it_is_drawn() {
    let folder = front_and_back("v 0.014 0 0\np 1");
    for (flags, expected) in [("", "Front"), ("--point-size 2.7", "Back"), ("--point-size 2.9", "Front")] {
        for command in ["pick", "explain"] {
            let answers = folder.run(&format!("{command} two.obj {FLAT} --at 400,300 --json {flags}")).json();
            assert_eq!(answers[0]["hit"]["object"], expected, "{command} {flags}");
        }
    }
}

#[test]
fn the_front_line_wins_as_far_as_it_is_drawn() {
    let folder = front_and_back("v 0.007 -1 0\nv 0.007 1 0\nl 1 2");
    let answers = folder.run(&format!("pick two.obj {FLAT} --at 400,300 --at 399.9,300 --json")).json();
    assert_eq!([&answers[0]["hit"]["object"], &answers[1]["hit"]["object"]], ["Front", "Back"]);
}

#[test]
fn a_cloud_is_not_picked_through_its_own_front() {
    let answers = cloud().run(&format!("pick cloud.ply {FLAT} --at 401.5,298.5 --json")).json();
    assert_near(&answers[0]["hit"]["distance"], &[10.0]);
}

#[test]
fn a_size_that_cannot_be_drawn_is_refused() {
    for (size, cause) in [("0", "above zero"), ("-3", "above zero"), ("nan", "finite"), ("257", "at most 256")] {
        Folder::new().run(&format!("pick squares.obj --at 1,1 --point-size {size}")).assert_fails(2, cause);
    }
}
