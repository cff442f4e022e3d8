//! What each line of a list is: a comment, a heading or a row.

use super::cells;
use super::heading::{self, Columns};
use super::number::Marks;
use crate::limits::{LIST_BREAKS, LIST_HEADINGS, LIST_LINE, at_most};
use crate::source::{Input, refuse_lfs_pointer};
use crate::text::quoted;
use crate::{Error, Place};

#[derive(Default)]
pub(super) struct Parser<const N: usize> {
    pub(super) columns: Option<Columns<N>>,
    /// The names in a comment, as NumPy writes a header. They count if no header follows, and they fit the first row.
    pub(super) commented: Option<Columns<N>>,
    pub(super) marks: Marks,
    has_rows: bool,
    headings: usize,
    pub(super) titles: Vec<Error>,
}

impl<const N: usize> Parser<N> {
    /// Whether a row goes on in the next line. Only one with columns of text can.
    pub(super) fn goes_on(&self, text: &str) -> bool {
        let is_open = |header: &Columns<N>| cells::ends_in_quotes(text, header.delimiter);
        self.table().is_some_and(is_open) && !text.trim_start().starts_with('#')
    }

    /// Joins the further lines of such a row to its first.
    pub(super) fn whole_row(&self, mut text: String, input: &mut Input) -> Result<String, Error> {
        let line = input.line_number();
        for _ in 0..LIST_BREAKS {
            let Some(next) = input.line()?.filter(|_| text.len() <= LIST_LINE) else { break };
            text.extend([" ", &String::from_utf8_lossy(next)]);
            if !self.goes_on(&text) {
                return Ok(text);
            }
        }
        Err(Place::Line(line).error(format!("a quote is not closed within the limit of {LIST_BREAKS} lines")))
    }

    /// The numbers of a line, unless it is blank, a comment or a heading.
    pub(super) fn line(&mut self, text: &str, line: u64) -> Result<Option<[f64; N]>, String> {
        if let Some(comment) = text.trim_start().strip_prefix('#') {
            return self.comment(comment).map(|()| None);
        }
        let (data, delimiter, cells) = self.split(text);
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        let may_be_heading = !self.has_rows
            && heading::is_heading::<N>(delimiter, &cells)
            && self.header_above(delimiter, &cells).is_none_or(|header| header.is_continued_by(delimiter, &cells));
        if let Some(columns) = self.commented.take_if(|_| !may_be_heading)
            && self.columns.is_none()
            && columns.fit(&cells)?
        {
            self.columns = Some(columns);
        }
        let row = self.row(data, delimiter, &cells);
        if row.is_ok() || self.has_rows {
            self.has_rows = true;
            return row.map(Some);
        }
        refuse_lfs_pointer(text.as_bytes())?;
        if text.starts_with("PK\x03\x04") {
            return Err("this is a spreadsheet or a ZIP archive; export the list as CSV".into());
        } else if !may_be_heading {
            return row.map(Some);
        }
        self.headings += 1;
        at_most(self.headings, LIST_HEADINGS, "lines of text before the first row")?;
        match Columns::of_header(delimiter, &cells)? {
            Some(columns) => self.columns = Some(columns),
            None => self.titles.push(Place::Line(line).error(format!("{} is skipped as a heading", quoted(text)))),
        }
        Ok(None)
    }

    /// The header that a line comes under, so that it is no title. Names in a comment count if the line has their shape.
    fn header_above(&self, delimiter: u8, cells: &[&str]) -> Option<&Columns<N>> {
        let fits =
            |names: &&Columns<N>| delimiter != b' ' && names.delimiter == delimiter && names.width == cells.len();
        self.columns.as_ref().or(self.commented.as_ref().filter(fits))
    }

    /// The header, if it says more than the usual order.
    fn table(&self) -> Option<&Columns<N>> {
        self.columns.as_ref().filter(|columns| !columns.is_plain())
    }

    /// A line without its comment, its delimiter, and its cells. A column of text may hold a `#` or what looks like
    /// another delimiter, so a reading that fills the header's columns comes first.
    pub(super) fn split<'t>(&self, text: &'t str) -> (&'t str, u8, Vec<&'t str>) {
        const MOST_TRIED: usize = 8;
        let with = |data, delimiter| (data, delimiter, cells::split(data, delimiter));
        let as_declared = self.table().and_then(|header| {
            let readings = cells::before_comments(text).take(MOST_TRIED).chain([text]);
            let mut readings = readings.map(|data| with(data, header.delimiter));
            readings.find(|(.., cells)| header.select(cells).is_ok())
        });
        as_declared.unwrap_or_else(|| {
            let data = cells::before_comments(text).next().unwrap_or(text);
            with(data, cells::delimiter_of(data))
        })
    }

    /// What follows a `#` at the start of a line may name the columns. It may also be a row after all, whose first cell is
    /// a label such as `#ff0000`, or a spreadsheet's `#N/A` in any language.
    fn comment(&mut self, comment: &str) -> Result<(), String> {
        let delimiter = cells::delimiter_of(comment);
        let cells = cells::split(comment, delimiter);
        if let [first, rest @ ..] = &cells[..]
            && !comment.starts_with(char::is_whitespace)
            && cells.len() == self.columns.as_ref().map_or(N, |columns| columns.width)
            && rest.iter().any(|cell| cells::is_number(cell) || cell.starts_with('#'))
        {
            let is_label = self.columns.as_ref().is_some_and(|columns| !columns.starts_with_number());
            if is_label && delimiter != b' ' {
                let line = quoted(format!("#{comment}"));
                return Err(format!("{line} may be a row or a comment; quote a label, or put a space after the #"));
            } else if is_broken_cell(first) && (delimiter != b' ' || first.contains(['/', '!', '?'])) {
                return Err(format!("expected a finite number, not {}", quoted(format!("#{first}"))));
            }
        }
        if !self.has_rows && self.columns.is_none() && self.commented.is_none() {
            for names in comment.split(':') {
                let delimiter = cells::delimiter_of(names);
                self.commented =
                    Columns::of_comment(delimiter, &cells::split(names, delimiter))?.or(self.commented.take());
            }
        }
        Ok(())
    }

    fn row(&mut self, text: &str, delimiter: u8, cells: &[&str]) -> Result<[f64; N], String> {
        let chosen = match &self.columns {
            Some(columns) if !columns.is_plain() => columns.select(cells)?,
            _ => cells::exactly(text, delimiter, cells)?,
        };
        if cells.first().is_some_and(|label| label.eq_ignore_ascii_case("total")) {
            return Err(format!("{} looks like a spreadsheet's row of totals; remove it", quoted(text)));
        }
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

/// Whether what follows a `#` is a spreadsheet's word for an error, or the hashes of a column that is too narrow.
fn is_broken_cell(word: &str) -> bool {
    (word.starts_with(|first: char| first.is_uppercase() || matches!(first, '¡' | '¿')) || word.ends_with('#'))
        && !word.contains(|letter: char| letter.is_lowercase() || letter.is_whitespace() || letter == '=')
}
