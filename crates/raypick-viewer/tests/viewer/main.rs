//! The renderer and the app, through their public API. Most of these need a GPU; Mesa's software Vulkan will do.

mod common;
mod display;
mod limits;
mod oracle;
mod orbit;
mod render;
mod ui;
