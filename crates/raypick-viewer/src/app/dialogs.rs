//! The questions that opening, saving and closing ask.

use std::path::{Path, PathBuf};

use egui::{Id, Key, Modal, TextEdit, Ui};
use raypick_io::printable;

use super::job::Job;
use crate::document::Output;

/// What the user said.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Cancel,
}

/// Shows a dialog over everything else. Escape cancels it.
pub fn ask(context: &egui::Context, title: &str, content: impl FnOnce(&mut Ui) -> Option<Answer>) -> Option<Answer> {
    let modal = Modal::new(Id::unique(title)).show(context, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(title);
        content(ui)
    });
    modal.inner.or_else(|| context.input(|input| input.key_pressed(Key::Escape)).then_some(Answer::Cancel))
}

/// A row of buttons, the last of which cancels.
pub fn buttons(ui: &mut Ui, choices: &[(&str, Answer)]) -> Option<Answer> {
    let choices = choices.iter().chain(&[("Cancel", Answer::Cancel)]);
    let row = ui.horizontal(|ui| choices.filter(|(label, _)| ui.button(*label).clicked()).last());
    row.inner.map(|&(_, answer)| answer)
}

/// A path that is typed, or chosen in the system's own dialog.
pub struct PathField {
    /// What a name or a relative path is taken from.
    folder: PathBuf,
    text: String,
    has_had_focus: bool,
    has_browsed: bool,
    browsing: Option<Job<Vec<PathBuf>>>,
}

impl PathField {
    /// An empty field in a folder.
    pub fn in_folder(folder: &Path) -> Self {
        let folder = folder.to_owned();
        Self { folder, text: String::new(), has_had_focus: false, has_browsed: false, browsing: None }
    }

    /// A field that offers a file's name, in that file's folder.
    pub fn new(path: &Path) -> Self {
        let text = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { text, ..Self::in_folder(path.parent().unwrap_or(path)) }
    }

    /// The typed path, without the quotes that file managers put around one, and with `~` as the home folder.
    fn typed(&self) -> Option<PathBuf> {
        let path = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        (path != Path::new("")).then(|| at_home.unwrap_or_else(|| self.folder.join(path)))
    }

    /// Shows the field and its buttons. With `Yes` come the paths.
    pub fn show(&mut self, ui: &mut Ui, purpose: Purpose) -> Option<(Answer, Vec<PathBuf>)> {
        ui.weak(format!("In {}", printable(&self.folder.to_string_lossy())));
        let label = ui.label("File name");
        let mut field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.labelled_by(label.id);
        if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_had_focus, true) {
            let ends = [0, self.text.chars().count()].map(egui::text::CCursor::new);
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            field.state.store(ui.ctx(), response.id);
            response.request_focus();
        }
        if let Some(std::task::Poll::Ready(chosen)) = self.browsing.as_ref().map(Job::poll) {
            (self.browsing, self.has_browsed) = (None, true);
            return chosen.filter(|paths| !paths.is_empty()).map(|paths| (Answer::Yes, paths));
        }
        if self.has_browsed {
            ui.weak("No file was chosen. If no dialog opened, this desktop has none: type the path.");
        }
        let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let verb = if purpose == Purpose::Open { "Open" } else { "Save" };
        match buttons(ui, &[(verb, Answer::Yes), ("Browse…", Answer::No)]).or(entered.then_some(Answer::Yes))? {
            Answer::Yes => match self.typed()? {
                folder if folder.is_dir() => {
                    *self = Self::in_folder(&folder);
                    None
                }
                path => Some((Answer::Yes, vec![path])),
            },
            Answer::Cancel => Some((Answer::Cancel, Vec::new())),
            Answer::No => {
                self.browsing = Some(self.browse(ui.ctx(), purpose));
                None
            }
        }
    }

    fn browse(&self, context: &egui::Context, purpose: Purpose) -> Job<Vec<PathBuf>> {
        let typed = self.typed().unwrap_or_else(|| self.folder.clone());
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(folder) = typed.ancestors().find(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        // macOS wants the dialog made on this thread; only the waiting is done elsewhere.
        if let Purpose::Save(output) = purpose {
            let dialog = dialog.add_filter(output.extensions().join(", "), output.extensions());
            let chosen = dialog.set_file_name(file_name(&typed)).save_file();
            Job::start(context, || pollster::block_on(chosen).into_iter().map(Into::into).collect())
        } else {
            let kinds = raypick_io::EXTENSIONS.iter().chain(&["raypick"]);
            let kinds: Vec<_> = kinds.flat_map(|kind| [kind.to_string(), kind.to_uppercase()]).collect();
            let chosen = dialog.add_filter("Models", &kinds).add_filter("All files", &["*"]).pick_files();
            Job::start(context, || pollster::block_on(chosen).into_iter().flatten().map(Into::into).collect())
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Save(Output),
}

/// The last part of a path, safe to show.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
