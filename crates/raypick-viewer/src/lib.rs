//! The model viewer behind `raypick view`, and the renderer behind `raypick render`.
//!
//! [`run`] opens the viewer in a window. [`render`] draws a model with or without one. Both use only the public API of
//! `raypick` and `raypick-io`.

mod app;
mod detective;
mod document;
mod error;
mod flags;
mod math;
mod orbit;
pub mod playground;
pub mod render;
mod text;
mod tools;
mod window;

pub use app::{App, Settings};
pub use detective::picture_of_pick;
pub use document::{Document, Figure};
pub use error::Error;
pub use flags::ViewFlags;
pub use orbit::{Orbit, Projection, Up};
pub use window::{run, run_with};
