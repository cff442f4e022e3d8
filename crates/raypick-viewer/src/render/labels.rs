//! The labels of drawings, painted by egui both in the window and off screen.

use egui::{Color32, FontId, Painter, Rect, Vec2, pos2, vec2};

use super::pipelines::COLOR;
use super::{Gpu, Shot, paint_ui};

/// More than this could not be read, and would only be slow.
const MOST_LABELS: usize = 200;

/// Paints each label beside its point, or below the labels that are already there. The picture fills the painter's
/// clip rectangle.
pub fn paint(painter: &Painter, shot: &Shot<'_>) {
    let (area, camera) = (painter.clip_rect(), &shot.view.camera);
    let (corner, size) = (camera.viewport().corner(), camera.viewport().size());
    let placed = shot.overlays.iter().flat_map(|overlay| &overlay.drawing.labels).filter_map(|label| {
        let physical = camera.project(label.position)?.physical;
        let share = [0, 1].map(|axis| ((physical[axis] - corner[axis]) / size[axis]) as f32);
        Some((label, area.min + area.size() * Vec2::from(share))).filter(|(_, at)| area.expand(1.0).contains(*at))
    });
    let mut taken: Vec<Rect> = Vec::new();
    for (label, at) in placed.take(MOST_LABELS) {
        let [red, green, blue, alpha] = label.color.0;
        let color = Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        let text = painter.layout(crate::text::sentence(&label.text), FontId::proportional(13.0), color, 320.0);
        let size = text.size() + vec2(8.0, 4.0);
        let mut place = Rect::from_min_size((at + vec2(8.0, -4.0 - size.y)).min(area.max - size).max(area.min), size);
        while let Some(other) = taken.iter().find(|other| other.intersects(place)) {
            place = place.translate(vec2(0.0, other.bottom() + 1.0 - place.top()));
        }
        taken.push(place);
        painter.rect_filled(place, 4.0, Color32::from_black_alpha(170));
        painter.galley(place.min + vec2(4.0, 2.0), text, color);
    }
}

/// Paints the labels onto a finished frame, with no window.
pub fn paint_onto(gpu: &Gpu, target: &wgpu::TextureView, shot: &Shot<'_>) {
    if shot.overlays.iter().all(|overlay| overlay.drawing.labels.is_empty()) {
        return;
    }
    let viewport = shot.view.camera.viewport();
    let [width, height] = viewport.resolution();
    let pixels_per_point = viewport.scale() as f32;
    let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(width as f32, height as f32) / pixels_per_point);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
    let context = egui::Context::default();
    let mut output = context.run_ui(input, |ui| paint(ui.painter(), shot));
    paint_ui(gpu, &mut egui_wgpu::Renderer::new(&gpu.device, COLOR, Default::default()), &context, &mut output, target);
}
