//! Selecting and snapping where sizes are extreme, or things are exactly in line.

use raypick::{Camera, Depth, Lens, Matrix4, Mesh, Object, Plane, Points, Scene, Shape, SnapKind, Snapping, Vec3};
use raypick::{Presence, Viewport};

use super::{ids, parts, rectangle};
use crate::support::{at, camera, manual_scene, on_every_path, pixel, quad, scene_of, wall};

/// A unit is 64 pixels.
fn flat_camera(near: f64) -> Camera {
    let lens = Lens::orthographic(8.0).with_near(near);
    Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(512, 512)).unwrap()
}

#[test]
fn a_section_cuts_an_endless_plane() {
    let ground = Object::new(Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap()));
    let right_half = scene_of([ground.clone().with_section(Plane::new(Vec3::ZERO, Vec3::X).unwrap())]);
    assert_eq!(ids(&right_half, &rectangle([300, 300, 399, 400])), [[0; 0]; 2]);
    assert_eq!(ids(&right_half, &rectangle([300, 300, 401, 400])), [[0]; 2]);

    let slope = Plane::new([0.1, -1.0, 0.2], [0.1, 1.0, 0.3]).unwrap();
    let in_its_section = scene_of([Object::new(Shape::Plane(slope)).with_section(slope)]);
    assert!((0..80).all(|step| ids(&in_its_section, &rectangle([10 * step, 380, 10 * step + 2, 382])) == [[0]; 2]));
}

#[test]
fn a_stray_point_far_away_does_not_bring_the_others_out_of_hiding() {
    let cloud = Points::new([[0.0f32, 0.0, -5.0], [1.0, 0.0, -2.0], [0.0, 0.0, 1e9]]).unwrap();
    let scene = scene_of([Object::new(cloud), Object::new(wall()).with_presence(Presence::Blocker)]);
    assert_eq!(parts(scene.select_vertices(&camera(), &rectangle([0, 0, 800, 400]))), [(0, 1)]);
    assert_eq!(scene.snap(&camera(), pixel(400, 200), Snapping::new()), None);
}

#[test]
fn what_is_flattened_onto_the_near_plane_is_all_there() {
    let points = Points::new([[-1.0f32, 0.0, 3.0], [1.0, 0.0, -3.0]]).unwrap();
    let scene = manual_scene(points, Matrix4::from_scale([1.0, 1.0, 0.0]));
    let region = rectangle([0, 0, 512, 512]).with_depth(Depth::Through);
    assert_eq!(parts(scene.select_vertices(&flat_camera(0.0), &region)), [(0, 0), (0, 1)]);
}

/// 16 by 16 squares at z = -5, with their triangles in no order.
fn shuffled_grid() -> Mesh {
    let corner = |vertex: u32| [(vertex % 17) as f32 / 4.0 - 2.0, (vertex / 17) as f32 / 4.0 - 2.0, -5.0];
    let cells = (0..16 * 17).filter(|first| first % 17 < 16);
    let mut triangles: Vec<[u32; 3]> = cells.flat_map(|at| [[at, at + 1, at + 18], [at, at + 18, at + 17]]).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut triangles);
    Mesh::new(Vec::from_iter((0..17 * 17).map(corner)), triangles).unwrap()
}

#[test]
fn vertices_in_line_with_a_rim_are_seen_alike_on_every_path() {
    let camera = flat_camera(0.1);
    let answers = on_every_path(shuffled_grid).map(|grid| {
        let mut scene: Scene = manual_scene(grid, Matrix4::IDENTITY);
        scene.insert(Object::new(quad(1.0, 0.0)).with_presence(Presence::Blocker), at(0.0, 0.0, -2.0)).unwrap();
        let vertices = Snapping::new().with_kinds(&[SnapKind::Vertex]).with_radius(20);
        let pointers = (0..40 * 40).map(|place| pixel(176 + 4 * (place % 40), 176 + 4 * (place / 40)));
        let snaps: Vec<_> = pointers.map(|pointer| scene.snap(&camera, pointer, vertices)).collect();
        (parts(scene.select_vertices(&camera, &rectangle([0, 0, 512, 512]))), snaps)
    });
    // Those on the rim may go either way; the 7 by 7 within it are hidden, and those around the 9 by 9 are not.
    assert!((289 - 81..=289 - 49).contains(&answers[0].0.len()));
    let same = answers.each_ref().map(|(selected, snaps)| [*selected == answers[0].0, *snaps == answers[0].1]);
    assert_eq!(same, [[true; 2]; 3]);
}
