//! Keeping each object's presence, layers and alpha test in step with a pose.

use std::collections::HashMap;

use raypick::{Handle, Presence, Scene};

use super::cutout::{self, AlphaTest};
use super::{Outcome, Piece, node_error};
use crate::{Error, Model, Pose, Topology};

/// What earlier poses did to the objects. A new pose touches only what it changes, so the caller's own edits last.
#[derive(Debug, Default)]
pub(super) struct PosedFlags {
    /// The flags and materials of the last pose, without its transforms.
    last: Pose,
    /// The layers that each unselectable object was taken off.
    layers: HashMap<Handle, u64>,
}

/// What a pose says of one object.
#[derive(Clone, Copy, PartialEq)]
struct Flags {
    hidden: bool,
    unselectable: bool,
    alpha_test: Option<AlphaTest>,
}

impl Flags {
    fn of(model: &Model, pose: &Pose, piece: Piece) -> Self {
        let part = &model.parts_of(piece.node)[piece.part];
        let (material, is_surface) = (pose.own_material(model, part), part.topology == Topology::Triangles);
        Self {
            hidden: pose.hidden.contains(&piece.node) || (!is_surface && material.is_some_and(cutout::is_clear)),
            unselectable: pose.unselectable.contains(&piece.node),
            alpha_test: material.filter(|_| is_surface).and_then(AlphaTest::of),
        }
    }
}

impl PosedFlags {
    pub(super) fn follow(
        &mut self,
        scene: &mut Scene,
        pieces: &[(Handle, Piece)],
        model: &Model,
        pose: &Pose,
    ) -> Result<(), Error> {
        let (hidden, unselectable, materials) = (&pose.hidden, &pose.unselectable, &pose.materials);
        if (hidden, unselectable, materials) == (&self.last.hidden, &self.last.unselectable, &self.last.materials) {
            return Ok(());
        }
        let (hidden, unselectable, materials) = (hidden.clone(), unselectable.clone(), materials.clone());
        let last = std::mem::replace(&mut self.last, Pose { hidden, unselectable, materials, ..Pose::default() });
        // An object that is refused does not stop the others from following.
        let mut outcome = Ok(());
        for &(handle, piece) in pieces {
            let [before, after] = [&last, pose].map(|pose| Flags::of(model, pose, piece));
            if before != after && scene.get(handle).is_some() {
                let changed = self.change(scene, handle, before, after);
                outcome = outcome.and(changed.map_err(|cause| node_error(model, piece.node, cause)));
            }
        }
        outcome
    }

    fn change(&mut self, scene: &mut Scene, handle: Handle, before: Flags, after: Flags) -> Outcome<()> {
        Ok(scene.modify(handle, |object| {
            if before.hidden != after.hidden {
                object.presence = if after.hidden { Presence::Hidden } else { Presence::Visible };
            }
            // Every query passes through an object that is on no layer.
            if after.unselectable && !before.unselectable {
                self.layers.insert(handle, std::mem::take(&mut object.layers));
            } else if !after.unselectable {
                object.layers = self.layers.remove(&handle).unwrap_or(object.layers);
            }
            if before.alpha_test != after.alpha_test
                && let Some((test, cutout)) = after.alpha_test.zip(object.cutout.as_mut())
            {
                test.apply(cutout);
            }
        })?)
    }
}
