//! Opening, saving and closing, in an order that never loses a move.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use egui::{Context, ProgressBar, Ui, ViewportCommand};

use super::App;
use super::dialogs::{self, Answer, PathField, Purpose, file_name};
use super::job::Job;
use crate::Error;
use crate::document::Document;

#[derive(Default)]
pub struct Files {
    loading: Option<Loading>,
    dialog: Option<Dialog>,
    /// What waits for the unsaved moves to be saved or given up.
    next: Option<Next>,
    may_close: bool,
}

struct Loading {
    paths: Vec<PathBuf>,
    fraction: Arc<Mutex<f32>>,
    job: Job<Result<Document, Error>>,
}

enum Dialog {
    Open(PathField),
    Unsaved,
    SaveAs(PathField, Option<String>),
    Replace(PathBuf),
    Saving(PathBuf, Job<Result<Vec<String>, Error>>),
}

/// What takes the document's place.
pub enum Next {
    /// With the files that it was read from.
    Document(Box<Document>, Vec<PathBuf>),
    Nothing,
}

const CRASHED: &str = "an internal error stopped the work";

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn is_working(&self) -> bool {
        self.loading.is_some() || matches!(self.dialog, Some(Dialog::Saving(..)))
    }

    /// Shows how far a load has come, if there is one.
    pub fn show_progress(&mut self, ui: &mut Ui) {
        let Some(Loading { paths, fraction, .. }) = &self.loading else { return };
        let fraction = fraction.lock().map_or(0.0, |fraction| *fraction);
        ui.add(ProgressBar::new(fraction).desired_width(160.0).desired_height(10.0));
        ui.label(format!("Opening {}", file_name(&paths[0])));
        ui.ctx().request_repaint_after_secs(0.05);
        if ui.small_button("Stop").clicked() {
            self.loading = None;
        }
    }
}

impl App {
    /// Starts to load files as one scene, off the UI thread. The present scene stays until they are all read.
    pub fn open(&mut self, context: &Context, paths: Vec<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        let (to_read, fraction, gpu) = (paths.clone(), Arc::new(Mutex::new(0.0)), self.gpu.clone());
        let (shared, point_size) = (fraction.clone(), self.settings.point_size);
        let report = move |done| drop(shared.lock().map(|mut fraction| *fraction = done));
        let job = Job::start(context, move || Document::open(&gpu, &to_read, point_size, report));
        self.files.loading = Some(Loading { paths, fraction, job });
    }

    /// Call it when the program ends. If that comes with no request to close, as with Quit on macOS, the user cannot
    /// be asked: a save under way is finished, and unsaved moves are [rescued](Document::rescue). It says what became
    /// of any such moves.
    pub fn exit(&mut self) -> Option<String> {
        self.cancel_drag();
        if let Some(Dialog::Saving(path, job)) = self.files.dialog.take()
            && let Some(Ok(_)) = job.wait()
        {
            self.document.mark_saved(&path);
        }
        (!self.files.may_close && !self.document.layout().is_saved()).then(|| self.document.rescue())
    }

    pub(super) fn ask_what_to_open(&mut self) {
        let folder = self.document.save_path().with_file_name("");
        self.files.dialog = Some(Dialog::Open(PathField::new(&folder)));
    }

    /// Saves to the file of the last save, or else asks for one.
    pub(super) fn save(&mut self, context: &Context) {
        match self.document.saved_as.clone() {
            Some(path) => self.start_saving(context, path),
            None => self.ask_where_to_save(),
        }
    }

    pub(super) fn ask_where_to_save(&mut self) {
        self.files.dialog = Some(Dialog::SaveAs(PathField::new(&self.document.save_path()), None));
    }

    fn start_saving(&mut self, context: &Context, path: PathBuf) {
        let job = Job::start(context, self.document.saver(path.clone()));
        self.files.dialog = Some(Dialog::Saving(path, job));
    }

    /// Gives up the document, once its moves are saved or the user lets them go.
    pub(super) fn leave_for(&mut self, context: &Context, next: Next) {
        self.cancel_drag();
        self.files.next = Some(next);
        if matches!(self.files.dialog, Some(Dialog::Saving(..))) {
        } else if self.document.layout().is_saved() {
            self.go_on(context);
        } else {
            self.files.dialog = Some(Dialog::Unsaved);
        }
    }

    fn go_on(&mut self, context: &Context) {
        match self.files.next.take() {
            Some(Next::Document(document, _)) => self.set_document(*document),
            Some(Next::Nothing) => {
                self.files.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            None => {}
        }
    }

    /// Takes in dropped files, finished work and requests to close. It must run even while the window is hidden.
    pub(super) fn follow_files(&mut self, context: &Context) {
        let dropped =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        self.open(context, dropped);
        if !self.files.is_asking()
            && let Some(Poll::Ready(result)) = self.files.loading.as_ref().map(|loading| loading.job.poll())
        {
            let paths = self.files.loading.take().map(|loading| loading.paths).unwrap_or_default();
            match result {
                Some(Ok(document)) => self.leave_for(context, Next::Document(Box::new(document), paths)),
                Some(Err(error)) => self.notice.fail(error),
                None => self.notice.fail(CRASHED),
            }
        }
        if context.input(|input| input.viewport().close_requested()) && !self.files.may_close {
            self.leave_for(context, Next::Nothing);
            if !self.files.may_close {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.files.dialog.take() else { return };
        let mut paths = Vec::new();
        let mut field = |ui: &mut Ui, field: &mut PathField, purpose| {
            let answer;
            (answer, paths) = field.show(ui, purpose)?;
            Some(answer)
        };
        let answer = match &mut dialog {
            Dialog::Open(path) => dialogs::ask(context, "Open a model", |ui| {
                ui.label("glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS. You can also drop files on the window.");
                field(ui, path, Purpose::Open)
            }),
            Dialog::SaveAs(path, error) => dialogs::ask(context, "Save as .glb", |ui| {
                ui.label(self.document.what_a_save_keeps());
                error.iter().for_each(|error| drop(ui.colored_label(ui.visuals().error_fg_color, error)));
                field(ui, path, Purpose::Save)
            }),
            Dialog::Unsaved => dialogs::ask(context, "Save your moves?", |ui| {
                ui.label(format!("The moves in {} are not saved.", self.document.name()));
                dialogs::buttons(ui, &[("Save", Answer::Yes), ("Discard", Answer::No)])
            }),
            Dialog::Replace(path) => dialogs::ask(context, "Replace the file?", |ui| {
                ui.label(format!("{} exists already.", file_name(path)));
                dialogs::buttons(ui, &[("Replace", Answer::Yes)])
            }),
            Dialog::Saving(path, job) => match job.poll() {
                Poll::Ready(result) => return self.finish_saving(context, path, result),
                Poll::Pending => {
                    dialogs::ask(context, "Saving…", |_| None);
                    None
                }
            },
        };
        match (dialog, answer) {
            (dialog, None) => return self.files.dialog = Some(dialog),
            (_, Some(Answer::Cancel)) => self.files.next = None,
            (Dialog::Open(_), _) => self.open(context, paths),
            (Dialog::Unsaved, Some(Answer::No)) => self.go_on(context),
            (Dialog::Unsaved, _) => self.save(context),
            (Dialog::SaveAs(..), _) => match as_glb(paths.swap_remove(0)) {
                path if path.exists() => self.files.dialog = Some(Dialog::Replace(path)),
                path => self.start_saving(context, path),
            },
            (Dialog::Replace(path) | Dialog::Saving(path, _), _) => self.start_saving(context, path),
        }
        context.request_repaint();
    }

    fn finish_saving(&mut self, context: &Context, path: &Path, result: Option<Result<Vec<String>, Error>>) {
        match result.ok_or_else(|| CRASHED.to_owned()).and_then(|result| result.map_err(|error| error.to_string())) {
            Ok(left_out) => {
                self.document.mark_saved(path);
                // What was left out must be seen, so the document stays.
                self.files.next.take_if(|_| !left_out.is_empty());
                self.notice.tell(format!("Saved {}", file_name(path)), left_out);
                match &self.files.next {
                    // The save has replaced a file that was read before it.
                    Some(Next::Document(_, paths)) if raypick_io::refuse_to_overwrite(path, paths).is_err() => {
                        self.open(context, paths.clone());
                        self.files.next = None;
                    }
                    _ => self.go_on(context),
                }
            }
            Err(error) => self.files.dialog = Some(Dialog::SaveAs(PathField::new(path), Some(error))),
        }
        context.request_repaint();
    }
}

/// Adds `.glb` to any other name, so that a save never takes the place of a model's other files.
fn as_glb(path: PathBuf) -> PathBuf {
    if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("glb")) {
        path
    } else {
        path.with_added_extension("glb")
    }
}
