//! The camera flags.

use serde_json::Value;

use crate::support::{DOWN_Z, Folder, assert_near};

fn hit(arguments: &str) -> Value {
    Folder::new().run(&format!("pick --json {arguments}")).json()[0]["hit"].clone()
}

#[test]
fn near_and_far_are_planes() {
    assert_eq!(hit(&format!("squares.obj --at 490,200 --near 2.1 {DOWN_Z}"))["object"], "Wall");
    assert_eq!(hit(&format!("squares.obj --at 700,200 --far 4.1 {DOWN_Z}"))["object"], "Wall");
    assert_eq!(hit(&format!("squares.obj --at 700,200 --far 3.9 {DOWN_Z}")), Value::Null);
}

#[test]
fn an_orthographic_near_plane_may_lie_behind_the_eye() {
    let view = "squares.obj --eye 0,0,-3 --target 0,0,-4 --ortho 4 --size 800x400";
    assert_near(&hit(&format!("{view} --at 600,100"))["point"], &[2.0, 1.0, -4.0]);
    assert_near(&hit(&format!("{view} --at 450,200 --near -5"))["point"], &[0.5, 0.0, -2.0]);
}

#[test]
fn up_turns_the_picture() {
    assert_near(&hit(&format!("squares.obj --at 600,100 --up -1,0,0 {DOWN_Z}"))["point"], &[-2.0, 4.0, -4.0]);
}

#[test]
fn a_camera_of_the_file_goes_by_name_or_index() {
    // It stands at (0, 2, 9) with 0.7 radians from top to bottom, and the front of the door is at z = 0.95.
    let y = 2.0 - 8.05 * 0.35_f64.tan() * (450.0 - 300.0) / 300.0;
    for camera in ["Front", "0"] {
        assert_near(&hit(&format!("windmill.gltf --at 400,450 --camera {camera}"))["point"], &[0.0, y, 0.95]);
    }
}

#[test]
fn the_default_view_frames_a_model_of_any_size_and_place() {
    let edge = (0..200).flat_map(|step| [(step * 4, 0), (step * 4, 599), (0, step * 3), (799, step * 3)]);
    let pointers: String = [(400, 300)].into_iter().chain(edge).map(|(x, y)| format!("{x} {y}\n")).collect();
    for (size, place, up) in [(1.0, 0.0, "0,1,0"), (1e-9, 0.0, "0,0,1"), (1e9, 0.0, "1,0,0"), (1.0, 6.4e6, "0,-1,0")] {
        let [low, high]: [f64; 2] = [place - size, place + size];
        let square = format!("v {low} {low} 0\nv {high} {low} 0\nv {high} {high} 0\nv {low} {high} 0\nf 1 2 3 4\n");
        let line = format!("pick square.obj --pointers - --json --up {up}");
        let answers = Folder::new().with("square.obj", square).run_with_input(&line, &pointers).json();
        let hits: Vec<_> = answers.iter().filter(|answer| !answer["hit"].is_null()).collect();
        assert_eq!(hits, [&answers[0]]);
    }
}
