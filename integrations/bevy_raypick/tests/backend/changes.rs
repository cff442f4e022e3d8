//! The backend follows the world and its assets.

use bevy_app::Last;
use bevy_asset::{Assets, RenderAssetUsages};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_math::primitives::Rectangle;
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy_raypick::{MeshProblem, RaypickScene, UnpickableMesh};
use bevy_transform::components::Transform;

use crate::stage::*;

#[derive(Resource, Default)]
struct Reports(Vec<UnpickableMesh>);

fn listening() -> Stage {
    let mut stage = ours();
    let listen = |mut reader: MessageReader<UnpickableMesh>, mut reports: ResMut<Reports>| {
        reports.0.extend(reader.read().cloned())
    };
    stage.app.init_resource::<Reports>().add_systems(Last, listen);
    stage
}

fn problems(stage: &mut Stage) -> Vec<MeshProblem> {
    stage.world().resource::<Reports>().0.iter().map(|report| report.problem.clone()).collect()
}

fn at(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

#[test]
fn moves_swaps_and_despawns_show_in_the_next_frame() {
    for mut stage in both() {
        let (near, wall) = (stage.square(-2.0, ()), stage.square(-4.0, ()));
        assert_eq!(stage.hover(410, 200), [near]);
        stage.insert(near, at(3.0, -2.0));
        assert_eq!((stage.hover(410, 200), stage.hover(710, 200)), (vec![wall], vec![near]));

        let wide = Mesh3d(stage.add(Rectangle::new(8.0, 2.0)));
        stage.insert(near, wide);
        assert_eq!(stage.hover(410, 200), [near]);
        stage.remove::<Mesh3d>(near);
        assert_eq!(stage.hover(410, 200), [wall]);

        // This one is after the frame was drawn.
        stage.world().despawn(wall);
        stage.app.update();
        assert_eq!(stage.hits(), []);
    }
}

#[test]
fn an_asset_is_followed_from_its_arrival_to_its_removal() {
    let mut stage = listening();
    let mesh = stage.world().resource::<Assets<Mesh>>().reserve_handle();
    let [left, right] = [-2.0, 2.0].map(|x| stage.world().spawn((Mesh3d(mesh.clone()), at(x, -4.0))).id());
    assert_eq!(stage.hover(310, 200), []);

    stage.world().resource_mut::<Assets<Mesh>>().insert(&mesh, Rectangle::new(2.0, 2.0).into()).unwrap();
    assert_eq!((stage.hover(310, 200), stage.hover(310, 100)), (vec![left], vec![]));
    stage.world().resource_mut::<Assets<Mesh>>().get_mut(&mesh).unwrap().translate_by(Vec3::Y * 2.0);
    assert_eq!(
        (stage.hover(310, 200), stage.hover(310, 100), stage.hover(510, 100)),
        (vec![], vec![left], vec![right])
    );
    stage.world().resource_mut::<Assets<Mesh>>().remove(&mesh);
    assert_eq!((stage.hover(310, 100), problems(&mut stage)), (vec![], vec![]));
}

#[test]
fn a_disabled_entity_comes_back_where_it_now_is() {
    let mut stage = ours();
    let entity = stage.square(-2.0, ());
    assert_eq!(stage.hover(410, 200), [entity]);
    stage.insert(entity, Disabled);
    assert_eq!(stage.hover(410, 200), []);
    stage.insert(entity, (at(3.0, -2.0), bevy_transform::components::GlobalTransform::from(at(3.0, -2.0))));
    stage.app.update();
    stage.remove::<Disabled>(entity);
    assert_eq!((stage.hover(410, 200), stage.hover(710, 200)), (vec![], vec![entity]));
}

#[test]
fn despawned_entities_leave_nothing_behind() {
    let mut stage = ours();
    for _ in 0..3 {
        let entities = [-2.0, -3.0].map(|z| stage.square(z, ()));
        stage.app.update();
        assert_eq!(stage.world().resource::<RaypickScene>().scene().len(), 2);
        entities.into_iter().for_each(|entity| _ = stage.world().despawn(entity));
    }
    // The assets go a frame after their last handles.
    (0..3).for_each(|_| stage.app.update());
    let emptied = format!("{:?}", stage.world().resource::<RaypickScene>());
    assert_eq!(emptied, format!("{:?}", RaypickScene::default()));
}

#[test]
fn a_mesh_with_no_cpu_data_is_reported_once() {
    let (mut stage, mut mesh) = (listening(), Mesh::from(Rectangle::new(2.0, 2.0)));
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mesh = stage.add(mesh);
    stage.world().spawn((Mesh3d(mesh.clone()), at(0.0, -2.0), Pickable::IGNORE));
    assert_eq!((stage.hover(410, 200), problems(&mut stage)), (vec![], vec![]));

    // As the renderer does.
    stage.world().resource_mut::<Assets<Mesh>>().get_mut_untracked(&mesh).unwrap().take_gpu_data().unwrap();
    let [first, second] = [-2.0, -3.0].map(|z| stage.world().spawn((Mesh3d(mesh.clone()), at(0.0, z))).id());
    assert_eq!(stage.hover(410, 200), []);
    stage.insert(second, at(0.0, -4.0));
    let stand_in = SimplifiedMesh(stage.add(Rectangle::new(2.0, 2.0)));
    stage.insert(first, stand_in);
    assert_eq!((stage.hover(410, 200), problems(&mut stage)), (vec![first], vec![MeshProblem::NoCpuData]));
}

#[test]
fn broken_meshes_and_transforms_are_reported_and_harm_no_other() {
    let mut stage = listening();
    let (lost, wall) = (stage.square(-2.0, ()), stage.square(-4.0, ()));
    stage.spawn(Mesh::from(Rectangle::new(2.0, 2.0)).with_inserted_indices(Indices::U32(vec![0, 1, 9])), at(0.0, -3.0));
    stage.spawn(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default()), ());
    assert_eq!(stage.hover(410, 200), [lost]);
    for _ in 0..2 {
        stage.insert(lost, at(f32::NAN, -2.0));
        assert_eq!(stage.hover(410, 200), [wall]);
    }
    stage.insert(lost, at(0.0, -2.0));
    assert_eq!(stage.hover(410, 200), [lost]);

    let messages: Vec<_> = problems(&mut stage).iter().map(ToString::to_string).collect();
    let expected = ["index 9 at position 2 is out of range", "has no ATTRIBUTE_POSITION", "transform is not finite"];
    assert!(messages.len() == 3 && expected.iter().all(|part| messages.concat().contains(part)), "{messages:?}");
}
