//! A group as one target.

use raypick::interact::{Carried, EventKind, Motion, Target};
use raypick::{Handle, Object, Scene, Shape, Vec3};

use crate::app::{App, DOWN, MOUSE, UP, story, to};
use crate::placement::{Yard, east_wall};
use crate::support::*;

/// The leader 1 covers x from 200 to 400, and its member 2 from 400 to 600. The member 3 and the wall 4 are behind both.
fn prop() -> (App, [Handle; 2]) {
    let mut scene = Scene::new();
    let leader = scene.insert(Object::new(quad(1.0, -2.0)).with_id(1), at(-1.0, 0.0, 0.0)).unwrap();
    let member = scene.insert(Object::new(quad(1.0, -2.0)).with_id(2).with_group(leader), at(1.0, 0.0, 0.0)).unwrap();
    scene.insert(Object::new(quad(3.0, -3.0)).with_id(3).with_group(leader), at(0.0, 0.0, 0.0)).unwrap();
    scene.insert(Object::new(wall()).with_id(4), at(0.0, 0.0, 0.0)).unwrap();
    (App::new(scene), [leader, member])
}

#[test]
fn the_target_is_the_leader_and_the_hit_is_the_member() {
    let (mut app, [leader, member]) = prop();
    let enter = app.frame(&[to(500, 200)])[0];
    assert_eq!((enter.target, enter.hit.unwrap().object), (Target::Object { handle: leader, id: 1 }, member));
    assert_eq!(app.pointers.hovered(MOUSE), Some(enter.target));
    assert_eq!(story(&app.play(&[to(300, 200), to(500, 50), to(700, 200)])), "Leave 1, Enter 4");
}

#[test]
fn a_double_click_counts_across_a_seam() {
    let events = prop().0.play(&[to(398, 200), DOWN, UP, to(402, 200), DOWN, UP]);
    assert_eq!(story(&events), "Enter 1, Press 1, Release 1, Click 1, Press 1, Release 1, Click 1, DoubleClick 1");
    assert_eq!(events.last().unwrap().hit.unwrap().id, 2);
}

#[test]
fn a_dragged_group_is_dropped_through_itself_and_others_are_dropped_on_its_leader() {
    let (mut app, [_, member]) = prop();
    let events = app.play(&[to(300, 200), DOWN, to(500, 200), UP]);
    assert_eq!(story(&events), "Enter 1, Press 1, DragStart 1, Drag 1, Release 1, Drop 4, DragEnd 1");

    let events = app.play(&[to(700, 200), DOWN, to(500, 200), UP]);
    let drop = events.iter().find(|event| matches!(event.kind, EventKind::Drop(_))).unwrap();
    assert_eq!((story(&[*drop]), drop.hit.unwrap().object), ("Drop 1".into(), member));
}

#[test]
fn a_drag_ends_with_the_leader_and_not_with_a_member() {
    let (mut app, [leader, member]) = prop();
    app.play(&[to(500, 200), DOWN, to(550, 200)]);
    app.scene.remove(member);
    assert!(app.frame(&[]).is_empty());
    app.scene.remove(leader);
    assert!(story(&app.frame(&[])).starts_with("Cancel 1, Leave 1"));
}

#[test]
fn a_surface_drag_carries_the_whole_group_and_keeps_it_clear() {
    // A handle sticks out of the crate to x = 1.
    let mut yard = Yard::new([east_wall()]);
    let handle = Object::new(Shape::cuboid([0.5, 0.4, -0.1], [1.0, 0.6, 0.1])).with_group(yard.the_crate);
    let handle = yard.scene.insert(handle, at(0.0, 0.0, 0.0)).unwrap();
    let mut drag = yard.drag();
    // It does not climb on the handle.
    assert_near(yard.foot(&mut drag, 0.8, 0.0), [0.8, 0.0, 0.0], 1e-9);
    assert_near(yard.foot(&mut drag, 1.4, 2.0), [1.0, 0.0, 2.0], 1e-9);

    let carried = Carried::new(&yard.scene, &[handle]);
    assert_near(carried.foot(Vec3::Y).unwrap(), [0.25, 0.0, 0.0], 1e-12);
    let moves = carried.moved_by(Motion::moving(Vec3::Z), &yard.scene);
    assert_eq!(moves, [(handle, at(0.0, 0.0, 1.0)), (yard.the_crate, at(0.0, 0.5, 1.0))]);
}
