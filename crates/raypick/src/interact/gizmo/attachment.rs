//! The transform that a gizmo edits.

use crate::error::Result;
use crate::interact::Motion;
use crate::interact::drag::invert_parent;
use crate::math::{Affine, Matrix4, Trs};

const NAME: &str = "the gizmo's transform";

#[derive(Clone, Copy, Debug)]
pub(super) struct Attachment {
    pub world_from_local: Affine,
    /// For a node of a scene graph, its `world_from_parent` and its own transform under that.
    node: Option<(Matrix4, Trs)>,
}

impl Attachment {
    pub fn in_world(world_from_local: Matrix4) -> Result<Self> {
        Ok(Self { world_from_local: Affine::new(world_from_local, NAME)?, node: None })
    }

    pub fn in_parent(world_from_parent: Matrix4, local: Trs) -> Result<Self> {
        local.check()?;
        let world_from_parent = Affine::new(world_from_parent, "the parent's transform")?.to_matrix();
        invert_parent(world_from_parent)?;
        let world_from_local = Affine::new(world_from_parent * local.to_matrix(), NAME)?;
        Ok(Self { world_from_local, node: Some((world_from_parent, local)) })
    }

    /// Its `world_from_local` after a motion, and a node's local transform. A node is not sheared, so under an unevenly
    /// scaled parent the first follows from the second.
    pub fn after(&self, motion: Motion) -> (Matrix4, Option<Trs>) {
        match self.node.and_then(|(parent, local)| Some((parent, motion.apply_to_trs(parent, local).ok()?))) {
            Some((world_from_parent, local)) => (world_from_parent * local.to_matrix(), Some(local)),
            None => (motion.apply(self.world_from_local.to_matrix()), None),
        }
    }

    /// The same attachment, after a motion.
    pub fn moved(&self, motion: Motion) -> Result<Self> {
        let (world_from_local, local) = self.after(motion);
        let node = self.node.zip(local).map(|((world_from_parent, _), local)| (world_from_parent, local));
        Ok(Self { node, ..Self::in_world(world_from_local)? })
    }
}
