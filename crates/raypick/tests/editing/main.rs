//! What a level editor asks of `interact`: ray pointers, scene graphs, the grid, placement, gestures and groups.

#[path = "../library/interact/app.rs"]
mod app;
#[allow(dead_code, reason = "it serves the library's other tests too")]
#[path = "../library/support.rs"]
mod support;

mod balance;
mod gestures;
mod grid;
mod groups;
mod placement;
mod random_input;
mod ray_drags;
mod ray_events;
mod scene_graphs;
mod viewports;

use raypick::interact::{Button, Input, PointerId};
use raypick::{Angle, Vec3};

const HAND: PointerId = PointerId::Pen(1);
const SQUEEZE: Input = Input::Press(HAND, Button::Primary);
const LET_GO: Input = Input::Release(HAND, Button::Primary);

/// The hand is at one point and points at another.
fn point(from: impl Into<Vec3>, at: impl Into<Vec3>) -> Input {
    let from = from.into();
    Input::Aim(HAND, support::ray(from, at.into() - from))
}

/// The level direction that is so many degrees to the right of -z.
fn heading(degrees: f64) -> Vec3 {
    let (sin, cos) = Angle::degrees(degrees).sin_cos();
    Vec3::new(sin, 0.0, -cos)
}
