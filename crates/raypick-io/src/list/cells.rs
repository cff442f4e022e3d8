//! From a line of a list to its cells.

use crate::text::quoted;

const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
const OPENING: [char; 2] = ['(', '['];
const CLOSING: [char; 2] = [')', ']'];

/// A line up to each `#` that could start a comment. One in quotes, or one that touches a word or a number, cannot.
pub(super) fn before_comments(line: &str) -> impl Iterator<Item = &str> {
    let searched = if line.contains('#') { line } else { "" };
    let starts = unquoted(searched).filter(|&(_, byte)| byte == b'#').map(|(at, _)| &line[..at]);
    starts.filter(|before| !before.ends_with(|last: char| last.is_alphanumeric() || last == '.'))
}

/// What parts a line's cells: a space, if it has nothing else.
pub(super) fn delimiter_of(line: &str) -> u8 {
    let mut has = [false; 3];
    for (_, byte) in unquoted(line) {
        has = [has[0] | (byte == b';'), has[1] | (byte == b'\t'), has[2] | (byte == b',')];
    }
    match has {
        [true, _, _] => b';',
        [_, true, _] if !line.contains(",\t") => b'\t',
        [_, _, true] => b',',
        _ => b' ',
    }
}

/// A line's cells, without their quotes and brackets.
pub(super) fn split(line: &str, delimiter: u8) -> Vec<&str> {
    let mut cells = Vec::with_capacity(8);
    let mut start = 0;
    for end in unquoted(line).filter(|&(_, byte)| byte == delimiter).map(|(at, _)| at).chain([line.len()]) {
        cells.push(bare(&line[start..end]));
        start = end + 1;
    }
    if delimiter == b' ' {
        cells.retain(|cell| !cell.is_empty());
    }
    cells
}

/// Whether a line ends within a cell that opened with a quote, as one with a line break in it does.
pub(super) fn ends_in_quotes(line: &str, delimiter: u8) -> bool {
    let (mut is_quoted, mut may_open) = (false, true);
    for byte in line.bytes() {
        // A doubled quote closes the cell, and opens it again.
        let counts = byte == b'"' && (is_quoted || may_open);
        is_quoted ^= counts;
        may_open = counts || byte == delimiter;
    }
    is_quoted
}

/// Whether a cell is a number, with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    cell.replace(',', ".").parse::<f64>().is_ok()
}

/// A quote that has no partner, as in `5" nail`, quotes nothing.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut is_quoted, are_paired) = (false, memchr::memchr_iter(b'"', line.as_bytes()).count().is_multiple_of(2));
    line.bytes().enumerate().filter(move |&(_, byte)| {
        is_quoted ^= are_paired && byte == b'"';
        !is_quoted
    })
}

fn bare(cell: &str) -> &str {
    if matches!(cell.as_bytes(), [b'0'..=b'9' | b'-', .., b'0'..=b'9']) {
        return cell;
    }
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\x1a' || QUOTES.contains(&c));
    // `(5)` is how a spreadsheet may write -5, so brackets are passed over only around several numbers.
    if cell.starts_with('(') && cell.ends_with(')') {
        return cell;
    }
    // A name such as `Height (m)` keeps the bracket that it opened.
    let cell = cell.trim_start_matches(OPENING);
    if cell.contains(OPENING) { cell } else { cell.trim_end_matches(CLOSING) }.trim()
}

/// The `N` cells of a row that has no others but padding.
pub(super) fn exactly<'a, const N: usize>(
    line: &'a str,
    delimiter: u8,
    cells: &[&'a str],
) -> Result<[&'a str; N], String> {
    let first = cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
    let end = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let cells = &cells[first..end];
    cells.try_into().ok().or_else(|| regrouped(line)).ok_or_else(|| {
        let meaning = match N {
            2 => " (x, y)",
            3 => " (x, y, z)",
            6 => " (origin, then direction)",
            _ => "",
        };
        let hint = if delimiter == b',' && cells.len() > N { "; beside decimal commas, use semicolons" } else { "" };
        format!("expected {N} numbers{meaning}, found {} in {}{hint}", cells.len(), quoted(line))
    })
}

/// The cells of a row such as `1,2,3  0,0,-1`: one separator throughout, but for another in the middle. A looser rule
/// would take a decimal comma for a separator in a row that lacks a number.
fn regrouped<const N: usize>(line: &str) -> Option<[&str; N]> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let is_edge = |c: char| c.is_whitespace() || QUOTES.contains(&c);
    let mut rest = line.trim_matches(is_edge);
    let mut cells = [""; N];
    let mut usual = None;
    for (index, cell) in cells.iter_mut().enumerate() {
        let (word, after) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        rest = after.trim_start_matches(is_gap);
        let gap = &after[..after.len() - rest.len()];
        let fits = match index + 1 {
            count if count == N => after.is_empty(),
            count if 2 * count == N => gap.trim().len() <= 1,
            _ => gap.trim().len() <= 1 && *usual.get_or_insert(gap.trim()) == gap.trim(),
        };
        *cell = Some(bare(word)).filter(|cell| fits && !cell.is_empty())?;
    }
    Some(cells)
}
