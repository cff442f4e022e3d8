//! Heightfields and shapes of the caller's own, through the public API.

#[allow(dead_code, reason = "the library's tests use the rest")]
#[path = "../library/support.rs"]
mod support;

#[cfg(feature = "serde")]
mod captures;
mod custom_shapes;
mod edits;
mod land;
mod like_a_mesh;
mod on_paper;
mod watertight;
