//! Telling clicks from drags, and double clicks from single ones.

use std::cmp::Ordering;
use std::mem::discriminant;
use std::time::Duration;

use super::{Grab, PointerId, Target};
use crate::camera::Viewport;
use crate::interact::aim::{Aim, length_to};
use crate::math::{Angle, Ray};

/// How far and how fast a pointer may go. Distances are in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// A pressed mouse or pen that goes further than this is dragging. The default is 4.
    pub drag: f64,
    /// The same for a finger. The default is 10.
    pub touch_drag: f64,
    /// The same for a ray. The default is 2°. A ray that is shifted without turning counts by the angle that its shift
    /// spans at the distance of what it pressed.
    pub ray_drag: Angle,
    /// The longest time between the presses of a double click, and between its releases. The default is half a second.
    pub double_click: Duration,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { drag: 4.0, touch_drag: 10.0, ray_drag: Angle::degrees(2.0), double_click: Duration::from_millis(500) }
    }
}

impl Thresholds {
    /// Whether a press has gone too far to be a click. A gizmo is for fine moves, so it has no dead zone.
    pub(super) fn has_strayed(&self, pointer: PointerId, grab: &Grab, aim: Aim, viewport: &Viewport) -> bool {
        let times = if matches!(grab.target, Target::Gizmo(_)) { 0.0 } else { 1.0 };
        !self.is_within(times, pointer, grab, aim, viewport)
    }

    /// Whether a pointer is no farther from a press than so many times its threshold.
    fn is_within(&self, times: f64, pointer: PointerId, grab: &Grab, aim: Aim, viewport: &Viewport) -> bool {
        let (gap, threshold) = match (grab.aim, aim) {
            (Aim::Pixel(from), Aim::Pixel(to)) => {
                let [from, to] = [from, to].map(|pixel| viewport.logical(pixel));
                let threshold = if matches!(pointer, PointerId::Touch(_)) { self.touch_drag } else { self.drag };
                (libm::hypot(to[0] - from[0], to[1] - from[1]), threshold)
            }
            (Aim::Ray(from), Aim::Ray(to)) => {
                (swing(&from, &to, length_to(&from, grab.point)), self.ray_drag.to_radians())
            }
            _ => return false,
        };
        // An endless threshold, which turns drags off, is still none on the gizmo.
        let limit = if times == 0.0 { 0.0 } else { times * threshold };
        gap.partial_cmp(&limit).is_none_or(Ordering::is_le)
    }
}

/// The angle in radians by which a ray would have to turn to move its tip, at `length`, as far as it has moved.
fn swing(from: &Ray, to: &Ray, length: f64) -> f64 {
    let chord = to.direction - from.direction + (to.origin - from.origin) / length.max(f64::MIN_POSITIVE);
    2.0 * libm::asin((chord.length() / 2.0).min(1.0))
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
    /// has to match; but the first must have lifted before the second lands. Two controllers are two pointers.
    pub fn doubles(&self, first: &Self, viewport: &Viewport, thresholds: &Thresholds) -> bool {
        let is_soon = |from: Stamp, to: Stamp| {
            to.time.checked_sub(from.time).is_some_and(|pause| pause <= thresholds.double_click)
        };
        discriminant(&self.pointer) == discriminant(&first.pointer)
            && (self.pointer == first.pointer || !self.grab.aim.is_ray())
            && (self.grab.button, self.grab.target) == (first.grab.button, first.grab.target)
            && first.released.number < self.pressed.number
            && is_soon(first.pressed, self.pressed)
            && is_soon(first.released, self.released)
            && thresholds.is_within(2.0, self.pointer, &first.grab, self.grab.aim, viewport)
    }
}
