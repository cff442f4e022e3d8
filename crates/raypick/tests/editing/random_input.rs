//! Whatever comes in, from pixels, rays and fingers and in whatever order, the events that come out are paired.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use raypick::interact::{Button, EventKind, FingerMotion, GizmoMode, Input, Phase, PointerId, Trs};
use raypick::{Camera, Object, Scene, Vec3, Viewport};

use crate::HAND;
use crate::app::{App, MOUSE, story};
use crate::balance::Open;
use crate::support::*;

const POINTERS: [PointerId; 5] = [MOUSE, HAND, PointerId::Touch(0), PointerId::Touch(1), PointerId::Touch(2)];

fn random_input(random: &mut Rng) -> Input {
    let pointer = POINTERS[random.usize(..5)];
    let button = if random.u8(..8) == 0 { Button::Secondary } else { Button::Primary };
    // Now and then a pointer changes between a pixel and a ray.
    let is_ray = (pointer == HAND) != (random.u8(..20) == 0);
    match random.u8(..40) {
        0..4 if is_ray => Input::Aim(pointer, ray(random_point(random, 3.0), random_point(random, 1.0))),
        4..18 if is_ray => Input::Aim(pointer, ray(Vec3::ZERO, random_point(random, 0.03) - Vec3::Z)),
        0..6 => Input::Move(pointer, pixel(random.i32(-50..850), random.i32(-50..450))),
        6..18 => Input::Move(pointer, pixel(random.i32(398..402), random.i32(198..202))),
        18..26 => Input::Press(pointer, button),
        26..34 => Input::Release(pointer, button),
        34 => Input::Leave(pointer),
        35..37 => Input::OverUi(pointer, random.u8(..3) == 0),
        37 => Input::Move(pointer, pixel(f64::NAN, 0)),
        38 => Input::Cancel(pointer),
        _ => Input::CancelAll,
    }
}

fn disturb(app: &mut App, random: &mut Rng, has_parent: bool) {
    let any_object = app.scene.iter().map(|(handle, _)| handle).nth(random.usize(..4));
    let place = at(0.0, 0.0, -5.0) * random_transform(random, 1.5);
    match (random.u8(..30), any_object) {
        (0..3, None) => drop(app.scene.insert(cube(3.0), place)),
        (0, Some(handle)) => drop(app.scene.remove(handle)),
        (1, Some(handle)) => {
            app.scene.insert(Object::new(cube(3.0)).with_group(app.scene.leader(handle)), place).unwrap();
        }
        (2, Some(handle)) => app.scene.set_transform(handle, place).unwrap(),
        (3, _) if !has_parent => app.gizmo.attach(place).unwrap(),
        (3, _) => app.gizmo.attach_in_parent(place, Trs::IDENTITY).unwrap(),
        (4, _) => app.gizmo.detach(),
        (5, _) => app.gizmo.mode = random.choice([GizmoMode::Move, GizmoMode::Rotate, GizmoMode::Scale]).unwrap(),
        (6, _) => {
            let (eye, viewport) = (random_point(random, 1.0), Viewport::new(800, 400));
            app.camera = Camera::look_at(eye, Vec3::Z * -5.0, Vec3::Y, lens(), viewport).unwrap();
        }
        (7, _) => app.pointers.gestures = random.u8(..4) > 0,
        _ => app.time += Duration::from_millis(random.u64(..60)),
    }
}

/// Whether something is under way after a phase, which must be a start just if nothing was.
fn step(is_under_way: bool, phase: Phase) -> bool {
    assert_eq!(is_under_way, phase != Phase::Start);
    matches!(phase, Phase::Start | Phase::Change)
}

#[test]
fn each_enter_press_drag_edit_and_gesture_is_ended_exactly_once() {
    let (mut words, mut phases, mut edits) = (BTreeSet::new(), BTreeMap::<_, u32>::new(), 0);
    for seed in 0..100 {
        let (random, mut app) = (&mut Rng::with_seed(seed), App::new(Scene::new()));
        let has_parent = seed % 3 > 0;
        app.pointers.gestures = true;
        let (mut open, mut fingers, mut sum) = (BTreeMap::<_, Open>::new(), None, FingerMotion::NONE);
        for frame in (0..200).rev() {
            disturb(&mut app, random, has_parent);
            let inputs = match frame {
                0 => [&[Input::CancelAll][..], &POINTERS.map(Input::Leave)].concat(),
                _ => (0..random.u8(..8)).map(|_| random_input(random)).collect(),
            };
            for event in app.frame(&inputs) {
                assert!(app.camera.viewport().physical(event.pixel).iter().all(|at| at.is_finite()), "seed {seed}");
                let EventKind::Gesture(gesture) = event.kind else {
                    assert!(fingers.is_none_or(|taken: [_; 2]| !taken.contains(&event.pointer)), "seed {seed}");
                    open.entry(event.pointer).or_default().check(&event);
                    let is_ray = event.pointer == HAND;
                    words.extend(story(&[event]).split_whitespace().next().map(|word| (is_ray, word.to_owned())));
                    continue;
                };
                assert!(gesture.fingers.iter().all(|finger| open.get(finger).is_none_or(|it| *it == Open::default())));
                fingers = step(fingers.is_some(), gesture.phase).then_some(gesture.fingers);
                *phases.entry(format!("{:?}", gesture.phase)).or_default() += 1;

                // The changes add up to the whole.
                sum = if gesture.phase == Phase::Start { FingerMotion::NONE } else { sum };
                sum.pinch *= gesture.since_last.pinch;
                sum.twist = raypick::Angle::radians(sum.twist.to_radians() + gesture.since_last.twist.to_radians());
                assert_close(sum.pinch, gesture.since_start.pinch, 1e-9);
                assert_close(sum.twist.to_radians(), gesture.since_start.twist.to_radians(), 1e-9);
            }
            for (&pointer, open) in &open {
                assert_eq!(app.pointers.hovered(pointer), open.entered, "seed {seed}");
                assert_eq!(app.pointers.dragging(pointer).map(|grab| grab.target), open.dragged, "seed {seed}");
            }
        }
        assert!(fingers.is_none() && open.values().all(|open| *open == Open::default()), "seed {seed}: {open:?}");
        assert!(!app.edits.iter().fold(false, |editing, edit| step(editing, edit.phase)), "seed {seed}");
        assert!(
            app.edits.iter().all(|edit| edit.world_from_local.is_finite() && edit.local.is_some() == has_parent),
            "seed {seed}"
        );
        edits += app.edits.len();
    }
    assert_eq!(words.len(), 2 * 12, "some kind of event never happened to a pixel or to a ray: {words:?}");
    assert!(phases.len() == 4 && phases.values().all(|&count| count > 100), "few gestures: {phases:?}");
    assert!(edits > 100, "the gizmo was hardly used: {edits}");
}
