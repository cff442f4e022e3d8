//! The flags that commands share. Each group is flattened into a command's arguments, and turns into library values.

mod camera;
mod picking;
mod pointers;
mod points;
mod pose;
mod region;
mod shot;
pub mod values;

pub use camera::CameraFlags;
pub use picking::{FaceFlags, PickFlags};
pub use pointers::PointerFlags;
pub use points::PointFlags;
pub use pose::PoseFlags;
pub use region::RegionFlags;
pub use shot::Shot;

pub use crate::output::OutputFlags;
