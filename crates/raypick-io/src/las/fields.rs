//! The fields of a point that become its properties: those of its format, and its extra bytes.

use las::PointData;

use super::header::{Header, text};
use crate::Values;
use crate::source::{Context, Scalar};

type Reader = fn(&PointData, &mut Values);

pub(super) enum Field {
    Standard(Reader),
    Extra {
        /// Where in a record it starts.
        place: usize,
        scalar: Scalar,
        /// The stored number that means that a point has no value.
        absent: Option<f64>,
        scale: f64,
        offset: f64,
    },
}

impl Field {
    /// Adds its value in each of the records.
    pub(super) fn read(&self, records: &PointData, values: &mut Values) {
        match *self {
            Self::Standard(read) => read(records, values),
            Self::Extra { place, scalar, absent, scale, offset } => {
                let stored = each_record(records).map(|record| scalar.decode(&record[place..], false));
                values.extend(
                    stored.map(|number| if Some(number) == absent { f64::NAN } else { number * scale + offset }),
                );
            }
        }
    }
}

/// Each field of a file, with its name.
pub(super) fn of(header: &Header, context: &mut Context) -> Vec<(String, Field)> {
    let standard: [(&str, bool, Reader); 13] = [
        ("intensity", true, |from, to| to.extend(from.intensity().map(f64::from))),
        ("classification", true, |from, to| to.extend(from.classification().map(f64::from))),
        ("return_number", true, |from, to| to.extend(from.return_number().map(f64::from))),
        ("number_of_returns", true, |from, to| to.extend(from.number_of_returns().map(f64::from))),
        ("withheld", true, withheld),
        ("scan_angle", true, scan_angle),
        ("user_data", true, |from, to| to.extend(from.user_data().map(f64::from))),
        ("point_source_id", true, |from, to| to.extend(from.point_source_id().map(f64::from))),
        ("gps_time", header.format.has_gps_time, |from, to| to.extend(from.gps_time().into_iter().flatten())),
        ("red", header.format.has_color, |from, to| to.extend(colors(from).map(|color| f64::from(color.0)))),
        ("green", header.format.has_color, |from, to| to.extend(colors(from).map(|color| f64::from(color.1)))),
        ("blue", header.format.has_color, |from, to| to.extend(colors(from).map(|color| f64::from(color.2)))),
        ("nir", header.format.has_nir, |from, to| to.extend(from.nir().into_iter().flatten().map(f64::from))),
    ];
    let standard = standard.into_iter().filter(|&(_, is_present, _)| is_present);
    let extra = extra_fields(header).unwrap_or_else(|| {
        context.warn("the extra bytes are left out: their description does not fit the points");
        Vec::new()
    });
    standard.map(|(name, _, read)| (name.to_owned(), Field::Standard(read))).chain(extra).collect()
}

fn each_record(records: &PointData) -> impl Iterator<Item = &[u8]> {
    records.raw_bytes().chunks_exact(records.record_len())
}

fn colors(records: &PointData) -> impl Iterator<Item = (u16, u16, u16)> {
    records.rgb().into_iter().flatten()
}

/// In degrees. From point format 6 on they go in steps of 0.006, which the decoder rounds to a float.
fn scan_angle(records: &PointData, values: &mut Values) {
    let thousandths = records.scan_angle_degrees().map(|degrees| (degrees * 1e3 + 0.5_f32.copysign(degrees)) as i32);
    values.extend(thousandths.map(|thousandths| f64::from(thousandths) / 1e3));
}

fn withheld(records: &PointData, values: &mut Values) {
    const FLAGS: usize = 15;
    let bit = if records.format().is_extended { 2 } else { 7 };
    values.extend(each_record(records).map(|record| f64::from(record[FLAGS] >> bit & 1)));
}

/// The fields that the Extra Bytes record describes, in 192 bytes each. Nothing if they do not fit in a point.
fn extra_fields(header: &Header) -> Option<Vec<(String, Field)>> {
    use Scalar::*;
    // The types from 11 on are pairs of these, and then triples.
    const TYPES: [Scalar; 10] = [U8, I8, U16, I16, U32, I32, U64, I64, F32, F64];
    let (descriptions, _) = header.note("LASF_Spec", 4).unwrap_or_default().as_chunks::<192>();
    let (mut fields, mut place) = (Vec::new(), header.record_size - usize::from(header.format.extra_bytes));
    for description in descriptions {
        let (options, name) = (description[3], text(&description[4..36]));
        let Some(kind) = usize::from(description[2]).checked_sub(1) else {
            // Bytes of no type, whose count stands in place of the options.
            place += usize::from(options);
            continue;
        };
        let (scalar, width) = (TYPES[kind % 10], Some(kind / 10 + 1).filter(|&width| width <= 3)?);
        let widened = match scalar {
            U8 | U16 | U32 | U64 => U64,
            I8 | I16 | I32 | I64 => I64,
            F32 | F64 => F64,
        };
        for member in 0..width {
            let option = |bit: u8, start: usize, stored: Scalar| {
                (options >> bit & 1 == 1).then(|| stored.decode(&description[start + 8 * member..], false))
            };
            let (scale, offset) = (option(3, 112, F64).unwrap_or(1.0), option(4, 136, F64).unwrap_or(0.0));
            let name = if width == 1 { name.clone() } else { format!("{name}[{member}]") };
            fields.push((name, Field::Extra { place, scalar, absent: option(0, 40, widened), scale, offset }));
            place += scalar.size();
        }
    }
    (place <= header.record_size).then_some(fields)
}
