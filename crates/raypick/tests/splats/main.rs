//! Gaussian splats, through the public API.

mod agreement;
mod compositing;
mod explained;
mod on_paper;
mod worlds;
