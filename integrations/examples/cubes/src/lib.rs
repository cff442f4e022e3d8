//! What the vulkano and wgpu examples have in common: three cubes to hover, drag and ask about.
//!
//! [`Picking`] is the part to copy. The rest stands in for your engine's models, camera and draw lists.

mod frame;
mod model;
mod orbit;
mod picking;

pub use frame::{BACKGROUND, Frame, Vertex};
pub use orbit::Orbit;
pub use picking::Picking;
