//! LAS and LAZ files, from the `las` crate's writer.

use std::io::Cursor;

use las::point::{Classification, Format};
use las::{Builder, Color, Point, Transform, Vector, Vlr, Writer};

/// A header in millimetres from `offset`, in the first version that has this point format.
pub fn header(format: u8, is_compressed: bool, offset: [f64; 3]) -> Builder {
    let mut header = Builder::from((1, [2, 2, 2, 2, 3, 3].get(usize::from(format)).copied().unwrap_or(4)));
    header.point_format = Format { is_compressed, ..Format::new(format).unwrap() };
    let [x, y, z] = offset.map(|offset| Transform { scale: 0.001, offset });
    header.transforms = Vector { x, y, z };
    header
}

/// A point with a value in each field that its format has.
pub fn point(format: &Format, [x, y, z]: [f64; 3], intensity: u16) -> Point {
    Point {
        x,
        y,
        z,
        intensity,
        classification: Classification::Building,
        return_number: 2,
        number_of_returns: 3,
        is_withheld: intensity % 2 == 1,
        is_key_point: true,
        scan_angle: if format.is_extended { -12.348 } else { -12.0 },
        user_data: 200,
        point_source_id: 40_000,
        gps_time: format.has_gps_time.then_some(123_456_789.123_456),
        color: format.has_color.then_some(Color::new(65_535, 32_896, 0)),
        nir: format.has_nir.then_some(777),
        waveform: format.has_waveform.then(Default::default),
        ..Point::default()
    }
}

pub fn file(header: Builder, points: impl IntoIterator<Item = Point>) -> Vec<u8> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), header.into_header().unwrap()).unwrap();
    points.into_iter().for_each(|point| writer.write_point(point).unwrap());
    writer.into_inner().unwrap().into_inner()
}

/// Three points, a quarter of a unit apart along x from (0.75, 0.25, 0).
pub fn three_points(format: u8, is_compressed: bool) -> Vec<u8> {
    let header = header(format, is_compressed, [0.0; 3]);
    let at = |step: u16| point(&header.point_format, [0.75 + 0.25 * f64::from(step), 0.25, 0.0], step);
    let points = [0, 1, 2].map(at);
    file(header, points)
}

/// Two points with extra bytes: `Height`, a 16-bit count of centimetres above 100, which the second lacks; a byte of no
/// type; and `Tree`, a 32-bit number.
pub fn with_extra_bytes(is_compressed: bool) -> Vec<u8> {
    let description = |kind: u8, options: u8, name: &str| {
        let mut bytes = [0; 192];
        (bytes[2], bytes[3]) = (kind, options);
        bytes[4..][..name.len()].copy_from_slice(name.as_bytes());
        for (place, number) in
            [(40, (-1_i64).to_le_bytes()), (112, 0.01_f64.to_le_bytes()), (136, 100_f64.to_le_bytes())]
        {
            bytes[place..][..8].copy_from_slice(&number);
        }
        bytes
    };
    let data = [description(4, 0b11001, "Height"), description(0, 1, ""), description(5, 0, "Tree")].concat();
    let mut header = header(6, is_compressed, [0.0; 3]);
    header.point_format.extra_bytes = 7;
    header.vlrs.push(Vlr { user_id: "LASF_Spec".into(), record_id: 4, description: String::new(), data });
    let points = [(0.75, -250_i16, 4_000_000_001_u32), (2.0, -1, 5)].map(|(x, height, tree)| Point {
        extra_bytes: [&height.to_le_bytes()[..], &[9], &tree.to_le_bytes()].concat(),
        ..point(&header.point_format, [x, 0.25, 0.0], 0)
    });
    file(header, points)
}
