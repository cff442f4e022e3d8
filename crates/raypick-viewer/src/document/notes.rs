//! Pins and measurements: the *notes* that the user keeps on a model.

use raypick::Vec3;

use super::{Anchor, Document, Figure, Gauge};

/// A pin or a measurement.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub name: String,
    pub gauge: Gauge,
    /// As many as the gauge takes.
    pub anchors: Vec<Anchor>,
}

impl Document {
    /// The name of each pin and measurement, and what it reads now. It reads nothing while a move has made it
    /// meaningless, as when a circle is scaled flat.
    pub fn figures(&self) -> impl Iterator<Item = (&str, Option<Figure>)> {
        self.notes().iter().map(|note| (note.name.as_str(), self.figure_of(note)))
    }

    pub(crate) fn notes(&self) -> &[Note] {
        &self.markup.notes
    }

    pub(crate) fn figure_of(&self, note: &Note) -> Option<Figure> {
        note.gauge.measure(&self.places_of(&note.anchors))
    }

    pub(crate) fn places_of(&self, anchors: &[Anchor]) -> Vec<Vec3> {
        anchors.iter().map(|anchor| self.place_of(anchor)).collect()
    }

    /// Keeps a note, named by its gauge's letter and the next free number.
    pub(crate) fn add_note(&mut self, gauge: Gauge, anchors: Vec<Anchor>) {
        let letter = gauge.noun()[..1].to_uppercase();
        let numbers = self.notes().iter().filter_map(|note| note.name.strip_prefix(&letter)?.parse::<u32>().ok());
        let name = format!("{letter}{}", numbers.max().map_or(1, |last| u64::from(last) + 1));
        self.mark_up(|markup| markup.notes.push(Note { name, gauge, anchors }));
    }

    /// Only the first letter that is typed into a name makes a step to undo.
    pub(crate) fn rename_note(&mut self, index: usize, name: String, is_first_letter: bool) {
        if is_first_letter {
            self.layout.record_markup(self.markup.clone());
        }
        self.markup.notes[index].name = name;
    }

    /// Whether closing would lose a pin or a measurement.
    pub(crate) fn has_unsaved_notes(&self) -> bool {
        !self.notes().is_empty() && self.notes() != self.saved_notes
    }
}
