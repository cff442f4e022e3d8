//! The pages on animation, engines, files, lines and points, and selection.

use glam::Mat4;
use glam::camera::rh::proj::vulkan::perspective;
use raypick::*;
use raypick_io::{ModelScene, Moment};

use crate::{CORNERS, Outcome, TRIANGLES, assert_near, at, camera, enter_scratch_folder, one_square, square};

#[test]
fn a_rig_is_picked_in_its_pose() -> Outcome {
    let (mut scene, camera, pointer) = (Scene::new(), camera(), Pixel::physical(410, 200));
    let (positions, indices) = (CORNERS.to_vec(), TRIANGLES.to_vec());
    let (joints, weights) = ([[0_u16, 1, 0, 0]; 4], [[0.5_f32, 0.5, 0.0, 0.0]; 4]);
    let (smile, blink) = (vec![[0.0_f32, 0.0, 1.25]; 4], vec![[9.0_f32, 0.0, 0.0]; 4]);
    let joint_matrices = [-4.0, -6.0].map(|z| Mat4::from_translation(glam::Vec3::Z * z));

    let rig = Rig::new(Mesh::new(positions, indices)?)
        .with_skin(Skin::new(4, joints.as_flattened(), weights.as_flattened())?)?
        .with_morph_targets([MorphTarget::new(smile), MorphTarget::new(blink)])?;
    let hero = scene.insert(rig.clone(), Matrix4::IDENTITY)?;

    // Every frame:
    scene.set_pose(hero, Pose::new(joint_matrices)?.with_morph_weights([0.8, 0.0])?)?;
    let hit = scene.pick(&camera, pointer);

    assert_near(hit.unwrap().point, [0.2, 0.0, -4.0]);
    Ok(())
}

#[test]
fn an_engines_matrices_make_a_camera() -> Outcome {
    let (view_from_world, viewport) = (Mat4::from_translation(glam::Vec3::Z * 2.0), Viewport::new(800, 400));
    let clip_from_view = perspective(90_f32.to_radians(), 2.0, 0.1, 100.0);

    let camera = Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::VULKAN, viewport)?;

    assert_near(one_square().0.pick(&camera, Pixel::physical(450, 150)).unwrap().point, [0.5, 0.5, -4.0]);
    Ok(())
}

#[test]
fn a_hit_leads_back_to_the_file() -> Outcome {
    enter_scratch_folder();

    let model = raypick_io::load("assets/windmill.gltf")?;
    let mut placed = ModelScene::new(&model, &model.pose(None))?;

    let pose = model.pose(Some(Moment { clip: 0, seconds: 1.5 }));
    placed.set_pose(&model, &pose)?;
    let camera = model.view(0, &pose, Viewport::new(800, 600))?; // the file's first camera; any other does too

    let hit = placed.scene.pick(&camera, Pixel::physical(400, 450));
    if let Some(location) = hit.and_then(|hit| placed.locate(&model, &hit)) {
        println!("{}", raypick_io::printable(&model.nodes[location.node].name)); // Door
    }

    assert_eq!(model.nodes[placed.locate(&model, &hit.unwrap()).unwrap().node].name, "Door");
    Ok(())
}

#[test]
fn a_finger_reaches_a_line() -> Outcome {
    let (mut scene, camera, pointer) = (Scene::new(), camera(), Pixel::physical(425, 210));
    let path = vec![[-1.0_f32, 0.0, -4.0], [0.0, 0.0, -4.0], [1.0, 0.0, -4.0]];
    let (scan, world_from_scan) = (CORNERS.to_vec(), at(0.0, 0.0, -4.0));

    let edges = Lines::strip(path, Indices::None)?.with_width(2.0);
    scene.insert(Object::new(edges).with_id(1), Matrix4::IDENTITY)?;
    scene.insert(Object::new(Points::new(scan)?).with_id(2), world_from_scan)?;

    let finger = Options::new().with_radius(12).with_surface_radius(12);
    if let Some(hit) = scene.query(finger).pick(&camera, pointer) {
        println!("object {}, primitive {:?}, {:.1} px away", hit.id, hit.primitive(), hit.pixels);
    }

    let hit = scene.query(finger).pick(&camera, pointer).unwrap();
    assert_eq!((hit.id, hit.primitive(), hit.pixels.round()), (1, Some(1), 10.0));
    assert_eq!(scene.query(finger).pick(&camera, Pixel::physical(455, 145)).unwrap().id, 2);
    Ok(())
}

#[test]
fn a_region_selects_and_a_dragged_object_snaps_to_another() -> Outcome {
    let ((mut scene, dragged), camera) = (one_square(), camera());
    let behind = scene.insert(square(8), at(0.0, 0.0, -8.0))?;
    let (pressed, pointer) = (Pixel::physical(300, 300), Pixel::physical(427, 173));
    let mut moves = Vec::new();
    let mut move_to = |object, point| moves.push((object, point));

    let region = Region::rectangle(pressed, pointer)?;
    let seen = scene.select(&camera, &region);
    let x_ray = scene.select(&camera, &region.with_depth(Depth::Through));

    if let Some(snap) = scene.query(Options::new().excluding(&[dragged])).snap(&camera, pointer, Snapping::new()) {
        move_to(dragged, snap.point);
    }

    assert_eq!((seen, x_ray), (vec![dragged], vec![dragged, behind]));
    assert_eq!(moves, [(dragged, Vec3::new(1.0, 1.0, -8.0))]);
    Ok(())
}
