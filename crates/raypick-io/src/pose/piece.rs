//! Where a pose puts one copy of one part.

use raypick::{Matrix4, Vec3};

use super::Pose;
use crate::{Model, Piece};

impl Pose {
    /// Whether a node's skin is mirrored as a whole, by a transform above both the node and its joints. Its triangles
    /// then run clockwise from the front.
    pub fn mirrors_skin(&self, model: &Model, node: usize) -> bool {
        let skin = model.nodes[node].skin.map(|skin| &model.skins[skin]);
        let root = skin.and_then(|skin| skin.joints.first().zip(skin.joint_from_mesh.first()));
        self.world_from_node[node].is_mirrored()
            && root.is_some_and(|(&joint, &bind)| (self.world_from_node[joint] * bind).is_mirrored())
    }

    /// The transform of a piece's object in a [`ModelScene`](crate::ModelScene).
    ///
    /// A skinned piece is placed by its joints alone. Its space is the world's, moved to where its first joint takes the
    /// mesh's origin, so that a figure far from zero keeps its digits.
    pub fn world_from_piece(&self, model: &Model, piece: Piece) -> Matrix4 {
        let node = &model.nodes[piece.node];
        if let Some(skin) = node.skin_of(&model.parts_of(piece.node)[piece.part]) {
            let skin = &model.skins[skin];
            let root = skin.joints.first().zip(skin.joint_from_mesh.first());
            let root = root.map_or(Matrix4::IDENTITY, |(&joint, &bind)| self.world_from_node[joint] * bind);
            return Matrix4::from_translation(root.translation());
        }
        let world_from_node = self.world_from_node[piece.node];
        piece.instance.map_or(world_from_node, |instance| world_from_node * node.instances[instance])
    }

    /// For each joint of a skinned piece, the matrix that takes a vertex of the mesh to the piece's space.
    pub(crate) fn piece_from_joints(&self, model: &Model, piece: Piece) -> Option<Vec<Matrix4>> {
        let skin = model.nodes[piece.node].skin_of(&model.parts_of(piece.node)[piece.part])?;
        let piece_from_world = Matrix4::from_translation(-self.world_from_piece(model, piece).translation());
        let joints = self.joint_matrices(&model.skins[skin]).into_iter();
        Some(joints.map(|joint| piece_from_world * joint).collect())
    }

    /// Every vertex of a piece, morphed and skinned, in the piece's space.
    pub(crate) fn vertices(&self, model: &Model, piece: Piece) -> impl Iterator<Item = Vec3> {
        (0..model.parts_of(piece.node)[piece.part].positions.len()).map(self.vertex_at(model, piece))
    }

    /// A function from the number of a piece's vertex to its place, morphed and skinned, in the
    /// [piece's space](Self::world_from_piece).
    pub fn vertex_at(&self, model: &Model, piece: Piece) -> impl Fn(usize) -> Vec3 {
        let part = &model.parts_of(piece.node)[piece.part];
        let skin = self.piece_from_joints(model, piece).zip(part.influences.as_ref());
        let targets = part.morph_targets.iter().zip(&self.morph_weights[piece.node]);
        move |vertex: usize| {
            let position = part.positions[vertex];
            let offsets =
                targets.clone().map(|(target, &weight)| Vec3::of(target.positions[vertex]) * f64::from(weight));
            let morphed = offsets.fold(Vec3::of(part.origin) + Vec3::of(position), |sum, offset| sum + offset);
            let Some((joints, influences)) = &skin else { return morphed };
            (vertex * influences.per_vertex..(vertex + 1) * influences.per_vertex).fold(Vec3::ZERO, |sum, slot| {
                let moved = joints[usize::from(influences.joints[slot])].transform_point(morphed);
                sum + moved * f64::from(influences.weights[slot])
            })
        }
    }
}
