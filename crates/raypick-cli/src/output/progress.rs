//! A bar on standard error, for work that takes long enough to wonder about.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use raypick_io::printable;

const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// It leaves no trace once it is dropped.
pub struct Progress {
    bar: ProgressBar,
    may_show: bool,
}

impl Progress {
    pub fn of_loading(model: &Path) -> Self {
        Self::new("Loading", model, Some(STEPS))
    }

    /// Counts bytes of the list. Answers that go to the terminal are their own progress.
    pub fn of_answering(list: &Path, length: Option<u64>) -> Self {
        let mut progress = Self::new("Answering", list, length);
        progress.may_show &= !io::stdout().is_terminal();
        progress
    }

    fn new(verb: &str, path: &Path, length: Option<u64>) -> Self {
        let template = if length.is_some() { "{msg} {wide_bar} {percent}%" } else { "{msg} {bytes}" };
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(format!("{verb} {name}"));
        Self { bar, may_show: io::stderr().is_terminal() }
    }

    pub fn set_share(&self, share: f32) {
        self.set_position((share * STEPS as f32) as u64);
    }

    pub fn set_position(&self, position: u64) {
        if self.may_show && self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(position);
    }

    /// Takes the bar away while `print` writes to standard error.
    pub fn aside(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
