//! Model files for raypick: glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ and PTS.
//!
//! [`load`] turns a file into a [`Model`], which holds what is needed both to draw it and to pick it.
//! [`Model::pose`] samples its animation, and a [`ModelScene`] picks it in that pose.
//!
//! Each format and codec has a feature, and all are on by default: `gltf`, `obj`, `stl`, `ply`, `3mf`, `las`, `laz` and
//! `xyz`; `draco` and `meshopt`; and `png`, `jpeg`, `webp`, `ktx2`, `tga` and `bmp`.

#![cfg_attr(
    not(feature = "default"),
    allow(dead_code, unused_imports, unused_variables, reason = "each reader uses only some of what they share")
)]

mod csv;
mod error;
mod format;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "las")]
mod las;
pub mod limits;
mod list;
mod load;
mod model;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "ply")]
mod ply;
mod pose;
mod save;
mod scene;
mod source;
#[cfg(feature = "stl")]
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
#[cfg(feature = "gltf")]
pub use gltf::write::{Original, save_meshes};
pub use list::{List, Row};
pub use load::{Progress, load, load_bytes, load_with_progress};
pub use model::*;
pub use pose::{Moment, Moves, Pose};
pub use save::{refuse_stray_buffers, refuse_to_overwrite, write_atomically};
pub use scene::{Location, ModelScene, Piece, merge_seams};
pub use text::{printable, steers_display};
pub use texture::ImageDecoder;
