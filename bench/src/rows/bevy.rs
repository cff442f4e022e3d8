//! Bevy's own mesh picking. It is slow to build, so it is timed by a program in the integrations workspace.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use crate::meshes;
use crate::race::median;
use crate::report::Case;

/// What picking adds to a frame, in two apps that take turns, while the pointer sweeps over the dragon.
pub fn frame() -> Vec<Case> {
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
    let seconds = |word: &str| word.parse::<f64>().unwrap();
    let (theirs, ours): (Vec<_>, Vec<_>) = (str::from_utf8(&output.stdout).unwrap().lines())
        .map(|line| line.split_once(' ').map(|(theirs, ours)| (seconds(theirs), seconds(ours))).unwrap())
        .unzip();

    let case = |name: &str, summary: fn(&[f64]) -> f64| {
        Case::new(name, "s", summary(&ours), vec![("MeshPickingPlugin".into(), summary(&theirs))])
    };
    vec![
        case("dragon, median frame", |frames| median(frames.to_vec())),
        case("dragon, first frame", |frames| frames[0]),
        case("dragon, mean of all frames", |frames| frames.iter().sum::<f64>() / frames.len() as f64),
    ]
}
