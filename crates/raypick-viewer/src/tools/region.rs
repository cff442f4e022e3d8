//! Selecting with a box or a lasso.

use egui::{Painter, Pos2, Rect, Shape, Stroke, pos2};
use raypick::{Camera, Pixel, Region};

use super::Stage;
use crate::app::theme;
use crate::document::Combine;

/// A lasso takes a new corner this many logical pixels from its last.
const SPACING: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Outline {
    Box,
    Lasso,
}

/// A region that is being dragged out.
pub struct Sweep {
    outline: Outline,
    /// In logical pixels. The last one follows the pointer.
    corners: Vec<Pos2>,
}

impl Sweep {
    pub fn new(outline: Outline, camera: &Camera, start: Pixel) -> Self {
        Self { outline, corners: vec![position(camera, start); 2] }
    }

    pub fn extend(&mut self, camera: &Camera, pixel: Pixel) {
        if let [.., fixed, moving] = self.corners[..]
            && (self.outline == Outline::Box || fixed.distance(moving) < SPACING)
        {
            self.corners.pop();
        }
        self.corners.push(position(camera, pixel));
    }

    pub fn select(self, takes_primitives: bool, stage: &mut Stage<'_>) {
        let pixel = |corner: &Pos2| Pixel::logical(corner.x, corner.y);
        let region = match self.outline {
            Outline::Box => Region::rectangle(pixel(&self.corners[0]), pixel(&self.corners[1])),
            Outline::Lasso => Region::lasso(self.corners.iter().map(pixel)),
        };
        // A lasso of two corners is refused, and holds nothing.
        let (region, scene) = (region.map(|region| region.with_depth(stage.depth)), stage.document.scene());
        let combine = Combine::of_region(stage.modifiers);
        if takes_primitives {
            let found = region.map(|region| scene.select_primitives(stage.camera, &region)).unwrap_or_default();
            stage.document.select_found(found.iter().map(|found| (found.object, &found.indices[..])), combine);
        } else {
            let ids = region.map(|region| scene.select_ids(stage.camera, &region)).unwrap_or_default();
            stage.document.select(ids.into_iter().map(|id| id as usize), combine);
        }
    }

    pub fn paint(&self, painter: &Painter) {
        // Not in the colour of the selection, whose outlines it crosses.
        let stroke = Stroke::new(1.5, theme::HOVER);
        if self.outline == Outline::Box {
            let fill = theme::HOVER.gamma_multiply(0.1);
            painter.rect(Rect::from_points(&self.corners), 0.0, fill, stroke, egui::StrokeKind::Middle);
        } else {
            painter.line(self.corners.clone(), stroke);
            let ends = [self.corners[0], self.corners[self.corners.len() - 1]];
            painter.extend(Shape::dashed_line(&ends, stroke, 4.0, 4.0));
        }
    }
}

fn position(camera: &Camera, pixel: Pixel) -> Pos2 {
    let [x, y] = camera.viewport().logical(pixel);
    pos2(x as f32, y as f32)
}
