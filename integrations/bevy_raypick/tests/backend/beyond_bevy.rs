//! Where the backends differ. Each test has the answer from paper, and shows that Bevy's own gives another.

use bevy_asset::RenderAssetUsages;
use bevy_camera::visibility::{NoFrustumCulling, VisibilityRange};
use bevy_camera::{Camera2d, Camera3d, OrthographicProjection, Projection};
use bevy_math::primitives::{Cuboid, Rectangle};
use bevy_math::{Quat, Vec2, Vec3};
use bevy_mesh::{Indices, Mesh, PrimitiveTopology};
use bevy_picking::Pickable;
use bevy_raypick::RayHit;
use bevy_transform::components::Transform;

use crate::stage::*;

/// Whether anything is hovered at a pixel, under Bevy's backend and under ours.
fn hovers(x: i16, y: i16, set_up: impl Fn(&mut Stage)) -> [bool; 2] {
    both().map(|mut stage| {
        set_up(&mut stage);
        !stage.hover(x, y).is_empty()
    })
}

fn corners(topology: PrimitiveTopology) -> Mesh {
    let corners = vec![[-1.0, -1.0, -2.0], [1.0, -1.0, -2.0], [-1.0, 1.0, -2.0], [1.0, 1.0, -2.0]];
    Mesh::new(topology, RenderAssetUsages::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

#[test]
fn small_triangles_are_hit() {
    let place = Transform::from_xyz(0.0, 0.0, -2.0).with_scale(Vec3::splat(1e4));
    assert_eq!(hovers(410, 200, |stage| _ = stage.spawn(Rectangle::new(1e-4, 1e-4), place)), [false, true]);
}

#[test]
fn normals_are_right_under_an_uneven_scale() {
    let [theirs, ours] = both().map(|mut stage| {
        let slope = Mesh::from(Rectangle::new(2.0, 2.0)).rotated_by(Quat::from_rotation_y(45f32.to_radians()));
        stage.spawn(slope, Transform::from_xyz(0.0, 0.0, -5.0).with_scale(Vec3::new(4.0, 1.0, 1.0)));
        stage.hit(400, 210).normal
    });
    assert_near(ours, Vec3::new(1.0, 0.0, 4.0).normalize());
    assert_near(theirs.map(Vec3::normalize), Vec3::new(4.0, 0.0, 1.0).normalize());
}

#[test]
fn strips_and_lists_with_a_loose_end_are_picked_as_drawn() {
    assert_eq!(hovers(480, 150, |stage| _ = stage.spawn(corners(PrimitiveTopology::TriangleStrip), ())), [false, true]);
    let loose = corners(PrimitiveTopology::TriangleList).with_inserted_indices(Indices::U16(vec![0, 1, 2, 3]));
    assert_eq!(hovers(350, 250, |stage| _ = stage.spawn(loose.clone(), ())), [false, true]);
    assert_eq!(hovers(350, 250, |stage| _ = stage.spawn(corners(PrimitiveTopology::TriangleList), ())), [true, true]);
}

#[test]
fn a_mesh_scaled_flat_is_picked() {
    let flat = Transform::from_xyz(0.0, 0.0, -2.0).with_scale(Vec3::new(1.0, 1.0, 0.0));
    assert_eq!(hovers(410, 200, |stage| _ = stage.spawn(Cuboid::default(), flat)), [false, true]);
}

#[test]
fn a_mesh_needs_no_aabb() {
    assert_eq!(hovers(410, 200, |stage| _ = stage.square(-2.0, NoFrustumCulling)), [false, true]);
}

#[test]
fn a_pickable_that_only_blocks_does_block() {
    let set_up = |stage: &mut Stage| {
        stage.square(-2.0, Pickable { should_block_lower: true, is_hoverable: false });
        stage.square(-4.0, ());
    };
    assert_eq!(hovers(410, 200, set_up), [true, false]);
}

#[test]
fn nothing_is_picked_beyond_an_orthographic_far_plane() {
    let set_up = |stage: &mut Stage| {
        let lens = OrthographicProjection { far: 100.0, ..OrthographicProjection::default_3d() };
        stage.set_view(stage.camera, Projection::Orthographic(lens), None, 1.0);
        let slope = Transform::from_xyz(0.0, 0.0, -100.0).with_rotation(Quat::from_rotation_y(0.5));
        stage.spawn(Rectangle::new(100.0, 100.0), slope);
    };
    assert_eq!((hovers(390, 200, set_up), hovers(410, 200, set_up)), ([true, true], [true, false]));
}

#[test]
fn a_camera_does_not_pick_what_only_another_one_draws() {
    let behind_an_interface = |stage: &mut Stage| {
        let interface = stage.add_camera(Camera2d);
        stage.set_view(interface, Projection::Orthographic(OrthographicProjection::default_2d()), None, 1.0);
        stage.spawn(Rectangle::new(2.0, 2.0), Transform::from_xyz(0.0, 0.0, 3.0));
    };
    assert_eq!(hovers(400, 200, behind_an_interface), [true, false]);

    let far_level_of_detail = |stage: &mut Stage| {
        stage.add_camera((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 50.0)));
        stage.square(-2.0, VisibilityRange::abrupt(10.0, 100.0));
    };
    assert_eq!(
        (hovers(480, 200, far_level_of_detail), hovers(401, 200, far_level_of_detail)),
        ([true, false], [true, true])
    );
}

#[test]
fn events_carry_the_triangle_and_its_uv() {
    let mut stage = ours();
    let entity = stage.square(-2.0, ());
    let data = stage.hit(450, 175);
    let hit = data.extra_as::<RayHit>().unwrap();
    assert_eq!((hit.entity, hit.front_face, hit.face_normal, hit.triangle_index), (entity, true, Vec3::Z, 1));
    assert!(hit.uv.unwrap().distance(Vec2::new(0.75, 0.375)) < 1e-6);
}
