//! Pointer events, drags and the gizmo.

mod app;
mod drags;
mod events;
mod gizmo;
mod surface_drags;
#[cfg(feature = "winit")]
mod window;

use app::{App, DOWN, MOUSE, UP, story, to};
