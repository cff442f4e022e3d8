//! The fields of the hit under the pointer, and the selection.

use egui::Ui;
use raypick::Hit;

use super::App;
use super::command::Command;
use super::theme::{self, list, number, table, vector};
use crate::document::{Document, Output};
use crate::text;
use crate::tools::Picked;

/// How many fields a hit usually has, and the height of each.
const USUAL_ROWS: usize = 10;
const ROW_HEIGHT: f32 = 20.0;

/// The most of a point's or a face's own values that are listed.
const MOST_PROPERTIES: usize = 24;

/// Shows the last pick, which stays while the pointer is away from the view.
///
/// What lies below must not jump as hits come and go, so it keeps room for the `most_rows` that it has had.
pub fn show_pick(ui: &mut Ui, document: &Document, picked: Option<Picked>, most_rows: &mut usize) {
    theme::heading(ui, "Under the pointer");
    ui.vertical(|ui| {
        // A long point takes a second line.
        ui.set_min_height((USUAL_ROWS.max(*most_rows) as f32 + 0.6) * ROW_HEIGHT);
        let Some(Picked { hit, time }) = picked else { return drop(ui.weak("Point at an object.")) };
        let mut rows = hit.map_or_else(|| vec![("Object".into(), "Nothing".to_owned())], |hit| fields(document, &hit));
        rows.push(("Pick time".into(), format!("{:.1} µs", time.as_secs_f64() * 1e6)));
        *most_rows = rows.len().max(*most_rows);
        table(ui, "hit", rows);
    });
}

fn fields(document: &Document, hit: &Hit) -> Vec<(String, String)> {
    let Some(location) = document.locate(hit) else { return Vec::new() };
    let numbered = |name, number: Option<usize>| number.map(|number| format!(", {name} {number}")).unwrap_or_default();
    let mut rows = vec![
        ("Object", text::name(document.name_of(location.node))),
        ("Id", format!("{}{}{}", hit.id, numbered("part", location.part), numbered("instance", location.instance))),
    ];
    let face = numbered("face", location.face.map(|face| face as usize));
    rows.extend(location.primitive.map(|primitive| ("Primitive", format!("{primitive}{face}"))));
    rows.extend([("Point", vector(hit.point)), ("Normal", list(&hit.normal.to_array()))]);
    rows.push(("Distance", number(hit.distance, hit.distance)));
    if let Some(triangle) = hit.triangle() {
        rows.push(("Side", if hit.front_face { "Front" } else { "Back" }.to_owned()));
        rows.push(("Weights", list(&triangle.barycentric)));
        rows.extend(triangle.uv.map(|uv| ("UV", list(&uv))));
    }
    let (placed, model) = (document.placed(), document.model());
    rows.extend(placed.feature(model, hit).map(|feature| ("Feature", feature.to_string())));
    let properties = placed.properties(model, hit);
    let more = properties.len().saturating_sub(MOST_PROPERTIES);
    let own = properties.into_iter().take(MOST_PROPERTIES).map(|(name, value)| (text::caption(name), exact(value)));
    let more = (more > 0).then(|| ("And".to_owned(), theme::count(more, "more value")));
    rows.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(own).chain(more).collect()
}

/// A file's own value, with the digits that it was written with.
fn exact(value: f64) -> String {
    if value.fract() != 0.0 && f64::from(value as f32) == value {
        (value as f32).to_string()
    } else {
        value.to_string()
    }
}

impl App {
    pub(super) fn show_selection(&mut self, ui: &mut Ui) {
        if self.document.selects_anything() {
            theme::heading(ui, "Selection");
            self.show_selected_objects(ui);
            self.show_selected_primitives(ui);
        }
        self.transform.show(ui, &mut self.document);
        if self.document.selects_anything() {
            ui.separator();
        }
    }

    fn show_selected_objects(&self, ui: &mut Ui) {
        let (document, selection) = (&self.document, self.document.selection());
        let Some(first) = selection.first().map(|&first| text::name(document.name_of(first))) else { return };
        let mut rows = vec![(
            "Selected",
            if selection.len() > 1 { theme::count(selection.len(), "object") } else { first.clone() },
        )];
        match document.selection_box(self.timeline.is_playing()) {
            Some(bounds) if !bounds.is_finite() => {}
            Some(bounds) => rows.extend([("Centre", vector(bounds.center())), ("Box", vector(bounds.size()))]),
            None => rows.extend(["Centre", "Box"].map(|name| (name, "Moving…".to_owned()))),
        }
        rows.extend((selection.len() > 1).then_some(("Led by", first)));
        table(ui, "selection", rows);
    }

    fn show_selected_primitives(&mut self, ui: &mut Ui) {
        let census = self.document.census_of(self.document.selected_primitives());
        if !census.is_empty() {
            ui.label(theme::counts(&census));
            ui.horizontal_wrapped(|ui| {
                self.button(ui, "Hide", Command::Hide);
                self.button(ui, "Invert", Command::Invert);
                self.button(ui, "Export numbers…", Command::SaveAs(Output::Numbers));
            });
        }
    }
}
