//! Whatever comes in, in whatever order, the events that come out are paired.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use raypick::interact::{Button, GizmoMode, Input, Phase, PointerId};
use raypick::{Camera, Scene, Vec3, Viewport};

use super::balance::Open;
use super::{App, story};
use crate::support::*;

const POINTERS: [PointerId; 3] = [PointerId::Mouse, PointerId::Pen(0), PointerId::Touch(0)];

fn random_input(random: &mut Rng) -> Input {
    let pointer = POINTERS[random.usize(..3)];
    let button = if random.u8(..6) == 0 { Button::Secondary } else { Button::Primary };
    match random.u8(..40) {
        0..6 => Input::Move(pointer, pixel(random.i32(-50..850), random.i32(-50..450))),
        6..16 => Input::Move(pointer, pixel(random.i32(396..404), random.i32(196..204))),
        16..24 => Input::Press(pointer, button),
        24..33 => Input::Release(pointer, button),
        33 => Input::Leave(pointer),
        34..37 => Input::OverUi(pointer, random.u8(..3) == 0),
        37 => Input::Move(pointer, pixel(f64::NAN, 0)),
        38 => Input::Cancel(pointer),
        _ => Input::CancelAll,
    }
}

fn disturb(app: &mut App, random: &mut Rng) {
    let any_object = app.scene.iter().map(|(handle, _)| handle).nth(random.usize(..4));
    let place = at(0.0, 0.0, -5.0) * random_transform(random, 1.5);
    match (random.u8(..24), any_object) {
        (0..3, None) => drop(app.scene.insert(cube(3.0), place)),
        (0, Some(handle)) => drop(app.scene.remove(handle)),
        (1, Some(handle)) => app.scene.set_transform(handle, place).unwrap(),
        (3, _) => app.gizmo.attach(place).unwrap(),
        (4, _) => app.gizmo.detach(),
        (5, _) => app.gizmo.mode = random.choice([GizmoMode::Move, GizmoMode::Rotate, GizmoMode::Scale]).unwrap(),
        (6, _) => {
            let (eye, viewport) = (random_point(random, 1.0), Viewport::new(800, 400));
            app.camera = Camera::look_at(eye, Vec3::Z * -5.0, Vec3::Y, lens(), viewport).unwrap();
        }
        _ => app.time += Duration::from_millis(random.u64(..60)),
    }
}

#[test]
fn each_enter_press_drag_and_edit_is_ended_exactly_once() {
    let (mut words, mut edits) = (BTreeSet::new(), 0);
    for seed in 0..100 {
        let (random, mut app) = (&mut Rng::with_seed(seed), App::new(Scene::new()));
        let mut open = BTreeMap::<_, Open>::new();
        for frame in (0..200).rev() {
            disturb(&mut app, random);
            let inputs = match frame {
                0 => [&[Input::CancelAll][..], &POINTERS.map(Input::Leave)].concat(),
                _ => (0..random.u8(..6)).map(|_| random_input(random)).collect(),
            };
            let events = app.frame(&inputs);
            events.iter().for_each(|event| open.entry(event.pointer).or_default().check(event));
            words.extend(
                story(&events).split(", ").filter_map(|event| event.split_whitespace().next().map(str::to_owned)),
            );
            for (&pointer, open) in &open {
                assert_eq!(app.pointers.hovered(pointer), open.entered, "seed {seed}");
                assert_eq!(app.pointers.dragging(pointer).map(|grab| grab.target), open.dragged, "seed {seed}");
            }
        }
        assert!(open.values().all(|open| *open == Open::default()), "seed {seed}: {open:?}");

        let still_editing = app.edits.iter().fold(false, |editing, edit| {
            assert_eq!(editing, edit.phase != Phase::Start, "seed {seed}");
            assert!(edit.world_from_local.is_finite(), "seed {seed}");
            matches!(edit.phase, Phase::Start | Phase::Change)
        });
        assert!(!still_editing, "seed {seed}");
        edits += app.edits.len();
    }
    assert_eq!(words.len(), 12, "some kind of event never happened: {words:?}");
    assert!(edits > 100, "the gizmo was hardly used: {edits}");
}
