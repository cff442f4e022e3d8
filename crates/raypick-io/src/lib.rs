//! Model files for raypick: glTF, GLB, OBJ, STL and PLY.
//!
//! [`load`] turns a file into a [`Model`], which holds what is needed both to draw it and to pick it.
//! [`Model::pose`] samples its animation, and a [`ModelScene`] picks it in that pose.

mod csv;
mod error;
mod geometry;
mod gltf;
pub mod limits;
mod list;
mod load;
mod model;
mod obj;
mod ply;
mod pose;
mod save;
mod scene;
mod source;
mod stl;
mod text;
mod texture;

pub use self::csv::{Cell, CsvWriter};
pub use error::{Error, Place};
pub use gltf::write::{Original, save_meshes};
pub use list::{List, Row};
pub use load::{Progress, load, load_bytes, load_with_progress};
pub use model::*;
pub use pose::{Moment, Moves, Pose};
pub use save::{refuse_stray_buffers, refuse_to_overwrite, write_atomically};
pub use scene::{Location, ModelScene, Piece};
pub use text::{printable, steers_display};
pub use texture::ImageDecoder;
