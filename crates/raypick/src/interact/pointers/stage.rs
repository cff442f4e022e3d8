//! What lies under a pixel, in one update.

use super::Target;
use crate::camera::{Camera, Pixel};
use crate::interact::Gizmo;
use crate::math::Vec3;
use crate::query::{Hit, Query};
use crate::scene::Handle;

/// All that pointers can point at.
pub(super) struct Stage<'a> {
    pub query: Query<'a>,
    pub camera: &'a Camera,
    pub gizmo: Option<&'a Gizmo>,
}

/// What one pixel shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub target: Target,
    pub hit: Option<Hit>,
    pub point: Option<Vec3>,
}

impl Stage<'_> {
    /// `None` outside the viewport.
    pub fn look(&self, pixel: Pixel) -> Option<Sight> {
        if !self.camera.viewport().contains(pixel) {
            return None;
        }
        if let Some((part, point)) = self.gizmo.and_then(|gizmo| gizmo.pick(self.camera, pixel)) {
            return Some(Sight { target: Target::Gizmo(part), hit: None, point: Some(point) });
        }
        let hit = self.query.pick(self.camera, pixel);
        Some(Sight { target: hit.map_or(Target::Background, Target::from), hit, point: hit.map(|hit| hit.point) })
    }

    /// The hit at a pixel if `dragged` and the gizmo were not there.
    pub fn look_through(&self, dragged: Handle, pixel: Pixel) -> Option<Hit> {
        let exclude = [self.query.options.exclude, &[dragged]].concat();
        self.query.scene.query(self.query.options.excluding(&exclude)).pick(self.camera, pixel)
    }

    /// Whether a target still exists.
    pub fn has(&self, target: Target) -> bool {
        match target {
            Target::Background => true,
            Target::Object { handle, .. } => self.query.scene.get(handle).is_some(),
            Target::Gizmo(_) => self.gizmo.is_some_and(Gizmo::takes_input),
        }
    }

    /// The distance between two positions, in logical pixels.
    pub fn gap(&self, from: Pixel, to: Pixel) -> f64 {
        let [from, to] = [from, to].map(|pixel| self.camera.viewport().logical(pixel));
        libm::hypot(to[0] - from[0], to[1] - from[1])
    }
}
