//! What lies under a pointer, in one update.

use super::{PointerId, Target};
use crate::camera::Camera;
use crate::interact::{Aim, Gizmo};
use crate::math::{Angle, Vec3};
use crate::query::{Hit, Options, Query};
use crate::scene::Handle;

/// All that pointers can point at.
pub(super) struct Stage<'a> {
    pub query: Query<'a>,
    pub camera: &'a Camera,
    pub gizmo: Option<&'a Gizmo>,
    /// How far from a ray a line or a point may be.
    pub cone: Angle,
    pub touch_radius: f64,
}

/// What one pointer is over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub target: Target,
    pub hit: Option<Hit>,
    pub point: Option<Vec3>,
}

impl Stage<'_> {
    /// `None` outside the viewport.
    pub fn look(&self, pointer: PointerId, aim: Aim) -> Option<Sight> {
        if !aim.is_in(self.camera) {
            return None;
        }
        if let Some((part, point)) = self.gizmo.and_then(|gizmo| gizmo.pick(self.camera, aim)) {
            return Some(Sight { target: Target::Gizmo(part), hit: None, point: Some(point) });
        }
        let hit = self.pick(pointer, aim, self.query.options);
        let target = hit.map_or(Target::Background, |hit| self.target_of(hit));
        Some(Sight { target, hit, point: hit.map(|hit| hit.point) })
    }

    /// The hit under a pointer if `dragged`, its group and the gizmo were not there.
    pub fn look_through(&self, dragged: Handle, pointer: PointerId, aim: Aim) -> Option<Hit> {
        let exclude = [self.query.options.exclude, &[dragged]].concat();
        self.pick(pointer, aim, self.query.options.excluding(&exclude))
    }

    /// The hit under a pointer, gizmo aside. For a ray, the cone takes the place of the options' radius.
    pub fn pick(&self, pointer: PointerId, aim: Aim, mut options: Options) -> Option<Hit> {
        let (camera, pixel) = aim.view(self.camera);
        if matches!(pointer, PointerId::Touch(_)) {
            options.surface_radius = options.surface_radius.max(self.touch_radius);
        }
        if aim.is_ray() {
            options.radius = libm::tan(self.cone.to_radians().clamp(0.0, 1.5)) / camera.pixel_angle();
        }
        self.query.scene.query(options).pick(&camera, pixel)
    }

    /// The object that gets the events for a hit: the leader of its group.
    pub fn target_of(&self, hit: Hit) -> Target {
        let handle = self.query.scene.leader(hit.object);
        self.query.scene.get(handle).map_or(hit.into(), |leader| Target::Object { handle, id: leader.id })
    }

    /// Whether a hit is on an object, or on another member of its group.
    pub fn is_on(&self, hit: &Hit, object: Handle) -> bool {
        self.query.scene.leader(hit.object) == self.query.scene.leader(object)
    }

    /// Whether a target still exists.
    pub fn has(&self, target: Target) -> bool {
        match target {
            Target::Background => true,
            Target::Object { handle, .. } => self.query.scene.get(handle).is_some(),
            Target::Gizmo(_) => self.gizmo.is_some_and(Gizmo::takes_input),
        }
    }
}
