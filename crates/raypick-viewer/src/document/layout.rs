//! The moves that were made to a model, and the undoing of those and of its markup.

use std::collections::BTreeSet;

use glam::{DMat4, DVec4};
use raypick::Matrix4;
use raypick_io::{Model, Moves, Pose};

use super::Markup;
use crate::math::dmat4;

/// Where the nodes have been moved to.
#[derive(Default)]
pub struct Layout {
    moves: Moves,
    /// The nodes of the move that is under way.
    held: Option<Vec<Held>>,
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Undoing and redoing count too.
    steps_taken: u64,
    /// The number of the last move that the saved file holds.
    saved: Option<u64>,
}

struct Held {
    node: usize,
    before: Option<Matrix4>,
    world_from_parent: DMat4,
    parent_from_world: DMat4,
}

/// The other state of something. Undo and redo both swap it with the present one.
enum Step {
    Move { number: u64, other: Vec<(usize, Option<Matrix4>)> },
    Markup(Markup),
}

impl Layout {
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// Starts a move of some objects, and gives every node that moves with them; and one that cannot move, if any.
    pub fn hold(&mut self, model: &Model, pose: &Pose, objects: &BTreeSet<usize>) -> (Vec<usize>, Option<usize>) {
        let (carriers, mut held, mut stuck) = (carriers(model, objects), Vec::new(), None);
        for &node in &carriers {
            let world_from_parent = dmat4(pose.world_from_parent(model, node));
            if let Some(parent_from_world) = world_from_parent.try_inverse() {
                held.push(Held { node, before: self.moves.get(&node).copied(), world_from_parent, parent_from_world });
            } else {
                stuck.get_or_insert(node);
            }
        }
        self.held = Some(held);
        (carried(model, carriers), stuck)
    }

    /// The nodes that are being moved. None is under another.
    pub fn held_nodes(&self) -> impl Iterator<Item = usize> {
        self.held.iter().flatten().map(|held| held.node)
    }

    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Puts the held objects where `change`, in world space, takes them from where they were first held.
    pub fn carry(&mut self, change: DMat4) {
        for held in self.held.iter().flatten() {
            // Only the difference from the identity changes space, so a slide brings no rounding into a rotation.
            let difference = held.parent_from_world * (change - DMat4::IDENTITY) * held.world_from_parent;
            let before = held.before.map_or(DMat4::IDENTITY, dmat4);
            let mut after = (DMat4::IDENTITY + difference) * before;
            after.w_axis = after.w_axis.truncate().extend(1.0);
            if after.is_finite() && after.row(3) == DVec4::W {
                put(
                    &mut self.moves,
                    held.node,
                    (after != DMat4::IDENTITY).then(|| Matrix4::from_columns(after.to_cols_array_2d())),
                );
            }
        }
    }

    /// Ends the move, as one step to undo.
    pub fn release(&mut self) {
        let held = self.held.take().into_iter().flatten();
        let mut other: Vec<_> = held.map(|held| (held.node, held.before)).collect();
        other.retain(|(node, before)| self.moves.get(node) != before.as_ref());
        if !other.is_empty() {
            self.record(Step::Move { number: self.steps_taken, other });
        }
    }

    /// Makes a step to undo of a change to the markup.
    pub fn record_markup(&mut self, before: Markup) {
        self.record(Step::Markup(before));
    }

    fn record(&mut self, step: Step) {
        self.steps_taken += 1;
        self.done.push(step);
        self.undone.clear();
    }

    /// Ends the move, with everything back where it was.
    pub fn cancel(&mut self) {
        for held in self.held.take().into_iter().flatten() {
            put(&mut self.moves, held.node, held.before);
        }
    }

    pub fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() && !self.is_holding()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty() && !self.is_holding()
    }

    pub fn undo(&mut self, markup: &mut Markup) {
        if self.can_undo() {
            self.steps_taken += 1;
            self.undone.extend(self.done.pop().map(|step| step.swap(&mut self.moves, markup)));
        }
    }

    pub fn redo(&mut self, markup: &mut Markup) {
        if self.can_redo() {
            self.steps_taken += 1;
            self.done.extend(self.undone.pop().map(|step| step.swap(&mut self.moves, markup)));
        }
    }

    pub fn is_saved(&self) -> bool {
        self.saved == self.last_move()
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.last_move();
    }

    fn last_move(&self) -> Option<u64> {
        self.done.iter().rev().find_map(|step| match *step {
            Step::Move { number, .. } => Some(number),
            Step::Markup(_) => None,
        })
    }
}

impl Step {
    fn swap(mut self, moves: &mut Moves, markup: &mut Markup) -> Self {
        match &mut self {
            Self::Move { other, .. } => other.iter_mut().for_each(|(node, state)| *state = put(moves, *node, *state)),
            Self::Markup(other) => std::mem::swap(other, markup),
        }
        self
    }
}

/// Sets or clears a node's move, and gives the old one.
fn put(moves: &mut Moves, node: usize, offset: Option<Matrix4>) -> Option<Matrix4> {
    match offset {
        Some(offset) => moves.insert(node, offset),
        None => moves.remove(&node),
    }
}

/// The nodes to move so that each object moves once: a skinned one by its skeleton, and a child by a moving ancestor.
fn carriers(model: &Model, objects: &BTreeSet<usize>) -> Vec<usize> {
    let mut moving = vec![false; model.nodes.len()];
    for &object in objects {
        let node = &model.nodes[object];
        for part in node.mesh.iter().flat_map(|&mesh| &model.meshes[mesh].parts) {
            match node.skin.filter(|_| part.influences.is_some()) {
                Some(skin) => model.skins[skin].joints.iter().for_each(|&joint| moving[joint] = true),
                None => moving[object] = true,
            }
        }
    }
    let mut pending: Vec<_> = (0..model.nodes.len()).filter(|&node| model.nodes[node].parent.is_none()).collect();
    let mut carriers = Vec::new();
    while let Some(node) = pending.pop() {
        if moving[node] {
            carriers.push(node);
        } else {
            pending.extend(&model.nodes[node].children);
        }
    }
    carriers
}

/// The carriers, their descendants, and the meshes that any of those deform.
fn carried(model: &Model, mut pending: Vec<usize>) -> Vec<usize> {
    let mut moves = vec![false; model.nodes.len()];
    while let Some(node) = pending.pop() {
        moves[node] = true;
        pending.extend(&model.nodes[node].children);
    }
    let skins: Vec<_> = model.skins.iter().map(|skin| skin.joints.iter().any(|&joint| moves[joint])).collect();
    (0..model.nodes.len())
        .filter(|&node| moves[node] || model.nodes[node].skin.is_some_and(|skin| skins[skin]))
        .collect()
}
