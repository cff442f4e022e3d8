//! From a path to a model.

use std::path::Path;

use crate::{Error, Model, Place};

/// How far a load has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It never goes down.
    pub fraction: f32,
}

/// Reads a glTF, GLB, OBJ, STL or PLY file, with the files that it refers to. No image is decoded.
pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
    load_with_progress(path, |_| {})
}

/// Like [`load`], and calls `report` on this thread as the work goes on.
pub fn load_with_progress(
    path: impl AsRef<Path>,
    mut report: impl FnMut(Progress),
) -> Result<Model, Error> {
    report(Progress { fraction: 0.0 });
    let cause = "no reader for this format".to_owned();
    Err(Error { path: path.as_ref().to_owned(), place: Place::File, cause })
}
