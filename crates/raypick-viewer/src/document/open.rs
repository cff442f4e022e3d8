//! From files to a document.

use std::path::PathBuf;
use std::sync::Arc;

use raypick_io::{Format, Model, Original, printable};

use super::{Document, merge};
use crate::Error;
use crate::detective::captured;
use crate::render::Gpu;

/// The share of a load that goes to reading; the rest goes to textures and the GPU.
const SHARE_OF_READING: f32 = 0.85;

impl Document {
    /// Reads files as one scene, and reports the share of the work that is done.
    pub(crate) fn open(
        gpu: &Gpu,
        paths: &[PathBuf],
        point_size: Option<f64>,
        report: impl Fn(f32),
    ) -> Result<Self, Error> {
        if let [path] = paths
            && let Some(capture) = captured::open(gpu, path, point_size)
        {
            return capture;
        }
        let mut models = paths.iter().enumerate().map(|(index, path)| {
            let overall = |fraction| SHARE_OF_READING * (index as f32 + fraction) / paths.len() as f32;
            raypick_io::load_with_progress(path, |progress| report(overall(progress.fraction)))
        });
        let mut model = models.next().transpose()?.unwrap_or_else(Model::default);
        for other in models {
            merge::append(&mut model, other?);
        }
        if let Some(pixels) = point_size {
            model.set_point_size(pixels);
        }
        let original = match paths {
            [path] if model.format == Format::Gltf => Some(Arc::new(Original::read(path)?)),
            _ => None,
        };
        let first = paths.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        let name = if paths.len() > 1 { format!("{first} and {} more", paths.len() - 1) } else { first.into_owned() };
        Ok(Self { original, ..Self::new(gpu, printable(&name), model)? })
    }
}
