//! The command, run as a user runs it.

mod camera;
mod cast;
mod closest;
mod csv;
mod expected_picks;
mod explain;
mod failures;
mod gltf;
mod image;
mod info;
mod pick;
mod point_size;
mod released_captures;
#[cfg(feature = "viewer")]
mod render;
mod scans;
mod section;
mod select;
mod snap;
mod support;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
