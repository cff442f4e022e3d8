//! The menus and tools above the view, and the status line below it.

use egui::{Align, Layout, MenuBar, Ui};

use super::command::{Command, Switch};
use super::framing::Side;
use super::{App, theme};
use crate::document::{Gauge, Output};
use crate::tools::Tool;

/// Each menu's groups of commands.
const MENUS: [(&str, &[&[Command]]); 4] = {
    use Command::*;
    use Output::*;
    use Side::*;
    use Switch::*;
    [
        (
            "File",
            &[
                &[Open, Playground],
                &[Save, SaveAs(Scene)],
                &[SaveAs(Notes), SaveAs(Numbers), SaveAs(Picture), SaveAs(Capture)],
                &[Quit],
            ],
        ),
        ("Edit", &[&[Undo, Redo], &[CopyNotes, CopyView], &[SelectAll, Invert, Cancel], &[Hide, ShowAll]]),
        (
            "View",
            &[
                &[FrameSelection, FrameAll],
                &[Toggle(Orthographic), Toggle(ZUp), Toggle(Grid), Toggle(Section)],
                &[Toggle(Wireframe), Toggle(FaceNormals), Toggle(BackFaceTint), Toggle(Edges)],
                &[Look(Front), Look(Top), Look(Right), Look(Back), Look(Bottom), Look(Left)],
            ],
        ),
        ("Help", &[&[Toggle(Help)]]),
    ]
};

/// The groups of buttons beside the menus.
const TOOLS: [&[Command]; 4] = {
    use Command::{Toggle, Use};
    use Tool::*;
    [
        &[Use(Move), Use(Rotate), Use(Scale)],
        &[Use(Box), Use(Lasso), Toggle(Switch::Primitives)],
        &[
            Use(Measure(Gauge::Pin)),
            Use(Measure(Gauge::Distance)),
            Use(Measure(Gauge::Angle)),
            Use(Measure(Gauge::Circle)),
        ],
        &[Toggle(Switch::Snap), Toggle(Switch::LocalAxes), Toggle(Switch::XRay)],
    ]
};

impl App {
    pub(super) fn show_menus(&mut self, ui: &mut Ui) {
        // A narrow window gets a second row.
        MenuBar::new().ui(ui, |ui| ui.horizontal_wrapped(|ui| self.show_menu_buttons(ui)));
    }

    fn show_menu_buttons(&mut self, ui: &mut Ui) {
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
        for group in TOOLS {
            ui.separator();
            group.iter().for_each(|&command| self.tool_button(ui, command));
        }
    }

    pub(super) fn show_status(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.files.show_progress(ui);
            if !self.files.is_working() {
                ui.label(self.tools.tool.hint());
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let objects = vec![("object", self.document.objects().len())];
                ui.label(theme::counts(&[objects, self.document.census.clone()].concat()));
                ui.add(egui::Label::new(egui::RichText::new(&self.notice.news).color(theme::ACCENT)).truncate());
            });
        });
    }
}
