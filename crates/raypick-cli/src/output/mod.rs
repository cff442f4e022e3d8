//! Answers on standard output, as text, JSON or CSV; warnings and progress on standard error.

mod all_hits;
mod answer;
pub mod arrays;
pub mod files;
mod hit;
mod numbers;
mod progress;
mod verdicts;

use std::fmt::Display;
use std::io::{self, Write};

pub use answer::{Answer, Found, Question};
pub use hit::HitRecord;
pub use numbers::{Number, Tuple};
pub use progress::Progress;
use rayon::prelude::*;
use raypick_io::{Cell, CsvWriter, printable};
use serde::Serialize;
pub use verdicts::{Explained, Tested, VerdictRecord};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print a table for a spreadsheet: a header, and a row for each answer
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// An answer, in all three forms. Its `Display` must pass a file's names through [`printable`].
pub trait Record: Display + Serialize {
    /// Its rows of a table. Empty cells at the end of one may be left out.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>>;
}

impl<T: Record> Record for &T {
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        T::rows(self)
    }
}

/// Standard output, once any header is on it.
#[derive(Clone, Copy)]
pub enum Output {
    Text,
    Json,
    Csv { columns: usize },
}

impl OutputFlags {
    /// Prints the header, if a table is wanted. `columns` are lists of names with commas between them, and `properties`
    /// are further names from a file.
    pub fn begin(&self, columns: &[&str], properties: &[&str]) -> Result<Output> {
        if !self.csv {
            return Ok(if self.json { Output::Json } else { Output::Text });
        }
        let own: Vec<_> = columns.iter().flat_map(|names| names.split(',')).collect();
        let properties = properties.iter().map(|&name| match own.contains(&name) {
            true => Cell::from(format!("properties.{name}")),
            false => Cell::from(name),
        });
        let names: Vec<_> = own.iter().copied().map(Cell::from).chain(properties).collect();
        let (columns, mut table) = (names.len(), CsvWriter::new(Vec::new()));
        write(&table.row(names).and_then(|()| table.finish()).map_err(Failure::of_output)?)?;
        Ok(Output::Csv { columns })
    }
}

impl Output {
    pub fn print(self, answer: &impl Record) -> Result {
        write(&self.append(Vec::new(), answer).map_err(Failure::of_output)?)
    }

    /// Prints answers in order, working them out and writing them down on every core.
    pub fn print_all(self, answers: impl IndexedParallelIterator<Item: Record>) -> Result {
        let runs = answers.try_fold(Vec::new, |bytes, answer| self.append(bytes, &answer));
        runs.collect::<io::Result<Vec<_>>>().map_err(Failure::of_output)?.iter().try_for_each(|bytes| write(bytes))
    }

    fn append(self, mut bytes: Vec<u8>, answer: &impl Record) -> io::Result<Vec<u8>> {
        match self {
            Self::Text => write!(bytes, "{answer}")?,
            Self::Json => raypick::detective::plumbing::write_json(&mut bytes, answer)?,
            Self::Csv { columns } => {
                let mut table = CsvWriter::new(bytes);
                for mut row in answer.rows() {
                    row.resize(columns, Cell::Empty);
                    table.row(row)?;
                }
                return table.finish();
            }
        }
        bytes.push(b'\n');
        Ok(bytes)
    }
}

/// A cell for each of `N` numbers that an answer may lack.
pub fn cells<const N: usize>(numbers: Option<[f64; N]>) -> [Cell<'static>; N] {
    std::array::from_fn(|index| numbers.map(|numbers| numbers[index]).into())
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
