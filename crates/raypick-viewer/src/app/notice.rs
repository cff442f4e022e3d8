//! What the viewer has to say: errors, warnings and news.

use egui::{Align2, Area, Frame, Id, Rect, ScrollArea, Ui};

use crate::text;

#[derive(Default)]
pub struct Notice {
    /// One line for the status bar.
    pub news: String,
    /// How many steps had been taken in the document, as of the last frame.
    steps: u64,
    error: Option<String>,
    warnings: Vec<String>,
}

impl Notice {
    pub fn tell(&mut self, news: String, warnings: Vec<String>) {
        let warnings = warnings.iter().map(|warning| text::sentence(warning)).collect();
        *self = Self { news, error: None, warnings, steps: self.steps };
    }

    /// News, such as that of a save, holds until the next step is taken.
    pub fn follow(&mut self, steps: u64) {
        if std::mem::replace(&mut self.steps, steps) != steps {
            self.news.clear();
        }
    }

    pub fn fail(&mut self, error: impl ToString) {
        self.error = Some(text::sentence(&error.to_string()));
    }

    /// Shows any error and warnings at the top of the view, until they are dismissed.
    pub fn show(&mut self, ui: &Ui, view: Rect) {
        if self.error.is_none() && self.warnings.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("notice"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(view.center_top() + egui::vec2(0.0, 12.0));
        area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_width((view.width() - 60.0).clamp(120.0, 520.0));
                ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
                    if let Some(error) = &self.error {
                        ui.colored_label(ui.visuals().error_fg_color, error);
                    }
                    for warning in &self.warnings {
                        ui.colored_label(ui.visuals().warn_fg_color, warning);
                    }
                });
                if ui.button("Dismiss").clicked() {
                    (self.error, self.warnings) = (None, Vec::new());
                }
            });
        });
    }
}
