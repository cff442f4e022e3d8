//! The rows of a PLY element, in any of the three encodings.

use super::header::{Element, Encoding, Scalar};
use crate::source::{Input, Words};
use crate::{Error, Place};

/// Small enough that a batch and its columns stay in the cache.
const BATCH_BYTES: usize = 1 << 13;

/// The numbers of one row. Doubles hold every index and coordinate exactly.
pub(super) struct Row {
    /// For each property its value, or for a list its length.
    pub(super) values: Vec<f64>,
    /// For each property that is a list, its items.
    pub(super) lists: Vec<Vec<f64>>,
}

pub(super) struct Rows<'a> {
    pub(super) input: Input<'a>,
    pub(super) encoding: Encoding,
}

impl Rows<'_> {
    /// Calls `each` with the next `count` rows.
    #[inline]
    pub(super) fn read(
        &mut self,
        element: &Element,
        count: usize,
        mut each: impl FnMut(&Row) -> Result<(), String>,
    ) -> Result<(), Error> {
        let width = element.properties.len();
        let mut row = Row { values: vec![0.0; width], lists: vec![Vec::new(); width] };
        for _ in 0..if width == 0 { 0 } else { count } {
            if self.encoding == Encoding::Text {
                self.text_row(element, &mut row)?;
                each(&row).map_err(|cause| self.input.error(cause))?;
            } else {
                let offset = self.input.offset();
                self.binary_row(element, &mut row)?;
                each(&row).map_err(|cause| Place::Byte(offset).error(cause))?;
            }
        }
        Ok(())
    }

    /// Calls `each` with all the rows, a batch at a time, as a column for each property. Only the `wanted` ones are
    /// filled. A scan's rows are all of one size, so each of its columns is one tight loop.
    pub(super) fn read_columns(
        &mut self,
        element: &Element,
        wanted: &[usize],
        mut each: impl FnMut(&[Vec<f64>]),
    ) -> Result<(), Error> {
        let properties = &element.properties;
        let size_of_first = |count: usize| properties[..count].iter().map(|property| property.scalar.size()).sum();
        let is_fixed = self.encoding != Encoding::Text && properties.iter().all(|property| property.length.is_none());
        let size: usize = size_of_first(properties.len());
        let per_batch = (BATCH_BYTES / size.max(1)).max(1);
        let mut columns = vec![Vec::new(); properties.len()];
        for done in (0..element.count).step_by(per_batch) {
            let count = per_batch.min(element.count - done);
            wanted.iter().for_each(|&index| columns[index].clear());
            if is_fixed {
                let bytes = self.input.take(count * size)?;
                for &index in wanted {
                    let cells = bytes[size_of_first(index)..].chunks(size);
                    decode_all(cells, properties[index].scalar, self.encoding, &mut columns[index]);
                }
            } else {
                self.read(element, count, |row| {
                    wanted.iter().for_each(|&index| columns[index].push(row.values[index]));
                    Ok(())
                })?;
            }
            each(&columns);
        }
        Ok(())
    }

    /// Where the file goes on, if it does. Line breaks at its end do not count.
    pub(super) fn leftover(&mut self) -> Result<Option<Place>, Error> {
        if self.encoding != Encoding::Text {
            let has_more = !self.input.peek(16)?.iter().all(|byte| matches!(byte, b'\r' | b'\n'));
            return Ok(has_more.then(|| Place::Byte(self.input.offset())));
        }
        while let Some(line) = self.input.line()? {
            if !Words(line).at_end() {
                return Ok(Some(Place::Line(self.input.line_number())));
            }
        }
        Ok(None)
    }

    /// A row is a line. Some exporters write more numbers on it than they declare.
    fn text_row(&mut self, element: &Element, row: &mut Row) -> Result<(), Error> {
        while let Some(line) = self.input.line()? {
            let mut words = Words(line);
            if !words.at_end() {
                return parse_row(words, element, row).map_err(|cause| self.input.error(cause));
            }
        }
        let name = String::from_utf8_lossy(&element.name);
        let count = element.count;
        Err(self.input.error(format!("the file is cut short: it declares {count} rows of {name}")))
    }

    #[inline]
    fn binary_row(&mut self, element: &Element, row: &mut Row) -> Result<(), Error> {
        let encoding = self.encoding;
        for (index, property) in element.properties.iter().enumerate() {
            let first = property.length.unwrap_or(property.scalar);
            let value = decode(self.input.take(first.size())?, first, encoding);
            row.values[index] = value;
            if property.length.is_some() {
                let offset = self.input.offset();
                let length = length_of(value).map_err(|cause| Place::Byte(offset).error(cause))?;
                let size = property.scalar.size();
                let items = self.input.take(length.saturating_mul(size))?.chunks_exact(size);
                row.lists[index].clear();
                decode_all(items, property.scalar, encoding, &mut row.lists[index]);
            }
        }
        Ok(())
    }
}

fn parse_row(mut words: Words, element: &Element, row: &mut Row) -> Result<(), String> {
    for (index, property) in element.properties.iter().enumerate() {
        row.values[index] = words.number()?;
        if property.length.is_some() {
            row.lists[index].clear();
            for _ in 0..length_of(row.values[index])? {
                row.lists[index].push(words.number()?);
            }
        }
    }
    Ok(())
}

#[inline]
fn length_of(value: f64) -> Result<usize, String> {
    let length = value as u32;
    if f64::from(length) != value {
        return Err(format!("{value} is not the length of a list"));
    }
    Ok(length as usize)
}

/// Asks for the type once, where it is one of the usual ones, and not again for each number.
#[inline]
fn decode_all<'a>(cells: impl Iterator<Item = &'a [u8]>, scalar: Scalar, encoding: Encoding, numbers: &mut Vec<f64>) {
    match scalar {
        Scalar::F32 => numbers.extend(cells.map(|cell| decode(cell, Scalar::F32, encoding))),
        Scalar::I32 => numbers.extend(cells.map(|cell| decode(cell, Scalar::I32, encoding))),
        Scalar::U8 => numbers.extend(cells.map(|cell| decode(cell, Scalar::U8, encoding))),
        _ => numbers.extend(cells.map(|cell| decode(cell, scalar, encoding))),
    }
}

/// The number at the start of `bytes`.
#[inline(always)]
fn decode(bytes: &[u8], scalar: Scalar, encoding: Encoding) -> f64 {
    scalar.decode(bytes, encoding == Encoding::BigEndian)
}
