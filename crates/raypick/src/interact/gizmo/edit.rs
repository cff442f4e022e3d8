//! A drag of one handle.

use super::attachment::Attachment;
use super::layout::Layout;
use super::{GizmoMode, GizmoPart};
use crate::camera::Camera;
use crate::interact::drag::snap;
use crate::interact::{Aim, Constraint, Drag, Motion, PointerId, Steps};
use crate::math::{Matrix4, Trs, Vec3};

/// Scaling stops here, short of flattening the object for good or turning it inside out.
const LEAST_FACTOR: f64 = 0.01;
/// Even scaling doubles for each arrow's length that the pointer goes, this many times at most.
const MOST_DOUBLINGS: f64 = 20.0;

/// How far an [`Edit`] or a [`Gesture`](crate::interact::Gesture) has come. Each `Start` gets one `Finish` or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// It has begun, and nothing has moved yet: remember the transforms.
    Start,
    /// It moved.
    Change,
    /// It was let go: this is the step for an undo history.
    Finish,
    /// It was abandoned, and the transform is back at its start.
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
    /// The new translation, rotation and scale of a node that was attached [in its parent](super::Gizmo::attach_in_parent).
    /// `world_from_local` is then the parent's transform times this.
    pub local: Option<Trs>,
}

#[derive(Clone, Debug)]
pub(super) struct Held {
    pub pointer: PointerId,
    pub part: GizmoPart,
    /// Where the handle was pressed, which tells the viewport.
    pub pressed: Aim,
    pub start: Attachment,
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
    /// Takes a handle where a pointer touches it at `point`.
    pub fn new(
        (pointer, part): (PointerId, GizmoPart),
        (start, layout): (Attachment, Layout),
        camera: &Camera,
        (pressed, point): (Aim, Vec3),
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
        let mut drag = Drag::new(constraint, camera, pressed, layout.pivot + lever).ok()?;
        drag.grid_point = layout.pivot;
        Some(Self { pointer, part, pressed, start, layout, lever, motion: Motion::NONE, is_abandoned: false, drag })
    }

    pub fn follow(&mut self, camera: &Camera, aim: Aim, steps: Steps, on_grid: bool) {
        let is_scaling = self.part.mode() == GizmoMode::Scale;
        (self.drag.steps, self.drag.on_grid) = if is_scaling { (Steps::NONE, false) } else { (steps, on_grid) };
        let (motion, layout) = (self.drag.follow(camera, aim), &self.layout);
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
        let (world_from_local, local) = self.start.after(motion);
        Edit { phase, part: self.part, motion, world_from_local, local }
    }
}

/// The nearest step that is not below [`LEAST_FACTOR`].
fn snap_factor(factor: f64, steps: Steps) -> f64 {
    let snapped = 1.0 + snap(factor.max(LEAST_FACTOR) - 1.0, steps.factor);
    if snapped < LEAST_FACTOR / 2.0 { snapped + steps.factor.abs() } else { snapped }
}
