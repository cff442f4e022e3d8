//! The world's axes in a corner of the view. A click on an end of one looks from there.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, vec2};
use raypick::Vec3;

use super::theme::{self, AXES, AXIS_COLORS};
use crate::Orbit;

/// In logical pixels.
const LENGTH: f32 = 28.0;
const KNOB_RADIUS: f32 = 8.0;

/// It adds the places that take clicks to `controls`, and gives the direction of an end that was clicked.
pub fn show(ui: &Ui, view: Rect, orbit: &Orbit, controls: &mut Vec<Rect>) -> Option<Vec3> {
    let (centre, [right, up, back]) = (view.right_bottom() - Vec2::splat(LENGTH + 2.0 * KNOB_RADIUS), orbit.axes());
    let mut ends: Vec<_> = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).collect();
    ends.sort_by(|a, b| (back[a.0] * a.1).total_cmp(&(back[b.0] * b.1)));
    let (painter, mut clicked) = (ui.painter(), None);
    for (axis, sign) in ends {
        let direction = [Vec3::X, Vec3::Y, Vec3::Z][axis] * sign;
        let at = centre + vec2(direction.dot(right) as f32, -direction.dot(up) as f32) * LENGTH;
        let knob = Rect::from_center_size(at, Vec2::splat(2.0 * KNOB_RADIUS));
        let name = format!("Look from {}{}", if sign > 0.0 { "+" } else { "-" }, AXES[axis]);
        let response = ui.interact(knob, ui.scope_id().with(&name), Sense::CLICK).on_hover_text(&name);
        theme::describe(&response, name);
        let color = if response.hovered() { Color32::WHITE } else { theme::color(AXIS_COLORS[axis]) };
        if sign > 0.0 {
            painter.line_segment([centre, at], (2.0, color));
            painter.circle_filled(at, KNOB_RADIUS, color);
            painter.text(at, Align2::CENTER_CENTER, AXES[axis], FontId::proportional(12.0), Color32::BLACK);
        } else {
            painter.circle(at, 0.7 * KNOB_RADIUS, color.gamma_multiply(0.25), (1.0, color.gamma_multiply(0.7)));
        }
        controls.push(knob);
        // The end that faces the eye hides the other, and so stands for it.
        let is_facing = direction.dot(back) > 1.0 - 1e-9;
        clicked = response.clicked().then_some(if is_facing { -direction } else { direction }).or(clicked);
    }
    clicked
}
