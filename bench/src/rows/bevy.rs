//! Bevy's own mesh picking. It is slow to build, so it is timed by a program in the integrations workspace.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::meshes;
use crate::race::median;
use crate::report::Case;

static TIMES: LazyLock<String> = LazyLock::new(run);

/// What picking adds to a frame while the pointer sweeps over the dragon.
pub fn frame() -> Vec<Case> {
    let mean = |frames: Vec<f64>| frames.iter().sum::<f64>() / frames.len() as f64;
    vec![case("dragon, median frame", "sweep", median), case("dragon, mean of all frames", "sweep", mean)]
}

/// The frame in which the dragon arrives, and the first pick on it.
pub fn first_frame() -> Vec<Case> {
    vec![case("dragon", "first", median)]
}

pub fn still_entities() -> Vec<Case> {
    vec![case("10,000 cubes, median frame", "still", median)]
}

/// A line for each frame of two apps that take turns: its label, Bevy's seconds and ours.
fn run() -> String {
    let dragon = meshes::named("dragon");
    let coordinates = dragon.positions.as_flattened().iter().map(|coordinate| coordinate.to_bits());
    let words = [dragon.positions.len() as u32].into_iter().chain(coordinates).chain(dragon.indices.iter().copied());
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
    input.rewind().unwrap();

    let output = Command::new(env!("CARGO"))
        .args(["bench", "--package", "bevy_raypick", "--no-default-features", "--bench", "frame"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../integrations"))
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "the Bevy benchmark failed");
    String::from_utf8(output.stdout).unwrap()
}

fn case(name: &str, label: &str, summary: fn(Vec<f64>) -> f64) -> Case {
    let seconds = |word: &str| word.parse::<f64>().unwrap();
    let frames = TIMES.lines().filter_map(|line| line.strip_prefix(label)?.trim().split_once(' '));
    let (theirs, ours) = frames.map(|(theirs, ours)| (seconds(theirs), seconds(ours))).unzip();
    Case::new(name, "s", summary(ours), vec![("MeshPickingPlugin".into(), summary(theirs))])
}
