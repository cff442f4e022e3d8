//! The 3D view: input goes to the tools, and then the frame is drawn.

use egui::emath::GuiRounding as _;
use egui::{Pos2, Rect, Sense, Ui};
use raypick::draw::{Color, Drawing, Segment};
use raypick::interact::{Button, EventKind};
use raypick::{Camera, Depth, Pixel, Vec3, Viewport};

use super::{App, triad};
use crate::render::{Behind, Ground, Overlay, Shot, Style, View, labels};
use crate::tools::{Stage, figures, navigation};
use crate::{Error, playground};

/// How far the wheel turns, in logical pixels, to zoom by a factor of e.
const WHEEL_TRAVEL: f32 = 250.0;
const SECONDS_TO_GROW: f32 = 0.1;

impl App {
    pub(super) fn show_view(&mut self, ui: &mut Ui) -> Result<(), Error> {
        let scale = ui.pixels_per_point();
        let area = ui.max_rect().round_to_pixels(scale);
        ui.allocate_rect(area, Sense::hover());
        let size = (area.size() * scale).round().max(egui::Vec2::splat(1.0));
        let corner = Pixel::physical((area.min.x * scale).round(), (area.min.y * scale).round());
        let viewport = Viewport::new(size.x as u32, size.y as u32).at(corner).with_scale(scale);
        self.follow_framing(viewport.aspect());
        self.detective.frame(&self.document, &mut self.orbit, viewport.aspect());

        self.follow_pointer(ui, area, viewport)?;
        let camera = *self.camera.insert(self.orbit.camera(viewport, self.document.bounds())?);
        self.prepare_drawing()?;
        self.draw(ui, area, &camera)?;
        self.show_controls(ui, area, &camera);
        Ok(())
    }

    /// The controls that lie over the picture.
    fn show_controls(&mut self, ui: &Ui, area: Rect, camera: &Camera) {
        self.controls = Vec::from_iter(self.section.as_mut().and_then(|section| section.show_handle(ui, area, camera)));
        if let Some(direction) = triad::show(ui, area, &self.orbit, &mut self.controls) {
            self.look_from(direction);
            ui.ctx().request_repaint();
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, area: Rect, viewport: Viewport) -> Result<(), Error> {
        let context = ui.ctx();
        let is_covered = self.files.is_asking() || egui::Popup::is_any_open(context);
        let panel_grip = ui.style().interaction.resize_grab_radius_side;
        let (controls, reach) = (&self.controls, ui.style().interaction.interact_radius);
        let is_free = |at: Pos2| {
            let is_on_top = context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
            let is_on_top = is_on_top && !controls.iter().any(|control| control.expand(reach).contains(at));
            !is_covered && is_on_top && area.shrink2(egui::vec2(panel_grip, 0.0)).contains(at)
        };
        self.tools.feed(context, is_free);

        let (pointer, modifiers) = ui.input(|input| (input.pointer.hover_pos(), input.modifiers));
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / WHEEL_TRAVEL).exp());
        let mut camera = self.orbit.camera(viewport, self.document.bounds())?;
        if let Some(at) = pointer.filter(|&at| zoom != 1.0 && is_free(at)) {
            navigation::zoom(&mut self.orbit, zoom.into(), Pixel::logical(at.x, at.y), &camera, &self.document)?;
            camera = self.orbit.camera(viewport, self.document.bounds())?;
        }

        let selected = self.document.selection().first().copied();
        let depth = if self.style.x_ray { Depth::Through } else { Depth::Visible };
        let decoys = self.detective.prepare(context, &self.document, &camera, &self.orbit);
        let mut stage =
            Stage { document: &mut self.document, orbit: &mut self.orbit, camera: &camera, modifiers, depth, decoys };
        let events = self.tools.update(&mut stage);
        if events.iter().any(|event| matches!(event.kind, EventKind::Press(_))) {
            context.memory_mut(|memory| memory.stop_text_input());
        }
        if let Some(click) = events.iter().rfind(|event| event.kind == EventKind::Click(Button::Middle)) {
            self.detective.freeze(context, click.pixel, None, &self.document, &camera);
        }
        let pointer = pointer.map(|at| (Pixel::logical(at.x, at.y), is_free(at)));
        self.detective.follow(context, pointer, &self.document, &camera);
        if let Some(&first) = self.document.selection().first().filter(|&&first| Some(first) != selected) {
            self.outliner.reveal(first);
        }
        // The panels were laid out before these events, and need another frame to show them.
        if !events.is_empty() {
            context.request_repaint();
        }
        Ok(())
    }

    fn draw(&mut self, ui: &Ui, area: Rect, camera: &Camera) -> Result<(), Error> {
        let (document, up) = (&self.document, self.orbit.up.axes()[1]);
        let eye = self.orbit.target - camera.forward() * self.orbit.distance;
        let section = document.scene().sections().first().copied();
        let mut shot = Shot {
            style: Style { both_faces: section.is_some(), ..self.style },
            section,
            up,
            ground: Ground::under(self.footing, up, eye, self.orbit.target).filter(|_| self.shows_grid),
            hovered: self.tools.hovered().or(self.outliner.hovered).filter(|_| self.tools.tool.gauge().is_none()),
            legend: document.on_gpu().ramp().cloned(),
            ..Shot::new(View::of(camera, document.bounds()))
        };

        let (mut shadows, mut edges) = (Drawing::default(), Drawing::default());
        if document.is_playground() {
            // Only the picture grows. What is picked keeps its size, so growing cannot change what is hovered.
            // Corners that are snapped to, and faces that a frozen pick lies on, stay where they are.
            let growing = shot.hovered.filter(|_| !self.tools.snaps && self.detective.frozen().is_none());
            for &cube in document.objects() {
                let share = ui.ctx().animate_bool_with_time(
                    egui::Id::unique(("growth", cube)),
                    growing == Some(cube),
                    SECONDS_TO_GROW,
                );
                shot.growth += if growing == Some(cube) { share * (playground::GROWTH - 1.0) } else { 0.0 };
            }
            if let Some(cube) = shot.hovered {
                edges = playground::edges(document.pose().world_from_node[cube], shot.growth);
            }
            if shot.ground.is_some() && up == Vec3::Y && shot.section.is_none() {
                shadows = playground::shadows(document.pose(), document.shown());
            }
        }
        let mut tools = figures::draw_notes(document, self.notes.hovered, camera);
        // A saved picture shows what was found, and not the means.
        let is_still = std::mem::take(&mut self.wants_still);
        if !is_still {
            tools.append(self.tools.drawing(document, camera));
        }
        let frame = self.section.filter(|_| !is_still).map(|section| section.drawing()).unwrap_or_default();
        let rims = rims_of(&tools);
        shot.underlay = Some(&shadows);
        shot.overlays = vec![
            Overlay { line_width: 2.0, ..Overlay::new(&edges, Behind::Hidden) },
            Overlay::new(&frame, Behind::Hidden),
            Overlay { line_width: 4.0, ..Overlay::new(&rims, Behind::Shown) },
            Overlay { line_width: 2.0, ..Overlay::new(&tools, Behind::Shown) },
        ];
        shot.overlays.extend(self.detective.overlays());
        if is_still {
            self.still = Some(self.screen.picture(document.on_gpu(), &Shot { hovered: None, ..shot.clone() })?);
        }
        let painter = ui.painter().with_clip_rect(area);
        self.screen.show(&painter, area, document.on_gpu(), &shot)?;
        labels::paint(&painter, &shot, self.detective.show_legend(ui.ctx(), area));
        self.tools.paint(&painter);
        Ok(())
    }
}

/// Dark lines to go under a drawing's own, so that those show on a surface of their colour.
fn rims_of(drawing: &Drawing) -> Drawing {
    let mut rims = Drawing::default();
    for &Segment { ends: [from, to], color: Color([.., alpha]) } in &drawing.segments {
        rims.segment(from, to, Color([15, 16, 21, alpha / 2]));
    }
    rims
}
