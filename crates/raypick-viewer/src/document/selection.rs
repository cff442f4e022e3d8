//! The set of selected objects.

use egui::Modifiers;
use raypick::{Aabb, Handle};

use super::{Document, bounds_of};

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
        self.on_gpu.set_selection(&self.selection);
    }

    /// The scene's objects that the selection is made of.
    pub(crate) fn selected_handles(&self) -> impl Iterator<Item = Handle> {
        self.selection.iter().flat_map(|&object| self.placed.handles(object))
    }

    /// A box around the selection, which may be loose.
    pub(crate) fn selection_bounds(&self) -> Aabb {
        bounds_of(self.scene(), self.selected_handles())
    }
}
