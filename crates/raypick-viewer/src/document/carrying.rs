//! A frame of a drag, at a cost that goes by what moves.

use glam::DMat4;

use super::{Document, bounds_of};
use crate::Error;

impl Document {
    /// Puts the held objects where `change`, in world space, takes them from where they were first held.
    pub(crate) fn carry(&mut self, change: DMat4) {
        self.layout.carry(change);
        // A clip sets transforms of its own, and a joint moves meshes anywhere in the hierarchy.
        if self.moment.is_some() || !self.model.skins.is_empty() {
            return self.follow_layout();
        }
        let (mut moved, mut pending) = (Vec::new(), Vec::from_iter(self.layout.held_nodes()));
        while let Some(node) = pending.pop() {
            let own = self.model.nodes[node].transform.matrix();
            let parent_from_node = self.layout.moves().get(&node).map_or(own, |&offset| offset * own);
            self.pose.world_from_node[node] = self.pose.world_from_parent(&self.model, node) * parent_from_node;
            pending.extend(&self.model.nodes[node].children);
            moved.push(node);
        }
        self.selection_box.take();
        let placed = self.placed.move_nodes(&self.model, &self.pose, &moved);
        self.problem = placed.err().map(Error::from).or(self.problem.take());
        self.on_gpu.move_nodes(&self.model, &self.pose, &moved);
        // The box only grows until the drag ends.
        let handles = moved.iter().flat_map(|&node| self.placed.handles(node));
        self.bounds = self.bounds.union(bounds_of(self.scene(), handles));
    }
}
