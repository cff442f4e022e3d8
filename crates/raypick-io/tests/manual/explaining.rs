//! The pages on misses, captures and the doctor.

use std::collections::HashMap;

use glam::Mat4;
use glam::camera::rh::proj::vulkan::perspective;
use raypick::detective::{Capture, Part, Parts, Question, Verdict};
use raypick::doctor::{Doctor, Mistake, TheirHit};
use raypick::*;

use crate::{Outcome, at, camera, enter_scratch_folder, one_square};

#[test]
fn a_click_selects_or_is_explained() {
    let ((scene, _), camera, mut selected) = (one_square(), camera(), Vec::new());
    let mut select = |id| selected.push(id);
    for pointer in [Pixel::physical(425, 200), Pixel::physical(453, 200)] {
        match scene.pick(&camera, pointer) {
            Some(hit) => select(hit.id),
            None => println!("{}", scene.explain(&camera, pointer)),
        }
    }
    assert_eq!(selected, [7]);
}

#[test]
#[allow(unused_variables, reason = "the snippet leaves the use of `miss` to the reader")]
fn a_question_names_its_object() {
    let ((scene, _), camera, pointer) = (one_square(), camera(), Pixel::physical(453, 200));
    let (names_by_id, options) = (HashMap::from([(7, "Door".to_owned())]), Options::new());

    let names = |_handle, id| names_by_id.get(&id).cloned();
    let question = Question::at(pointer).about_id(7).with_names(&names);
    let explanation = scene.query(options).explain(&camera, question);

    println!("{}", explanation.summary());
    if let Verdict::Missed(miss) = &explanation.findings[0].verdict { /* miss.pixels, miss.point */ }

    assert_eq!(explanation.summary(), "missed Door by 3 px, past edge 1 of triangle 0");
}

#[test]
fn a_pick_is_drawn_with_the_callers_own_ray_and_normal() -> Outcome {
    let ((scene, _), camera, pointer) = (one_square(), camera(), Pixel::physical(425, 200));
    let (my_ray, my_point, my_normal) = (Ray::new(Vec3::ZERO, -Vec3::Z)?, [0.0, 0.0, -4.0], [0.0, 0.0, 1.0]);

    let frozen = scene.explain(&camera, pointer).with_own_ray(my_ray).with_own_normal(my_point, my_normal);
    let drawing = frozen.draw(Parts::default().with(Part::FaceNormals));

    assert!(drawing.segments.iter().any(|segment| segment.color == draw::Color::MAGENTA));
    assert!(drawing.segments.len() > frozen.draw(Parts::default()).segments.len());
    Ok(())
}

#[test]
fn a_capture_is_saved_and_kept_as_a_test() -> Outcome {
    enter_scratch_folder();
    // Twelve triangles far to the left, and then one whose edge 1 is at pixel 450.
    let triangle = |x: f32| [[x - 2.0, 0.0, 0.0], [x, -1.0, 0.0], [x, 1.0, 0.0]];
    let corners: Vec<_> = [-3.0; 12].into_iter().chain([1.0]).flat_map(triangle).collect();
    let (mut scene, camera) = (Scene::new(), camera());
    scene.insert(Mesh::new(corners, Indices::None)?, at(0.0, 0.0, -4.0))?;
    let names = |_, _| Some("Wheel".to_owned());
    let pointer = Question::at(Pixel::physical(453, 200)).with_names(&names);

    scene.capture(&camera, pointer)?.save("miss.raypick")?;   // or query.capture(..), with options; or a Question

    std::fs::rename("miss.raypick", "tests/miss.raypick")?;

    let replay = Capture::open("tests/miss.raypick")?.replay();
    assert!(replay.agrees());
    assert_eq!(replay.explanation.summary(), "missed Wheel by 3 px, past edge 1 of triangle 12");
    Ok(())
}

#[test]
fn the_doctor_finds_the_mistake_in_a_picker() -> Outcome {
    let (view, projection) = (Mat4::IDENTITY, perspective(90_f32.to_radians(), 2.0, 0.1, 100.0));
    let (viewport, (mut scene, square)) = (Viewport::new(800, 400), one_square());
    scene.set_transform(square, at(0.5, 0.7, -2.0))?;
    let my_pick = |[x, y]: [f64; 2]| scene.pick(&camera(), Pixel::physical(x, 400.0 - y));

    let doctor = Doctor::new(view, projection, ClipSpace::VULKAN, viewport);
    println!("{}", doctor.check_picks(&scene, |pointer| {
        let hit = my_pick(pointer.physical)?;
        Some(TheirHit::new(hit.id, hit.point).with_normal(hit.normal))
    }));

    let diagnosis = doctor.check_picks(&scene, |at| my_pick(at.physical).map(|hit| TheirHit::new(hit.id, hit.point)));
    assert_eq!(diagnosis.mistakes(), [Mistake::FlippedY]);
    Ok(())
}
