//! The legend of a ramp of colours.

use egui::{Align2, Color32, FontId, Mesh, Painter, Rect, vec2};

use super::Ramp;
use crate::app::theme;

const MARGIN: f32 = 7.0;
const LINE: f32 = 16.0;
const NARROWEST_BAR: f32 = 130.0;

/// Paints it in the top left corner of the painter's clip rectangle, and gives what it covers.
pub fn paint(painter: &Painter, ramp: &Ramp) -> Rect {
    let color = Color32::from_gray(220);
    let lay_out = |text| painter.layout_no_wrap(text, FontId::proportional(12.0), color);
    let [low, high] = ramp.range.map(|end| lay_out(theme::number(end, ramp.range[1] - ramp.range[0])));
    let name = lay_out(crate::text::name(&ramp.name));
    let size = vec2(NARROWEST_BAR.max(low.size().x + high.size().x + LINE).max(name.size().x), 2.7 * LINE);
    let area = Align2::LEFT_TOP.align_size_within_rect(size, painter.clip_rect().shrink(8.0 + MARGIN));
    painter.rect_filled(area.expand(MARGIN), 4.0, Color32::from_black_alpha(215));
    painter.galley(area.min, name, color);

    let bar = Rect::from_min_size(area.min + vec2(0.0, LINE + 1.0), vec2(size.x, 10.0));
    let mut mesh = Mesh::default();
    for (stop, [red, green, blue]) in (0..).zip(Ramp::STOPS) {
        let share = stop as f32 / (Ramp::STOPS.len() - 1) as f32;
        for down in [0.0, 1.0] {
            mesh.colored_vertex(bar.lerp_inside([share, down]), Color32::from_rgb(red, green, blue));
        }
        if stop > 0 {
            mesh.add_triangle(2 * stop - 2, 2 * stop - 1, 2 * stop);
            mesh.add_triangle(2 * stop - 1, 2 * stop, 2 * stop + 1);
        }
    }
    painter.add(mesh);
    painter.galley(bar.left_bottom() + vec2(0.0, 3.0), low, color);
    painter.galley(bar.right_bottom() + vec2(-high.size().x, 3.0), high, color);
    area.expand(MARGIN)
}
