//! Captures: what they keep, and the files that they refuse.

use std::fs;

use fastrand::Rng;
use raypick::detective::{Capture, CaptureError, Explanation, Parts, Question};
use raypick::*;

use crate::explain_agrees::Trial;
use crate::support::*;

/// Saved by version 1, with an object of each kind. It must open for ever, so it is never written again.
const VERSION_1: &str = include_str!("version_1.raypick");

fn reopened(capture: &Capture) -> Capture {
    Capture::from_bytes(&capture.to_bytes().unwrap()).unwrap()
}

fn sentences(explanation: &Explanation) -> Vec<String> {
    explanation.findings.iter().map(ToString::to_string).collect()
}

#[track_caller]
fn refusal(from: &str, to: &str) -> String {
    assert!(VERSION_1.contains(from), "{from}");
    Capture::from_bytes(VERSION_1.replacen(from, to, 1).as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_replay_gives_the_same_bits_and_the_same_verdicts() {
    let mut hits = 0;
    for seed in 0..300 {
        let trial = Trial::new(seed);
        let live = trial.query().explain(&trial.camera, trial.pointer);
        let replay = reopened(&trial.query().capture(&trial.camera, trial.pointer).unwrap()).replay();
        let bare = |hit: Hit| (hit.id, hit.point, hit.normal, hit.distance, hit.detail);
        assert!(replay.agrees(), "seed {seed}");
        assert_eq!(replay.explanation.hit.map(bare), live.hit.map(bare), "seed {seed}");
        assert_eq!(sentences(&replay.explanation), sentences(&live), "seed {seed}");
        hits += usize::from(live.hit.is_some());
    }
    assert!(hits > 75, "{hits}");
}

#[test]
fn the_version_1_sample_opens_and_replays() {
    let capture = Capture::from_bytes(VERSION_1.as_bytes()).unwrap();
    let replay = capture.replay();
    assert!(replay.agrees());
    assert_near(replay.recorded.unwrap().point, [0.5, 0.0, -4.0], 1e-12);
    assert_eq!((capture.scene().len(), capture.note("program")), (18, Some("the tests")));
    let sentences = sentences(&replay.explanation);
    for expected in [
        "picked Door, 4.03 away, on triangle 0",
        "Leaf is cut out here: its alpha is 0",
        "Glass was rejected by the query's filter",
        "Washer is hidden behind Door, 4.03 nearer",
        "missed Arm by 75 px, past edge 2 of triangle 1",
        "nothing in the scene has id 99",
    ] {
        assert!(sentences.iter().any(|sentence| sentence == expected), "{expected}: {sentences:#?}");
    }
}

#[test]
fn only_what_mattered_is_kept_and_shared_buffers_are_kept_once() {
    let (positions, indices) = ball(30, &mut Rng::with_seed(1));
    let (size, mesh, mut scene) =
        (12 * positions.len() + 4 * indices.len(), Mesh::new(positions, indices).unwrap(), Scene::new());
    for step in 0..1000 {
        scene.insert(mesh.clone(), at(3.0 * f64::from(step), 0.0, -5.0)).unwrap();
    }
    let capture = scene.capture(&camera(), CENTER).unwrap();
    assert_eq!(capture.scene().len(), 9);
    assert!(capture.to_bytes().unwrap().len() < size * 3 / 2);
}

#[test]
fn the_question_is_kept() {
    let mut scene = scene_of([wall(), wall()]);
    let gone = scene.iter().next().unwrap().0;
    scene.remove(gone);
    let questions =
        [Question::at(CENTER).held_by_ui("panel"), Question::at(CENTER).about(gone), pixel(f64::NAN, 1).into()];
    for question in questions {
        let replay = reopened(&scene.capture(&camera(), question.clone()).unwrap()).replay();
        assert_eq!(replay.explanation.to_string(), scene.explain(&camera(), question).to_string());
    }
}

#[test]
fn a_changed_answer_is_noticed() {
    let changes =
        [("\"primitive\":0", "\"primitive\":1"), ("\"distance\":4.0311", "\"distance\":4.0312"), ("[425.0", "[426.0")];
    for (from, to) in changes {
        assert!(!Capture::from_bytes(VERSION_1.replacen(from, to, 1).as_bytes()).unwrap().replay().agrees(), "{from}");
    }
}

#[test]
fn a_file_that_an_editor_saved_again_still_opens() {
    let edited = format!("\u{feff}\r\n{}", VERSION_1.trim_end().replace("},", "},\r\n\t"));
    assert!(Capture::from_bytes(edited.as_bytes()).unwrap().replay().agrees());
}

#[test]
fn newer_foreign_and_damaged_files_are_named_as_such() {
    let newer = Capture::from_bytes(br#"{"version": 2, "format": "raypick capture", "camera": 7}"#).unwrap_err();
    assert!(matches!(newer, CaptureError::Newer { version: 2 }) && newer.to_string().contains("use a newer raypick"));
    for foreign in [&b""[..], b"solid cube", b"\xff\xfe{", br#"{"asset": {"version": "2.0"}}"#, br#"{"version": "x"}"#]
    {
        assert!(matches!(Capture::from_bytes(foreign), Err(CaptureError::NotACapture)));
    }
    let cases = [
        ("\"offsets\":0", "\"offsets\":90", "objects[0]: buffers[90]: there is no such buffer"),
        ("\"buffers\":[\"", "\"buffers\":[\"!", "buffers[0]: it is not base64"),
        ("\"buffers\":[\"", "\"buffers\":[\"AAAA", "bytes are not a multiple of 12"),
        ("\"answer\":{\"object\":0", "\"answer\":{\"object\":77", "refers to objects[77]"),
        ("\"resolution\":[800", "\"resolution\":[0", "camera: the camera's viewport has no pixels"),
        ("\"capped\"", "\"caped\"", "unknown field `caped`"),
        ("\"radius\":0.25", "\"radius\":-1", "the sphere's radius is not a positive"),
    ];
    for (from, to, expected) in cases {
        let message = refusal(from, to);
        assert!(message.starts_with("this capture is damaged: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_cut_at_any_byte_is_refused() {
    for length in 0..VERSION_1.trim_end().len() {
        let message = Capture::from_bytes(&VERSION_1.as_bytes()[..length]).unwrap_err().to_string();
        assert!(length < 30 || message.ends_with("it is cut short"), "{length}: {message}");
    }
}

#[test]
fn mutated_files_never_panic() {
    let (random, mut opened) = (&mut Rng::with_seed(5), 0);
    let numbers =
        ["0", "-1", "3", "1e308", "-1e308", "1e-320", "4294967295", "18446744073709551615", "null", "\"nan\""];
    for _ in 0..1500 {
        let mut text = VERSION_1.to_owned();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            let is_number = |character: char| character.is_ascii_digit() || ".-".contains(character);
            let end = at + text[at..].find(|character| !is_number(character)).unwrap_or(0);
            let start = text[..end].trim_end_matches(is_number).len();
            if start < end {
                text.replace_range(start..end, numbers[random.usize(..numbers.len())]);
            } else if text[at..].chars().take(24).all(char::is_alphanumeric) {
                text.replace_range(at..=at, ["/", "f", "A", "3"][random.usize(..4)]);
            }
        }
        if let Ok(capture) = Capture::from_bytes(text.as_bytes()) {
            let explanation = capture.replay().explanation;
            assert!(!explanation.to_string().is_empty() && !explanation.draw(Parts::ALL).is_empty());
            opened += usize::from(text != VERSION_1);
        }
    }
    assert!(opened > 250, "{opened}");
}

#[test]
fn limits_are_kept_in_saving_and_in_opening() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.raypick");
    fs::File::create(&path).unwrap().set_len(Capture::MAX_BYTES as u64 + 1).unwrap();
    assert_eq!(Capture::open(&path).unwrap_err().to_string(), "a capture holds at most 1073741824 bytes");

    let mut scene = scene_of([wall()]);
    scene.set_sections([Plane::new([0.0; 3], -Vec3::Z).unwrap(); Capture::MAX_SECTIONS + 1]);
    assert!(matches!(scene.capture(&camera(), CENTER), Err(CaptureError::TooLarge { limit: 64, .. })));
}

#[test]
fn saving_replaces_a_file_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (path, capture) = (folder.path().join("pick.raypick"), scene_of([wall()]).capture(&camera(), CENTER).unwrap());
    fs::write(&path, "old").unwrap();
    // Whoever has the old file open goes on seeing all of it.
    let link = folder.path().join("link");
    fs::hard_link(&path, &link).unwrap();
    capture.save(&path).unwrap();
    assert!(Capture::open(&path).unwrap().replay().agrees());
    assert_eq!(fs::read_to_string(&link).unwrap(), "old");

    assert!(capture.save(folder.path()).is_err() && capture.save(folder.path().join("no/folder")).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
