//! Captures: what they keep, and the files that they refuse.

use std::fs;

use fastrand::Rng;
use raypick::detective::{Capture, CaptureError, Explanation, Parts, Question};
use raypick::*;

use crate::explain_agrees::Trial;
use crate::support::*;

/// Saved by version 1, with an object of each kind. It must open for ever, so it is never written again.
pub const VERSION_1: &str = include_str!("version_1.raypick");

pub fn reopened(capture: &Capture) -> Capture {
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

/// Both points are two pixels from the pointer. The nearer is hidden by a crumb, which the pointer's line does not meet.
#[test]
fn what_hid_a_rival_in_a_tie_is_kept() {
    for flip in [0, 1] {
        let places = [[-0.08f32, 0.0, -8.0], [0.04, 0.0, -4.0]];
        let points = Points::new([places[flip], places[1 - flip]]).unwrap();
        let scene = scene_of([Object::new(points), Shape::sphere([0.02, 0.0, -2.0], 0.01).into()]);
        let replay = scene.capture(&camera(), Question::at(CENTER).about_id(0)).unwrap().replay();
        assert_eq!(replay.recorded.as_ref().unwrap().point.z, -8.0);
        assert!(replay.agrees(), "{flip}");
    }
}

#[test]
fn a_question_about_one_object_keeps_all_that_the_answer_depends_on() {
    for seed in 300..600 {
        let (trial, id) = (Trial::new(seed), seed % 8);
        let question = Question::at(trial.pointer).about_id(id);
        let replay = reopened(&trial.query().capture(&trial.camera, question.clone()).unwrap()).replay();
        assert!(replay.agrees(), "seed {seed}");
        assert_eq!(sentences(&replay.explanation), sentences(&trial.query().explain(&trial.camera, question)));
    }
}

#[test]
fn the_version_1_sample_opens_and_replays() {
    let capture = Capture::from_bytes(VERSION_1.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(capture.to_bytes().unwrap()).unwrap(), VERSION_1, "nothing is lost or added");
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

/// The pointer's ray goes down -z through faint splats, a part that is cut out, and a heightfield that stands upright.
#[test]
fn the_version_2_sample_opens_and_replays() {
    let saved = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/library/version_2.raypick")).unwrap();
    let capture = Capture::from_bytes(&saved).unwrap();
    assert_eq!(capture.to_bytes().unwrap(), saved, "nothing is lost or added");
    let replay = capture.replay();
    assert!(replay.agrees());
    assert_near(replay.recorded.unwrap().point, [0.0, 0.0, -5.5], 1e-12);
    let count = |has: fn(&Object) -> bool| capture.scene().iter().filter(|(_, object)| has(object)).count();
    assert_eq!(count(|object| matches!(object.geometry, Geometry::Splats(_) | Geometry::Heightfield(_))), 2);
    assert_eq!(count(|object| object.thin && object.group.is_some() && object.parts.find(1).is_some()), 1);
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
fn what_an_editor_or_a_mailer_did_to_a_file_is_named() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(bytes).collect();
    let rounded = |to| VERSION_1.replace("18446744073709551615", to).into_bytes();
    let cases: [(Vec<u8>, &str); 6] = [
        (utf16(u16::to_le_bytes), "save it as UTF-8"),
        (utf16(u16::to_be_bytes), "save it as UTF-8"),
        (rounded("18446744073709552000"), "rounded"),
        (rounded("1.8446744073709552e+19"), "rounded"),
        (format!("{VERSION_1}-- \nSent from my phone").into_bytes(), "trailing characters at line 2"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n".to_vec(), "git lfs pull"),
    ];
    for (bytes, cause) in cases {
        let message = Capture::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn names_stay_text() {
    let name = "a\u{1b}[2J\u{9b}\u{7f}\u{202e}\n\"ü";
    let names = |_, _| Some(name.to_owned());
    let capture = scene_of([wall()]).capture(&camera(), Question::at(CENTER).with_names(&names)).unwrap();
    let (file, capture) = (String::from_utf8(capture.to_bytes().unwrap()).unwrap(), reopened(&capture));
    let explanation = capture.replay().explanation;
    assert_eq!(capture.name(explanation.hit.unwrap().object), Some(name));

    let labels = explanation.draw(Parts::ALL).labels.into_iter().map(|label| label.text);
    let quoted = refusal("\"capped\"", r#""\u001b[2J\u202e""#);
    for text in labels.chain([file.trim_end().to_owned(), explanation.summary(), quoted]) {
        assert!(!text.contains(detective::plumbing::steers_display), "{text:?}");
    }
}

#[test]
fn newer_foreign_and_damaged_files_are_named_as_such() {
    let newer = Capture::from_bytes(br#"{"version": 3, "format": "raypick capture", "camera": 7}"#).unwrap_err();
    assert!(matches!(newer, CaptureError::Newer { version: 3 }) && newer.to_string().contains("use a newer raypick"));
    for foreign in [&b""[..], b"solid cube", b"\xff\xfe{", br#"{"asset": {"version": "2.0"}}"#, br#"{"version": "x"}"#]
    {
        assert!(matches!(Capture::from_bytes(foreign), Err(CaptureError::NotACapture)));
    }
    let cases = [
        ("\"offsets\":0", "\"offsets\":90", "objects[0]: buffers[90]: there is no such buffer"),
        ("\"buffers\":[\"", "\"buffers\":[\"!", "buffers[0]: it is not base64"),
        ("\"buffers\":[\"", "\"buffers\":[\"AAAA", "bytes are not a multiple of 12"),
        ("\"answer\":{\"object\":0", "\"answer\":{\"object\":77", "refers to objects[77]"),
        ("\"filter\":[{\"object\":0", "\"filter\":[{\"object\":18", "refers to objects[18]"),
        ("\"size\":[2,1]", "\"size\":[4294967295,4294967295]", "texels"),
        ("\"indices\":1}", "\"indices\":0}", "objects[0]: index"),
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

#[test]
fn a_pose_keeps_its_posed_normals() {
    let corners = vec![[-1.0f32, -1.0, -4.0], [1.0, -1.0, -4.0], [0.0, 1.0, -4.0]];
    let mesh = Mesh::new(corners, [0, 1, 2]).unwrap().with_normals(vec![[0.6, 0.0, 0.8]; 3]).unwrap();
    let rig = Rig::new(mesh).with_skin(Skin::new(1, &[0u16; 3], &[1.0; 3]).unwrap()).unwrap();
    let quarter_turn = Pose::new([Matrix4::from_rotation(Vec3::Z, Angle::degrees(90.0))]).unwrap();
    let capture = scene_of([rig.posed(quarter_turn).unwrap()]).capture(&camera(), CENTER).unwrap();
    let hit = reopened(&capture).replay().explanation.hit.unwrap();
    let normal = hit.triangle().unwrap().smooth_normal.expect("the capture has no normals");
    assert!(normal.distance(Vec3::new(0.0, 0.6, 0.8)) < 1e-6, "{normal}");
}
