//! Selecting, snapping and asking about world space, by entities.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::primitives::Cuboid;
use bevy_math::{Dir3, Isometry3d, Quat, Ray3d, Rect, Vec2, Vec3};
use bevy_picking::Pickable;
use bevy_raypick::raypick::{Depth, Pixel, Region, SnapKind, Snapping, Volume};
use bevy_raypick::{ScreenQuery, SpaceQuery};
use bevy_transform::components::Transform;

use crate::stage::*;

#[test]
fn selection_and_snapping_see_what_a_pointer_sees() {
    let mut stage = ours();
    // The front square covers the pixels from (300, 100) to (500, 300).
    let (front, behind) = (stage.square(-2.0, ()), stage.square(-4.0, ()));
    stage.square(-1.0, Visibility::Hidden);
    stage.square(-1.5, Pickable::IGNORE);
    stage.app.update();
    let camera = stage.camera;
    let ask = move |screen: ScreenQuery| {
        assert_eq!(screen.select_box(camera, Rect::new(380.0, 180.0, 420.0, 220.0)), [front]);
        assert_eq!(screen.select_box(camera, Rect::new(510.0, 180.0, 520.0, 220.0)), []);
        assert_eq!(
            screen.select_lasso(camera, &[[490.0, 200.0], [600.0, 100.0], [600.0, 300.0]].map(Vec2::from)),
            [front]
        );
        assert_eq!(screen.select_box(front, Rect::new(380.0, 180.0, 420.0, 220.0)), []);

        let top_right = Region::rectangle(Pixel::logical(440, 90), Pixel::logical(510, 160)).unwrap();
        assert_eq!(screen.select_vertices(camera, &top_right), [(front, vec![0])]);
        let through = top_right.with_depth(Depth::Through);
        assert_eq!(screen.select(camera, &through), [front, behind]);
        assert_eq!(screen.select_vertices(camera, &through), [(front, vec![0]), (behind, vec![0])]);

        let snap = |exclude: &[Entity]| screen.snap(camera, Vec2::new(453.0, 148.0), Snapping::new(), exclude).unwrap();
        assert_eq!((snap(&[]).entity, snap(&[]).kind), (front, SnapKind::Face));
        assert_eq!((snap(&[front]).entity, snap(&[front]).point), (behind, Vec3::new(1.0, 1.0, -4.0)));
    };
    stage.world().run_system_once(ask).unwrap();
}

#[test]
fn queries_in_world_space_see_what_is_out_of_view_but_not_what_is_hidden() {
    let mut stage = ours();
    let [near, far] = [5.0, 9.0].map(|z| stage.spawn(Cuboid::from_length(2.0), Transform::from_xyz(0.0, 0.0, z)));
    stage.spawn(Cuboid::from_length(2.0), Visibility::Hidden);
    stage.app.update();
    let ask = move |space: SpaceQuery| {
        let closest =
            |exclude: &[Entity]| space.closest_point(Vec3::ZERO, exclude).map(|hit| (hit.entity, hit.distance));
        assert_eq!([closest(&[]), closest(&[near])], [Some((near, 4.0)), Some((far, 8.0))]);
        assert_eq!([0.0, 5.0].map(|z| space.contains(Vec3::Z * z, &[])), [false, true]);
        assert_eq!(space.signed_distance(Vec3::Z * 4.25, &[]), Some(-0.25));

        assert_eq!(space.overlapping_sphere(Vec3::ZERO, 4.5), [near]);
        assert_eq!(space.overlapping_box(Isometry3d::from_xyz(0.0, 0.0, 7.0), Vec3::new(0.1, 0.1, 1.5)), [near, far]);
        let corner = space.overlapping_vertices(&Volume::sphere([1.0, 1.0, 10.0], 0.1).unwrap());
        assert_eq!(Vec::from_iter(corner.iter().map(|(entity, vertices)| (*entity, vertices.len()))), [(far, 3)]);

        let back = Ray3d::new(Vec3::ZERO, Dir3::Z);
        assert_eq!(space.cast_sphere(back, 0.5, &[]).map(|hit| (hit.entity, hit.distance)), Some((near, 3.5)));
        let hit =
            space.cast_box(back, Vec3::new(2.0, 0.1, 0.1), Quat::from_rotation_y(90f32.to_radians()), &[near]).unwrap();
        assert!(hit.entity == far && (hit.distance - 6.0).abs() < 1e-5, "{hit:?}");
    };
    stage.world().run_system_once(ask).unwrap();
}
