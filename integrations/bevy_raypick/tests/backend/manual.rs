//! The snippets of docs/bevy.md, word for word.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::{Dir3, Ray3d, Vec3};
use bevy_picking::mesh_picking::ray_cast::MeshRayCastSettings;
use bevy_picking::pointer::PointerId;
use bevy_raypick::RayCast;

use crate::stage::{headless_plugins as DefaultPlugins, ours};

#[test]
fn the_plugin_goes_beside_bevys_own() {
    App::new().add_plugins((DefaultPlugins, bevy_raypick::RaypickPlugin));
}

#[test]
#[allow(unused_variables, reason = "the snippet leaves the use of `hits` to the reader")]
fn a_system_casts_its_own_ray() {
    fn find_the_floor(ray_cast: RayCast) {
        let hits = ray_cast.cast_ray(Ray3d::new(Vec3::Y, Dir3::NEG_Y), &MeshRayCastSettings::default());
    }

    let mut stage = ours();
    stage.square(-2.0, ());
    stage.app.update();
    stage.world().run_system_once(find_the_floor).unwrap();
}

#[test]
#[cfg(feature = "gizmos")]
fn a_system_explains_a_miss_and_freezes_it() {
    use bevy_raypick::{Detective, FrozenDrawing};
    use tracing::info;

    #[derive(Component)]
    struct Door;

    fn on_f1(detective: Detective, door: Single<Entity, With<Door>>, mut commands: Commands) {
        let report = detective.explain(PointerId::Mouse, *door);
        info!("{report}");
        if let Some(explanation) = &report.explanation {
            commands.spawn(FrozenDrawing::from(explanation));
        }
    }

    let mut stage = ours();
    stage.square(-2.0, Door);
    stage.hover(503, 200);
    stage.world().run_system_once(on_f1).unwrap();
    assert_eq!(stage.world().query::<&FrozenDrawing>().iter(stage.app.world()).count(), 1);
}

#[test]
#[allow(unused_variables, reason = "the snippet leaves the use of its answers to the reader")]
fn a_system_selects_and_snaps() {
    use bevy_camera::Camera;
    use bevy_math::{Rect, Vec2};
    use bevy_raypick::{ScreenQuery, SpaceQuery, raypick::Snapping};

    fn marquee(screen: ScreenQuery, space: SpaceQuery, camera: Single<Entity, With<Camera>>) {
        let selected = screen.select_box(*camera, Rect::new(300.0, 100.0, 500.0, 300.0));
        let snap = screen.snap(*camera, Vec2::new(498.0, 102.0), Snapping::new(), &[]);
        let nearest = space.closest_point(Vec3::ZERO, &selected);
    }

    let mut stage = ours();
    stage.square(-2.0, ());
    stage.app.update();
    stage.world().run_system_once(marquee).unwrap();
}
