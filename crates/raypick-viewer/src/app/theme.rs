//! Colours, spacing, and how numbers are shown.

use egui::{Color32, CornerRadius, Grid, Label, RichText, Stroke, Theme, Ui, vec2};
use raypick::Vec3;
use raypick::draw::Color;

use crate::document::Census;

pub const ACCENT: Color32 = Color32::from_rgb(255, 168, 41);
pub const HOVER: Color32 = Color32::from_rgb(158, 224, 255);

pub const AXES: [&str; 3] = ["X", "Y", "Z"];
pub const AXIS_COLORS: [Color; 3] = [Color::RED, Color::GREEN, Color::BLUE];

/// A name and its value.
pub type Row = (&'static str, String);

/// A drawing's colour, for egui.
pub fn color(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(24, 26, 32);
        visuals.window_fill = Color32::from_rgb(31, 34, 42);
        visuals.extreme_bg_color = Color32::from_rgb(15, 16, 21);
        visuals.selection.bg_fill = Color32::from_rgb(88, 62, 24);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 205, 130));
        visuals.error_fg_color = Color32::from_rgb(255, 125, 115);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(190, 196, 208);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 48, 58);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(205, 210, 220);
        for (widget, level) in [(&mut widgets.inactive, 46), (&mut widgets.hovered, 62), (&mut widgets.active, 72)] {
            widget.bg_fill = Color32::from_rgb(level, level + 4, level + 14);
            widget.weak_bg_fill = widget.bg_fill;
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

/// The title of a part of a panel.
pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong());
    ui.add_space(2.0);
}

/// Gives a button that has no words a name, for screen readers.
pub fn describe(response: &egui::Response, name: String) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
}

/// A number, to as many decimals as give `size` four digits, and at least three.
pub fn number(value: f64, size: f64) -> String {
    let decimals = (3.0 - size.abs().log10().floor()).clamp(3.0, 15.0) as usize;
    let text = format!("{value:.decimals$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}

/// Names, and beside them values that wrap.
pub fn table(ui: &mut Ui, id: &str, rows: Vec<(impl Into<RichText>, String)>) {
    Grid::new(id).num_columns(2).min_col_width(58.0).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name);
            ui.add(Label::new(value).wrap());
            ui.end_row();
        }
    });
}

/// A point or a size, with the decimals that its largest coordinate needs.
pub fn vector(vector: Vec3) -> String {
    vector.to_array().map(|value| number(value, vector.abs().max_element())).join(",  ")
}

/// Numbers that are about 1 in size.
pub fn list(values: &[f64]) -> String {
    values.iter().map(|&value| number(value, 1.0)).collect::<Vec<_>>().join(",  ")
}

/// A count with its digits in threes, and what it counts.
pub fn count(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

/// Several counts, with commas between them.
pub fn counts(counts: &Census) -> String {
    counts.iter().map(|&(noun, number)| count(number, noun)).collect::<Vec<_>>().join(", ")
}
