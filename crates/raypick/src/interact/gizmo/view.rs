//! Drawing the gizmo, and picking what was drawn.

use super::edit::Held;
use super::layout::Layout;
use super::outline::Pen;
use super::{Gizmo, GizmoMode, GizmoPart};
use crate::camera::Camera;
use crate::draw::{Color, Drawing};
use crate::geometry::Shape;
use crate::interact::Aim;
use crate::interact::drag::line_of_sight;
use crate::math::{Matrix4, Vec3};
use crate::query::pointer_ray;

/// A pointer that is on no handle takes one that is within this many logical pixels; the nearer, the sooner.
const MARGINS: [f64; 3] = [0.0, 3.0, 7.0];
/// A hand is less steady than a mouse, so for a ray the widest margin spans at least this many degrees.
const RAY_MARGIN: f64 = 1.0;
/// Every handle lies within this many arrow lengths of the pivot.
const EXTENT: f64 = 1.2;

impl Gizmo {
    /// What to draw, after the scene: blended, in order, with no depth test and no culling. A handle is highlighted only in
    /// the viewport that its pointer is in, and in all of them for a ray.
    pub fn draw(&self, camera: &Camera) -> Drawing {
        let mut drawing = Drawing::default();
        let Some(layout) = self.shown_layout(camera) else { return drawing };
        let eye = eye_of(camera, &layout);
        let mut pen = Pen { layout: &layout, eye, color: Color::YELLOW, margin: 0.0, drawing: &mut drawing };
        if let Some(held) = self.held.as_ref().filter(|held| held.pressed.is_in(camera)) {
            draw_guides(held, &mut pen);
            pen.part(held.part);
            return drawing;
        }
        for part in self.shown_parts(&layout) {
            let hovered = self.hovers.iter().any(|hover| hover.part == part && hover.aim.is_in(camera));
            pen.color = if hovered { Color::YELLOW } else { part.color() };
            pen.part(part);
        }
        drawing
    }

    /// The handle at or near a pixel or a ray, and the point on it. While one is held, no other can be picked.
    pub fn pick(&self, camera: &Camera, aim: impl Into<Aim>) -> Option<(GizmoPart, Vec3)> {
        let aim = aim.into();
        let (layout, (view, pixel)) = (self.shown_layout(&self.camera_for(aim, camera))?, aim.view(camera));
        let (ray, eye) = (pointer_ray(&view, pixel)?, eye_of(&aim.view_of(layout.pivot, camera), &layout));
        let ray_margin = libm::tan(RAY_MARGIN.to_radians()) * layout.pivot.distance(ray.origin()) / layout.pixel;
        let leeway = if aim.is_ray() { (ray_margin / MARGINS[2]).max(1.0) } else { 1.0 };
        let miss = (layout.pivot - ray.origin()).cross(ray.direction()).length();
        if miss > EXTENT * layout.reach + 2.0 * MARGINS[2] * leeway * layout.pixel {
            return None;
        }
        let parts = self.shown_parts(&layout);
        MARGINS.into_iter().find_map(|margin| {
            parts.iter().rev().find_map(|&part| {
                let mut drawing = Drawing::default();
                Pen { layout: &layout, eye, color: part.color(), margin: margin * leeway, drawing: &mut drawing }
                    .part(part);
                let shapes = drawing.triangles.iter().map(|triangle| Shape::Triangle(triangle.corners));
                let hits = shapes.filter_map(|shape| shape.cast(&ray, Matrix4::IDENTITY).ok().flatten());
                hits.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|hit| (part, hit.point))
            })
        })
    }

    fn shown_layout(&self, camera: &Camera) -> Option<Layout> {
        self.layout(self.held().map_or(self.mode, GizmoPart::mode), camera).filter(|_| self.takes_input())
    }

    fn shown_parts(&self, layout: &Layout) -> Vec<GizmoPart> {
        match self.held() {
            Some(part) => vec![part],
            None => self.mode.parts().into_iter().filter(|&part| layout.shows(part)).collect(),
        }
    }
}

fn eye_of(camera: &Camera, layout: &Layout) -> [Vec3; 3] {
    [line_of_sight(camera, layout.pivot), camera.right(), camera.up()]
}

/// The track that a held handle is on, and how far it has come.
fn draw_guides(held: &Held, pen: &mut Pen) {
    let &Layout { pivot, reach, screen: [right, up], .. } = pen.layout;
    let amount = match held.part.mode() {
        GizmoMode::Rotate => {
            pen.sector(held.part, held.lever, held.motion.angle());
            format!("{:.1}°", held.motion.angle().to_degrees())
        }
        GizmoMode::Scale => format!("×{:.2}", held.motion.factor()),
        GizmoMode::Move => {
            pen.drawing.segment(held.layout.pivot, pivot, Color::GRAY);
            // Enough decimals to show a move of one pixel.
            let decimals = (-libm::log10(held.layout.pixel)).ceil().clamp(0.0, 12.0) as usize;
            format!("{:.decimals$}", held.motion.translation().length())
        }
    };
    if let GizmoPart::Move(axis) | GizmoPart::Scale(axis) = held.part {
        let span = held.layout.direction(axis) * (4.0 * reach);
        pen.drawing.segment(pivot - span, pivot + span, held.part.color().with_alpha(150));
    }
    pen.drawing.label(pivot + (right - up) * (0.2 * reach), amount, Color::WHITE);
}
