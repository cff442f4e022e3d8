//! The lines before a list's first row: titles, and the names of its columns.

use super::cells::is_number;

/// Whether a line that is no sound row is a heading, rather than a row with a slip in it.
pub(super) fn is_heading<const N: usize>(delimiter: u8, cells: &[&str]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let numbers = filled().filter(|cell| is_number(cell)).count();
    let has_word = filled().any(|cell| cell.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().count() > 2));
    let starts_with_text = filled().next().is_some_and(|cell| !cell.starts_with(|c| "0123456789+-−.(".contains(c)));
    let is_binary = filled().any(|cell| cell.contains('\0'));
    match numbers {
        _ if is_binary => false,
        0 => starts_with_text || has_word,
        _ => starts_with_text && has_word && numbers < N && (delimiter == b' ' || filled().count() != N),
    }
}

/// Whether a cell is a unit, as in the row that some programs write under a header.
fn is_unit(cell: &str) -> bool {
    const UNITS: &str = "px pixel pixels pt m mm cm km um µm in inch inches ft feet unit units \
        meter meters metre metres millimeter millimeters millimetre millimetres";
    let cell = cell.trim_matches(['(', ')', '[', ']']);
    UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(cell))
}

/// Which cell of a row holds each number, by a header's names.
pub(super) struct Columns<const N: usize> {
    pub(super) places: [usize; N],
    /// One for each cell. They are all empty if no header stands above the rows.
    pub(super) names: Vec<String>,
    pub(super) width: usize,
    pub(super) delimiter: u8,
}

impl<const N: usize> Columns<N> {
    /// Nothing for a title, or for names that leave the usual order standing.
    pub(super) fn of_header(delimiter: u8, names: &[&str]) -> Result<Option<Self>, String> {
        const JOINING: [&str; 10] = ["and", "are", "as", "for", "in", "is", "of", "or", "the", "then"];
        let are_words = delimiter == b' ';
        // Among words, names end where prose begins.
        let names = names.iter().copied().take_while(|name| !(are_words && JOINING.contains(&&plain(name)[..])));
        let is_bracketed = |name: &&str| are_words && name.starts_with('(') && name.ends_with(')');
        let names: &[&str] = &names.filter(|name| !is_bracketed(name)).collect::<Vec<_>>();
        let by_other_names =
            || Self::named(delimiter, names, if N == 3 { point_axis_named } else { picture_axis_named });
        if let Some(columns) = Self::named(delimiter, names, number_named).or_else(by_other_names) {
            return Ok(Some(columns));
        }
        let numbers: Vec<_> = names.iter().map(|name| number_named(name).filter(|&number| number < N)).collect();
        // A name that stands in its own place too, as in `x,y,z,x,y,z`, casts no doubt.
        let is_misplaced = |&number: &usize| numbers.get(number) != Some(&Some(number));
        let has_direction = numbers.iter().flatten().any(|&number| number >= 3);
        let is_misordered =
            (!are_words || names.iter().all(|name| is_coordinate(name))) && numbers.iter().flatten().any(is_misplaced);
        if N == 6 && !has_direction && names.iter().filter(|name| names_an_end(name)).count() >= 3 {
            Err("the header names two points, but a ray is an origin and a direction".into())
        } else if names.len() == N && (is_misordered || names.chunks(3).any(are_shuffled)) {
            Err(Self::doubt())
        } else {
            Ok(None)
        }
    }

    /// The same for a comment, which is more often prose. So it is refused only if it holds nothing but coordinates.
    pub(super) fn of_comment(delimiter: u8, names: &[&str]) -> Result<Option<Self>, String> {
        match Self::of_header(delimiter, names) {
            // `# top left` says where the next row is.
            Ok(Some(_)) if names.iter().any(|name| plain(name) == "top") => Ok(None),
            Err(_) if !names.iter().all(|name| is_coordinate(name)) => Ok(None),
            outcome => outcome,
        }
    }

    /// Whether a comment's names are those of the columns, given the cells of the first row.
    pub(super) fn fit(&self, cells: &[&str]) -> Result<bool, String> {
        let fits = self.width == N || Some(self.width) == width_of(cells);
        if !fits && self.come_first() && !self.places.is_sorted() { Err(Self::doubt()) } else { Ok(fits) }
    }

    /// Whether a line under these names is more of the header: units for them, or other names.
    pub(super) fn is_continued_by(&self, delimiter: u8, cells: &[&str]) -> bool {
        let under = || self.places.iter().map(|&place| cells.get(place).copied().unwrap_or_default());
        let are_units = under().any(is_unit) && !under().any(is_number);
        are_units || Self::of_header(delimiter, cells).is_ok_and(|columns| columns.is_some())
    }

    fn doubt() -> String {
        let known = match N {
            6 => "ox, oy, oz, dx, dy and dz",
            3 => "x, y and z",
            _ => "x and y",
        };
        format!("the header leaves the order of the columns in doubt; name them {known}")
    }

    /// Whether the numbers come before all other cells.
    fn come_first(&self) -> bool {
        self.places.iter().all(|&place| place < N)
    }

    /// Whether the first cell of a row holds one of its numbers.
    pub(super) fn starts_with_number(&self) -> bool {
        self.places.contains(&0)
    }

    /// Nothing unless each number is named exactly once.
    fn named(delimiter: u8, names: &[&str], number_named: fn(&str) -> Option<usize>) -> Option<Self> {
        let mut places = [usize::MAX; N];
        for (cell, name) in names.iter().enumerate() {
            if let Some(place) = number_named(name).and_then(|number| places.get_mut(number))
                && std::mem::replace(place, cell) != usize::MAX
            {
                return None;
            }
        }
        let width = width_of(names)?;
        (!places.contains(&usize::MAX)).then(|| {
            let names = names[..width].iter().map(|name| name.trim_start_matches(['/', '#', '%', ' ']).to_owned());
            Self { places, names: names.collect(), width, delimiter }
        })
    }

    /// The columns of a row with no header, whose numbers come first.
    pub(super) fn unnamed(delimiter: u8, cells: &[&str]) -> Self {
        let (first, width) = (cells.iter().take_while(|cell| cell.is_empty()).count(), width_of(cells).unwrap_or(0));
        Self { places: std::array::from_fn(|axis| first + axis), names: vec![String::new(); width], width, delimiter }
    }

    /// Whether the names say nothing new.
    pub(super) fn is_plain(&self) -> bool {
        self.width == N && self.places.is_sorted()
    }

    pub(super) fn select<'a>(&self, cells: &[&'a str]) -> Result<[&'a str; N], String> {
        // A short row does not say which of its cells is missing, so it may lack only what follows the numbers.
        let least = if self.come_first() { N } else { self.width };
        if cells.len() < least || cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            let above = if self.names.iter().all(String::is_empty) { "first row" } else { "header" };
            return Err(format!("the {above} has {} columns, and this row has {}", self.width, cells.len()));
        }
        Ok(self.places.map(|place| cells[place]))
    }
}

/// How many cells there are, up to the last that is not empty.
fn width_of(cells: &[&str]) -> Option<usize> {
    cells.iter().rposition(|cell| !cell.is_empty()).map(|last| last + 1)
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

/// The names that surveys and 3D software give to a point's x, y and z.
fn point_axis_named(name: &str) -> Option<usize> {
    const POINTS: [&str; 10] =
        ["", "point", "points", "vertex", "coord", "coordinate", "location", "center", "centre", "world"];
    match plain(name).as_str() {
        "easting" | "east" | "points0" => Some(0),
        "northing" | "north" | "points1" => Some(1),
        "elevation" | "elev" | "height" | "points2" => Some(2),
        _ => axis_and_vector(name).filter(|(_, vector)| POINTS.contains(&&vector[..])).map(|(axis, _)| axis),
    }
}

/// Whether a name is surely that of a coordinate, and not a word such as `only`.
fn is_coordinate(name: &str) -> bool {
    number_named(name).is_some() || names_an_end(name) || axis_and_vector(name).is_some_and(|(_, rest)| rest.len() < 2)
}

/// Whether a name is that of a second point, as `target_x` and `x2` are.
fn names_an_end(name: &str) -> bool {
    const ENDS: [&str; 11] = ["t", "to", "target", "lookat", "end", "dest", "b", "1", "2", "p1", "p2"];
    axis_and_vector(name).is_some_and(|(_, vector)| ENDS.contains(&&vector[..]))
}

/// Whether names that differ in their axis alone, as `pageY` and `pageX` do, are out of order.
fn are_shuffled(names: &[&str]) -> bool {
    let names: Vec<_> = names.iter().map(|name| plain(name).into_bytes()).collect();
    let letters_at = |at| names.iter().map(|name| name.get(at).copied()).collect::<Vec<_>>();
    let longest = names.iter().map(Vec::len).max().unwrap_or(0);
    let mut differences = (0..longest).map(letters_at).filter(|letters| letters.iter().any(|&it| it != letters[0]));
    let (Some(axes), None) = (differences.next(), differences.next()) else { return false };
    axes.iter().all(|axis| matches!(axis, Some(b'x'..=b'z'))) && !axes.is_sorted()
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
