//! The files that a document writes.

use std::path::{Path, PathBuf};

use raypick_io::{printable, refuse_to_overwrite, write_atomically};

use super::{Document, export};
use crate::Error;

/// A kind of file that the viewer writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The model, with its moves.
    Scene,
    /// The pins and measurements.
    Notes,
    /// The numbers of the selected points and faces.
    Numbers,
    Picture,
    Capture,
}

/// The work of writing a file, for any thread to do. It gives what had to be left out.
pub type Saver = Box<dyn FnOnce() -> Result<Vec<String>, Error> + Send>;

impl Output {
    /// What its name may end in, the usual first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &["glb"],
            Self::Notes | Self::Numbers => &["csv"],
            Self::Picture => &["png", "jpg", "jpeg", "bmp", "webp"],
            Self::Capture => &[raypick::detective::Capture::EXTENSION],
        }
    }

    /// Adds the usual extension to any other name, so that a save never takes the place of a model's other files.
    pub fn named(self, path: PathBuf) -> PathBuf {
        let fits = |own: &std::ffi::OsStr| self.extensions().iter().any(|it| own.eq_ignore_ascii_case(it));
        if path.extension().is_some_and(fits) { path } else { path.with_added_extension(self.extensions()[0]) }
    }

    /// One word for what it holds.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scene => "moves",
            Self::Notes => "pins",
            Self::Numbers => "selection",
            Self::Picture => "view",
            Self::Capture => "pick",
        }
    }
}

impl Document {
    /// The outputs that would keep what closing would lose.
    pub(crate) fn unsaved(&self) -> Vec<Output> {
        let outputs = [(Output::Scene, !self.layout.is_saved()), (Output::Notes, self.has_unsaved_notes())];
        outputs.into_iter().filter_map(|(output, is_unsaved)| is_unsaved.then_some(output)).collect()
    }

    /// The file that the moves or the notes were last saved in.
    pub(crate) fn saved_as(&self, output: Output) -> Option<&PathBuf> {
        match output {
            Output::Scene => self.scene_file.as_ref(),
            Output::Notes => self.notes_file.as_ref(),
            _ => None,
        }
    }

    /// The file of the last save, or else a new name beside the model.
    pub(crate) fn save_path(&self, output: Output) -> PathBuf {
        let ending = if output == Output::Scene { "moved" } else { output.noun() };
        let beside = |file: &PathBuf| {
            let mut name = file.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{ending}"));
            file.with_file_name(name).with_added_extension(output.extensions()[0])
        };
        let path = self.saved_as(output).cloned().or_else(|| self.model.files.first().map(beside));
        let path = path.unwrap_or_else(|| output.named(if output == Output::Scene { "scene" } else { ending }.into()));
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

    pub(crate) fn scene_saver(&self, path: PathBuf) -> Saver {
        let (model, original) = (self.model.clone(), self.original.clone());
        let (moves, moment) = (self.layout.moves().clone(), self.moment);
        Box::new(move || {
            // Only a patched file keeps all that it held, so only that may replace itself.
            refuse_to_overwrite(&path, model.files.iter().skip(usize::from(original.is_some())))?;
            Ok(match original {
                Some(original) => original.save(path, &model, &moves)?,
                None => raypick_io::save_meshes(path, &model, &model.moved_pose(moment, &moves))?,
            })
        })
    }

    pub(crate) fn notes_saver(&self, path: PathBuf) -> Saver {
        let text = self.notes_as_csv();
        self.saver(path, move |path| Ok(write_atomically(path, |out| out.write_all(text.as_bytes()))?))
    }

    pub(crate) fn numbers_saver(&self, path: PathBuf) -> Saver {
        let (model, selected) = (self.model.clone(), self.selected_primitives.clone());
        self.saver(path, move |path| Ok(write_atomically(path, |out| export::write_numbers(out, &model, &selected))?))
    }

    /// A saver that writes over none of the model's own files.
    pub(crate) fn saver(
        &self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<(), Error> + Send + 'static,
    ) -> Saver {
        let inputs = self.model.files.clone();
        Box::new(move || {
            refuse_to_overwrite(&path, inputs)?;
            write(&path).map(|()| Vec::new())
        })
    }

    pub(crate) fn mark_saved(&mut self, output: Output, path: &Path) {
        if output == Output::Scene {
            self.scene_file = Some(path.to_owned());
            self.layout.mark_saved();
        } else if output == Output::Notes {
            (self.notes_file, self.saved_notes) = (Some(path.to_owned()), self.notes().to_vec());
        }
    }

    /// Saves any unsaved moves and pins under new names, for when the user cannot be asked. It says what became of them.
    /// They go where a save would, or to the temporary folder if that fails.
    pub fn rescue(&self) -> String {
        let rescue = |output: Output| {
            let path = self.save_path(output);
            let elsewhere = std::env::temp_dir().join(path.file_name().unwrap_or_default());
            self.rescue_near(output, path)
                .or_else(|error| self.rescue_near(output, elsewhere).map_err(|_| error))
                .unwrap_or_else(|error| format!("your {} could not be saved: {error}", output.noun()))
        };
        let outcomes: Vec<_> = self.unsaved().into_iter().map(rescue).collect();
        if outcomes.is_empty() { "no moves were unsaved".to_owned() } else { outcomes.join("; ") }
    }

    fn rescue_near(&self, output: Output, mut path: PathBuf) -> Result<String, Error> {
        // A link that leads nowhere takes a name too.
        while path.symlink_metadata().is_ok() {
            path = path.with_extension("rescued").with_added_extension(output.extensions()[0]);
        }
        let saver = if output == Output::Scene { Self::scene_saver } else { Self::notes_saver };
        let left_out = saver(self, path.clone())()?;
        let saved = format!("your {} are saved in {}", output.noun(), printable(&path.to_string_lossy()));
        Ok([vec![saved], left_out].concat().join("; "))
    }
}
