//! The lines before a list's first row: titles, and the names of its columns.

/// Whether a line that is no sound row is a heading, rather than a row with a slip in it.
pub(super) fn is_heading<const N: usize>(delimiter: u8, cells: &[&str]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let numbers = filled().filter(|cell| cell.replace(',', ".").parse::<f64>().is_ok()).count();
    let has_word = filled().any(|cell| cell.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().count() > 2));
    let starts_with_text = filled().next().is_some_and(|cell| !cell.starts_with(|c| "0123456789+-−.(".contains(c)));
    let is_binary = filled().any(|cell| cell.contains('\0'));
    match numbers {
        _ if is_binary => false,
        0 => starts_with_text || has_word,
        _ => starts_with_text && has_word && numbers < N && (delimiter == b' ' || filled().count() != N),
    }
}

/// Which cell of a row holds each number, by a header's names.
pub(super) struct Columns<const N: usize> {
    places: [usize; N],
    width: usize,
}

impl<const N: usize> Columns<N> {
    /// Nothing unless each number is named exactly once.
    pub(super) fn named(names: &[&str]) -> Option<Self> {
        let mut places = [usize::MAX; N];
        for (cell, name) in names.iter().enumerate() {
            if let Some(place) = number_named(name).and_then(|number| places.get_mut(number))
                && std::mem::replace(place, cell) != usize::MAX
            {
                return None;
            }
        }
        (!places.contains(&usize::MAX)).then_some(Self { places, width: names.len() })
    }

    /// Whether the names say nothing new.
    pub(super) fn is_plain(&self) -> bool {
        self.width == N && self.places.is_sorted()
    }

    pub(super) fn select<'a>(&self, cells: &[&'a str]) -> Result<[&'a str; N], String> {
        let is_short = self.places.iter().any(|&place| place >= cells.len());
        if is_short || cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(format!("the header has {} columns, and this row has {}", self.width, cells.len()));
        }
        Ok(self.places.map(|place| cells[place]))
    }
}

/// The place in a row of the number that a name such as `y`, `Origin X (mm)` or `dz` stands for.
fn number_named(name: &str) -> Option<usize> {
    let name = name.split(['(', '[']).next()?.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (axis, vector) = ['x', 'y', 'z'].iter().enumerate().find_map(|(axis, &letter)| {
        let vector = name.strip_suffix(letter).or_else(|| name.strip_prefix(letter))?;
        Some((axis, vector))
    })?;
    match vector {
        "" | "o" | "origin" | "p" | "pos" | "position" | "pixel" | "pointer" | "mouse" | "screen" => Some(axis),
        "d" | "dir" | "direction" => Some(3 + axis),
        _ => None,
    }
}
