//! A list of points whose other cells are wanted too.

use std::borrow::Cow;

use super::cells::{self, is_number};
use super::heading::Columns;
use super::number::holds_number;
use super::parser::Parser;
use crate::Error;
use crate::limits::{PROPERTIES, at_most};
use crate::source::Input;

#[derive(Default)]
pub(crate) struct Table {
    parser: Parser<3>,
    /// Known from the first row on.
    layout: Option<Layout>,
    /// The last row. A cell that is empty or text is NaN.
    cells: Vec<f64>,
    /// The last row, with points for its decimal commas.
    respelled: Vec<u8>,
}

pub(crate) struct Layout {
    /// Which cells hold x, y and z.
    pub(crate) places: [usize; 3],
    /// A name for each cell, which is empty if no header gives one.
    pub(crate) names: Vec<String>,
    delimiter: u8,
}

impl Layout {
    /// Whether a header names the columns.
    #[inline]
    pub(crate) fn is_named(&self) -> bool {
        !self.names[self.places[0]].is_empty()
    }
}

impl Table {
    /// The cells of a line, unless it is blank, a comment or a heading.
    #[inline]
    pub(crate) fn line(&mut self, bytes: &[u8], line: u64) -> Result<Option<(&Layout, &[f64])>, String> {
        let is_row = self.plain_row(bytes).is_some() || self.any_line(&String::from_utf8_lossy(bytes), line)?;
        Ok(self.layout.as_ref().filter(|_| is_row).map(|layout| (layout, &self.cells[..])))
    }

    /// Whether a row has a line break in a cell, and so goes on in the next line.
    #[inline]
    pub(crate) fn goes_on(&self, bytes: &[u8]) -> bool {
        memchr::memchr(b'"', bytes).is_some() && self.parser.goes_on(&String::from_utf8_lossy(bytes))
    }

    /// Joins the further lines of such a row to its first.
    pub(crate) fn whole_row(&self, start: String, input: &mut Input) -> Result<String, Error> {
        self.parser.whole_row(start, input)
    }

    /// A note on each line that was skipped as a title.
    pub(crate) fn titles(&self) -> &[Error] {
        &self.parser.titles
    }

    /// Reads a row of plain numbers and words with no quotes, ten times as fast as `any_line` does.
    #[inline]
    fn plain_row(&mut self, bytes: &[u8]) -> Option<()> {
        let layout = self.layout.as_ref()?;
        let delimiter = layout.delimiter;
        let mut rest = self.parser.marks.with_points(bytes, delimiter, &mut self.respelled)?.trim_ascii();
        for (index, cell) in self.cells.iter_mut().enumerate() {
            if index > 0 {
                rest = rest.strip_prefix(&[delimiter])?;
                while let [b' ', after @ ..] = rest {
                    rest = after;
                }
            }
            let length;
            (*cell, length) = match fast_float2::parse_partial::<f64, _>(rest) {
                Ok((number, length)) if number.is_finite() => (number, length),
                _ if layout.places.contains(&index) => return None,
                _ => (f64::NAN, word_length(rest, delimiter)?),
            };
            rest = &rest[length..];
        }
        rest.iter().all(|&byte| byte == delimiter).then_some(())
    }

    /// Says whether the line is a row.
    #[cold]
    fn any_line(&mut self, text: &str, line: u64) -> Result<bool, String> {
        let is_comment = text.trim_start().starts_with('#');
        let (delimiter, text) = match words_of(text) {
            Some(words) => (b' ', Cow::from(words.join(";"))),
            None => (cells::delimiter_of(text), Cow::from(text)),
        };
        let (_, parted_by, cells) = self.parser.split(&text);
        if self.layout.is_none() && !is_comment {
            self.widen_to(parted_by, &cells)?;
        }
        let Some(point) = self.parser.line(&text, line)? else { return Ok(false) };
        let layout = self.layout.get_or_insert_with(|| {
            match self.parser.columns.as_ref().filter(|columns| !columns.is_plain()) {
                Some(columns) => Layout { places: columns.places, names: columns.names.clone(), delimiter },
                None => Layout { places: [0, 1, 2], names: ["x", "y", "z"].map(String::from).into(), delimiter },
            }
        });
        let width = layout.names.len();
        at_most(width, 3 + PROPERTIES, "columns")?;
        // With no header, nothing says which cell a row lacks.
        if cells.len() < width && !layout.is_named() {
            return Err(format!("the first row has {width} columns, and this row has {}", cells.len()));
        }
        self.cells.clear();
        for index in 0..width {
            let cell = cells.get(index).copied().unwrap_or_default();
            self.cells.push(match layout.places.iter().position(|&place| place == index) {
                Some(axis) => point[axis],
                None if holds_number(cell) => self.parser.marks.parse(cell, parted_by)?,
                None => f64::NAN,
            });
        }
        Ok(true)
    }

    /// Lets a first row that starts with three numbers have more cells, unless a header says how many it has.
    fn widen_to(&mut self, delimiter: u8, cells: &[&str]) -> Result<(), String> {
        let Parser { columns, commented, .. } = &mut self.parser;
        let unnamed = Columns::unnamed(delimiter, cells);
        let starts_with_point =
            unnamed.places.iter().all(|&place| cells.get(place).is_some_and(|cell| is_number(cell)));
        let header = match (&*columns, &*commented) {
            (None, Some(names)) if starts_with_point && names.fit(cells)? => Some(names),
            (header, _) => header.as_ref(),
        };
        if starts_with_point && unnamed.width > 3 && header.is_none_or(Columns::is_plain) {
            *columns = Some(unnamed);
        }
        Ok(())
    }
}

/// The length of the cell at the start of `rest`, if it is empty or plainly text: no quotes, comment or row of totals.
#[inline]
fn word_length(rest: &[u8], delimiter: u8) -> Option<usize> {
    let word = rest.split(|&byte| byte == delimiter).next()?;
    let is_text = word.first().is_none_or(u8::is_ascii_alphabetic) && memchr::memchr2(b'"', b'#', word).is_none();
    (is_text && !word.trim_ascii_end().eq_ignore_ascii_case(b"total")).then_some(word.len())
}

/// The numbers of a line that has only those, with spaces between them. Any comma in it is then a decimal one.
fn words_of(line: &str) -> Option<Vec<&str>> {
    let words: Vec<_> = line.split_ascii_whitespace().collect();
    let are_numbers = words.iter().all(|word| is_number(word) && !word.ends_with(',') && !word.starts_with(','));
    (words.len() >= 3 && are_numbers && line.trim().contains(' ') && !line.contains("\t\t")).then_some(words)
}
