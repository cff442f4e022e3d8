//! Telling clicks from drags, and double clicks from single ones.

use std::mem::discriminant;
use std::time::Duration;

use super::stage::Stage;
use super::{Grab, PointerId, Target};

/// How far and how fast a pointer may go. Distances are in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// A pressed mouse or pen that goes further than this is dragging. The default is 4.
    pub drag: f64,
    /// The same for a finger. The default is 10.
    pub touch_drag: f64,
    /// The longest time between the presses of a double click, and between its releases. The default is half a second.
    pub double_click: Duration,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { drag: 4.0, touch_drag: 10.0, double_click: Duration::from_millis(500) }
    }
}

impl Thresholds {
    /// How far a press may wander and still be a click. A gizmo is for fine moves, so it has no dead zone.
    pub(super) fn slack(&self, pointer: PointerId, target: Target) -> f64 {
        match (pointer, target) {
            (_, Target::Gizmo(_)) => 0.0,
            (PointerId::Touch(_), _) => self.touch_drag,
            _ => self.drag,
        }
    }
}

/// When an input came.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stamp {
    pub time: Duration,
    /// Counts the inputs, and so orders those of one frame, which often share a time.
    pub number: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Click {
    pub pointer: PointerId,
    pub grab: Grab,
    pub pressed: Stamp,
    pub released: Stamp,
}

impl Click {
    /// Whether this click and an earlier one make a double click. Each tap is a new finger, so only the kind of pointer
    /// has to match; but the first must have lifted before the second lands.
    pub fn doubles(&self, first: &Self, stage: &Stage, thresholds: &Thresholds) -> bool {
        let is_soon = |from: Stamp, to: Stamp| {
            to.time.checked_sub(from.time).is_some_and(|pause| pause <= thresholds.double_click)
        };
        discriminant(&self.pointer) == discriminant(&first.pointer)
            && (self.grab.button, self.grab.target) == (first.grab.button, first.grab.target)
            && first.released.number < self.pressed.number
            && is_soon(first.pressed, self.pressed)
            && is_soon(first.released, self.released)
            && stage.gap(first.grab.pixel, self.grab.pixel) <= 2.0 * thresholds.slack(self.pointer, Target::Background)
    }
}
