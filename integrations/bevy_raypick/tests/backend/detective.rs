//! Explanations, and their drawing.

use bevy_camera::Camera3d;
use bevy_camera::visibility::{RenderLayers, Visibility};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::MeshPickingSettings;
use bevy_picking::pointer::PointerId;
use bevy_raypick::{Detective, Reason, Report};

use crate::stage::*;

/// Also checks that the report says "picked" exactly if Bevy hovers the entity.
fn explain(stage: &mut Stage, x: i16, entity: Entity) -> Report {
    let hovered = stage.hover(x, 210).contains(&entity);
    let ask = move |detective: Detective| detective.explain(PointerId::Mouse, entity);
    let report = stage.world().run_system_once(ask).unwrap();
    assert_eq!(report.to_string().starts_with("picked"), hovered, "{report}");
    report
}

#[test]
fn geometry_is_explained_with_the_entities_names() {
    let mut stage = ours();
    let glass = Pickable { should_block_lower: false, is_hoverable: true };
    stage.square(-1.0, (Name::new("Glass"), glass));
    let (door, wall) = (stage.square(-2.0, Name::new("Door")), stage.square(-4.0, Name::new("Wall")));
    assert!(explain(&mut stage, 400, door).to_string().starts_with("picked Door, 2 away"));
    assert_eq!(explain(&mut stage, 400, wall).to_string(), "Wall is hidden behind Door, 2 nearer");
    let miss = explain(&mut stage, 503, door);
    assert!(miss.to_string().starts_with("missed Door by 3 px") && miss.reason.is_none(), "{miss}");
}

#[test]
fn what_stands_in_the_way_on_bevys_side_is_named() {
    let reason = |change: &dyn Fn(&mut Stage, Entity)| {
        let mut stage = ours();
        let entity = stage.square(-2.0, ());
        change(&mut stage, entity);
        explain(&mut stage, 400, entity).reason.unwrap()
    };
    let blocker = Pickable { should_block_lower: true, is_hoverable: false };
    let require_markers =
        |stage: &mut Stage| stage.world().resource_mut::<MeshPickingSettings>().require_markers = true;
    assert_eq!(reason(&|stage, it| stage.insert(it, Visibility::Hidden)), Reason::Hidden);
    assert_eq!(reason(&|stage, it| stage.insert(it, RenderLayers::layer(1))), Reason::RenderLayers);
    assert_eq!(reason(&|stage, it| stage.insert(it, Pickable::IGNORE)), Reason::NotHoverable);
    assert_eq!(reason(&|stage, it| stage.insert(it, blocker)), Reason::NotHoverable);
    assert_eq!(reason(&|stage, it| stage.remove::<bevy_mesh::Mesh3d>(it)), Reason::NoMesh);
    assert_eq!(reason(&|stage, it| _ = stage.world().despawn(it)), Reason::Gone);
    assert_eq!(reason(&|stage, _| require_markers(stage)), Reason::UnmarkedCamera);
}

#[test]
fn a_later_camera_covers_an_earlier_one() {
    let mut stage = ours();
    let overlay = stage.add_camera((Camera3d::default(), RenderLayers::layer(1)));
    let (door, map) =
        (stage.square(-2.0, Name::new("Door")), stage.square(-4.0, (Name::new("Map"), RenderLayers::layer(1))));
    let covered = explain(&mut stage, 400, door);
    assert_eq!(
        (covered.to_string().as_str(), covered.camera),
        ("Door is under the pointer, but Map blocks it", Some(stage.camera))
    );
    assert_eq!(explain(&mut stage, 400, map).camera, Some(overlay));
    assert_eq!(explain(&mut stage, 900, door).reason, Some(Reason::NoCamera));

    for (x, expected) in [(400, "picked Map"), (480, "picked Door"), (503, "missed Door")] {
        stage.hover(x, 210);
        let explanation =
            stage.world().run_system_once(|detective: Detective| detective.explain_pointer(PointerId::Mouse));
        let summary = explanation.unwrap().unwrap().summary();
        assert!(summary.starts_with(expected), "{summary}");
    }
}

#[cfg(feature = "gizmos")]
#[test]
fn a_frozen_pick_is_drawn_by_gizmos_until_it_is_despawned() {
    use bevy_asset::Assets;
    use bevy_gizmos::{GizmoAsset, GizmoHandles, GizmoPlugin};
    use bevy_math::Vec3;
    use bevy_raypick::FrozenDrawing;
    use bevy_transform::components::Transform;

    // The ends of the lines, and how many points the strips of text have.
    let drawn = |stage: &mut Stage| {
        stage.app.update();
        let world = stage.app.world();
        let handles = world.resource::<GizmoHandles>().handles().values().flatten();
        let buffers = handles.map(|handle| world.resource::<Assets<GizmoAsset>>().get(handle).unwrap().buffer());
        buffers.map(|buffer| (buffer.list_positions.clone(), buffer.strip_positions.len())).next()
    };
    let mut stage = ours();
    stage.app.add_plugins(GizmoPlugin);
    let door = stage.square(-2.0, ());
    let drawing = FrozenDrawing::from(&explain(&mut stage, 450, door).explanation.unwrap());
    let frozen = stage.world().spawn(drawing).id();

    stage.world().despawn(door);
    stage.insert(stage.camera, Transform::from_xyz(5.0, 1.0, 2.0).looking_at(Vec3::NEG_Z, Vec3::Y));
    let (ends, text) = drawn(&mut stage).unwrap();
    assert!(ends.iter().any(|end| end.distance(Vec3::new(0.5, -0.1, -2.0)) < 1e-5), "no line ends at the hit");
    assert!(text > 100);

    stage.world().despawn(frozen);
    assert_eq!(drawn(&mut stage), None);
}

#[test]
fn a_mirror_that_swaps_the_sides_is_named() {
    use bevy_transform::components::Transform;

    let mut stage = ours();
    let (fence, camera) = (stage.square(-2.0, ()), stage.camera);
    let mirror = |stage: &mut Stage, entity| stage.world().get_mut::<Transform>(entity).unwrap().scale.x *= -1.0;
    mirror(&mut stage, fence);
    assert_eq!(explain(&mut stage, 400, fence).reason, Some(Reason::Mirrored));
    mirror(&mut stage, camera);
    assert!(explain(&mut stage, 400, fence).to_string().starts_with("picked"));
    mirror(&mut stage, fence);
    assert_eq!(explain(&mut stage, 400, fence).reason, Some(Reason::InvertedCamera));
}
