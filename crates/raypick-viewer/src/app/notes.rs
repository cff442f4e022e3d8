//! The list of pins and measurements.

use egui::{Align, Layout, ScrollArea, TextEdit, Ui};

use super::command::Command;
use super::{App, theme};
use crate::document::{Document, Output};
use crate::tools::figures;

/// The most characters in a name.
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub struct NoteList {
    /// The note whose entry is under the pointer.
    pub hovered: Option<usize>,
    /// Whether the name that has the keyboard has been typed in.
    is_renaming: bool,
    /// How many notes the last frame listed.
    listed: usize,
}

impl App {
    pub(super) fn show_notes(&mut self, ui: &mut Ui) {
        theme::heading(ui, "Pins and measurements");
        ui.horizontal(|ui| {
            for (caption, command) in [
                ("Copy", Command::CopyNotes),
                ("Export…", Command::SaveAs(Output::Notes)),
                ("Clear", Command::ClearNotes),
            ] {
                self.button(ui, caption, command);
            }
        });
        ScrollArea::vertical().id_salt("notes").auto_shrink(false).show(ui, |ui| {
            self.notes.show(ui, &mut self.document);
        });
    }
}

impl NoteList {
    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let (count, mut removed) = (document.notes().len(), None);
        for index in 0..count {
            let entry = ui.push_id(index, |ui| {
                ui.add_space(4.0);
                if self.show_name(ui, document, index) {
                    removed = Some(index);
                }
                match document.figure_of(&document.notes()[index]) {
                    Some(figure) => theme::table(ui, "figure", figures::rows(figure)),
                    None => drop(ui.weak("Its points are now in line.")),
                }
            });
            if ui.rect_contains_pointer(entry.response.rect) {
                self.hovered = Some(index);
            }
        }
        if std::mem::replace(&mut self.listed, count) < count {
            ui.scroll_to_cursor_animation(Some(Align::Max), egui::style::ScrollAnimation::none());
        }
        if let Some(index) = removed {
            document.mark_up(|markup| drop(markup.notes.remove(index)));
        }
    }

    /// Returns whether the note is to be deleted.
    fn show_name(&mut self, ui: &mut Ui, document: &mut Document, index: usize) -> bool {
        let mut name = document.notes()[index].name.clone();
        let row = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        let shown = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let delete = ui.small_button("×").on_hover_text("Delete");
            theme::describe(&delete, format!("Delete {name}"));
            let field = ui.add(
                TextEdit::singleline(&mut name).hint_text("Name").char_limit(LONGEST_NAME).desired_width(f32::INFINITY),
            );
            self.is_renaming &= !field.gained_focus();
            if field.changed() {
                document.rename_note(index, name, !std::mem::replace(&mut self.is_renaming, true));
            }
            delete.clicked()
        });
        shown.inner
    }
}
