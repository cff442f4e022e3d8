//! The set of selected objects.

use egui::Modifiers;
use raypick::{Aabb, Handle};

use super::{Document, bounds_of};

/// How many vertices may be visited in every frame of a drag or a clip.
const MOST_VERTICES_A_FRAME: usize = 100_000;

/// What chosen objects do to the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Replace,
    Add,
    Subtract,
    Toggle,
}

impl Combine {
    pub fn of_click(modifiers: Modifiers) -> Self {
        match Self::of_region(modifiers) {
            Self::Subtract => Self::Toggle,
            other => other,
        }
    }

    pub fn of_region(modifiers: Modifiers) -> Self {
        match modifiers {
            Modifiers { command: true, .. } => Self::Subtract,
            Modifiers { shift: true, .. } => Self::Add,
            _ => Self::Replace,
        }
    }
}

impl Document {
    pub(crate) fn select(&mut self, objects: impl IntoIterator<Item = usize>, combine: Combine) {
        if combine == Combine::Replace {
            self.selection.clear();
        }
        for object in objects {
            if combine == Combine::Subtract || (!self.selection.insert(object) && combine == Combine::Toggle) {
                self.selection.remove(&object);
            }
        }
        if !self.selection.is_empty() {
            self.select_primitives(&Default::default(), Combine::Replace);
        }
        self.revision += 1;
        self.selection_box.take();
        self.on_gpu.set_selection(&self.selection);
    }

    /// Whether any object, point or face is selected.
    pub(crate) fn selects_anything(&self) -> bool {
        !self.selection.is_empty() || !self.selected_primitives.is_empty()
    }

    /// Moves the selection by a change in world space, as one step to undo.
    pub(crate) fn move_selection(&mut self, change: glam::DMat4) {
        self.hold_selection();
        self.edit(|layout| {
            layout.carry(change);
            layout.release();
        });
    }

    /// Deselects objects, points and faces.
    pub(crate) fn select_nothing(&mut self) {
        self.select([], Combine::Replace);
        self.select_primitives(&Default::default(), Combine::Replace);
    }

    /// The scene's objects that the selection is made of.
    pub(crate) fn selected_handles(&self) -> impl Iterator<Item = Handle> {
        self.selection.iter().flat_map(|&object| self.placed.handles(object))
    }

    /// The tight box around the selection; `None` while it moves, if it is too large to measure in every frame.
    pub(crate) fn selection_box(&self, is_playing: bool) -> Option<Aabb> {
        let vertices_of = |&object: &usize| {
            let own: usize = self.model.parts_of(object).iter().map(|part| part.positions.len()).sum();
            own * self.model.nodes[object].instances.len().max(1)
        };
        let is_moving = is_playing || self.layout.is_holding();
        (!is_moving || self.selection.iter().map(vertices_of).sum::<usize>() <= MOST_VERTICES_A_FRAME)
            .then(|| *self.selection_box.get_or_init(|| self.tight_bounds(self.selection.iter().copied())))
    }

    /// A box around the selection, which may be loose. Its middle stays put on an object that turns.
    pub(crate) fn selection_bounds(&self) -> Aabb {
        bounds_of(self.scene(), self.selected_handles())
    }
}
