//! XYZ and PTS: a point on each line of text, in any form that a list may have, and with any further columns.

use std::io::Read;

use crate::geometry::add_cloud;
use crate::limits::{LIST_LINE, VERTICES, at_most};
use crate::list::{Layout, Table};
use crate::source::{Columns, Context, Input, decoded};
use crate::text::quoted;
use crate::{Column, Error, Format, Per, Place};

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let mut input = Input::new(decoded(reader)).with_longest_line(LIST_LINE);
    let (mut table, mut points, mut columns) = (Table::default(), Vec::new(), None::<Columns<usize>>);
    let (mut count, mut first_cells) = (None, FirstCells::default());
    while let (number, Some(line)) = (input.line_number() + 1, input.line()?) {
        let refuse = |cause| Place::Line(number).error(cause);
        let whole_row;
        let line = if table.goes_on(line) {
            whole_row = table.whole_row(String::from_utf8_lossy(line).into_owned(), &mut input)?;
            whole_row.as_bytes()
        } else {
            line
        };
        if let Some(stated) = count_in(line).filter(|_| points.is_empty() || context.model.format == Format::Pts) {
            check(count.replace(Count { line: number, stated, before: points.len() }), points.len(), context)?;
        } else if is_invalid_point(line) {
            points.push([f64::NAN; 3]);
            columns.iter_mut().flat_map(Columns::each).for_each(|(_, values)| values.push(f64::NAN));
        } else if let Some((layout, cells)) = table.line(line, number).map_err(refuse)? {
            let columns = columns.get_or_insert_with(|| further_columns(layout, points.len(), context));
            columns.each().for_each(|(&cell, values)| values.push(cells[cell]));
            points.push(layout.places.map(|place| cells[place]));
            first_cells.add(layout, cells);
        }
    }
    check(count, points.len(), context)?;
    let refuse = |cause: &str| Place::File.error(cause);
    at_most(points.len(), VERTICES, "points").map_err(|cause| refuse(&cause))?;
    let columns = columns.ok_or_else(|| refuse("no line holds a point: three numbers, for x, y and z"))?;
    first_cells.refuse_point_numbers().map_err(refuse)?;
    table.titles().iter().for_each(|title| context.warn(title.to_string()));

    let mut properties = columns.finish(Per::Vertex);
    properties.retain(|column| {
        let has_numbers = column.values.iter().any(f64::is_finite);
        if !has_numbers {
            context.warn(format!("{} is left out: it holds no numbers", quoted(&column.name)));
        }
        has_numbers
    });
    let channels = color_columns(&properties, context.model.format);
    add_cloud(&points, properties, channels, context)
}

/// A line that says how many points follow. PTS has one for each scan.
struct Count {
    line: u64,
    stated: usize,
    /// How many points came before it.
    before: usize,
}

#[inline]
fn count_in(line: &[u8]) -> Option<usize> {
    let line = line.trim_ascii_start();
    let (digits, padding) = line.split_at(line.iter().take_while(|byte| byte.is_ascii_digit()).count());
    padding.iter().all(|byte| b" \t,;".contains(byte)).then(|| str::from_utf8(digits).ok()?.parse().ok())?
}

fn check(count: Option<Count>, points: usize, context: &mut Context) -> Result<(), Error> {
    let Some(Count { line, stated, before }) = count.filter(|count| count.stated != points - count.before) else {
        return Ok(());
    };
    let mismatch = format!("this line counts {stated} points, but {} follow it", points - before);
    if points - before < stated {
        return Err(Place::Line(line).error(format!("{mismatch}: the file is cut short, or the count is wrong")));
    }
    context.warn(Place::Line(line).error(format!("{mismatch}; all are read")).to_string());
    Ok(())
}

/// A depth camera writes `nan nan nan` where it saw nothing. Such a point keeps its number, and is never picked.
#[inline]
fn is_invalid_point(line: &[u8]) -> bool {
    let words = line.split(|byte| b" \t,;".contains(byte)).filter(|word| !word.is_empty()).take(3);
    matches!(line.trim_ascii_start(), [b'n' | b'N', ..])
        && words.filter(|word| word.eq_ignore_ascii_case(b"nan")).count() == 3
}

/// A column for each cell but x, y and z. It starts with no value for each of the `invalid` points before the first row.
fn further_columns(layout: &Layout, invalid: usize, context: &mut Context) -> Columns<usize> {
    const OF_PTS: [&str; 4] = ["intensity", "red", "green", "blue"];
    let is_bare_pts = context.model.format == Format::Pts && !layout.is_named();
    let first = if layout.is_named() { 0 } else { layout.places[0] };
    let further = (first..layout.names.len()).filter(|cell| !layout.places.contains(cell));
    let known = match further.clone().count() {
        1 | 4.. if is_bare_pts => &OF_PTS[..],
        3 if is_bare_pts => &OF_PTS[1..],
        _ => &[],
    };
    let named = further.enumerate().map(|(index, cell)| match (&layout.names[cell][..], known.get(index)) {
        ("", None) => (format!("column_{}", cell + 1), cell),
        ("", Some(&name)) | (name, _) => (name.to_owned(), cell),
    });
    let mut columns = Columns::new(named, context);
    columns.each().for_each(|(_, values)| values.extend(std::iter::repeat_n(f64::NAN, invalid)));
    columns
}

/// The columns that are named as red, green and blue. With no header, three columns of bytes are taken for those.
fn color_columns(columns: &[Column], format: Format) -> Option<[usize; 3]> {
    let is_named = |column: &Column, names: [&str; 3]| names.iter().any(|name| column.name.eq_ignore_ascii_case(name));
    let names = [["red", "r", "rf"], ["green", "g", "gf"], ["blue", "b", "bf"]];
    if let [Some(red), Some(green), Some(blue)] = names.map(|names| columns.iter().position(|it| is_named(it, names))) {
        return Some([red, green, blue]);
    }
    let holds_bytes = |column: &Column| {
        let mut values = column.values.iter().filter(|value| !value.is_nan()).peekable();
        column.name.starts_with("column_") && values.peek().is_some() && values.all(|it| f64::from(it as u8) == it)
    };
    // Of four columns, the first is usually an intensity.
    let starts = if columns.len() == 4 { [1, 0] } else { [0, 3] };
    let is_bright = |column: &Column| column.values.iter().any(|value| value > 1.0);
    let is_color = |run: &[Column]| format == Format::Xyz && run.iter().all(holds_bytes) && run.iter().any(is_bright);
    let first = starts.into_iter().find(|&start| columns.get(start..start + 3).is_some_and(is_color))?;
    Some([first, first + 1, first + 2])
}

/// What the first four cells of a file with no header have held. Surveyors' lists start each row with a point's number,
/// and then give its northing and easting in either order.
#[derive(Default)]
struct FirstCells {
    rows: usize,
    last: f64,
    /// Whether the first has been anything but whole numbers that rise.
    is_coordinate: bool,
    has_fractions: [bool; 3],
}

impl FirstCells {
    #[inline]
    fn add(&mut self, layout: &Layout, cells: &[f64]) {
        match cells[layout.places[0]..] {
            _ if self.is_coordinate => {}
            [first, a, b, c, ..]
                if !layout.is_named() && first.fract() == 0.0 && (self.rows == 0 || first > self.last) =>
            {
                (self.rows, self.last) = (self.rows + 1, first);
                self.has_fractions.iter_mut().zip([a, b, c]).for_each(|(has, cell)| *has |= cell.fract().abs() > 0.0);
            }
            _ => self.is_coordinate = true,
        }
    }

    fn refuse_point_numbers(&self) -> Result<(), &'static str> {
        if self.rows > 1 && !self.is_coordinate && self.has_fractions == [true; 3] {
            return Err("the first column may be x or the points' numbers; add a header that names the columns, \
                such as `id,x,y,z`, `id,northing,easting,elevation` or `x,y,z,intensity`");
        }
        Ok(())
    }
}
