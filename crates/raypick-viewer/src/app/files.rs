//! Opening, saving and closing, in an order that never loses a move or a pin.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use egui::{Context, ProgressBar, Ui, ViewportCommand};

use super::App;
use super::dialogs::{self, Answer, PathField, Purpose, file_name};
use super::job::Job;
use crate::Error;
use crate::document::{Document, Output};

#[derive(Default)]
pub struct Files {
    loading: Option<Loading>,
    dialog: Option<Dialog>,
    /// What waits for unsaved work to be saved or given up.
    next: Option<Next>,
    /// Whether all that is unsaved is being saved, one file after another.
    saves_all: bool,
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
    SaveAs(Output, PathField, Option<String>),
    Replace(Output, PathBuf),
    Saving(Output, PathBuf, Job<Result<Vec<String>, Error>>),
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
    /// be asked: a save under way is finished, and unsaved moves and pins are [rescued](Document::rescue). It says
    /// what became of them.
    pub fn exit(&mut self) -> Option<String> {
        self.cancel_drag();
        if let Some(Dialog::Saving(output, path, job)) = self.files.dialog.take()
            && let Some(Ok(_)) = job.wait()
        {
            self.document.mark_saved(output, &path);
        }
        (!self.files.may_close && !self.document.unsaved().is_empty()).then(|| self.document.rescue())
    }

    pub(super) fn ask_what_to_open(&mut self) {
        let folder = self.document.save_path(Output::Scene).with_file_name("");
        self.files.dialog = Some(Dialog::Open(PathField::in_folder(&folder)));
    }

    /// Saves the moves and then the pins, whichever are unsaved; or else the scene as it is. Each goes to the file of its
    /// last save, or asks for one.
    pub(super) fn save(&mut self, context: &Context) {
        let output = self.document.unsaved().first().copied().unwrap_or(Output::Scene);
        match self.document.saved_as(output).cloned() {
            Some(path) => self.start_saving(context, output, path),
            None => self.ask_where_to_save(output),
        }
        self.files.saves_all = true;
    }

    pub(super) fn ask_where_to_save(&mut self, output: Output) {
        (self.files.saves_all, self.wants_still) = (false, output == Output::Picture);
        self.files.dialog = Some(Dialog::SaveAs(output, PathField::new(&self.document.save_path(output)), None));
    }

    fn start_saving(&mut self, context: &Context, output: Output, path: PathBuf) {
        let saver = self.saver(output, path.clone());
        self.files.dialog = Some(Dialog::Saving(output, path, Job::start(context, || saver?())));
    }

    /// Gives up the document, once its work is saved or the user lets that go.
    pub(super) fn leave_for(&mut self, context: &Context, next: Next) {
        self.cancel_drag();
        self.files.next = Some(next);
        if matches!(self.files.dialog, Some(Dialog::Saving(..))) {
        } else if self.document.unsaved().is_empty() {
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
            Dialog::SaveAs(output, path, error) => {
                let (title, about) = self.describe_output(*output);
                dialogs::ask(context, title, |ui| {
                    ui.label(about);
                    error.iter().for_each(|error| drop(ui.colored_label(ui.visuals().error_fg_color, error)));
                    field(ui, path, Purpose::Save(*output))
                })
            }
            Dialog::Unsaved => {
                let work = self.document.unsaved().into_iter().map(Output::noun).collect::<Vec<_>>().join(" and ");
                dialogs::ask(context, &format!("Save your {work}?"), |ui| {
                    let work = work.replace("pins", "pins or measurements");
                    ui.label(format!("{} has {work} that are not saved.", self.document.name()));
                    dialogs::buttons(ui, &[("Save", Answer::Yes), ("Discard", Answer::No)])
                })
            }
            Dialog::Replace(_, path) => dialogs::ask(context, "Replace the file?", |ui| {
                ui.label(format!("{} exists already.", file_name(path)));
                dialogs::buttons(ui, &[("Replace", Answer::Yes)])
            }),
            Dialog::Saving(output, path, job) => match job.poll() {
                Poll::Ready(result) => return self.finish_saving(context, *output, path, result),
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
            (Dialog::SaveAs(output, ..), _) => match output.named(paths.swap_remove(0)) {
                path if path.exists() => self.files.dialog = Some(Dialog::Replace(output, path)),
                path => self.start_saving(context, output, path),
            },
            (Dialog::Replace(output, path) | Dialog::Saving(output, path, _), _) => {
                self.start_saving(context, output, path)
            }
        }
        context.request_repaint();
    }

    fn finish_saving(
        &mut self,
        context: &Context,
        output: Output,
        path: &Path,
        result: Option<Result<Vec<String>, Error>>,
    ) {
        match result.ok_or_else(|| CRASHED.to_owned()).and_then(|result| result.map_err(|error| error.to_string())) {
            Ok(left_out) => {
                self.document.mark_saved(output, path);
                // What was left out must be seen, so the document stays.
                self.files.next.take_if(|_| !left_out.is_empty());
                self.notice.tell(format!("Saved {}", file_name(path)), left_out);
                // The save may have replaced a file that was read before it.
                if let Some(Next::Document(_, paths)) = &self.files.next
                    && raypick_io::refuse_to_overwrite(path, paths).is_err()
                {
                    self.open(context, paths.clone());
                    self.files.next = None;
                }
                match (self.document.unsaved().is_empty(), self.files.saves_all) {
                    (true, _) => self.go_on(context),
                    (false, true) => self.save(context),
                    (false, false) => self.files.next.take().into_iter().for_each(|next| self.leave_for(context, next)),
                }
            }
            Err(error) => self.files.dialog = Some(Dialog::SaveAs(output, PathField::new(path), Some(error))),
        }
        context.request_repaint();
    }
}
