//! The list of what the mouse and the keys do.

use egui::{Align2, Context, ScrollArea, Window};

use super::command::{COMMANDS, Command};
use super::theme::{self, Row};

const POINTER: [(&str, &str); 11] = [
    ("Select", "Click"),
    ("The one behind", "Click again"),
    ("Add, take away", "Shift, Ctrl"),
    ("Move an object", "Drag it"),
    ("Move in steps", "Ctrl + gizmo"),
    ("Pin with no snap", "Ctrl + click"),
    ("Circle by three points", "Shift + click"),
    ("Orbit", "Right drag"),
    ("Pan", "Middle drag"),
    ("Zoom", "Wheel"),
    ("Explain a pick", "Middle click"),
];

/// Shows it in a window of its own, so that it can stay open beside the work.
pub fn show(context: &Context, is_open: &mut bool) {
    let window = Window::new("Mouse and keys").open(is_open).collapsible(false).resizable(false).default_width(700.0);
    window.pivot(Align2::CENTER_CENTER).default_pos(context.content_rect().center()).show(context, |ui| {
        let mut commands: Vec<Command> = COMMANDS.iter().map(|entry| entry.0).collect();
        commands.dedup();
        let keys = commands.into_iter().map(|command| command.describe(context)).filter(|(_, keys)| !keys.is_empty());
        let rows: Vec<Row> = POINTER.into_iter().map(|(what, how)| (what, how.to_owned())).chain(keys).collect();
        ScrollArea::vertical().min_scrolled_height(0.8 * context.content_rect().height()).show(ui, |ui| {
            ui.columns(3, |columns| {
                for (index, (ui, rows)) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(3))).enumerate() {
                    theme::table(ui, &format!("keys {index}"), rows.to_vec());
                }
            });
        });
    });
}
