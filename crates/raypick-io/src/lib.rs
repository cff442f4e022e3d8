//! Model files for raypick: glTF, GLB, OBJ, STL and PLY; and, with the default features `3mf`, `las` and `xyz`, also
//! 3MF, LAS and LAZ, and XYZ and PTS.
//!
//! [`load`] turns a file into a [`Model`], which holds what is needed both to draw it and to pick it.
//! [`Model::pose`] samples its animation, and a [`ModelScene`] picks it in that pose.

mod csv;
mod error;
mod format;
mod geometry;
mod gltf;
#[cfg(feature = "las")]
mod las;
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
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "xyz")]
mod xyz;

pub use self::csv::{Cell, CsvWriter};
pub use error::{Error, Place};
pub use format::EXTENSIONS;
pub use gltf::write::{Original, save_meshes};
pub use list::{List, Row};
pub use load::{Progress, load, load_bytes, load_with_progress};
pub use model::*;
pub use pose::{Moment, Moves, Pose};
pub use save::{refuse_stray_buffers, refuse_to_overwrite, write_atomically};
pub use scene::{Location, ModelScene, Piece};
pub use text::{printable, steers_display};
pub use texture::ImageDecoder;
