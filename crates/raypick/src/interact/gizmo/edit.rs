//! A drag of one handle.

use super::layout::Layout;
use super::{GizmoMode, GizmoPart};
use crate::camera::{Camera, Pixel};
use crate::interact::drag::snap;
use crate::interact::{Constraint, Drag, Motion, PointerId, Steps};
use crate::math::{Affine, Matrix4, Vec3};

/// Scaling stops here, short of flattening the object for good or turning it inside out.
const LEAST_FACTOR: f64 = 0.01;
/// Even scaling doubles for each arrow's length that the pointer goes, this many times at most.
const MOST_DOUBLINGS: f64 = 20.0;

/// How far an [`Edit`] has come. Each `Start` gets one `Finish` or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// A handle was taken, and nothing has moved yet: remember the transforms.
    Start,
    /// It moved.
    Change,
    /// It was let go: this is the step for an undo history.
    Finish,
    /// The drag was abandoned, and the transform is back at its start.
    Cancel,
}

/// What the gizmo did to its transform.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// How far the drag has come.
    pub phase: Phase,
    /// The handle.
    pub part: GizmoPart,
    /// The change since the start, for children and for the other objects of a selection.
    pub motion: Motion,
    /// The attached transform, with that change made.
    pub world_from_local: Matrix4,
}

#[derive(Clone, Debug)]
pub(super) struct Held {
    pub pointer: PointerId,
    pub part: GizmoPart,
    pub start: Affine,
    /// The gizmo as it stood at the start.
    pub layout: Layout,
    /// From the pivot to where the handle was taken.
    pub lever: Vec3,
    pub motion: Motion,
    /// Whether the gizmo has been detached since the start. All that is left is to cancel.
    pub is_abandoned: bool,
    drag: Drag,
}

impl Held {
    /// Takes a handle at `pixel`, which shows `point` on it.
    pub fn new(
        (pointer, part): (PointerId, GizmoPart),
        (start, layout): (Affine, Layout),
        camera: &Camera,
        (pixel, point): (Pixel, Vec3),
    ) -> Option<Self> {
        // Handles have width; the anchor is the nearest point of the axis or ring's plane itself.
        let offset = point - layout.pivot;
        let (constraint, lever) = match part {
            GizmoPart::Move(axis) | GizmoPart::Scale(axis) => {
                let direction = layout.direction(axis);
                (Constraint::Axis(direction), direction * direction.dot(offset))
            }
            GizmoPart::MoveAcross(axis) => (Constraint::Grid(layout.others(axis)), offset),
            GizmoPart::MoveInView | GizmoPart::ScaleEvenly => (Constraint::ViewPlane, Vec3::ZERO),
            GizmoPart::Rotate(_) | GizmoPart::RotateInView => {
                let axis = layout.hub(part);
                (Constraint::Around { pivot: layout.pivot, axis }, offset - axis * axis.dot(offset))
            }
        };
        let drag = Drag::new(constraint, camera, pixel, layout.pivot + lever).ok()?;
        Some(Self { pointer, part, start, layout, lever, motion: Motion::NONE, is_abandoned: false, drag })
    }

    pub fn follow(&mut self, camera: &Camera, pixel: Pixel, steps: Steps) {
        self.drag.steps = if self.part.mode() == GizmoMode::Scale { Steps::NONE } else { steps };
        let (motion, layout) = (self.drag.follow(camera, pixel), &self.layout);
        self.motion = match self.part {
            GizmoPart::Scale(axis) => {
                let (direction, [first, second]) = (layout.direction(axis), layout.others(axis));
                let factor = 1.0 + motion.translation().dot(direction) / self.lever.length().max(layout.pixel);
                Motion::stretching(layout.pivot, direction, first.cross(second), snap_factor(factor, steps))
            }
            GizmoPart::ScaleEvenly => {
                let doublings = motion.translation().dot(layout.screen[0] + layout.screen[1]) / layout.reach;
                Motion::scaling(layout.pivot, snap_factor(libm::exp2(doublings.min(MOST_DOUBLINGS)), steps))
            }
            _ => motion,
        };
    }

    pub fn edit(&self, phase: Phase) -> Edit {
        let motion = if phase == Phase::Cancel { Motion::NONE } else { self.motion };
        Edit { phase, part: self.part, motion, world_from_local: motion.apply(self.start.to_matrix()) }
    }
}

/// The nearest step that is not below [`LEAST_FACTOR`].
fn snap_factor(factor: f64, steps: Steps) -> f64 {
    let snapped = 1.0 + snap(factor.max(LEAST_FACTOR) - 1.0, steps.factor);
    if snapped < LEAST_FACTOR / 2.0 { snapped + steps.factor.abs() } else { snapped }
}
