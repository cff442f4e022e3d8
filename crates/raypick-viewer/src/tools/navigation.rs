//! Moving the camera with the pointer.

use raypick::interact::{Button, Grab};
use raypick::{Camera, Pixel, Plane};

use super::Stage;
use crate::Orbit;
use crate::document::Document;

/// A drag that orbits or pans.
pub struct Navigation {
    pans: bool,
    /// In logical pixels.
    last: [f64; 2],
}

impl Navigation {
    pub fn new(grab: Grab, stage: &mut Stage<'_>) -> Self {
        let pans = grab.button == Button::Middle || stage.modifiers.shift;
        if let Some(point) = grab.point.filter(|_| pans) {
            stage.orbit.focus(point);
        }
        Self { pans, last: stage.camera.viewport().logical(grab.pixel) }
    }

    pub fn follow(&mut self, pixel: Pixel, stage: &mut Stage<'_>) {
        let viewport = stage.camera.viewport();
        let now = viewport.logical(pixel);
        let travel = [0, 1].map(|axis| now[axis] - self.last[axis]);
        self.last = now;
        if self.pans {
            stage.orbit.pan(travel.map(|pixels| pixels * viewport.scale() / viewport.size()[1]));
        } else {
            stage.orbit.turn(travel);
        }
    }
}

/// Zooms toward the surface at a pixel, or else toward that pixel's point at the target's depth.
pub fn zoom(orbit: &mut Orbit, factor: f64, pixel: Pixel, camera: &Camera, document: &Document) -> raypick::Result<()> {
    let about = match document.scene().pick(camera, pixel) {
        Some(hit) => hit.point,
        None => {
            let ray = camera.ray(pixel)?;
            Plane::new(orbit.target, camera.forward())?.distance_along(&ray).map_or(orbit.target, |along| ray.at(along))
        }
    };
    orbit.focus(about);
    orbit.zoom(factor, about, document.bounds());
    Ok(())
}
