//! Model files for raypick: glTF, GLB, OBJ, STL and PLY.
//!
//! [`load`] turns a file into a [`Model`], which holds what is needed both to draw it and to pick it.
//! [`Model::pose`] samples its animation.

mod error;
mod load;
mod model;
mod pose;

pub use error::{Error, Place};
pub use load::{Progress, load, load_with_progress};
pub use model::*;
pub use pose::{Moment, Pose};
