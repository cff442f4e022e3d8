//! `RayCast` beside `MeshRayCast`, in one app.

use bevy_camera::visibility::Visibility;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::primitives::Sphere;
use bevy_math::{Dir3, Ray3d, Vec3};
use bevy_picking::mesh_picking::ray_cast::{MeshRayCast, MeshRayCastSettings, RayCastBackfaces, RayCastVisibility};
use bevy_raypick::RayCast;
use bevy_transform::components::Transform;

use crate::stage::*;

#[test]
fn the_same_settings_give_the_same_hits() {
    let mut stage = ours();
    let balls = [-3.0, -6.0, -9.0, -12.0]
        .map(|z| stage.spawn(Sphere::new(1.0), (Transform::from_xyz(0.0, 0.0, z), RayCastBackfaces)));
    stage.insert(balls[1], Visibility::Hidden);
    stage.app.update();

    let compare = move |ours: RayCast, mut theirs: MeshRayCast| {
        let ray = Ray3d::new(Vec3::new(0.31, 0.17, 0.0), Dir3::NEG_Z);
        let (not_first, third) = (|entity| entity != balls[0], |entity| entity == balls[2]);
        let plain = MeshRayCastSettings::default;
        for (settings, expected) in [
            (plain(), &[0][..]),
            (plain().never_early_exit(), &[0, 2, 3]),
            (plain().with_filter(&not_first), &[2]),
            (plain().with_visibility(RayCastVisibility::Any).with_early_exit_test(&third), &[0, 1, 2]),
        ] {
            let (ours, theirs) = (ours.cast_ray(ray, &settings), theirs.cast_ray(ray, &settings));
            assert_eq!((ours.len(), theirs.len()), (expected.len(), expected.len()));
            for (((entity, ours), (their_entity, theirs)), &ball) in ours.iter().zip(theirs).zip(expected) {
                assert_eq!(
                    (*entity, *their_entity, Some(ours.triangle_index)),
                    (balls[ball], balls[ball], theirs.triangle_index)
                );
                assert_near(Some(ours.point), theirs.point);
                assert_near(Some(ours.barycentric_coords), theirs.barycentric_coords);
                assert_near(ours.uv.map(|uv| uv.extend(ours.distance)), theirs.uv.unwrap().extend(theirs.distance));
            }
        }
    };
    stage.world().run_system_once(compare).unwrap();
}
