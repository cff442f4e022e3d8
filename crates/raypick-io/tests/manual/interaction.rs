//! The pages on pointer events, drags and the gizmo.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use raypick::draw::Drawing;
use raypick::interact::*;
use raypick::{Angle, Matrix4, Pixel, Plane, Ray, Scene, Shape, Vec3};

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
        let mut drag = Drag::new(Constraint::plane(Vec3::Y), &camera, grab.aim, pressed.point)?;

        // At Drag:
        let motion = drag.follow(&camera, event.aim);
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

#[test]
fn a_controller_and_a_crosshair_point() -> Outcome {
    let ((scene, square), camera, mut pointers) = (one_square(), camera(), Pointers::new());
    let (hand, pointing, now) = ([3.0, 0.0, 0.0], [-3.0, 0.0, -4.0], Duration::ZERO);

    // Every frame. A controller is a pen with a number of your own; a crosshair is the mouse.
    pointers.push(Input::Aim(PointerId::Pen(0), Ray::new(hand, pointing)?), now);
    pointers.push(Input::Aim(PointerId::Mouse, camera.ray(camera.viewport().center())?), now);

    // The trigger is a button.
    pointers.push(Input::Press(PointerId::Pen(0), Button::Primary), now);

    let press = pointers.update(&scene, &camera).into_iter().find(|event| matches!(event.kind, EventKind::Press(_)));
    assert_near(press.unwrap().hit.unwrap().point, [0.0, 0.0, -4.0]);
    assert_eq!(pointers.hovered(PointerId::Mouse).and_then(Target::object), Some(square));
    Ok(())
}

#[test]
fn two_fingers_move_the_camera() {
    let ((scene, _), camera, mut pointers) = (one_square(), camera(), Pointers::new());
    let (mut distance, mut heading, mut panned) = (8.0, 0.0, [0.0; 2]);
    let mut pan = |[right, down]: [f64; 2]| panned = [panned[0] + right, panned[1] + down];
    for (finger, x) in [(PointerId::Touch(1), 400), (PointerId::Touch(2), 450)] {
        pointers.push(Input::Move(finger, Pixel::physical(x, 200)), Duration::ZERO);
        pointers.push(Input::Press(finger, Button::Primary), Duration::ZERO);
    }
    pointers.push(Input::Move(PointerId::Touch(2), Pixel::physical(400, 100)), Duration::ZERO);

    pointers.gestures = true;
    for event in pointers.update(&scene, &camera) {
        if let EventKind::Gesture(gesture) = event.kind {
            let step = gesture.since_last; // or since_start
            distance /= step.pinch;
            heading += step.twist.to_degrees();
            pan(step.pan);
        }
    }

    assert_eq!((distance, heading, panned), (4.0, 90.0, [-25.0, -50.0]));
}

#[test]
fn a_crate_is_placed_against_a_wall_or_put_back() -> Outcome {
    for (last, x) in [(Input::Release(PointerId::Mouse, Button::Primary), 1.5), (Input::CancelAll, 0.0)] {
        let (mut scene, camera, mut held) = (Scene::new(), camera(), HashMap::new());
        scene.insert(Shape::Plane(Plane::new([0.0, -2.0, 0.0], Vec3::Y)?), Matrix4::IDENTITY)?;
        scene.insert(Shape::Plane(Plane::new([2.0, 0.0, 0.0], -Vec3::X)?), Matrix4::IDENTITY)?;
        let the_crate = scene.insert(Shape::cuboid([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]), at(0.0, -2.0, -4.0))?;
        let is_movable = |handle| handle == the_crate;
        // The foot would go 1.9 to the right.
        let mut pointers = dragged([400, 290], [495, 290]);
        for input in [None, Some(last)] {
            input.into_iter().for_each(|input| pointers.push(input, Duration::ZERO));

            // `held` is a HashMap<PointerId, (Carried, SurfaceDrag)>.
            for event in pointers.update(&scene, &camera) {
                if let (EventKind::DragStart(grab), Target::Object { handle, .. }) = (event.kind, event.target)
                    && grab.button == Button::Primary
                    && is_movable(handle)
                {
                    let carried = Carried::new(&scene, &[handle]); // or the whole selection
                    let drag = SurfaceDrag::new(carried.objects(), &camera, grab.aim, carried.foot(Vec3::Y)?)?;
                    held.insert(event.pointer, (carried, drag.keeping_clear(&scene)?));
                }
                let Some((carried, drag)) = held.get_mut(&event.pointer) else { continue };
                let motion = match event.kind {
                    EventKind::Drag(_) => drag.follow(&scene, &camera, event.aim),
                    EventKind::Cancel(_) => Motion::NONE,
                    EventKind::DragEnd(_) => drag.motion(), // record it for undo
                    _ => continue,
                };
                scene.set_transforms(&carried.moved_by(motion, &scene))?;
                if !matches!(event.kind, EventKind::Drag(_)) {
                    held.remove(&event.pointer);
                }
            }
        }
        assert_near(scene.transform(the_crate).unwrap().translation(), [x, -2.0, -4.0]);
        assert!(held.is_empty());
    }
    Ok(())
}

#[test]
fn the_gizmo_puts_a_node_on_the_grid() -> Outcome {
    struct Node {
        translation: glam::Vec3,
        rotation: glam::Quat,
        scale: glam::Vec3,
    }
    let ((mut scene, selected), camera, mut gizmo) = (one_square(), camera(), Gizmo::new());
    let world_from_parent = at(0.0, 0.0, -4.0) * Matrix4::from_scale([2.0, 1.0, 0.5]);
    let mut node = Node { translation: glam::vec3(0.1, 0.0, 0.0), rotation: glam::Quat::IDENTITY, scale: glam::Vec3::ONE };
    // Along the x arrow, from 0.2 to 1.1 in the world.
    let mut pointers = dragged([470, 200], [515, 200]);

    gizmo.steps = Steps::NONE.with_distance(0.5).with_angle(Angle::degrees(15)).with_factor(0.1);
    gizmo.on_grid = true;

    gizmo.attach_in_parent(world_from_parent, Trs::new(node.translation, node.rotation, node.scale))?;
    for event in pointers.update_with(&gizmo, &scene, &camera) {
        if let Some(Edit { local: Some(local), world_from_local, .. }) = gizmo.respond(&event, &camera) {
            node.translation = local.translation.to();
            node.rotation = local.to_quaternion();
            node.scale = local.scale.to();
            scene.set_transform(selected, world_from_local)?;
        }
    }

    assert_eq!((node.translation, node.rotation, node.scale), (glam::vec3(0.5, 0.0, 0.0), glam::Quat::IDENTITY, glam::Vec3::ONE));
    assert_near(scene.transform(selected).unwrap().translation(), [1.0, 0.0, -4.0]);
    Ok(())
}
