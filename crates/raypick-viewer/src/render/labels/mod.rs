//! The labels of drawings, painted by egui both in the window and off screen.

mod layout;

use egui::{Color32, FontId, Painter, Rect, Vec2, pos2, vec2};
use raypick::Vec3;

use self::layout::Layout;
use super::programs::COLOR;
use super::{Gpu, Shot, paint_ui};

/// More than this could not be read, and would only be slow.
const MOST_LABELS: usize = 200;

/// Labels keep off this many lines and points. Among more, there is no clear place to find.
const MOST_AVOIDED: usize = 600;

/// A label farther than this from its point, in logical pixels, is joined to it by a line.
const BESIDE: f32 = 10.0;

/// Paints each label beside its point, where it covers least, and never over another or over `reserved`. One that finds
/// no room is left out. The picture fills the painter's clip rectangle. The shot's legend is painted too.
pub fn paint(painter: &Painter, shot: &Shot<'_>, reserved: Option<Rect>) {
    let (area, camera) = (painter.clip_rect(), &shot.view.camera);
    let (corner, size) = (camera.viewport().corner(), camera.viewport().size());
    let on_screen = |point: Vec3| {
        let physical = camera.project(point)?.physical;
        let share = [0, 1].map(|axis| ((physical[axis] - corner[axis]) / size[axis]) as f32);
        Some(area.min + area.size() * Vec2::from(share))
    };
    // The drawings on top matter most, and have the first choice.
    let drawings = || shot.overlays.iter().rev().map(|overlay| overlay.drawing).filter(|it| !it.labels.is_empty());
    let labels = drawings().flat_map(|drawing| &drawing.labels);
    let labels = labels.filter_map(|label| Some((label, on_screen(label.position)?)));
    let labels: Vec<_> = labels.filter(|(_, at)| area.expand(1.0).contains(*at)).take(MOST_LABELS).collect();
    let points = drawings().flat_map(|drawing| &drawing.points).take(MOST_AVOIDED);
    let lines = drawings().flat_map(|drawing| &drawing.segments).take(MOST_AVOIDED);
    let legend = shot.legend.as_ref().map(|ramp| super::legend::paint(painter, ramp));
    let mut layout = Layout {
        area,
        taken: reserved.into_iter().chain(legend).collect(),
        points: points.filter_map(|point| on_screen(point.position)).chain(labels.iter().map(|it| it.1)).collect(),
        lines: lines.filter_map(|line| Some([on_screen(line.ends[0])?, on_screen(line.ends[1])?])).collect(),
    };
    for (label, at) in labels {
        let color = crate::app::theme::color(label.color);
        let text = painter.layout(crate::text::sentence(&label.text), FontId::proportional(13.0), color, 320.0);
        let Some(place) = layout.place(at, text.size() + vec2(8.0, 4.0)) else { continue };
        if place.distance_to_pos(at) > BESIDE {
            painter.line_segment([at, place.clamp(at)], (1.0, color));
        }
        painter.rect_filled(place, 4.0, Color32::from_black_alpha(200));
        painter.galley(place.min + vec2(4.0, 2.0), text, color);
    }
}

/// Paints the labels onto a finished frame, with no window.
pub fn paint_onto(gpu: &Gpu, target: &wgpu::TextureView, shot: &Shot<'_>) {
    if shot.legend.is_none() && shot.overlays.iter().all(|overlay| overlay.drawing.labels.is_empty()) {
        return;
    }
    let viewport = shot.view.camera.viewport();
    let [width, height] = viewport.resolution();
    let pixels_per_point = viewport.scale() as f32;
    let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(width as f32, height as f32) / pixels_per_point);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
    let context = egui::Context::default();
    let mut output = context.run_ui(input, |ui| paint(ui.painter(), shot, None));
    paint_ui(gpu, &mut egui_wgpu::Renderer::new(&gpu.device, COLOR, Default::default()), &context, &mut output, target);
}
