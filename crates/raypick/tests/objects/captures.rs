//! Captures keep parts, groups and thin objects.

use fastrand::Rng;
use raypick::detective::{Capture, Explanation, Question};
use raypick::*;

use crate::split::Pair;
use crate::support::*;
use crate::thin::{Bars, finger};

fn text_of(capture: &Capture) -> String {
    String::from_utf8(capture.to_bytes().unwrap()).unwrap()
}

/// Returns the hit, once it has come out of a file the same, with the same verdicts.
#[track_caller]
fn assert_replays(query: Query, camera: &Camera, question: Question) -> Option<Hit> {
    let text = text_of(&query.capture(camera, question.clone()).unwrap());
    let (replay, live) = (Capture::from_bytes(text.as_bytes()).unwrap().replay(), query.explain(camera, question));
    let told = |it: &Explanation| {
        (it.hit.map(|hit| hit.part), Vec::from_iter(it.findings.iter().map(|it| (it.subject.id, it.verdict.name()))))
    };
    assert!(replay.agrees());
    assert_eq!(told(&replay.explanation), told(&live));
    live.hit
}

#[test]
fn parts_are_kept() {
    let mut named = 0;
    for seed in 0..24 {
        let mut pair = Pair::new(seed);
        for pointer in [(); 4].map(|()| pair.pixel()) {
            let query = pair.whole.query(Options::new().with_filter(&|hit| hit.part != Some(1)));
            named += assert_replays(query, &pair.camera, pointer.into()).and_then(|hit| hit.part).iter().count();
        }
    }
    assert!(named > 15, "{named}");
}

#[test]
fn thin_objects_are_kept() {
    let mut beside = 0;
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let (bars, pointer) = (Bars::random(random), pixel(360.0 + 80.0 * random.f64(), 180));
        let hit = assert_replays(finger(&bars.scene), &camera(), Question::at(pointer).about_id(seed % 9));
        beside += usize::from(hit.unwrap().pixels > 0.0);
    }
    assert!(beside > 15, "{beside}");
}

/// Two members under the pointer, a wall behind them, and their leader far away. Their ids are 0 to 3.
fn grouped() -> (Scene, Handle) {
    let mut scene = Scene::new();
    let leader = scene.insert(Object::new(quad(1.0, -4.0)).with_id(3), at(90.0, 0.0, 0.0)).unwrap();
    let member = Object::new(quad(1.0, -2.0)).with_group(leader).with_parts([ObjectPart::new(0..2)]).with_thin(true);
    scene.insert(member.clone(), Matrix4::IDENTITY).unwrap();
    scene.insert(member.with_id(1), at(0.0, 0.0, -1.0)).unwrap();
    scene.insert(Object::new(wall()).with_id(2), Matrix4::IDENTITY).unwrap();
    (scene, leader)
}

#[test]
fn groups_are_kept_even_without_their_leader() {
    let (scene, leader) = grouped();
    let query = scene.query(Options::new().excluding(std::slice::from_ref(&leader)));
    for (question, expected) in [(Question::at(CENTER), &[3, 0, 1][..]), (Question::at(CENTER).about_id(0), &[0, 1])] {
        assert_eq!(assert_replays(query, &camera(), question.clone()).unwrap().id, 2);
        let capture = query.capture(&camera(), question).unwrap();
        let (kept, member) = (capture.scene(), capture.scene().iter().find(|(_, it)| it.id == 1).unwrap().0);
        assert_eq!(Vec::from_iter(kept.members(member).iter().map(|&it| kept.get(it).unwrap().id)), expected);
    }
}

#[test]
fn damaged_parts_and_groups_are_named() {
    let text = text_of(&grouped().0.capture(&camera(), CENTER).unwrap());
    assert!(text.contains(r#""version":2"#));
    for (from, to, expected) in [
        (r#""group":0"#, r#""group":4"#, "it refers to objects[4], which it does not have"),
        (r#""group":0"#, r#""group":2"#, "objects[1]: its leader is in a group itself"),
        (r#""triangles":[0,2]"#, r#""triangles":[0,3]"#, "objects[1]: a part goes past the last triangle"),
        (r#""triangles""#, r#""corners""#, "unknown field `corners`"),
    ] {
        let message = Capture::from_bytes(text.replacen(from, to, 1).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
