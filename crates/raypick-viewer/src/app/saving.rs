//! Writing each kind of file, and copying to the clipboard.

use std::path::{Path, PathBuf};

use egui::Context;
use raypick::detective::Question;

use super::App;
use crate::document::{Output, Saver};
use crate::render::PictureFormat;
use crate::{Error, ViewFlags};

impl App {
    /// The title of the dialog that asks for an output's name, and what it says.
    pub(super) fn describe_output(&self, output: Output) -> (&'static str, &'static str) {
        match output {
            Output::Scene => ("Save as .glb", self.document.what_a_save_keeps()),
            Output::Notes => ("Export pins and measurements", "A CSV file with a row for each, as they stand now."),
            Output::Numbers => ("Export numbers", "A CSV file with the number of each selected point or triangle."),
            Output::Picture => ("Save a picture", "The view with its pins and measurements: PNG, JPEG, BMP or WebP."),
            Output::Capture => {
                ("Save a capture", "The frozen pick, with the whole geometry of the objects that mattered to it.")
            }
        }
    }

    pub(super) fn saver(&mut self, output: Output, path: PathBuf) -> Result<Saver, Error> {
        let document = &self.document;
        Ok(match output {
            Output::Scene => document.scene_saver(path),
            Output::Notes => document.notes_saver(path),
            Output::Numbers => document.numbers_saver(path),
            Output::Picture => {
                let picture = self.still.clone().ok_or_else(|| Error::Gpu("nothing is drawn yet".to_owned()))?;
                let format = PictureFormat::of(&path).expect("the name has been given a picture's extension");
                document.saver(path, move |path| picture.save(path, format))
            }
            Output::Capture => self.capture_saver(path)?,
        })
    }

    fn capture_saver(&self, path: PathBuf) -> Result<Saver, Error> {
        let (document, scene) = (&self.document, self.document.scene());
        raypick_io::refuse_stray_buffers(document.model())?;
        // A capture makes its pick again, and must not hold another than the one that is shown.
        let found = |hit: Option<raypick::Hit>| hit.map(|hit| (hit.point, hit.primitive()));
        let frozen = self.detective.frozen().filter(|it| found(scene.pick(&it.camera, it.pointer)) == found(it.hit));
        let frozen = frozen.ok_or(Error::StalePick)?;
        let failure = |path: &Path, cause| Error::Capture { file: super::dialogs::file_name(path), cause };
        let names = |_, id| Some(document.name_of(id as usize).to_owned());
        let capture = scene.capture(&frozen.camera, Question::at(frozen.pointer).with_names(&names));
        let capture = capture.map_err(|cause| failure(&path, cause))?;
        Ok(document.saver(path, move |path| capture.save(path).map_err(|cause| failure(path, cause))))
    }

    pub(super) fn copy_notes(&mut self, context: &Context) {
        context.copy_text(self.document.notes_as_csv());
        self.notice.tell("Copied as CSV".to_owned(), Vec::new());
    }

    pub(super) fn copy_view(&mut self, context: &Context) {
        let (Some(camera), document) = (self.camera, &self.document) else { return };
        let flags = ViewFlags {
            section: document.scene().sections().first().copied(),
            moment: document.moment(),
            both_faces: self.shows_back_faces(),
            point_size: document.on_gpu().point_size(),
            ..ViewFlags::new(self.orbit, *camera.viewport(), document.bounds())
        };
        context.copy_text(flags.to_string());
        let is_changed = !document.layout().moves().is_empty() || document.hides_anything();
        let warning = "The flags hold the view, but not what you have moved or hidden.".to_owned();
        self.notice.tell("Copied the view as flags".to_owned(), Vec::from_iter(is_changed.then_some(warning)));
    }
}
