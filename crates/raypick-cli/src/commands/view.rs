//! `raypick view`.

use std::path::PathBuf;

use crate::failure::{Failure, Result};

#[derive(clap::Args, Default)]
pub struct View {
    /// glTF, GLB, OBJ, STL or PLY files, shown as one scene [default: a playground of cubes]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl View {
    pub fn run(self) -> Result {
        // A mistyped name is told where it was typed. What is wrong inside a file shows in the window.
        for file in &self.files {
            file.metadata().map_err(|error| Failure::unusable(format!("{}: {error}", file.display())))?;
        }
        raypick_viewer::run(self.files).map_err(Failure::unusable)
    }
}
