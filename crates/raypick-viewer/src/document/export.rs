//! Pins, measurements and the numbers of selected primitives, as CSV.

use std::io::{self, Write};

use raypick_io::{Cell, CsvWriter, Format, Model, Part, Topology};

use super::{Document, Figure, Note, Primitives};

/// The columns that every note has. Others follow, where any note has them.
const USUAL_COLUMNS: [&str; 6] = ["name", "x", "y", "z", "kind", "object"];

/// Angles are written to a millionth of a degree.
const DEGREES_ERROR: f64 = 5e-7;

impl Document {
    /// A row for each pin and measurement, under a header.
    pub(crate) fn notes_as_csv(&self) -> String {
        let rows: Vec<_> = self.notes().iter().map(|note| self.cells_of(note)).collect();
        let mut columns = USUAL_COLUMNS.map(str::to_owned).to_vec();
        for (column, _) in rows.iter().flatten() {
            if !columns.contains(column) {
                columns.push(column.clone());
            }
        }
        let write = || {
            let mut table = CsvWriter::new(Vec::new());
            table.row(columns.iter().map(String::as_str))?;
            for row in &rows {
                let cell = |column| row.iter().find(|(own, _)| own == column).map(|(_, cell)| cell.clone());
                table.row(columns.iter().map(cell))?;
            }
            table.finish()
        };
        String::from_utf8_lossy(&write().expect("memory can be written to")).into_owned()
    }

    fn cells_of<'a>(&'a self, note: &'a Note) -> Vec<(String, Cell<'a>)> {
        let (piece, primitive) = (note.anchors[0].piece, note.anchors[0].primitive);
        let texts = [("name", note.name.as_str()), ("kind", note.gauge.noun()), ("object", self.name_of(piece.node))];
        let mut cells = texts.map(|(column, text)| (column.to_owned(), Cell::from(text))).to_vec();
        let Some(figure) = self.figure_of(note) else { return cells };
        let mut lengths: Vec<_> = ["x", "y", "z"].into_iter().zip(figure.point().to_array()).collect();
        match figure {
            Figure::Pin(_) => {
                if let Some(primitive) = primitive {
                    let part = &self.model.parts_of(piece.node)[piece.part];
                    let numbers = NUMBER_COLUMNS.into_iter().zip(numbers_of(&self.model, piece.part, part, primitive));
                    cells.extend(numbers.filter_map(|(column, number)| Some((column.to_owned(), number?.into()))));
                    // The prefix keeps a file's own names apart from those of the other columns.
                    let values = part.properties_of(primitive);
                    cells.extend(values.map(|(name, value)| (format!("properties.{name}"), value.into())));
                }
            }
            Figure::Distance([from, to]) => {
                lengths.push(("length", from.distance(to)));
                lengths.extend(["dx", "dy", "dz"].into_iter().zip((to - from).to_array()));
            }
            Figure::Angle { degrees, .. } => {
                cells.push(("degrees".to_owned(), shortest(degrees, DEGREES_ERROR).into()))
            }
            Figure::Circle { radius, .. } => lengths.extend([("radius", radius), ("diameter", 2.0 * radius)]),
        }
        let rounding = note.anchors.iter().map(|anchor| self.rounding_of(anchor)).sum();
        cells
            .extend(lengths.into_iter().map(|(column, length)| (column.to_owned(), shortest(length, rounding).into())));
        cells
    }
}

/// A row for each primitive, with the file's own numbers.
pub fn write_numbers(out: &mut dyn Write, model: &Model, primitives: &Primitives) -> io::Result<()> {
    let mut table = CsvWriter::new(out);
    table.row(["object", "id", "kind"].into_iter().chain(NUMBER_COLUMNS))?;
    for ([node, index], numbers) in primitives.iter() {
        let part = &model.parts_of(node)[index];
        let start = [model.nodes[node].name.as_str().into(), node.into(), Cell::from(super::extent::noun_of(part))];
        for &primitive in numbers {
            table.row(start.iter().cloned().chain(numbers_of(model, index, part, primitive).map(Cell::from)))?;
        }
    }
    table.finish().map(drop)
}

const NUMBER_COLUMNS: [&str; 3] = ["part", "primitive", "face"];

/// The numbers that a hit's [`Location`](raypick_io::Location) would have, for a primitive of a mesh's `index`th part.
fn numbers_of(model: &Model, index: usize, part: &Part, primitive: u32) -> [Option<u32>; 3] {
    let in_file = part.primitive_in_file(primitive);
    let has_polygons = matches!(model.format, Format::Obj | Format::Ply) && part.topology == Topology::Triangles;
    let face = part.face_ids.as_ref().map_or(in_file, |faces| faces[primitive as usize]);
    [(model.format == Format::Gltf).then_some(index as u32), Some(in_file), has_polygons.then_some(face)]
}

/// The number with the fewest decimals that is within `error` of `value`. So a scan's 512345.678 comes back as it was
/// written, and not as 512345.67799997.
fn shortest(value: f64, error: f64) -> f64 {
    let error = error + 2.0 * f64::EPSILON * value.abs();
    let mut rounded = (0..17).filter_map(|decimals| format!("{value:.decimals$}").parse::<f64>().ok());
    rounded.find(|rounded| (rounded - value).abs() <= error).unwrap_or(value)
}
