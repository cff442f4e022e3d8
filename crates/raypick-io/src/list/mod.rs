//! Lists of pointers and rays, as people type them and spreadsheets save them.

mod cells;
mod heading;
mod number;

use std::io::Read;
use std::path::PathBuf;

use self::heading::Columns;
use self::number::Marks;
use crate::limits::{LIST_HEADINGS, LIST_LINE, at_most};
use crate::source::{Input, decoded, refuse_lfs_pointer};
use crate::text::quoted;
use crate::{Error, Place};

/// One row of a [`List`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<const N: usize> {
    /// Its line, counted from 1.
    pub line: u64,
    /// Its numbers, all finite.
    pub numbers: [f64; N],
}

/// A list with `N` numbers on each line: 2 for pointers, 6 for rays. It is read a batch at a time, so its length costs
/// no memory.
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
            let numbers = self.parser.line(&String::from_utf8_lossy(text), line);
            rows.extend(numbers.map_err(|cause| Place::Line(line).error(cause))?.map(|numbers| Row { line, numbers }));
        }
        Ok(())
    }
}

#[derive(Default)]
struct Parser<const N: usize> {
    columns: Option<Columns<N>>,
    marks: Marks,
    has_rows: bool,
    headings: usize,
    titles: Vec<Error>,
}

impl<const N: usize> Parser<N> {
    /// The numbers of a line, unless it is blank or a heading.
    fn line(&mut self, text: &str, line: u64) -> Result<Option<[f64; N]>, String> {
        let (delimiter, cells) = cells::split(cells::without_comment(text));
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        let row = self.row(text, delimiter, &cells);
        if row.is_ok() || self.has_rows || !heading::is_heading::<N>(delimiter, &cells) {
            self.has_rows = true;
            return row.map(Some);
        }
        refuse_lfs_pointer(text.as_bytes())?;
        self.headings += 1;
        at_most(self.headings, LIST_HEADINGS, "lines of text before the first row")?;
        match Columns::of_header(delimiter, &cells)? {
            Some(columns) => self.columns = Some(columns),
            None => self.titles.push(Place::Line(line).error(format!("{} is skipped as a heading", quoted(text)))),
        }
        Ok(None)
    }

    fn row(&mut self, text: &str, delimiter: u8, cells: &[&str]) -> Result<[f64; N], String> {
        let chosen = match &self.columns {
            Some(columns) if !columns.is_plain() => columns.select(cells)?,
            _ => cells::exactly(cells::without_comment(text), delimiter, cells)?,
        };
        if N == 2 && self.marks.is_decimal_comma_in(text) {
            return Err(format!("{} may be one number, as earlier rows have decimal commas", quoted(text)));
        }
        let mut numbers = [0.0; N];
        for (number, cell) in numbers.iter_mut().zip(chosen) {
            *number = self.marks.parse(cell, delimiter)?;
        }
        Ok(numbers)
    }
}
