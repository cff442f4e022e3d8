//! What the colours in the view mean.

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, RichText, Sense, Shape, Stroke, Ui, vec2};
use raypick::draw::Color;

use crate::app::theme;

#[derive(Clone, Copy)]
pub struct Entry {
    color: Color,
    is_dashed: bool,
    meaning: &'static str,
}

impl Entry {
    pub const fn solid(color: Color, meaning: &'static str) -> Self {
        Self { color, is_dashed: false, meaning }
    }

    pub const fn dashed(color: Color, meaning: &'static str) -> Self {
        Self { color, is_dashed: true, meaning }
    }

    fn show(&self, ui: &mut Ui) {
        let (swatch, _) = ui.allocate_exact_size(vec2(20.0, 14.0), Sense::hover());
        let (line, stroke) =
            ([swatch.left_center(), swatch.right_center()], Stroke::new(2.0, theme::color(self.color)));
        ui.painter().extend(Shape::dashed_line(&line, stroke, if self.is_dashed { 5.0 } else { 20.0 }, 2.5));
        ui.label(RichText::new(self.meaning).size(12.0));
    }
}

/// Shows the entries in the view's bottom left corner, where the pointer passes through them. It gives what they cover.
pub fn show(context: &Context, view: Rect, entries: &[Entry]) -> Option<Rect> {
    entries.first()?;
    let area = Area::new(Id::unique(("legend", entries.len()))).interactable(false).fade_in(false);
    let area = area.pivot(Align2::LEFT_BOTTOM).fixed_pos(view.left_bottom() + vec2(8.0, -8.0));
    let shown = area.show(context, |ui| {
        Frame::new().fill(Color32::from_black_alpha(215)).corner_radius(4).inner_margin(6).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            entries.iter().for_each(|entry| drop(ui.horizontal(|ui| entry.show(ui))));
        });
    });
    Some(shown.response.rect)
}
