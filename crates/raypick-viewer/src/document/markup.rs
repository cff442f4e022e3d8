//! What the user hides and notes. It can be undone, like a move, but no model file holds it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Combine, Document, Layout, Note, Primitives, masking, place};
use crate::Error;
use crate::render::GpuModel;

/// Each step to undo holds a clone, and clones share the large sets.
#[derive(Clone, Default, PartialEq)]
pub struct Markup {
    pub hidden: Arc<BTreeSet<usize>>,
    pub hidden_primitives: Primitives,
    pub notes: Vec<Note>,
}

impl Document {
    /// Makes a change, as one step to undo.
    pub(crate) fn mark_up(&mut self, change: impl FnOnce(&mut Markup)) {
        let mut markup = self.markup.clone();
        change(&mut markup);
        if markup != self.markup {
            self.layout.record_markup(self.markup.clone());
            self.set_markup(markup);
        }
    }

    /// Takes a step back or forth, with [`Layout::undo`] or [`Layout::redo`].
    pub(crate) fn step(&mut self, step: fn(&mut Layout, &mut Markup)) {
        let mut markup = self.markup.clone();
        self.edit(|layout| step(layout, &mut markup));
        self.set_markup(markup);
    }

    /// Whether the user has hidden any object, point or face.
    pub(crate) fn hides_anything(&self) -> bool {
        !self.hidden().is_empty() || !self.hidden_primitives().is_empty()
    }

    /// Hides the selected objects, points and faces.
    pub(crate) fn hide_selection(&mut self) {
        let (hidden, primitives) = (Arc::new(self.hidden() | &self.selection), self.selected_primitives.clone());
        self.mark_up(|markup| {
            markup.hidden = hidden;
            markup.hidden_primitives.combine_all(&primitives, Combine::Add);
        });
        self.select_nothing();
    }

    /// Hides these objects and shows the others, with no step to undo.
    pub(crate) fn set_hidden(&mut self, hidden: BTreeSet<usize>) {
        self.set_markup(Markup { hidden: Arc::new(hidden), ..self.markup.clone() });
    }

    /// What this hides is no longer selected.
    fn set_markup(&mut self, markup: Markup) {
        let before = std::mem::replace(&mut self.markup, markup);
        if before.hidden != self.markup.hidden {
            self.select(self.hidden() - &before.hidden, Combine::Subtract);
            self.follow_layout();
        }
        if before.hidden_primitives != self.markup.hidden_primitives {
            self.selected_primitives.combine_all(&self.markup.hidden_primitives, Combine::Subtract);
            self.problem = self.place_again().err();
            self.upload_again();
            self.follow_layout();
        }
    }

    /// Makes a new scene to pick in, without the hidden primitives.
    fn place_again(&mut self) -> Result<(), Error> {
        let masked = masking::without(&self.model, &self.markup.hidden_primitives);
        let mut placed = place(&masked, &self.pose, &self.cuts)?;
        placed.scene.set_sections(self.scene().sections().iter().copied());
        let has_back_faces = self.one_sided.take().is_some();
        (self.masked, self.placed, self.knows_solids) = (masked, placed, !self.cuts.is_empty());
        self.pick_back_faces(has_back_faces);
        Ok(())
    }

    /// Sends the model to the GPU again, for a change to its hidden or selected primitives.
    pub(super) fn upload_again(&mut self) {
        let drawn = masking::highlighting(&self.masked, &self.selected_primitives);
        match GpuModel::cut(&self.gpu, &drawn, &self.pose, &self.cuts) {
            Ok(on_gpu) => self.on_gpu = on_gpu,
            Err(error) => self.problem = Some(error),
        }
        self.on_gpu.keep_color_of(&self.pose, masking::selection_material(&self.masked));
        self.on_gpu.set_selection(&self.selection);
    }
}
