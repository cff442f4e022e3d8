//! Lists of pointers, points and rays, as people type them and spreadsheets save them.

mod cells;
mod heading;
mod number;
mod parser;
mod table;

use std::io::Read;
use std::path::PathBuf;

use self::parser::Parser;
pub(crate) use self::table::{Layout, Table};
use crate::limits::LIST_LINE;
use crate::source::{Input, decoded};
use crate::{Error, Place};

/// One row of a [`List`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<const N: usize> {
    /// Its line, counted from 1.
    pub line: u64,
    /// Its numbers, all finite.
    pub numbers: [f64; N],
}

/// A list with `N` numbers on each line: 2 for pointers, 3 for points, 6 for rays. It is read a batch at a time, so its
/// length costs no memory.
///
/// ```
/// let mut list = raypick_io::List::<2>::new("clicks.csv", &b"y;x\r\n300;400,5\r\n"[..]);
/// assert_eq!(list.next_batch()?[0].numbers, [400.5, 300.0]);
/// assert!(list.next_batch()?.is_empty());
/// # Ok::<(), raypick_io::Error>(())
/// ```
pub struct List<'a, const N: usize> {
    path: PathBuf,
    input: Input<'a>,
    parser: Parser<N>,
    /// Held back until the rows before it have been handed over.
    failure: Option<Error>,
}

impl<'a, const N: usize> List<'a, N> {
    /// `name` is what messages call it.
    pub fn new(name: impl Into<PathBuf>, reader: impl Read + 'a) -> Self {
        let input = Input::new(decoded(reader)).with_longest_line(LIST_LINE);
        Self { path: name.into(), input, parser: Parser::default(), failure: None }
    }

    /// The next rows, or none at the end. It waits for the first row only, so a program that writes one line and then
    /// waits for the answer gets it.
    pub fn next_batch(&mut self) -> Result<Vec<Row<N>>, Error> {
        let mut rows = Vec::new();
        if self.failure.is_none() {
            self.failure = self.fill(&mut rows).err().map(|error| error.in_file(&self.path));
        }
        match &self.failure {
            Some(failure) if rows.is_empty() => Err(failure.clone()),
            _ => Ok(rows),
        }
    }

    /// A note on each line that was skipped as a title since the last call, in case it was meant as a row.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.parser.titles.drain(..).map(|note| note.in_file(&self.path).to_string()).collect()
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> u64 {
        self.input.offset()
    }

    fn fill(&mut self, rows: &mut Vec<Row<N>>) -> Result<(), Error> {
        while rows.is_empty() || self.input.has_whole_line() {
            let line = self.input.line_number() + 1;
            let Some(text) = self.input.line()? else { break };
            let mut text = String::from_utf8_lossy(text);
            if self.parser.goes_on(&text) {
                let start = text.into_owned();
                text = self.parser.whole_row(start, &mut self.input)?.into();
            }
            let numbers = self.parser.line(&text, line);
            rows.extend(numbers.map_err(|cause| Place::Line(line).error(cause))?.map(|numbers| Row { line, numbers }));
        }
        Ok(())
    }
}
