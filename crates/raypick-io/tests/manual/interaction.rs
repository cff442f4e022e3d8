//! The page on pointer events, drags and the gizmo.

use std::time::{Duration, Instant};

use raypick::draw::Drawing;
use raypick::interact::*;
use raypick::{Pixel, Vec3};

use crate::{Outcome, assert_near, at, camera, one_square, square};

/// The mouse, pressed at one pixel and dragged to another.
fn dragged(from: [i32; 2], to: [i32; 2]) -> Pointers {
    let [from, to] = [from, to].map(|[x, y]| Input::Move(PointerId::Mouse, Pixel::physical(x, y)));
    let mut pointers = Pointers::new();
    for input in [from, Input::Press(PointerId::Mouse, Button::Primary), to] {
        pointers.push(input, Duration::ZERO);
    }
    pointers
}

#[test]
fn a_click_selects() {
    let ((scene, _), camera, mut selected) = (one_square(), camera(), Vec::new());
    let (mut pointers, start, (x, y)) = (Pointers::new(), Instant::now(), (425.0, 200.0));
    let mut select = |id| selected.push(id);

    // As input arrives. With the `winit` feature: pointers.push_winit(&window_event, start.elapsed());
    pointers.push(Input::Move(PointerId::Mouse, Pixel::physical(x, y)), start.elapsed());

    pointers.push(Input::Press(PointerId::Mouse, Button::Primary), start.elapsed());
    pointers.push(Input::Release(PointerId::Mouse, Button::Primary), start.elapsed());

    // Once a frame, also when there was no input. A query with options can stand in for the scene.
    for event in pointers.update(&scene, &camera) {
        if let (EventKind::Click(Button::Primary), Some(hit)) = (event.kind, event.hit) {
            select(hit.id);
        }
    }

    assert_eq!(selected, [7]);
}

#[test]
fn a_drag_moves_an_object_in_the_world_or_in_its_parent() -> Outcome {
    let ((scene, _), camera, mut ends) = (one_square(), camera(), Vec::new());
    let (start, world_from_parent, local_start) = (at(0.0, 0.0, -4.0), at(0.0, 0.0, -1.0), at(0.0, 0.0, -3.0));
    // From (0, -0.5, -4) to (1, -0.5, -4).
    for event in dragged([400, 225], [450, 225]).update(&scene, &camera) {
        let EventKind::DragStart(grab) = event.kind else { continue };

        // At DragStart(grab). The grab has the point that was pressed; the event's own hit has already moved on.
        let Some(pressed) = grab.hit else { continue };
        let mut drag = Drag::new(Constraint::plane(Vec3::Y), &camera, grab.pixel, pressed.point)?;

        // At Drag:
        let motion = drag.follow(&camera, event.pixel);
        let world_from_local = motion.apply(start);
        let parent_from_local = motion.apply_in_parent(world_from_parent, local_start)?; // or this, in a scene graph

        ends.extend([world_from_local, parent_from_local].map(|matrix| matrix.translation()));
    }
    assert_near(ends[0], [1.0, 0.0, -4.0]);
    assert_near(ends[1], [1.0, 0.0, -3.0]);
    Ok(())
}

#[test]
fn the_gizmo_moves_the_selected_object() -> Outcome {
    let ((mut scene, selected), camera, mut gizmo) = (one_square(), camera(), Gizmo::new());
    let mut edited = scene.insert(square(8), at(0.0, 0.0, -8.0))?;
    let (world_from_local, mut drawn) = (at(0.0, 0.0, -4.0), Drawing::default());
    let mut draw_on_top = |drawing| drawn = drawing;
    // Along the x arrow.
    let mut pointers = dragged([460, 200], [510, 200]);

    gizmo.attach(world_from_local)?; // every frame; or gizmo.detach(), with nothing selected
    for event in pointers.update_with(&gizmo, &scene, &camera) {
        if let Some(edit) = gizmo.respond(&event, &camera) {
            if edit.phase == Phase::Start {
                edited = selected; // the selection may change before the drag ends
            }
            scene.set_transform(edited, edit.world_from_local)?;
        }
    }
    draw_on_top(gizmo.draw(&camera));

    assert_near(scene.transform(selected).unwrap().translation(), [1.0, 0.0, -4.0]);
    assert!(!drawn.triangles.is_empty());
    Ok(())
}
