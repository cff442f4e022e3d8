//! Putting objects where a pose has them.

use raypick::{Handle, Object, Scene, Winding};

use super::{Outcome, Piece};
use crate::{Error, Model, Place, Pose, Topology};

pub(super) struct Placing<'a> {
    model: &'a Model,
    pose: &'a Pose,
}

impl<'a> Placing<'a> {
    pub(super) fn new(model: &'a Model, pose: &'a Pose) -> Result<Self, Error> {
        if [pose.world_from_node.len(), pose.morph_weights.len()] != [model.nodes.len(); 2] {
            return Err(Place::File.error("the pose belongs to another model"));
        }
        Ok(Self { model, pose })
    }

    pub(super) fn insert(&self, scene: &mut Scene, object: Object, piece: Piece) -> Outcome<Handle> {
        let handle = scene.insert(object, self.pose.world_from_piece(self.model, piece))?;
        self.deform(scene, handle, piece)?;
        Ok(handle)
    }

    /// Leaves what has not moved alone, so that the scene's tree over still objects stays in use.
    pub(super) fn update(&self, scene: &mut Scene, handle: Handle, piece: Piece) -> Outcome<()> {
        let Some(before) = scene.transform(handle) else { return Ok(()) };
        let world_from_piece = self.pose.world_from_piece(self.model, piece);
        if world_from_piece != before {
            scene.set_transform(handle, world_from_piece)?;
        }
        self.deform(scene, handle, piece)
    }

    fn deform(&self, scene: &mut Scene, handle: Handle, piece: Piece) -> Outcome<()> {
        let (node, part) = (&self.model.nodes[piece.node], &self.model.parts_of(piece.node)[piece.part]);
        if !node.deforms(part) {
            return Ok(());
        } else if part.topology != Topology::Triangles {
            return Ok(scene.set_positions(handle, self.pose.vertices(self.model, piece).collect::<Vec<_>>())?);
        }
        let joints = self.pose.piece_from_joints(self.model, piece).unwrap_or_default();
        scene
            .set_pose(handle, raypick::Pose::new(joints)?.with_morph_weights(&self.pose.morph_weights[piece.node])?)?;
        if node.skin_of(part).is_some() {
            let is_mirrored = self.pose.mirrors_skin(self.model, piece.node);
            let winding = if is_mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
            if scene.get(handle).is_some_and(|object| object.winding != winding) {
                scene.modify(handle, |object| object.winding = winding)?;
            }
        }
        Ok(())
    }
}
