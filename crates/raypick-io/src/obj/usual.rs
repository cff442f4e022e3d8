//! The lines that make up nearly all of a large file, read straight from the buffer with no search for their ends.
//!
//! Each function takes whole lines for as long as they are of the usual form, and leaves any other, sound or not, to
//! the general parser.

use super::{Document, NONE};

/// How many bytes and lines were read.
pub(super) type Taken = (usize, u64);

impl Document {
    /// Lines such as `v 1.5 2 3`.
    pub(super) fn usual_vertices(&mut self, text: &[u8]) -> Taken {
        take_lines(text, b'v', |mut rest| {
            let position = [number(&mut rest)?, number(&mut rest)?, number(&mut rest)?];
            let rest = next_line(rest)?;
            self.positions.push(position);
            Some(rest)
        })
    }

    /// Lines such as `f 1 2 3` or `f 1/1/1 2/2/2 3/3/3`, with `N` corners that name only what came before.
    pub(super) fn usual_faces<const N: usize>(&mut self, text: &[u8]) -> Taken {
        let [positions, uvs, normals] = self.counts();
        take_lines(text, b'f', |mut rest| {
            let mut face = [[NONE; N]; 3];
            #[expect(clippy::needless_range_loop, reason = "it indexes three lists")]
            for corner in 0..N {
                rest = rest.strip_prefix(b" ")?;
                face[0][corner] = index(&mut rest, positions)?;
                if let [b'/', after @ ..] = rest {
                    rest = after;
                    if !rest.starts_with(b"/") {
                        face[1][corner] = index(&mut rest, uvs)?;
                    }
                    if let [b'/', after @ ..] = rest {
                        rest = after;
                        face[2][corner] = index(&mut rest, normals)?;
                    }
                }
            }
            let rest = next_line(rest)?;
            let before = self.corners[0].len();
            for (list, indices) in self.corners.iter_mut().zip(face) {
                if indices.iter().any(|&index| index != NONE) {
                    list.resize(before, NONE);
                    list.extend_from_slice(&indices);
                }
            }
            Some(rest)
        })
    }
}

#[inline(always)]
fn take_lines<'a>(text: &'a [u8], keyword: u8, mut line: impl FnMut(&'a [u8]) -> Option<&'a [u8]>) -> Taken {
    let (mut rest, mut lines) = (text, 0);
    while let Some(next) = rest.strip_prefix(&[keyword]).and_then(&mut line) {
        rest = next;
        lines += 1;
    }
    (text.len() - rest.len(), lines)
}

#[inline(always)]
fn next_line(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\n', rest @ ..] | [b'\r' | b' ', b'\n', rest @ ..] | [b' ', b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// A space, then a number.
#[inline(always)]
fn number(text: &mut &[u8]) -> Option<f64> {
    const TENS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let start = text.strip_prefix(b" ")?;
    let is_negative = start.starts_with(b"-");
    let mut rest = &start[usize::from(is_negative)..];
    // Fourteen digits make an exact double, so one division rounds correctly (Clinger, 1990).
    if let Some((whole, _)) = digits(&mut rest)
        && let [b'.', after @ ..] = rest
        && let mut after = after
        && let Some((fraction, places)) = digits(&mut after)
        && after.first().is_some_and(u8::is_ascii_whitespace)
    {
        *text = after;
        let size = (f64::from(whole) * TENS[places] + f64::from(fraction)) / TENS[places];
        return Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63));
    }
    let (number, length) = fast_float2::parse_partial(start).ok()?;
    *text = &start[length..];
    Some(number)
}

/// A number from 1 to `count`, as an index from 0.
#[inline(always)]
fn index(text: &mut &[u8], count: usize) -> Option<u32> {
    let index = digits(text)?.0.checked_sub(1)?;
    ((index as usize) < count).then_some(index)
}

/// The value and the count of the next one to seven digits, all found at once within a word.
#[inline(always)]
fn digits(text: &mut &[u8]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH * u64::from(b'0'));
    // A byte above nine gets its top bit. A carry out of it spoils only the bytes after it.
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let count = others.trailing_zeros() as usize / 8;
    if count == 0 || count == 8 {
        return None;
    }
    *text = &text[count..];
    let ones = values << (64 - 8 * count);
    let pairs = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000) + (fours >> 32)) as u32, count))
}
