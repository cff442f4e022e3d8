//! The corners of faces, lines and points: `v`, `v/vt`, `v//vn` or `v/vt/vn`.

use super::{Document, NONE};
use crate::source::{Context, Words};
use crate::{Error, Place};

const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// For each list, the highest number that ran ahead of it, and the line that held that number.
#[derive(Default)]
pub(super) struct Ahead([(u64, u64); 3]);

impl Document {
    pub(super) fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// Reads one corner, as indices from zero.
    #[inline(always)]
    pub(super) fn corner(&self, words: &mut Words, line: u64, ahead: &mut Ahead) -> Result<[u32; 3], String> {
        let mut text = words.0;
        let mut corner = [NONE; 3];
        for (list, count) in self.counts().into_iter().enumerate() {
            let (is_relative, number) = integer(&mut text);
            if number > 0 && is_relative {
                let index = (count as u64)
                    .checked_sub(number)
                    .ok_or_else(|| format!("{} -{number} is out of range: {count} come before it", LISTS[list]))?;
                corner[list] = index as u32;
            } else if number > 0 {
                if number > count as u64 && number > ahead.0[list].0 {
                    ahead.0[list] = (number, line);
                }
                corner[list] = (number - 1).min(u64::from(NONE - 1)) as u32;
            }
            let [b'/', rest @ ..] = text else { break };
            text = rest;
        }
        let ends_here = text.first().is_none_or(|&next| next.is_ascii_whitespace() || next == b'#');
        if corner[0] == NONE || !ends_here {
            return Err(words.expected("a vertex's number, counted from 1"));
        }
        words.0 = text;
        Ok(corner)
    }

    #[inline]
    pub(super) fn push_corner(&mut self, corner: [u32; 3]) {
        let before = self.corners[0].len();
        self.corners[0].push(corner[0]);
        for list in [1, 2] {
            if corner[list] != NONE {
                self.corners[list].resize(before, NONE);
                self.corners[list].push(corner[list]);
            }
        }
    }

    /// Refuses numbers that the lists never caught up with.
    pub(super) fn check_ranges(&mut self, ahead: &Ahead, context: &mut Context) -> Result<(), Error> {
        for (list, count) in self.counts().into_iter().enumerate() {
            let (number, line) = ahead.0[list];
            if number > count as u64 {
                let name = LISTS[list];
                let cause = format!("{name} {number} is out of range: the file has {count}");
                if list == 0 || count > 0 {
                    return Err(Place::Line(line).error(cause));
                }
                // Exporters that leave out a whole list often leave its numbers in the faces.
                context.warn(format!("line {line}: {cause}"));
                self.corners[list].clear();
            }
        }
        Ok(())
    }
}

/// Whether a minus sign comes first, and the digits after it; zero if there are none.
#[inline]
fn integer(text: &mut &[u8]) -> (bool, u64) {
    let is_negative = text.first() == Some(&b'-');
    if let [b'-' | b'+', rest @ ..] = text {
        *text = rest;
    }
    let mut number = 0_u64;
    while let [digit @ b'0'..=b'9', rest @ ..] = text
        && number < 1 << 59
    {
        number = number * 10 + u64::from(digit - b'0');
        *text = rest;
    }
    (is_negative, number)
}
