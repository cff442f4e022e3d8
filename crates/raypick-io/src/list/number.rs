//! The numbers of a list, with a decimal point or a decimal comma.

use super::cells::is_number;
use crate::text::quoted;

/// The decimal marks that a list has used beyond doubt.
#[derive(Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
    /// A decimal comma beside another delimiter, where it needs no quotes.
    bare_comma: bool,
    /// The first cell such as `1.400` that was read as having a decimal point, for lack of any sign to the contrary.
    presumed: Option<String>,
}

impl Marks {
    /// Whether a whole line reads as one number in the way that earlier rows were written.
    pub(super) fn is_decimal_comma_in(&self, line: &str) -> bool {
        self.bare_comma && is_number(line.trim())
    }

    /// The row with decimal points, if it can be read without [`parse`](Self::parse), which would learn nothing from it.
    #[inline]
    pub(super) fn with_points<'a>(&self, row: &'a [u8], delimiter: u8, room: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        if !self.comma {
            return (self.presumed.is_some() || !row.contains(&b'.')).then_some(row);
        } else if delimiter == b',' || row.contains(&b'.') {
            return None;
        }
        room.clear();
        room.extend(row.iter().map(|&byte| if byte == b',' { b'.' } else { byte }));
        Some(room)
    }

    pub(super) fn parse(&mut self, cell: &str, delimiter: u8) -> Result<f64, String> {
        let number = match fast_float2::parse::<f64, _>(cell) {
            Ok(_) if self.comma && !self.point && is_grouped(cell, '.') => return Err(ambiguous(cell)),
            Ok(number) => {
                if !self.point && cell.contains('.') {
                    self.point = !is_grouped(cell, '.');
                    self.presumed.get_or_insert_with(|| cell.to_owned());
                }
                Some(number)
            }
            Err(_) => fast_float2::parse(self.respell(&in_ascii(cell), delimiter)?).ok(),
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| match cell {
            "" => "expected a number, not an empty cell".into(),
            _ => format!("expected a finite number, not {}", quoted(cell)),
        })
    }

    /// The cell with a decimal point, and with no marks between thousands.
    fn respell(&mut self, cell: &str, delimiter: u8) -> Result<String, String> {
        let Some(last) = cell.rfind([',', '.']) else { return Ok(cell.to_owned()) };
        let (whole, fraction) = (&cell[..last], &cell[last + 1..]);
        let is_comma = cell[last..].starts_with(',');
        let between_thousands = if is_comma { '.' } else { ',' };
        if is_comma && is_grouped(cell, ',') {
            if !self.comma && (self.point || delimiter != b';') {
                return Err(ambiguous(cell));
            }
        } else if is_comma && !cell.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E')) {
            if let Some(earlier) = self.presumed.as_ref().filter(|_| !self.point) {
                return Err(format!("beside the decimal comma of {}, {}", quoted(cell), ambiguous(earlier)));
            }
            self.comma = true;
            self.bare_comma |= delimiter != b',';
        }
        Ok(if is_grouped(whole, between_thousands) {
            format!("{}.{fraction}", whole.replace(between_thousands, ""))
        } else {
            format!("{whole}.{fraction}")
        })
    }
}

/// Whether a cell holds a finite number in any spelling, and not text.
pub(super) fn holds_number(cell: &str) -> bool {
    let cell = in_ascii(cell);
    let has_groups = |(mark, decimal_mark)| is_grouped(cell.split(decimal_mark).next().unwrap_or_default(), mark);
    let ungrouped = [(',', '.'), ('.', ',')].into_iter().find(|&marks| has_groups(marks));
    cell.contains(|c: char| c.is_ascii_digit())
        && is_number(&ungrouped.map_or(cell.clone(), |(mark, _)| cell.replace(mark, "")))
}

/// The cell with a plain minus, and without the no-break spaces that some languages put between thousands.
fn in_ascii(cell: &str) -> String {
    let cell = cell.replace('−', "-");
    let whole = cell.split([',', '.']).next().unwrap_or_default();
    let space = ['\u{a0}', '\u{202f}'].into_iter().find(|&space| is_grouped(whole, space));
    space.map_or(cell.clone(), |space| cell.replace(space, ""))
}

/// Whether the text could be a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['-', '+']).split_once(mark) else { return false };
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

fn ambiguous(cell: &str) -> String {
    format!(
        "{} may have a decimal mark or one between thousands; write decimal points and no other marks",
        quoted(cell)
    )
}
