//! What each line of a list is: a comment, a heading or a row.

use super::cells;
use super::heading::{self, Columns};
use super::number::Marks;
use crate::limits::{LIST_HEADINGS, at_most};
use crate::source::refuse_lfs_pointer;
use crate::text::quoted;
use crate::{Error, Place};

#[derive(Default)]
pub(super) struct Parser<const N: usize> {
    columns: Option<Columns<N>>,
    /// Whether the names came from a comment, or had only spaces between them. The first row then settles what they were.
    may_be_prose: bool,
    /// The note on that line, should it turn out to be a title.
    doubted: Option<Error>,
    marks: Marks,
    has_rows: bool,
    headings: usize,
    pub(super) titles: Vec<Error>,
}

impl<const N: usize> Parser<N> {
    /// The numbers of a line, unless it is blank, a comment or a heading.
    pub(super) fn line(&mut self, text: &str, line: u64) -> Result<Option<[f64; N]>, String> {
        if let Some(comment) = text.trim_start().strip_prefix('#') {
            return self.comment(comment).map(|()| None);
        }
        let data = cells::without_comment(text);
        // A column of text may hold what looks like another delimiter.
        let header = self.columns.as_ref().filter(|columns| !columns.is_plain() && !self.may_be_prose);
        let declared = header.map(|columns| columns.delimiter).filter(|delimiter| data.as_bytes().contains(delimiter));
        let delimiter = declared.unwrap_or_else(|| cells::delimiter_of(data));
        let cells = cells::split(data, delimiter);
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        if let Some(columns) = self.columns.as_ref().filter(|_| self.may_be_prose && !self.has_rows)
            && cells.iter().all(|cell| cells::is_number(cell))
            && columns.is_prose(&cells)?
        {
            self.columns = None;
            self.titles.extend(self.doubted.take());
        }
        let row = self.row(data, delimiter, &cells);
        if row.is_ok() || self.has_rows {
            self.has_rows = true;
            return row.map(Some);
        }
        refuse_lfs_pointer(text.as_bytes())?;
        if text.starts_with("PK\x03\x04") {
            return Err("this is a spreadsheet or a ZIP archive; export the list as CSV".into());
        } else if !heading::is_heading::<N>(delimiter, &cells) {
            return row.map(Some);
        }
        self.headings += 1;
        at_most(self.headings, LIST_HEADINGS, "lines of text before the first row")?;
        let note = Place::Line(line).error(format!("{} is skipped as a heading", quoted(text)));
        match Columns::of_header(delimiter, &cells)? {
            Some(it) => (self.columns, self.may_be_prose, self.doubted) = (Some(it), delimiter == b' ', Some(note)),
            None => self.titles.push(note),
        }
        Ok(None)
    }

    /// What follows a `#` at the start of a line may name the columns, as NumPy writes them. It may also be a row after
    /// all, whose first cell is a label such as `#ff0000`, or a spreadsheet's `#N/A` in any language.
    fn comment(&mut self, comment: &str) -> Result<(), String> {
        let delimiter = cells::delimiter_of(comment);
        let cells = cells::split(comment, delimiter);
        if let [first, rest @ ..] = &cells[..]
            && (delimiter != b' ' || first.contains(['/', '!', '?']))
            && !comment.starts_with(char::is_whitespace)
            && rest.iter().any(|cell| cells::is_number(cell) || cell.starts_with('#'))
            && !(cells::is_number(first) && self.columns.as_ref().is_none_or(Columns::starts_with_number))
        {
            let line = quoted(format!("#{comment}"));
            return Err(format!("{line} may be a row or a comment; quote a label, or put a space after the #"));
        }
        // `# top left` says where the next row is, and names no columns.
        if !self.has_rows
            && !cells.iter().any(|cell| cell.eq_ignore_ascii_case("top"))
            && (self.columns.is_none() || self.may_be_prose)
            && let Some(columns) = Columns::of_header(delimiter, &cells)?
        {
            (self.columns, self.may_be_prose) = (Some(columns), true);
        }
        Ok(())
    }

    fn row(&mut self, text: &str, delimiter: u8, cells: &[&str]) -> Result<[f64; N], String> {
        let chosen = match &self.columns {
            Some(columns) if !columns.is_plain() => columns.select(cells)?,
            _ => cells::exactly(text, delimiter, cells)?,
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
