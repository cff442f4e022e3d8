//! The fields of the hit under the pointer, the selection, and the list of keys.

use egui::{CollapsingHeader, RichText, Ui};
use raypick::Hit;

use super::command::{COMMANDS, Command};
use super::theme::{self, Row, list, number, table, vector};
use crate::document::Document;
use crate::text;
use crate::tools::Picked;

const POINTER: [(&str, &str); 9] = [
    ("Select", "Click"),
    ("The one behind", "Click again"),
    ("Add, take away", "Shift, Ctrl"),
    ("Move an object", "Drag it"),
    ("Move in steps", "Ctrl + gizmo"),
    ("Orbit", "Right drag"),
    ("Pan", "Middle drag"),
    ("Zoom", "Wheel"),
    ("Explain a pick", "Middle click"),
];

/// Shows the last pick, which stays while the pointer is away from the view.
pub fn show_pick(ui: &mut Ui, document: &Document, picked: Option<Picked>) {
    theme::heading(ui, "Under the pointer");
    ui.vertical(|ui| {
        // What lies below must not jump as hits come and go.
        ui.set_min_height(212.0);
        let Some(Picked { hit, time }) = picked else { return drop(ui.weak("Point at an object.")) };
        let mut rows = hit.map_or_else(|| vec![("Object", "Nothing".to_owned())], |hit| fields(document, &hit));
        rows.push(("Pick time", format!("{:.1} µs", time.as_secs_f64() * 1e6)));
        table(ui, "hit", rows);
    });
}

fn fields(document: &Document, hit: &Hit) -> Vec<Row> {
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
    rows
}

pub fn show_selection(ui: &mut Ui, document: &Document, is_playing: bool) {
    let selection = document.selection();
    let Some(&first) = selection.first() else { return };
    theme::heading(ui, "Selection");
    let name =
        if selection.len() > 1 { theme::count(selection.len(), "object") } else { text::name(document.name_of(first)) };
    let mut rows = vec![("Selected", name)];
    match document.selection_box(is_playing) {
        Some(bounds) if !bounds.is_finite() => {}
        Some(bounds) => rows.extend([("Centre", vector(bounds.center())), ("Box", vector(bounds.size()))]),
        None => rows.extend(["Centre", "Box"].map(|name| (name, "Moving…".to_owned()))),
    }
    table(ui, "selection", rows);
    ui.separator();
}

pub fn show_keys(ui: &mut Ui) {
    CollapsingHeader::new(RichText::new("Mouse and keys").strong()).default_open(true).show_unindented(ui, |ui| {
        let mut commands: Vec<Command> = COMMANDS.iter().map(|entry| entry.0).collect();
        commands.dedup();
        let keys = commands.into_iter().map(|command| command.describe(ui.ctx()));
        let rows = POINTER.into_iter().map(|(what, how)| (what, how.to_owned())).chain(keys).collect();
        table(ui, "keys", rows);
    });
}
