//! From files to a document, and back.

use std::path::{Path, PathBuf};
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

    /// The file of the last save, or else a new name beside the model.
    pub(crate) fn save_path(&self) -> PathBuf {
        let beside = |file: &PathBuf| {
            let mut name = file.file_stem().unwrap_or_default().to_owned();
            name.push("-moved.glb");
            file.with_file_name(name)
        };
        let path = self.saved_as.clone().or_else(|| self.model.files.first().map(beside));
        let path = path.unwrap_or_else(|| "scene.glb".into());
        std::path::absolute(&path).unwrap_or(path)
    }

    pub(crate) fn what_a_save_keeps(&self) -> &'static str {
        if self.original.is_some() {
            "Everything in the file is kept, with your moves. Its geometry and its images go into the one new file. \
             Other files that it names are not copied."
        } else {
            "Each object is saved as a named mesh, with its transform, colours and texture. This leaves out the \
             hierarchy, cameras and animation; a skinned or morphed mesh keeps its present pose."
        }
    }

    /// The work of saving the present layout, for any thread to do. It gives what could not be copied.
    pub(crate) fn saver(&self, path: PathBuf) -> impl FnOnce() -> Result<Vec<String>, Error> + Send + use<> {
        let (model, original) = (self.model.clone(), self.original.clone());
        let (moves, moment) = (self.layout.moves().clone(), self.moment);
        move || {
            // Only a patched file keeps all that it held, so only that may replace itself.
            raypick_io::refuse_to_overwrite(&path, model.files.iter().skip(usize::from(original.is_some())))?;
            Ok(match original {
                Some(original) => original.save(path, &model, &moves)?,
                None => raypick_io::save_meshes(path, &model, &model.moved_pose(moment, &moves))?,
            })
        }
    }

    /// Saves any unsaved moves under a new name, for when the user cannot be asked. It says what became of them. They go
    /// where a save would, or to the temporary folder if that fails.
    pub fn rescue(&self) -> String {
        if self.layout.is_saved() {
            return "no moves were unsaved".to_owned();
        }
        let path = self.save_path();
        let elsewhere = std::env::temp_dir().join(path.file_name().unwrap_or_default());
        self.rescue_near(path)
            .or_else(|error| self.rescue_near(elsewhere).map_err(|_| error))
            .unwrap_or_else(|error| format!("your moves could not be saved: {error}"))
    }

    fn rescue_near(&self, mut path: PathBuf) -> Result<String, Error> {
        // A link that leads nowhere takes a name too.
        while path.symlink_metadata().is_ok() {
            path = path.with_extension("rescued.glb");
        }
        let left_out = self.saver(path.clone())()?;
        let saved = format!("your moves are saved in {}", printable(&path.to_string_lossy()));
        Ok([vec![saved], left_out].concat().join("; "))
    }

    pub(crate) fn mark_saved(&mut self, path: &Path) {
        self.saved_as = Some(path.to_owned());
        self.layout.mark_saved();
    }
}
