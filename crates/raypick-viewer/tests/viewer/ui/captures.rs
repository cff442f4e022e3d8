//! Opening captures.

use std::sync::Arc;

use raypick::{AlphaMask, Angle, Camera, Cutout, Lens, Matrix4, Mesh, Object, Pixel, Plane, Scene, Shape, Sides};
use raypick::{Heightfield, ObjectPart, Points, Vec3, Viewport, Winding};

use super::detective::count;
use super::driver::Driver;

fn camera() -> Camera {
    let lens = Lens::perspective(Angle::degrees(60.0));
    Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap()
}

/// The capture of a pick down the z axis.
fn capture_of(scene: &Scene) -> String {
    String::from_utf8(scene.capture(&camera(), Pixel::physical(400, 200)).unwrap().to_bytes().unwrap()).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn a_capture_opens_frozen_and_a_damaged_one_keeps_the_scene() {
    let mut scene = Scene::new();
    scene.insert(Object::new(Shape::sphere([0.0, 0.0, -3.0], 1.0)).with_id(7), Matrix4::IDENTITY).unwrap();
    scene.insert(Object::new(Shape::sphere([0.0, 0.0, -6.0], 1.0)).with_id(8), Matrix4::IDENTITY).unwrap();
    let text = capture_of(&scene);

    for name in ["pick.raypick", "pick.json"] {
        let driver = Driver::with_files(&[(name, &text)]);
        assert!(driver.shows("object 8 is hidden behind object 7, 3 nearer"));
        assert_eq!((driver.app().frozen().unwrap().camera, driver.app().document().objects().len()), (camera(), 2));
        assert!(count(&driver, raypick::draw::Color::YELLOW) > 100);
    }
    let driver = Driver::with_files(&[("cut.raypick", &text[..200])]);
    assert!(driver.shows("cut.raypick: this capture is damaged: it is cut short") && driver.app().frozen().is_none());
}

#[test]
#[ignore = "needs a GPU"]
fn a_capture_of_every_kind_of_geometry_opens() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../raypick/tests/library/version_1.raypick");
    let driver = Driver::start(vec![sample.into()], 1.0);
    assert!(driver.shows("picked Door"));
    assert_eq!((driver.app().document().objects().len(), driver.app().document().hidden().len()), (18, 1));
}

/// Three cubes that the scene's plane halves. The lowest has a plane of its own too, and the highest is solid.
#[test]
#[ignore = "needs a GPU"]
fn a_capture_is_drawn_and_hovered_with_its_sections() {
    let (mut scene, cube) = (Scene::new(), Object::new(Shape::cuboid([-0.5; 3], [0.5; 3])).with_sides(Sides::Front));
    let own = Plane::new([0.0, 0.0, -4.0], -Vec3::Z).unwrap();
    let mut cubes = [cube.clone().with_section(own), cube.clone(), cube];
    cubes[2].capped = true;
    for (cube, y) in cubes.into_iter().zip([-2.0, 0.0, 1.5]) {
        scene.insert(cube, Matrix4::from_translation([0.0, y, -4.0])).unwrap();
    }
    scene.set_sections([Plane::new([0.0; 3], -Vec3::X).unwrap()]);
    assert_drawn_and_hovered_as_picked(&scene, [true; 3]);
}

/// Opens a capture of the scene, and holds the picture and the viewer's picks to the scene's own. `in_sight` says which
/// objects must show.
#[track_caller]
fn assert_drawn_and_hovered_as_picked<const N: usize>(scene: &Scene, in_sight: [bool; N]) -> Driver {
    let mut driver = Driver::with_files(&[("scene.raypick", &capture_of(scene))]);
    assert_eq!(driver.app().document().objects().len(), N);
    [egui::Key::Escape, egui::Key::G, egui::Key::A].into_iter().for_each(|key| driver.key(key));

    let (camera, picture) = (*driver.app().camera().unwrap(), driver.app().picture().unwrap());
    let ([left, top], [width, height]) = (camera.viewport().corner(), picture.size);
    let (mut seen, mut wrong) = ([0; N], 0);
    for (x, y) in (0..width).step_by(3).flat_map(|x| (0..height).step_by(3).map(move |y| (x, y))) {
        let pixel = Pixel::physical(left + f64::from(x) + 0.5, top + f64::from(y) + 0.5);
        let (captured, hovered) = (scene.pick(&camera, pixel), driver.app().document().scene().pick(&camera, pixel));
        assert_eq!(captured.is_some(), hovered.is_some());
        hovered.iter().for_each(|hit| seen[hit.id as usize] += 1);
        wrong += usize::from(captured.is_some() == crate::render::is_backdrop(picture.at(x, y)));
    }
    // An edge is smoothed, and may go either way.
    let is_right = |(&count, shows): (&usize, bool)| if shows { count > 3 * wrong + 20 } else { count == 0 };
    assert!(seen.iter().zip(in_sight).all(is_right), "{seen:?} {wrong}");
    driver
}

/// Four fields of the same heights, side by side below the eye.
#[test]
#[ignore = "needs a GPU"]
fn a_captured_heightfield_is_drawn_with_its_own_holes_spacing_and_winding() {
    let field = Heightfield::new([3, 3], [0.0, 0.1, 0.0, 0.1, 0.3, 0.1, 0.0, 0.1, 0.0]).unwrap();
    let holed = field.clone().with_holes([true, false, false, false]).unwrap();
    let narrow = field.clone().with_spacing([0.7, 1.0]).unwrap();
    let fields = [
        Object::new(field.clone()).with_sides(Sides::Front),
        Object::new(holed),
        Object::new(narrow).with_sides(Sides::Back).with_winding(Winding::Clockwise),
        Object::new(field).with_sides(Sides::Front).with_winding(Winding::Clockwise),
    ];
    let mut scene = Scene::new();
    for (field, [x, z]) in fields.into_iter().zip([[-2.0, -10.0], [0.0, -10.0], [-2.0, -8.0], [0.0, -8.0]]) {
        scene.insert(field, Matrix4::from_translation([x, -1.0, z])).unwrap();
    }
    let driver = assert_drawn_and_hovered_as_picked(&scene, [true, true, true, false]);
    let positions = |node| Arc::as_ptr(&driver.app().document().model().parts_of(node)[0].positions);
    assert_eq!(positions(0), positions(3));
}

/// A row of five squares that face the eye, of an object that shows only its back.
#[test]
#[ignore = "needs a GPU"]
fn each_captured_part_has_its_own_sides_and_cut_out() {
    let positions: Vec<[f32; 3]> = (0..12).map(|at| [(at / 2) as f32, 3.0 * (at % 2) as f32, 0.0]).collect();
    let uvs: Vec<_> = positions.iter().map(|&[x, ..]| [x, 0.5]).collect();
    let indices: Vec<u32> = (0..5).flat_map(|square| [0, 2, 3, 0, 3, 1].map(|at| 2 * square + at)).collect();
    let row = Mesh::new(positions, indices).unwrap().with_uvs(uvs).unwrap();
    let right_half = Cutout::below(0.5).with_mask(AlphaMask::new(2, 1, [0, 255]).unwrap());
    let parts = [
        ObjectPart::new(0..2).with_sides(Sides::Front),
        ObjectPart::new(4..6).with_cutout(right_half),
        ObjectPart::new(6..8).with_sides(Sides::Front),
    ];
    let mut scene = Scene::new();
    let object = Object::new(row).with_sides(Sides::Back).with_parts(parts);
    scene.insert(object, Matrix4::from_translation([-3.5, -1.0, -6.0])).unwrap();
    let mut driver = assert_drawn_and_hovered_as_picked(&scene, [true]);

    let hovered = [0.5, 1.5, 2.25, 2.75, 3.5, 4.5].map(|x| {
        driver.move_to(driver.on_screen([x - 3.5, 0.5, -6.0]));
        driver.app().hovered().is_some()
    });
    assert_eq!(hovered, [true, false, false, true, true, false]);
    let parts = driver.app().document().model().parts_of(0);
    let numbers: Vec<_> = parts.iter().map(|part| part.primitive_ids.as_deref().unwrap().clone()).collect();
    assert_eq!(numbers, [vec![0, 1, 6, 7], vec![2, 3, 8, 9], vec![4, 5]]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_instances_of_a_capture_share_their_meshes_and_masks() {
    let sail = Mesh::new([[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]], [0, 1, 2]).unwrap();
    let cutout = Cutout::below(0.5).with_mask(AlphaMask::new(1, 1, [255]).unwrap());
    let sail = Object::new(sail.with_uvs([[0.0f32; 2]; 3]).unwrap()).with_cutout(cutout).with_sides(Sides::Back);
    let mut scene = Scene::new();
    for step in 0..40 {
        scene.insert(sail.clone(), Matrix4::from_translation([0.0, 0.0, -4.0 - f64::from(step)])).unwrap();
    }
    let driver = Driver::with_files(&[("sails.raypick", &capture_of(&scene))]);
    // There is a mesh for each colour.
    let model = driver.app().document().model();
    assert_eq!((model.nodes.len(), model.meshes.len(), model.images.len()), (40, 4, 1));
}

#[test]
#[ignore = "needs a GPU"]
fn a_captures_points_are_drawn_and_picked_at_their_own_size() {
    let drawn_pixels = |size: f64| {
        let mut scene = Scene::new();
        scene.insert(Points::new([[0.0, 0.0, -4.0]]).unwrap().with_size(size), Matrix4::IDENTITY).unwrap();
        let mut driver = Driver::with_files(&[("dot.raypick", &capture_of(&scene))]);
        [egui::Key::Escape, egui::Key::G].into_iter().for_each(|key| driver.key(key));
        let drawn =
            driver.app().picture().unwrap().pixels.into_iter().filter(|&it| !crate::render::is_backdrop(it)).count();
        driver.move_to(driver.on_screen([0.0, 0.0, -4.0]) + egui::vec2(19.0, 0.0));
        (drawn, driver.app().hovered())
    };
    assert!(matches!(drawn_pixels(40.0), (1600..=1681, Some(0))));
    assert!(matches!(drawn_pixels(10.0), (100..=121, None)));
}
