//! Skinned and morphed meshes are picked where they are drawn.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_math::primitives::Rectangle;
use bevy_math::{Mat4, Quat, Vec3};
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, VertexAttributeValues};
use bevy_raypick::{Face, MeshProblem, PickMaterial, RaypickScene, Reason};
use bevy_transform::components::Transform;

use crate::stage::*;

/// A square of side 2 whose first target moves it 2 right, and whose second moves it 2 up.
fn morphing_square() -> Mesh {
    let target = |offset| [MorphAttributes::new(offset, Vec3::ZERO, Vec3::ZERO); 4];
    Mesh::from(Rectangle::new(2.0, 2.0)).with_morph_targets([target(Vec3::X * 2.0), target(Vec3::Y * 2.0)].concat())
}

/// That square at z = -4, half on each of two joints, which were bound at x = 1. Its own transform is far away.
fn character(stage: &mut Stage) -> (Entity, [Entity; 2]) {
    let mesh = morphing_square()
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 4]))
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.5, 0.5, 0.0, 0.0]; 4]);
    let joints = [(); 2].map(|()| stage.world().spawn(Transform::from_xyz(1.0, 0.0, -4.0)).id());
    let bindposes = vec![Mat4::from_translation(-Vec3::X); 2];
    let inverse_bindposes = stage.world().resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(bindposes);
    let skin = SkinnedMesh { inverse_bindposes, joints: joints.into() };
    (stage.spawn(mesh, (skin, Transform::from_xyz(0.0, 4.0, -8.0))), joints)
}

#[test]
fn a_skin_follows_its_joints_and_not_its_own_transform() {
    let [mut theirs, mut stage] = both();
    character(&mut theirs);
    assert_eq!((theirs.hover(410, 200).len(), theirs.hover(410, 100).len()), (0, 1));

    let (entity, joints) = character(&mut stage);
    assert_eq!((stage.hover(410, 200), stage.hover(410, 100)), (vec![entity], vec![]));
    stage.insert(joints[1], Transform::from_xyz(9.0, 0.0, -4.0));
    assert_near(stage.hit(600, 200).position, [4.0, 0.0, -4.0]);
    stage.insert(entity, Transform::from_xyz(0.0, 4.0, -8.0));
    assert_eq!((stage.hover(410, 200), stage.hover(600, 200)), (vec![], vec![entity]));

    stage.remove::<SkinnedMesh>(entity);
    assert_near(stage.hit(410, 100).position, [0.4, 4.0, -8.0]);
}

#[test]
fn morphs_come_before_the_skin_and_normals_turn_with_it() {
    let mut stage = ours();
    let (entity, joints) = character(&mut stage);
    stage.insert(entity, MeshMorphWeights::Value { weights: vec![1.0, 0.0] });
    // The middle is morphed to x = 2, which is 1 beyond the joints, and then swung 60 degrees about them.
    let swung = Transform::from_xyz(1.0, 0.0, -4.0).with_rotation(Quat::from_rotation_y(-60f32.to_radians()));
    joints.into_iter().for_each(|joint| stage.insert(joint, swung));
    let hit = stage.hit(500, 200);
    let (sine, along) = (0.75f32.sqrt(), 1.0 / (0.5 + 0.5 * 0.75f32.sqrt()));
    assert_near(hit.position, [1.0 + 0.5 * along, 0.0, -4.0 + sine * along]);
    assert_near(hit.normal, [-sine, 0.0, 0.5]);
}

#[test]
fn mirrored_joints_turn_a_character_inside_out_unless_its_front_faces_are_culled() {
    let mut stage = ours();
    let (entity, joints) = character(&mut stage);
    for joint in joints {
        stage.insert(joint, Transform::from_xyz(1.0, 0.0, -4.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)));
    }
    assert_eq!(stage.hover(510, 200), []);
    stage.insert(entity, PickMaterial { cull_mode: Some(Face::Front), ..Default::default() });
    let hit = stage.hit(510, 200);
    assert_near(hit.normal, Vec3::Z);
    assert_near(hit.extra_as::<bevy_raypick::RayHit>().map(|hit| hit.face_normal), Vec3::Z);
}

#[test]
fn edited_bind_poses_and_lost_joints_are_noticed() {
    let mut stage = ours();
    let (entity, joints) = character(&mut stage);
    assert_eq!(stage.hover(490, 200), []);
    let id = stage.world().get::<SkinnedMesh>(entity).unwrap().inverse_bindposes.id();
    stage
        .world()
        .resource_mut::<Assets<SkinnedMeshInverseBindposes>>()
        .insert(id, vec![Mat4::IDENTITY; 2].into())
        .unwrap();
    assert_eq!(stage.hover(490, 200), [entity]);

    stage.world().despawn(joints[0]);
    assert_eq!(stage.hover(490, 200), []);
    assert_eq!(
        stage.world().resource::<RaypickScene>().find(entity),
        Err(Reason::Mesh(MeshProblem::NoJoint(joints[0])))
    );
}

#[test]
fn each_entity_has_its_own_morph_weights_or_shares_anothers() {
    let mut stage = ours();
    let (mesh, place) = (bevy_mesh::Mesh3d(stage.add(morphing_square())), Transform::from_xyz(0.0, 0.0, -4.0));
    let owner = stage.world().spawn(MorphWeights::new(vec![0.0, 1.0], None).unwrap()).id();
    let [own, sharing] = [MeshMorphWeights::Value { weights: vec![1.0] }, MeshMorphWeights::Reference(owner)]
        .map(|weights| stage.world().spawn((mesh.clone(), place, weights)).id());
    assert_eq!(
        (stage.hover(510, 200), stage.hover(410, 100), stage.hover(410, 200)),
        (vec![own], vec![sharing], vec![])
    );

    stage.world().get_mut::<MorphWeights>(owner).unwrap().weights_mut()[1] = -1.0;
    stage.insert(own, Transform::from_xyz(2.0, 0.0, -4.0));
    assert_eq!(
        (stage.hover(610, 200), stage.hover(410, 300), stage.hover(410, 100)),
        (vec![own], vec![sharing], vec![])
    );
    stage.remove::<MeshMorphWeights>(sharing);
    assert_eq!(stage.hover(410, 200), [sharing]);
}
