//! `raypick image`.

use std::path::Path;

use serde_json::Value;

use crate::support::{DOWN_Z, Folder, Run, THREE_POINTS, numbers, shared};

const ALL_THREE: &str = "--depth d.npy --ids i.npy --primitives p.npy";

fn read<T: npyz::Deserialize>(folder: &Folder, name: &str, shape: [u64; 2]) -> Vec<T> {
    let array = npyz::NpyFile::new(std::fs::File::open(folder.path(name)).unwrap()).unwrap();
    assert_eq!((array.shape(), array.order()), (&shape[..], npyz::Order::C));
    array.into_vec().unwrap()
}

/// Compares every pixel with `pick`, and counts the hits.
fn assert_equals_picks(folder: &Folder, model: &Path, [width, height]: [u64; 2], flags: &str) -> usize {
    let flags = format!("--size {width}x{height} {flags}");
    Run::of(folder.command(&format!("image {ALL_THREE} {flags}")).arg(model), "").json();
    let depths: Vec<f64> = read(folder, "d.npy", [height, width]);
    let [ids, primitives]: [Vec<i64>; 2] = ["i.npy", "p.npy"].map(|name| read(folder, name, [height, width]));

    let centers: String = (0..width * height).map(|at| format!("{}.5,{}.5\n", at % width, at / width)).collect();
    let picks =
        Run::of(folder.command(&format!("pick --pointers - --radius 0 --json {flags}")).arg(model), &centers).json();
    assert_eq!(picks.len(), depths.len());
    for (at, pick) in picks.iter().enumerate() {
        let hit = &pick["hit"];
        let whole = |field: &str| hit[field].as_i64().unwrap_or(-1);
        let distance = hit["distance"].as_f64().unwrap_or(f64::INFINITY);
        assert_eq!((ids[at], primitives[at]), (whole("id"), whole("primitive")), "{model:?}: {pick}");
        // Reading JSON may cost the last bit.
        assert!(
            (distance.next_down().next_down()..=distance.next_up().next_up()).contains(&depths[at]),
            "{model:?}: {pick}"
        );
    }
    ids.iter().filter(|&&id| id >= 0).count()
}

#[test]
fn the_arrays_hold_distances_and_ids_row_by_row() {
    let folder = Folder::new();
    folder.run(&format!("image squares.obj {ALL_THREE} {DOWN_Z} --far 3")).json();
    let (depths, ids): (Vec<f64>, Vec<i64>) = (read(&folder, "d.npy", [400, 800]), read(&folder, "i.npy", [400, 800]));
    for (at, (depth, id)) in depths.into_iter().zip(ids).enumerate() {
        let (x, y) = (((at % 800) as f64 - 399.5) / 200.0, (199.5 - (at / 800) as f64) / 200.0);
        match x.abs() < 0.5 && y.abs() < 0.5 {
            true => assert!(id == 0 && (depth - 2.0 * x.hypot(y).hypot(1.0)).abs() < 1e-12, "{x} {y}: {id} {depth}"),
            false => assert_eq!((id, depth), (-1, f64::INFINITY)),
        }
    }
}

#[test]
fn every_pixel_is_what_pick_finds() {
    let folder = Folder::new().with("cloud.ply", THREE_POINTS);
    assert!(assert_equals_picks(&folder, Path::new("windmill.gltf"), [96, 64], "--time 0.4") > 100);
    assert!(assert_equals_picks(&folder, Path::new("cloud.ply"), [96, 64], "--point-size 6") > 90);
}

#[test]
fn a_depth_picture_is_white_where_nearest_and_black_on_a_miss() {
    let folder = Folder::new();
    folder.run(&format!("image squares.obj --depth d.PNG {DOWN_Z} --far 3")).json();
    let picture = image::open(folder.path("d.PNG")).unwrap().into_luma8();
    assert_eq!([(400, 200), (300, 100), (299, 100)].map(|(x, y)| picture[(x, y)].0[0]), [255, 48, 0]);
}

#[test]
fn bad_outputs_are_refused_before_any_is_written() {
    let folder = Folder::new();
    for (flags, message) in [
        ("", "--depth"),
        ("--depth d.npy --ids i.png", "i.png: end this name in .npy"),
        ("--depth squares.obj", "end this name in .npy or .png"),
        ("--depth d.npy --ids ./d.npy", "a file of its own"),
    ] {
        folder.run(&format!("image squares.obj {flags}")).assert_fails(2, message);
        assert!(!folder.path("d.npy").exists());
    }
    folder.run("image squares.obj --ids missing/i.npy").assert_fails(1, "missing/i.npy");
}

#[test]
#[ignore = "needs ../shared"]
fn every_pixel_of_the_shared_models_is_what_pick_finds() {
    let rows = std::fs::read_to_string(shared("picks/expected.jsonl")).expect("../shared is missing");
    let mut rows: Vec<Value> = rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    rows.dedup_by_key(|row| row["model"].clone());
    let (folder, mut hits) = (Folder::new(), 0);
    for row in &rows {
        let given =
            ["eye", "target", "up", "fov", "animation", "time"].into_iter().filter(|&flag| !row[flag].is_null());
        let value = |flag: &str| numbers(&row[flag]).iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let flags: String = given.map(|flag| format!(" --{flag} {}", value(flag))).collect();
        hits += assert_equals_picks(&folder, &shared("models").join(row["model"].as_str().unwrap()), [96, 72], &flags);
    }
    assert!(hits > 100 * rows.len(), "{hits} hits on {} models", rows.len());
}
