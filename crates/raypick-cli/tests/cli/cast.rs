//! `raypick cast`.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{Folder, THREE_POINTS, assert_near};

#[test]
fn distance_is_in_world_units_whatever_the_direction() {
    let answers =
        Folder::new().run_with_input("cast squares.obj --rays - --json", "0 0 5 0 0 -10\n0,0,5, 0,0,1\n").json();
    assert_eq!(answers[0]["ray"], json!([0.0, 0.0, 5.0, 0.0, 0.0, -10.0]));
    assert_near(&answers[0]["hit"]["distance"], &[7.0]);
    assert_eq!(answers[1], json!({"ray": [0.0, 0.0, 5.0, 0.0, 0.0, 1.0], "hit": null}));
}

#[test]
fn all_lists_every_hit() {
    let run = Folder::new().run_with_input("cast squares.obj --rays - --all", "0.5 0 -9 0 0 1");
    let lines: Vec<_> = run.out.lines().collect();
    assert_eq!((lines[0], lines.len()), ("(0.5, 0, -9) along (0, 0, 1): 2 hits", 3));
    assert!(lines[1].starts_with("  Wall") && lines[2].ends_with("distance 7, back face"), "{lines:?}");
}

#[test]
fn rays_in_flags_come_before_the_list() {
    let line = "cast squares.obj --rays - --ray -9,0,1,0,0,-1 --ray 0,0,1,0,0,-1 --json";
    let answers = Folder::new().run_with_input(line, "0 0 5 0 0 -1").json();
    assert!(answers.iter().map(|answer| &answer["hit"]["distance"]).eq(&[5.0, 3.0, 7.0]));
}

#[test]
fn skip_lets_a_ray_or_a_sphere_leave_a_surface() {
    let room = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 3\nv 2 0 3\nv 0 2 3\no Floor\nf 1 2 3\no Roof\nf 4 6 5\n";
    let folder = Folder::new().with("room.obj", room);
    for (flags, object, distance) in [
        ("0.5,0.5,0,0,0,1", "Floor", 0.0),
        ("0.5,0.5,0,0,0,1 --skip 1e-6", "Roof", 3.0),
        ("0.5,0.5,0,0,0,9 --skip 3", "Roof", 3.0),
        ("0.5,0.5,0.25,0,0,1 --sphere 0.25", "Floor", 0.0),
        ("0.5,0.5,0.25,0,0,1 --sphere 0.25 --skip 1e-6", "Roof", 2.5),
        ("0.5,0.5,0,0,0,1 --sphere 0.25 --skip 0.125", "Floor", 0.125),
    ] {
        let hit = &folder.run(&format!("cast room.obj --json --ray {flags}")).json()[0]["hit"];
        assert_eq!((&hit["object"], &hit["distance"]), (&json!(object), &json!(distance)), "{flags}");
    }
    let all = folder.run("cast room.obj --ray 0.5,0.5,0,0,0,1 --skip 1e-6 --all").out;
    assert!(all.contains(": 1 hit\n  Roof"), "{all}");
}

#[test]
fn a_sphere_meets_a_point_that_a_ray_cannot() {
    let folder = Folder::new().with("cloud.ply", THREE_POINTS);
    let run = folder.run("cast cloud.ply --ray 0,0,5,0,0,-1");
    assert!(run.out.ends_with("nothing\n") && run.errors.contains("--sphere"), "{run:?}");

    let run = folder.run("cast cloud.ply --ray 0,0,5,0,0,-1 --sphere 0.1 --json");
    let hit = &run.json()[0]["hit"];
    assert_eq!((&hit["kind"], &hit["primitive"], hit.get("pixels")), (&json!("point"), &json!(0), None));
    assert_near(&hit["distance"], &[4.9]);
    assert_near(&hit["point"], &[0.0; 3]);
    assert_eq!(run.errors, "");
}

#[test]
fn many_spheres_touch_an_edge_in_order() {
    let rays: String = (0..1000).map(|height| format!("1.3 0 {height} 0 0 -1\n")).collect();
    let answers = Folder::new().run_with_input("cast squares.obj --rays - --sphere 0.5 --json", &rays).json();
    assert_eq!(answers.len(), 1000);
    for (height, answer) in (0..).zip(&answers) {
        assert_near(&answer["hit"]["distance"], &[f64::from(height) + 1.6]);
        assert_near(&answer["hit"]["point"], &[1.0, 0.0, -2.0]);
        assert_near(&answer["hit"]["normal"], &[0.6, 0.0, 0.8]);
    }
}

#[test]
fn wrong_arguments_are_refused_before_the_model_is_read() {
    let folder = Folder::new();
    for (flags, message) in [
        ("", "--ray <OX,OY,OZ,DX,DY,DZ>|--rays <FILE>"),
        ("--ray 0,0,5", "expected 6 numbers"),
        ("--ray 0,0,5,0,0,0", "the ray's direction"),
        ("--rays - --skip -1", "must not be negative"),
        ("--rays - --sphere 0", "must be above zero"),
        ("--rays - --sphere 1 --all", "'--sphere <RADIUS>' cannot be used with '--all'"),
    ] {
        folder.run(&format!("cast absent.obj {flags}")).assert_fails(2, message);
    }
}

#[test]
fn a_radius_in_pixels_points_to_the_sphere() {
    let run = Folder::new().run("cast squares.obj --ray 0,0,5,0,0,-1 --radius 2");
    assert!(run.out.ends_with("distance 7\n") && run.errors.contains("--sphere"), "{run:?}");
}

#[test]
fn an_empty_list_is_a_warning() {
    let run = Folder::new().run("cast squares.obj --rays -");
    assert_eq!((run.status, run.errors.as_str()), (Some(0), "warning: standard input: the list has no rows\n"));
}

#[test]
fn many_rays_keep_their_order() {
    let rays: String = (0..40_000).map(|height| format!("9 0 {height} 0 0 -1\n")).collect();
    let run = Folder::new().with("rays.txt", rays).run("cast squares.obj --rays rays.txt");
    let distances = run.out.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap());
    assert!(distances.eq(4..40_004));
}

#[test]
fn rays_before_a_bad_one_are_answered() {
    for (bad, cause) in [("0 0 5 0 0 0", "the ray's direction"), ("0 0 5 0 0", "expected 6 numbers")] {
        let folder = Folder::new().with("rays.txt", format!("0 0 5 0 0 -1\n\n{bad}\n0 0 5 0 0 -1\n"));
        let run = folder.run("cast squares.obj --rays rays.txt");
        run.assert_fails(1, &format!("rays.txt: line 3: {cause}"));
        assert_eq!(run.out.lines().count(), 1);
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent_and_a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("cast squares.obj --rays -").spawn().unwrap();
    let (mut rays, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for height in 0..3 {
        rays.write_all(format!("0 0 {height} 0 0 -1\r\n").as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().ends_with(&format!("distance {}", height + 2)));
    }
    drop(answers);
    while writeln!(rays, "0 0 0 0 0 -1").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes minutes"]
fn ten_million_rays_stream_in_bounded_memory() {
    let folder = Folder::new();
    let mut child = folder.command("cast squares.obj --rays - --json").env("RAYON_NUM_THREADS", "2").spawn().unwrap();
    let (mut rays, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let writer = std::thread::spawn(move || {
        let thousand = "0 0 5 0 0 -1\n".to_owned() + &"0 0 5 0 0 1\n".repeat(999);
        (0..10_000).for_each(|_| rays.write_all(thousand.as_bytes()).unwrap());
        rays
    });
    assert!((0..10_000_000).all(|_| answers.skip_until(b'\n').unwrap() > 0));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<u32>().unwrap() < 64 << 10, "{peak} KiB");
    drop(writer.join());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_ray_along_a_ridge_meets_a_front_face() {
    let prism = "v -1 0 -1\nv 1 0 -1\nv 0 1 -1\nv -1 0 1\nv 1 0 1\nv 0 1 1\n\
        f 1 3 2\nf 4 5 6\nf 1 4 6 3\nf 2 3 6 5\nf 1 2 5 4\n";
    let folder = Folder::new().with("prism.obj", prism);
    for answer in folder.run_with_input("cast prism.obj --rays - --json", "5 1 0 -1 0 0\n-5 1 0 1 0 0").json() {
        assert_eq!((&answer["hit"]["front_face"], &answer["hit"]["distance"]), (&json!(true), &json!(5.0)));
    }
}

/// Coincident nodes of one mesh, which holds `triangles` copies of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
fn coincident(nodes: usize, triangles: usize) -> Folder {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat().repeat(triangles);
    let gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": Vec::from_iter(0..nodes)}],
        "nodes": vec![json!({"mesh": 0}); nodes],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * triangles, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": corners.len()}],
        "buffers": [{"uri": "pile.bin", "byteLength": corners.len()}],
    });
    Folder::new().with("pile.gltf", gltf.to_string()).with("pile.bin", corners)
}

#[test]
fn all_answers_long_lists_in_order_and_refuses_those_past_its_limit() {
    let rays = "5 5 1 0 0 -1\n0.2 0.2 1 0 0 -1\n5 5 1 0 0 -1\n";
    let answers = coincident(30, 20).run_with_input("cast pile.gltf --rays - --all --json", rays).json();
    assert!(answers.iter().map(|answer| answer["hits"].as_array().unwrap().len()).eq([0, 600, 0]));

    let folder = coincident(20_000, 10_000);
    let run = folder.run_with_input("cast pile.gltf --rays - --all", rays);
    run.assert_fails(1, "(0.2, 0.2, 1) along (0, 0, -1) has more hits than the limit of 250000");
    assert_eq!(run.out.lines().count(), 1);
    let run = folder.run("pick pile.gltf --eye 0.2,0.2,1 --target 0.2,0.2,0 --at 400,300 --all");
    run.assert_fails(1, "400,300 has more hits than the limit of 250000");
}
