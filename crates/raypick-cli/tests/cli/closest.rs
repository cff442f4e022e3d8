//! `raypick closest`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{Folder, THREE_POINTS, assert_near};

/// The cube from -1 to 1, moved along x and wound outward. `before` gives the line that comes before each face.
fn cube(x: i32, before: impl Fn(usize) -> String) -> String {
    let sign = |corner: i32, axis: i32| (corner >> axis & 1) * 2 - 1;
    let corners = (0..8).map(|corner| format!("v {} {} {}\n", x + sign(corner, 0), sign(corner, 1), sign(corner, 2)));
    let faces = ["-8 -4 -2 -6", "-7 -5 -1 -3", "-8 -7 -3 -4", "-6 -2 -1 -5", "-8 -6 -5 -7", "-4 -3 -1 -2"];
    corners.chain(faces.iter().enumerate().map(|(index, face)| format!("{}\nf {face}\n", before(index)))).collect()
}

fn with_cube() -> Folder {
    Folder::new().with("cube.obj", format!("o Cube\n{}", cube(0, |_| String::new())))
}

#[test]
fn it_finds_a_face_an_edge_and_a_corner() {
    let answers = with_cube().run("closest cube.obj --point 0.5,0.25,3 --point -4,5,0 --point 2,3,-3 --json").json();
    assert_eq!(answers.len(), 3);
    for (answer, (point, distance)) in
        answers.iter().zip([([0.5, 0.25, 1.0], 2.0), ([-1.0, 1.0, 0.0], 5.0), ([1.0, 1.0, -1.0], 3.0)])
    {
        assert_near(&answer["hit"]["point"], &point);
        assert_near(&answer["hit"]["distance"], &[distance]);
        assert_eq!((&answer["hit"]["front_face"], &answer["inside"]), (&json!(true), &json!(false)));
    }
    assert_eq!((&answers[0]["to"], &answers[0]["hit"]["face"]), (&json!([0.5, 0.25, 3.0]), &json!(5)));
}

#[test]
fn the_text_says_which_side_a_point_is_on() {
    assert_eq!(
        with_cube().run("closest cube.obj --point 0.5,0.25,0.75 --point 0,0,9 --within 1").out,
        "(0.5, 0.25, 0.75): Cube (id 0), triangle 10, face 5, at (0.5, 0.25, 1), normal (0, 0, 1), distance 0.25, \
         back face; inside\n(0, 0, 9): nothing; outside\n"
    );
}

#[test]
fn within_limits_the_hit_and_not_the_side() {
    let answers = with_cube().run("closest cube.obj --point 0,0,0 --point 0,0,1.5 --within 0.5 --json").json();
    assert_eq!(answers[0], json!({"to": [0.0, 0.0, 0.0], "hit": null, "inside": true}));
    assert_eq!(answers[1]["hit"]["distance"], 0.5);
}

#[test]
fn a_cloud_has_a_closest_point_with_no_pixels() {
    let folder = Folder::new().with("cloud.ply", THREE_POINTS);
    let hit = &folder.run("closest cloud.ply --point 1,0,2 --json").json()[0]["hit"];
    assert_eq!((&hit["kind"], &hit["primitive"], &hit["distance"]), (&json!("point"), &json!(1), &json!(2.0)));
    assert_eq!(hit.get("pixels"), None);
    assert!(folder.run("closest cloud.ply --point 1,0,2").out.ends_with("at (1, 0, 0), distance 2; outside\n"));
}

#[test]
fn it_follows_the_pose() {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let (times, heights) = ([0.0, 2.0], [0.0, 0.0, 0.0, 0.0, 0.0, 4.0]);
    let numbers = corners.into_iter().chain(times).chain(heights);
    let floats = |at, count, kind| json!({"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": count, "type": kind});
    let gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            "samplers": [{"input": 1, "output": 2}],
        }],
        "accessors": [floats(0, 3, "VEC3"), floats(36, 2, "SCALAR"), floats(44, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"uri": "lift.bin", "byteLength": 68}],
    });
    let bytes = Vec::from_iter(numbers.flat_map(f32::to_le_bytes));
    let folder = Folder::new().with("lift.gltf", gltf.to_string()).with("lift.bin", bytes);
    // The point is behind a single-sided face, which counts all the same.
    let answers = folder.run("closest lift.gltf --point 0.25,0.25,-1 --time 1 --json").json();
    assert_near(&answers[0]["hit"]["point"], &[0.25, 0.25, 2.0]);
}

#[test]
fn a_solid_is_closed_however_groups_and_materials_divide_it() {
    // Enough points for indexes to be built, with none on a face.
    let steps = || (-7..7).map(|step| f64::from(step) * 0.3 + 0.15);
    let points = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| [2.0 * x + 2.0, y, z])));
    let (points, list): (Vec<_>, String) = points.map(|at @ [x, y, z]| (at, format!("{x} {y} {z}\n"))).unzip();
    let materials: String = (0..6).map(|index| format!("newmtl m{index}\nKd 1 0.{index} 0\n")).collect();
    let folder = Folder::new().with("cubes.mtl", materials).with("points.txt", list);
    for keyword in ["usemtl", "g", "o"] {
        let cubes = [0, 4].map(|x| cube(x, |face| format!("{keyword} m{face}"))).concat();
        std::fs::write(folder.path("cubes.obj"), format!("mtllib cubes.mtl\n{cubes}")).unwrap();
        let answers = folder.run("closest cubes.obj --points points.txt --json").json();
        assert_eq!(answers.len(), points.len());
        for (answer, [x, y, z]) in answers.iter().zip(&points) {
            let beyond = [x.abs().min((x - 4.0).abs()), y.abs(), z.abs()].map(|reach| reach - 1.0);
            let most = beyond.into_iter().fold(f64::MIN, f64::max);
            let outside = beyond.iter().map(|gap| gap.max(0.0).powi(2)).sum::<f64>().sqrt();
            assert_eq!(answer["inside"], most < 0.0, "{keyword}: {answer}");
            assert_near(&answer["hit"]["distance"], &[outside.max(-most)]);
        }
    }
}

#[test]
fn flags_come_before_the_list_which_keeps_its_order() {
    let rows: String = (1..20_000).map(|height| format!("{height};0;0,5\n")).collect();
    let folder = Folder::new().with("points.csv", format!("z;y;x\n{rows}"));
    let answers = folder.run("closest squares.obj --points points.csv --point 0,0,0 --json").json();
    assert!(
        answers.iter().map(|answer| answer["hit"]["distance"].clone()).eq((2..20_002).map(f64::from).map(Value::from))
    );
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut child = folder.command("closest squares.obj --points -").spawn().unwrap();
    let (mut points, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for height in 0..3 {
        writeln!(points, "0 0 {height}").unwrap();
        assert!(answers.next().unwrap().unwrap().ends_with(&format!("distance {}; outside", height + 2)));
    }
    drop(points);
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_arguments_and_rows_are_named() {
    let folder = Folder::new();
    for (flags, message) in [
        ("", "--point <X,Y,Z>|--points <FILE>"),
        ("--point 1,2", "expected 3 numbers"),
        ("--point 1,2,3 --within -1", "must not be negative"),
        ("--point 1,2,3 --time 1", "the file has no animation"),
    ] {
        folder.run(&format!("closest squares.obj {flags}")).assert_fails(2, message);
    }
    let run = folder.run_with_input("closest squares.obj --points -", "1 2 3\n1 2\n");
    run.assert_fails(1, "standard input: line 2: expected 3 numbers (x, y, z)");
    assert_eq!(run.out.lines().count(), 1);
}
