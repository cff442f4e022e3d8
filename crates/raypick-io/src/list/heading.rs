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
    /// Nothing for a title, or for names that leave the usual order standing.
    pub(super) fn of_header(delimiter: u8, names: &[&str]) -> Result<Option<Self>, String> {
        let in_picture = || Self::named(names, picture_axis_named);
        if let Some(columns) = Self::named(names, number_named).or_else(in_picture) {
            return Ok(Some(columns));
        }
        let numbers: Vec<_> = names.iter().map(|name| number_named(name)).collect();
        // A name that stands in its own place too, as in `x,y,z,x,y,z`, casts no doubt.
        let is_misplaced = |&number: &usize| numbers.get(number) != Some(&Some(number));
        let has_direction = numbers.iter().flatten().any(|&number| number >= 3);
        if N == 6 && !has_direction && names.iter().filter(|name| names_an_end(name)).count() >= 3 {
            Err("the header names two points, but a ray is an origin and a direction".into())
        } else if delimiter != b' ' && names.len() == N && numbers.iter().flatten().any(is_misplaced) {
            let known = if N == 6 { "ox, oy, oz, dx, dy and dz" } else { "x and y" };
            Err(format!("the header leaves the order of the columns in doubt; name them {known}"))
        } else {
            Ok(None)
        }
    }

    /// Nothing unless each number is named exactly once.
    fn named(names: &[&str], number_named: fn(&str) -> Option<usize>) -> Option<Self> {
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
    let (axis, vector) = axis_and_vector(name)?;
    match vector.trim_start_matches("ray") {
        "" | "o" | "origin" | "start" | "from" | "source" | "eye" | "p" | "pos" | "position" => Some(axis),
        "pixel" | "pointer" | "mouse" | "screen" | "client" => Some(axis),
        "d" | "dir" | "direction" => Some(3 + axis),
        _ => None,
    }
}

/// The names that image software gives to x and y.
fn picture_axis_named(name: &str) -> Option<usize> {
    match plain(name).as_str() {
        "u" | "col" | "column" | "left" => Some(0),
        "v" | "row" | "top" => Some(1),
        _ => None,
    }
}

/// Whether a name is that of a second point, as `target_x` and `x2` are.
fn names_an_end(name: &str) -> bool {
    axis_and_vector(name).is_some_and(|(_, vector)| matches!(&vector[..], "t" | "to" | "target" | "end" | "1" | "2"))
}

fn axis_and_vector(name: &str) -> Option<(usize, String)> {
    let name = plain(name);
    ['x', 'y', 'z'].iter().enumerate().find_map(|(axis, &letter)| {
        let vector = name.strip_suffix(letter).or_else(|| name.strip_prefix(letter))?;
        Some((axis, vector.to_owned()))
    })
}

/// A name without its unit, capitals and punctuation.
fn plain(name: &str) -> String {
    name.split(['(', '[']).next().unwrap_or_default().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
