//! 3D mouse picking for any Rust program.

mod camera;
pub mod draw;
mod error;
mod math;

pub use camera::{Camera, ClipSpace, DepthRange, Lens, Pixel, ScreenPoint, Viewport};
pub use error::{Error, Result};
pub use math::{Aabb, Angle, IntoMatrix, Matrix4, Plane, Ray, Scalar, Vec3};
