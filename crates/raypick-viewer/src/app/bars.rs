//! The menus and tools above the view, and the status line below it.

use egui::{Align, Layout, MenuBar, Ui};

use super::command::{Command, Switch};
use super::{App, theme};
use crate::tools::Tool;

/// Each menu's groups of commands.
const MENUS: [(&str, &[&[Command]]); 3] = {
    use Command::*;
    use Switch::*;
    [
        ("File", &[&[Open, Playground], &[Save, SaveAs], &[Quit]]),
        ("Edit", &[&[Undo, Redo], &[SelectAll, Cancel], &[Hide, ShowAll]]),
        (
            "View",
            &[
                &[FrameSelection, FrameAll],
                &[Toggle(Orthographic), Toggle(ZUp), Toggle(Grid), Toggle(Section)],
                &[Toggle(Wireframe), Toggle(FaceNormals), Toggle(BackFaceTint)],
            ],
        ),
    ]
};

impl App {
    pub(super) fn show_menus(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| {
                    for (index, group) in groups.iter().enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        group.iter().for_each(|&command| self.menu_item(ui, command));
                    }
                });
            }
            if self.document.is_playground() {
                self.detective.mistakes.show_menu(ui, &mut self.orbit);
            }
            ui.separator();
            for tool in [Tool::Move, Tool::Rotate, Tool::Scale, Tool::Box, Tool::Lasso, Tool::Measure] {
                self.tool_button(ui, Command::Use(tool));
            }
            ui.separator();
            for switch in [Switch::Snap, Switch::LocalAxes, Switch::XRay] {
                self.tool_button(ui, Command::Toggle(switch));
            }
        });
    }

    pub(super) fn show_status(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.files.show_progress(ui);
            if !self.files.is_working() {
                ui.label(self.tools.tool.hint());
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let objects = theme::count(self.document.objects().len(), "object");
                ui.label(format!("{objects}, {}", theme::count(self.document.triangles(), "triangle")));
                ui.add(egui::Label::new(egui::RichText::new(&self.notice.news).color(theme::ACCENT)).truncate());
            });
        });
    }
}
