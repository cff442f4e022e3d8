//! The controls of how points are drawn.

use egui::{ComboBox, Slider, SliderClamping, Ui};
use raypick::Vec3;

use super::{App, theme};
use crate::document::Document;
use crate::render::{Coloring, Style};
use crate::text;

impl App {
    /// Starts a new document with the looks that suit it.
    pub(super) fn suit_display(&mut self, document: &Document) {
        let Style { edges, depth_shading, .. } = Style::suiting(document.model());
        self.style = Style { edges, depth_shading, ..self.style };
        self.coloring = Coloring::suiting(document.model(), Vec3::Y);
    }

    /// Has the document follow the controls, with heights along whichever axis is up now.
    pub(super) fn prepare_drawing(&mut self) -> Result<(), crate::Error> {
        if let Coloring::Height(up) = &mut self.coloring {
            *up = self.orbit.up.axes()[1];
        }
        self.document.prepare_drawing(&self.coloring)
    }

    /// Shows the controls, if the model has points.
    pub(super) fn show_display(&mut self, ui: &mut Ui) {
        let Some(mut size) = self.document.on_gpu().point_size() else { return };
        theme::heading(ui, "Points");
        let slider = Slider::new(&mut size, 1.0..=12.0).clamping(SliderClamping::Edits).step_by(0.5);
        if ui.add(slider.max_decimals(1).text("Size")).changed()
            && let Err(error) = self.document.set_point_size(size)
        {
            self.notice.fail(error);
        }
        let choices = ComboBox::from_label("Colour").selected_text(name_of(&self.coloring)).truncate();
        choices.show_ui(ui, |ui| {
            let values = Coloring::values_of(self.document.model());
            let values = values.into_iter().map(|name| Coloring::Value(name.to_owned()));
            for choice in [Coloring::File, Coloring::Height(self.orbit.up.axes()[1])].into_iter().chain(values) {
                let name = name_of(&choice);
                ui.selectable_value(&mut self.coloring, choice, name);
            }
        });
        ui.checkbox(&mut self.style.depth_shading, "Depth shading");
        ui.separator();
    }
}

fn name_of(coloring: &Coloring) -> String {
    match coloring {
        Coloring::File => "As in the file".to_owned(),
        Coloring::Height(_) => "Height".to_owned(),
        Coloring::Value(name) => text::name(name),
    }
}
