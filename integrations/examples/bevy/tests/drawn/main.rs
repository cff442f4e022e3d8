//! The backend against what Bevy itself draws, on any Vulkan driver.

mod cases;
#[rustfmt::skip]
mod manual;
mod pixels;
mod studio;
mod window;
