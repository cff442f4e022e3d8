//! Answers on standard output, as text or JSON; warnings and progress on standard error.

mod all_hits;
mod answer;
pub mod arrays;
mod numbers;
mod progress;
mod verdicts;

use std::fmt::Display;
use std::io::{self, Write};

pub use answer::{Answer, Found, HitRecord, Question};
pub use numbers::{Number, Tuple};
pub use progress::Progress;
use rayon::prelude::*;
use raypick_io::printable;
use serde::Serialize;
pub use verdicts::{Explained, Tested, VerdictRecord};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

impl OutputFlags {
    /// Prints an answer and a line break. Its `Display` must pass a file's names through [`printable`].
    pub fn print(&self, answer: &(impl Display + Serialize)) -> Result {
        write(&self.append(Vec::new(), answer)?)
    }

    /// Prints answers in order, working them out and writing them down on every core.
    pub fn print_all(&self, answers: impl IndexedParallelIterator<Item: Display + Serialize>) -> Result {
        let runs = answers.try_fold(Vec::new, |bytes, answer| self.append(bytes, &answer));
        runs.collect::<Result<Vec<_>>>()?.iter().try_for_each(|bytes| write(bytes))
    }

    fn append(&self, mut bytes: Vec<u8>, answer: &(impl Display + Serialize)) -> Result<Vec<u8>> {
        let outcome = if self.json {
            raypick::detective::plumbing::write_json(&mut bytes, answer)
        } else {
            write!(bytes, "{answer}")
        };
        outcome.map_err(Failure::of_output)?;
        bytes.push(b'\n');
        Ok(bytes)
    }
}

/// Writes to standard output, at once.
pub fn write(bytes: &[u8]) -> Result {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(Failure::of_output)
}

pub fn warn(warning: &str) {
    notify("warning", warning);
}

/// One line on standard error. If that is closed, there is nobody left to tell.
pub fn notify(kind: &str, message: &str) {
    _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}
