//! `raypick view`.

use std::path::PathBuf;

use crate::failure::{Failure, Result};
use crate::flags::PointFlags;

#[derive(clap::Args, Default)]
pub struct View {
    /// Models or point clouds, shown as one scene [default: a playground of cubes]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    points: PointFlags,
}

impl View {
    pub fn run(self) -> Result {
        // A mistyped name is told where it was typed. What is wrong inside a file shows in the window.
        for file in &self.files {
            file.metadata().map_err(|error| Failure::unusable(format!("{}: {error}", file.display())))?;
        }
        let mut settings = raypick_viewer::Settings::default();
        settings.point_size = self.points.point_size;
        raypick_viewer::run_with(self.files, settings).map_err(Failure::unusable)
    }
}
