//! Where everything is at one moment. The cost goes by nodes and channels, never by vertices.

mod piece;
mod pointers;
pub(crate) mod sample;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use raypick::Matrix4;

use crate::geometry::dmat4;
use crate::{Camera, LocalTransform, Material, Model, Property, Skin};

/// A time in a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// An index into [`Model::clips`].
    pub clip: usize,
    /// The time. Before a channel's first key and after its last, that key holds.
    pub seconds: f64,
}

/// For each node that was moved, a matrix in its parent's space that acts after the node's own transform.
pub type Moves = BTreeMap<usize, Matrix4>;

/// The place and shape of every node of a model, and all else that a clip can change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// For each node, its matrix with those of all its ancestors applied.
    pub world_from_node: Vec<Matrix4>,
    /// For each node, the weights of its mesh's morph targets.
    pub morph_weights: Vec<Vec<f32>>,
    /// The nodes that are neither drawn nor picked, by their own flag or an ancestor's.
    pub hidden: BTreeSet<usize>,
    /// The nodes that picks pass through, by their own flag or an ancestor's.
    pub unselectable: BTreeSet<usize>,
    /// The materials that the clip changes, by their indices in [`Model::materials`].
    pub materials: BTreeMap<usize, Material>,
    /// The cameras that the clip changes, by their indices in [`Model::cameras`].
    pub cameras: BTreeMap<usize, Camera>,
}

impl Pose {
    /// The space that a node's transform and its [move](Moves) are in.
    pub fn world_from_parent(&self, model: &Model, node: usize) -> Matrix4 {
        let node = &model.nodes[node];
        let parent = node.parent.and_then(|parent| self.world_from_node.get(parent));
        parent.copied().unwrap_or_else(|| Matrix4::from_translation(node.origin))
    }

    /// For each joint of a skin, the matrix that takes a vertex of the mesh to the world.
    pub fn joint_matrices(&self, skin: &Skin) -> Vec<Matrix4> {
        let joints = skin.joints.iter().zip(skin.joint_from_mesh.iter());
        joints
            .map(|(&node, &joint_from_mesh)| {
                self.world_from_node.get(node).copied().unwrap_or_default() * joint_from_mesh
            })
            .collect()
    }
}

impl Model {
    /// The pose at a moment of a clip. With no moment, or no such clip, the file's own pose.
    pub fn pose(&self, moment: Option<Moment>) -> Pose {
        self.moved_pose(moment, &Moves::new())
    }

    /// Like [`pose`](Self::pose), with some nodes moved. Their descendants move with them.
    pub fn moved_pose(&self, moment: Option<Moment>, moves: &Moves) -> Pose {
        let mut transforms: Vec<_> = self.nodes.iter().map(|node| node.transform).collect();
        let mut morph_weights: Vec<_> = self.nodes.iter().map(|node| node.morph_weights.clone()).collect();

        let (clip, seconds) = moment.map_or((None, 0.0), |moment| (self.clips.get(moment.clip), moment.seconds));
        if let Some(clip) = clip {
            for channel in clip.channels.iter().filter(|channel| channel.node < self.nodes.len()) {
                let Some(value) = sample::sample(channel, seconds) else { continue };
                if channel.property == Property::MorphWeights {
                    for (weight, value) in morph_weights[channel.node].iter_mut().zip(value) {
                        *weight = value as f32;
                    }
                } else {
                    set(&mut transforms[channel.node], channel.property, &value);
                }
            }
        }

        let mut world_from_node: Vec<_> = transforms.iter().map(LocalTransform::matrix).collect();
        for (&node, &offset) in moves.range(..self.nodes.len()) {
            world_from_node[node] = offset * world_from_node[node];
        }
        let mut pose = Pose { world_from_node, morph_weights, ..Pose::default() };
        for node in self.descend(self.tops()) {
            if self.nodes[node].parent.is_some() || self.nodes[node].origin != [0.0; 3] {
                pose.world_from_node[node] = pose.world_from_parent(self, node) * pose.world_from_node[node];
            }
        }
        pose.play_pointers(self, clip.map_or(&[], |clip| &clip.pointer_channels), seconds);
        pose
    }
}

fn set(transform: &mut LocalTransform, property: Property, value: &[f64]) {
    // glTF forbids animating a node that has a matrix, but exporters do it and viewers play it.
    if let LocalTransform::Matrix(matrix) = transform {
        let (scale, rotation, translation) = dmat4(*matrix).to_scale_rotation_translation();
        *transform = LocalTransform::Parts {
            translation: translation.into(),
            rotation: sample::unit_quaternion(rotation.into()),
            scale: scale.into(),
        };
    }
    if let LocalTransform::Parts { translation, rotation, scale } = transform {
        match (property, value) {
            (Property::Translation, &[x, y, z]) => *translation = [x, y, z],
            (Property::Scale, &[x, y, z]) => *scale = [x, y, z],
            (Property::Rotation, &[x, y, z, w]) => *rotation = sample::unit_quaternion([x, y, z, w]),
            _ => {}
        }
    }
}
