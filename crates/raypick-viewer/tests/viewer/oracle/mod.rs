//! The renderer as an oracle: what the GPU draws is what `pick` finds.

mod compare;
mod conventions;
mod overlaps;
mod pointers;
mod sections;
pub mod shared_models;
mod splats;
mod strokes;
