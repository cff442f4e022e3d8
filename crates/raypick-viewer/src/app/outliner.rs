//! The list of objects. Only the rows in view are laid out, so its cost does not grow with the scene.

use egui::{Button, RichText, ScrollArea, TextEdit, Ui};

use super::theme;
use crate::document::{Combine, Document};
use crate::text;

const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Outliner {
    search: String,
    /// The objects whose names match, in rising order; none when that has to be worked out again.
    rows: Option<Vec<usize>>,
    /// The object to scroll to.
    reveal: Option<usize>,
    in_view: std::ops::Range<usize>,
    /// The object whose row is under the pointer.
    pub hovered: Option<usize>,
    /// Whether a row was double-clicked in this frame.
    pub wants_framing: bool,
}

impl Outliner {
    pub fn reveal(&mut self, object: usize) {
        self.reveal = Some(object);
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, hovered_in_view: Option<usize>) {
        let title = ui.vertical(|ui| theme::heading(ui, "Objects")).response;
        let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY);
        if ui.add(search).labelled_by(title.id).changed() {
            self.rows = None;
        }
        let rows = self.rows.get_or_insert_with(|| {
            let search = self.search.trim().to_lowercase();
            let matches =
                |&object: &usize| search.is_empty() || document.name_of(object).to_lowercase().contains(&search);
            document.objects().iter().copied().filter(matches).collect()
        });
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(Ok(row)) = self.reveal.take().map(|object| rows.binary_search(&object))
            && !self.in_view.contains(&row)
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - 0.5 * ui.available_height()).max(0.0));
        }
        (self.hovered, self.wants_framing) = (None, false);
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            self.in_view = range.start..range.end.saturating_sub(2);
            for &object in &rows[range] {
                let response = ui.push_id(object, |ui| row(ui, document, object, hovered_in_view)).inner;
                if response.hovered() {
                    self.hovered = Some(object);
                }
                if response.clicked() {
                    document.select([object], Combine::of_click(ui.input(|input| input.modifiers)));
                }
                self.wants_framing |= response.double_clicked();
            }
        });
    }
}

fn row(ui: &mut Ui, document: &Document, object: usize, hovered: Option<usize>) -> egui::Response {
    let mut name = RichText::new(text::name(document.name_of(object)));
    if document.pose().hidden.contains(&object) {
        name = name.weak().italics();
    } else if hovered == Some(object) {
        name = name.color(theme::HOVER);
    }
    ui.spacing_mut().button_padding.y = 0.0;
    let button = Button::selectable(document.selection().contains(&object), (name, egui::Atom::grow()));
    ui.add_sized([ui.available_width(), ROW_HEIGHT], button.truncate())
}
