//! Tables for spreadsheets, in which text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::printable;

/// One cell of a row. Text, numbers, booleans and options of them convert into it.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Nothing.
    Empty,
    /// Text, from whatever source.
    Text(Cow<'a, str>),
    /// A number, with every digit. One that is not finite is left empty.
    Number(f64),
    /// `true` or `false`.
    Bool(bool),
}

/// Writes CSV with commas and decimal points, in UTF-8.
///
/// Text that a spreadsheet would run as a formula, or turn into a number, gets an apostrophe in front. So does text that
/// starts with one, so a program gets the text back by removing it. Control codes become [escapes](printable).
///
/// ```
/// use raypick_io::{Cell, CsvWriter};
///
/// let mut table = CsvWriter::new(Vec::new());
/// table.row(["name", "height"])?;
/// table.row([Cell::from("=1+1"), Cell::from(-2.5)])?;
/// assert_eq!(table.finish()?, b"name,height\n'=1+1,-2.5\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// It buffers, so `out` need not.
    pub fn new(out: W) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(out))
    }

    /// Writes a row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item: Into<Cell<'a>>>) -> io::Result<()> {
        let written = cells.into_iter().map(|cell| match cell.into() {
            Cell::Text(text) => inert(&text),
            // An exponent spares a very small or large number its hundreds of zeros.
            Cell::Number(number) if number.is_finite() && number != 0.0 && !(1e-7..1e21).contains(&number.abs()) => {
                format!("{number:e}")
            }
            Cell::Number(number) if number.is_finite() => (number + 0.0).to_string(),
            Cell::Bool(value) => value.to_string(),
            Cell::Empty | Cell::Number(_) => String::new(),
        });
        Ok(self.0.write_record(written)?)
    }

    /// Writes what is buffered, and gives `out` back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

fn inert(text: &str) -> String {
    let is_formula = |text: &str| {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''])
    };
    // Such as `007`, `1E5`, `3/4` and `12:30`.
    let is_value = (text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E')))
        || ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    // Where the comma is the decimal mark, a spreadsheet starts a new cell at each semicolon, even in quotes.
    let text = printable(text);
    let pieces = text.split(';').enumerate().map(|(index, piece)| {
        if is_formula(piece) || (index == 0 && is_value) { format!("'{piece}") } else { piece.to_owned() }
    });
    pieces.collect::<Vec<_>>().join(";")
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Cell<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl From<$type> for Cell<'_> {
            fn from(number: $type) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}

numbers!(f64, u32, u64, usize);
