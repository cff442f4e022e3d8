//! The pages on animation, engines, files, lines and points, objects, and selection.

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

#[test]
fn interleaved_vertices_make_a_tree_of_two_materials() -> Outcome {
    let (mut scene, camera, pointer) = (Scene::new(), camera(), Pixel::physical(375, 160));
    let vertex = |[x, y, z]: [f32; 3]| [x, y, z, 0.0, 0.0, 1.0, 0.5 + 0.5 * x, 0.5 + 0.5 * y];
    let (vertices, indices) = (CORNERS.map(vertex).concat(), TRIANGLES);
    let (leaf_mask, world_from_tree) = (AlphaMask::new(2, 1, [255, 0])?, at(0.0, 0.0, -4.0));

    let layout = VertexLayout::new(32).with_normal(12).with_uv(24); // a position, a normal and a UV
    let mesh = Mesh::interleaved(&vertices, layout, indices)?;

    let bark = ObjectPart::new(0..1).with_sides(Sides::Front);
    let leaves = ObjectPart::new(1..2).with_cutout(Cutout::below(0.5).with_mask(leaf_mask));
    let tree = scene.insert(Object::new(mesh).with_parts([bark, leaves]), world_from_tree)?;

    let material = scene.pick(&camera, pointer).and_then(|hit| hit.part); // Some(1), on the leaves

    let part_at = |scene: &Scene, y| scene.pick(&camera, Pixel::physical(425, y)).map(|hit| hit.part);
    assert_eq!((material, part_at(&scene, 160), part_at(&scene, 240)), (Some(1), None, Some(Some(0))));
    let new_parts = [ObjectPart::new(0..2)];
    scene.modify(tree, |object| object.parts = new_parts.into_iter().collect())?;
    assert_eq!(part_at(&scene, 160), Some(Some(0)));
    Ok(())
}

#[test]
fn a_lamp_of_two_objects_is_clicked_and_moved_as_one() -> Outcome {
    let (mut scene, camera, pointer) = (Scene::new(), camera(), Pixel::physical(400, 100));
    let post_shape = Shape::cuboid([-0.1, 0.0, -0.1], [0.1, 1.5, 0.1]);
    let shade_shape = Shape::sphere([0.0, 2.0, 0.0], 0.5);
    let (world_from_lamp, moved) = (at(0.0, 0.0, -4.0), at(3.0, 0.0, -4.0));

    let post = scene.insert(post_shape, world_from_lamp)?;
    let shade = scene.insert(Object::new(shade_shape).with_group(post), world_from_lamp)?;

    let clicked = scene.pick(&camera, pointer).map(|hit| scene.leader(hit.object)); // the post, even on the shade
    for member in scene.members(shade) {
        scene.set_transform(member, moved)?;
    }

    assert_eq!((clicked, [post, shade].map(|it| scene.transform(it))), (Some(post), [Some(moved); 2]));
    Ok(())
}

#[test]
fn a_finger_picks_a_pole_and_the_ground_gives_a_pivot() -> Outcome {
    let (mut scene, camera, pointer) = (Scene::new(), camera(), Pixel::physical(392, 250));
    let ground = Object::new(Shape::Plane(Plane::new([0.0, -2.0, 0.0], Vec3::Y)?)).with_presence(Presence::Blocker);
    scene.insert(ground, Matrix4::IDENTITY)?;
    let (pole_shape, mut pivot) = (Shape::cuboid([0.0, -2.0, -4.1], [0.1, 0.0, -4.0]), Vec3::ZERO);

    let pole = scene.insert(Object::new(pole_shape).with_thin(true), Matrix4::IDENTITY)?;

    let finger = Options::new().with_surface_radius(12);
    let hit = scene.query(finger).pick(&camera, pointer); // the pole, from 8 pixels beside it

    if let Some(hit) = scene.pick_drawn(&camera, pointer) {
        pivot = hit.point;
    }

    assert_eq!(hit.map(|hit| (hit.object, hit.pixels.round())), Some((pole, 8.0)));
    assert_near(pivot, [-0.32, -2.0, -8.0]);
    Ok(())
}

#[test]
fn a_deletion_is_undone_until_it_is_forgotten() -> Outcome {
    let (mut scene, barrel) = one_square();

    scene.shelve(barrel)?;  // delete, and redo
    scene.restore(barrel)?; // undo

    assert_eq!(scene.pick(&camera(), Pixel::physical(400, 200)).unwrap().object, barrel);

    scene.shelve(barrel)?;
    scene.remove(barrel);   // the deletion has dropped out of the history

    assert!(scene.is_empty() && scene.restore(barrel).is_err());
    Ok(())
}
