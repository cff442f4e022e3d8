//! The controls of the section plane.

use egui::{Color32, CursorIcon, PointerButton, Pos2, Rect, Sense, Slider, Ui, Vec2, pos2};
use raypick::draw::{Color, Drawing};
use raypick::interact::{Constraint, Drag};
use raypick::{Aabb, Camera, Pixel, Plane, Vec3};

use super::theme::{self, AXES};
use crate::document::Document;

/// How far the plane's frame stands out from the scene, as a share of the scene's size.
const MARGIN: f64 = 0.03;

/// In logical pixels.
const HANDLE_RADIUS: f32 = 12.0;

/// A cut across one axis.
#[derive(Clone, Copy)]
pub struct Section {
    axis: usize,
    position: f64,
    keeps_above: bool,
    /// The scene's bounds when the cut was made, so that the slider stays still while things move.
    bounds: Aabb,
    /// The drag of its handle, the point of the frame that the handle was at, and the position at the start.
    held: Option<(Drag, Vec3, f64)>,
}

impl Section {
    pub fn through(bounds: Aabb) -> Option<Self> {
        bounds.is_finite().then(|| Self {
            axis: 0,
            position: bounds.center().x,
            keeps_above: false,
            bounds,
            held: None,
        })
    }

    fn plane(self) -> Option<Plane> {
        let (mut point, mut normal) = (self.bounds.center(), Vec3::ZERO);
        point[self.axis] = self.position;
        normal[self.axis] = if self.keeps_above { 1.0 } else { -1.0 };
        Plane::new(point, normal).ok()
    }

    /// The corners of a frame around the scene, in the plane.
    fn frame(self) -> [Vec3; 4] {
        let half = (self.bounds.size() * 0.5).map(|half| half + MARGIN * self.bounds.size().length());
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|signs| {
            let mut corner = self.bounds.center();
            corner[self.axis] = self.position;
            for (axis, sign) in [(self.axis + 1) % 3, (self.axis + 2) % 3].into_iter().zip(signs) {
                corner[axis] += sign * half[axis];
            }
            corner
        })
    }

    pub fn drawing(self) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.outline(&self.frame(), Color::CYAN.with_alpha(170));
        drawing
    }

    /// The handle that drags the plane, on the side of the frame that is highest in the picture. It stays at the edge of
    /// the view when that side leaves it. Gives the place that it takes.
    pub fn show_handle(&mut self, ui: &Ui, view: Rect, camera: &Camera) -> Option<Rect> {
        let on_screen = |point: Vec3| camera.project(point).map(|it| pos2(it.logical[0] as f32, it.logical[1] as f32));
        let (frame, normal) = (self.frame(), [Vec3::X, Vec3::Y, Vec3::Z][self.axis]);
        let middles = (0..4).map(|side| frame[side].lerp(frame[(side + 1) % 4], 0.5));
        let seen = middles.filter_map(|middle| Some((middle, on_screen(middle)?.y)));
        let held = self.held.map(|(_, anchor, start)| anchor + normal * (self.position - start));
        let anchor = held.or(seen.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(middle, _)| middle))?;
        let at = view.shrink((2.0 * HANDLE_RADIUS).min(0.5 * view.size().min_elem())).clamp(on_screen(anchor)?);

        let place = Rect::from_center_size(at, Vec2::splat(2.0 * HANDLE_RADIUS));
        let response = ui.interact(place, ui.scope_id().with("section"), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        theme::describe(&response, "Drag the section".to_owned());
        let pixel = |at: Pos2| Pixel::logical(at.x, at.y);
        if response.drag_started_by(PointerButton::Primary) {
            let start = pixel(ui.input(|input| input.pointer.press_origin()).unwrap_or(at));
            self.held =
                Drag::new(Constraint::axis(normal), camera, start, anchor).ok().map(|it| (it, anchor, self.position));
        }
        if let Some(((drag, _, start), now)) = self.held.as_mut().zip(response.interact_pointer_pos()) {
            let position = *start + drag.follow(camera, pixel(now)).translation()[self.axis];
            self.position =
                position.clamp(self.bounds.min[self.axis].min(*start), self.bounds.max[self.axis].max(*start));
        }
        if !response.dragged() {
            self.held = None;
        }

        let along = on_screen(anchor + normal * camera.pixel_size_at(anchor))? - on_screen(anchor)?;
        // Seen end-on, the plane goes away as the pointer goes up.
        let arrow = if along.length() > 0.05 { along.normalized() } else { Vec2::UP } * (HANDLE_RADIUS - 3.0);
        let color = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::color(Color::CYAN) };
        ui.painter().circle(at, HANDLE_RADIUS, Color32::from_black_alpha(220), (1.5, color));
        for tip in [arrow, -arrow] {
            let corners = [tip, 0.25 * tip + 0.5 * tip.rot90(), 0.25 * tip - 0.5 * tip.rot90()];
            ui.painter().add(egui::Shape::convex_polygon(
                corners.map(|it| at + it).to_vec(),
                color,
                egui::Stroke::NONE,
            ));
        }
        Some(place)
    }

    /// Puts the plane back where a drag took it from, and says whether there was one.
    pub fn cancel_drag(&mut self) -> bool {
        self.held.take().map(|(_, _, start)| self.position = start).is_some()
    }

    fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (axis, name) in AXES.into_iter().enumerate() {
                if ui.selectable_value(&mut self.axis, axis, name).changed() {
                    self.position = self.bounds.center()[axis];
                }
            }
            ui.checkbox(&mut self.keeps_above, "Flip");
        });
        let range = self.bounds.min[self.axis]..=self.bounds.max[self.axis];
        ui.add(
            Slider::new(&mut self.position, range)
                .clamping(egui::SliderClamping::Never)
                .smart_aim(false)
                .text(AXES[self.axis]),
        );
    }
}

/// Shows the controls while there is a cut, and makes the document follow them.
pub fn show(ui: &mut Ui, section: &mut Option<Section>, document: &mut Document) {
    if let Some(section) = section {
        theme::heading(ui, "Section");
        section.show(ui);
        ui.separator();
    }
    document.set_section(section.and_then(Section::plane));
}
