//! Joints and morph weights, as Bevy's vertex shader gets them.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_transform::components::GlobalTransform;
use raypick::{Matrix4, Pose, Rig, Winding};

use super::MeshProblem;
use super::weights::Unnormalized;
use crate::convert;

#[derive(SystemParam)]
pub struct Poses<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    transforms: Query<'w, 's, Ref<'static, GlobalTransform>>,
    bindposes: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    own_weights: Query<'w, 's, &'static MeshMorphWeights>,
    shared_weights: Query<'w, 's, Ref<'static, MorphWeights>>,
}

impl Poses<'_, '_> {
    /// Whether another entity that poses this one has changed or gone.
    pub fn has_changed(&self, entity: Entity) -> bool {
        let joints = self.skins.get(entity).map_or(&[][..], |skin| &skin.joints);
        joints.iter().any(|&joint| self.transforms.get(joint).ok().is_none_or(|joint| joint.is_changed()))
            || matches!(self.own_weights.get(entity), Ok(&MeshMorphWeights::Reference(owner))
                if self.shared_weights.get(owner).ok().is_none_or(|weights| weights.is_changed()))
    }

    /// If the pose has joints, they lead all the way to world space, and the entity's own transform does not count.
    pub fn pose(
        &self,
        entity: Entity,
        rig: &Rig,
        unnormalized: Option<Unnormalized>,
    ) -> Result<(Pose, Winding), MeshProblem> {
        let skin = self.skins.get(entity).ok().filter(|_| rig.skin().is_some());
        let mut joints = skin.map_or(Ok(Vec::new()), |skin| self.joints(skin))?;
        let winding = winding(&joints);
        unnormalized.filter(|_| skin.is_some()).into_iter().for_each(|weights| weights.adapt(&mut joints));
        let mut weights = match self.own_weights.get(entity) {
            Ok(MeshMorphWeights::Value { weights }) => weights.clone(),
            Ok(&MeshMorphWeights::Reference(owner)) => {
                self.shared_weights.get(owner).map_or_else(|_| Vec::new(), |shared| shared.weights().to_vec())
            }
            Err(_) => Vec::new(),
        };
        weights.resize(rig.morph_targets().len(), 0.0);
        Ok((Pose::new(joints)?.with_morph_weights(weights)?, winding))
    }

    fn joints(&self, skin: &SkinnedMesh) -> Result<Vec<Matrix4>, MeshProblem> {
        let bindposes = self.bindposes.as_ref().and_then(|assets| assets.get(&skin.inverse_bindposes));
        let pairs = skin.joints.iter().zip(bindposes.ok_or(MeshProblem::NotLoaded)?.iter());
        let matrices = pairs.map(|(&joint, &joint_from_rest)| {
            let world_from_joint = self.transforms.get(joint).map_err(|_| MeshProblem::NoJoint(joint))?;
            Ok(convert::affine(world_from_joint.affine()) * convert::matrix(joint_from_rest))
        });
        matrices.collect()
    }
}

/// Joints that mirror turn the triangles over. Naming the other winding keeps a hit's normal on the character's outside, and has
/// no say in which faces are picked. Most joints must agree, since a lone mirrored one is part of the pose.
fn winding(joints: &[Matrix4]) -> Winding {
    if 2 * joints.iter().filter(|joint| joint.is_mirrored()).count() > joints.len() {
        Winding::Clockwise
    } else {
        Winding::CounterClockwise
    }
}
