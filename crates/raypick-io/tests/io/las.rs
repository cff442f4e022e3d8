//! LAS and LAZ.

use las::{Color, Point, Vlr};
use raypick::Vec3;
use raypick_io::{Format, Model};

use crate::samples::las::{file, header, point, three_points, with_extra_bytes};
use crate::support::{Staged, assert_refused, contents, load};

const ON_THE_MAP: [f64; 3] = [512_000.0, 5_412_000.0, 0.0];

/// A file with the bytes from `place` on replaced. The places are those of the specification's table of the header.
fn patched(mut file: Vec<u8>, place: usize, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    file[place..][..bytes.as_ref().len()].copy_from_slice(bytes.as_ref());
    file
}

const COUNT: usize = 107;
const WIDE_COUNT: usize = 247;

fn count(model: &Model) -> usize {
    model.parts_of(0).iter().map(|part| part.primitive_count()).sum()
}

#[test]
fn every_point_format_gives_its_fields() {
    for (format, is_compressed) in
        (0..=10).map(|format| (format, false)).chain([0, 1, 2, 3, 6, 7, 8].map(|it| (it, true)))
    {
        let staged = Staged::new(load("scan.las", three_points(format, is_compressed)));
        assert_eq!(staged.model.format, if is_compressed { Format::Laz } else { Format::Las });
        assert_eq!((staged.model.up_axis(), &staged.model.warnings[..]), (Vec3::Z, &[][..]));
        assert_eq!(contents(&staged.model)[0].2, [0.75, 1.0, 1.25].map(|x| Vec3::new(x, 0.25, 0.0)));

        let mut expected = vec![("intensity", 1.0), ("classification", 6.0), ("return_number", 2.0)];
        expected.extend([("number_of_returns", 3.0), ("withheld", 1.0)]);
        expected.push(("scan_angle", if format < 6 { -12.0 } else { -12.348 }));
        expected.extend([("user_data", 200.0), ("point_source_id", 40_000.0)]);
        expected.extend((![0, 2].contains(&format)).then_some(("gps_time", 123_456_789.123_456)));
        if [2, 3, 5, 7, 8, 10].contains(&format) {
            expected.extend([("red", 65_535.0), ("green", 32_896.0), ("blue", 0.0)]);
        }
        expected.extend([8, 10].contains(&format).then_some(("nir", 777.0)));
        assert_eq!(staged.values_near([1.0, 0.0, 0.0]), expected, "format {format}");
        assert_eq!(staged.values_near([2.0, 0.0, 0.0])[4], ("withheld", 0.0));
    }
}

/// LAZ puts 50,000 points in a chunk.
#[test]
fn a_long_survey_keeps_its_millimetres_numbers_and_values() {
    let place = |index: u16| [512_345.678 + 1.001 * f64::from(index), 5_412_345.678 + f64::from(index % 7), 250.125];
    for is_compressed in [false, true] {
        let header = header(0, is_compressed, ON_THE_MAP);
        let points = Vec::from_iter((0..=50_001).map(|index| point(&header.point_format, place(index), index)));
        let staged = Staged::new(load("road.laz", file(header, points)));
        assert_eq!(count(&staged.model), 50_002);
        for index in [0, 2047, 2048, 33_333, 49_999, 50_000, 50_001] {
            let hit = staged.placed.scene.closest_point(place(index));
            assert!(hit.unwrap().distance < 5e-4, "{hit:?}");
            assert_eq!(staged.locate(hit).primitive, Some(index.into()));
            assert_eq!(staged.values_near(place(index))[0], ("intensity", index.into()));
        }
    }
}

#[test]
fn extra_bytes_are_scaled_and_may_be_absent() {
    for is_compressed in [false, true] {
        let staged = Staged::new(load("trees.laz", with_extra_bytes(is_compressed)));
        assert_eq!(staged.values_near([0.0; 3])[9..], [("Height", 97.5), ("Tree", 4_000_000_001.0)]);
        assert!(staged.values_near([2.0, 0.0, 0.0])[9].1.is_nan());
    }
    // The type of the first field, made a double.
    let model = load("trees.las", patched(with_extra_bytes(false), 375 + 54 + 2, [10]));
    assert_eq!(model.warnings, ["the extra bytes are left out: their description does not fit the points"]);
}

#[test]
fn colours_may_have_eight_bits_or_sixteen_and_black_is_none() {
    let color = |red, blue| {
        let header = header(2, false, [0.0; 3]);
        let point = Point { color: Some(Color::new(red, 0, blue)), ..point(&header.point_format, [0.0; 3], 0) };
        load("a.las", file(header, [point])).parts_of(0)[0].colors.as_ref().map(|colors| colors[0])
    };
    assert_eq!([color(255, 0), color(0, 65_535)], [Some([1.0, 0.0, 0.0, 1.0]), Some([0.0, 0.0, 1.0, 1.0])]);
    assert_eq!(color(0, 0), None);
}

#[test]
fn records_after_the_points_are_no_points_and_a_file_may_have_none() {
    for is_compressed in [false, true] {
        let mut with_note = header(6, is_compressed, ON_THE_MAP);
        with_note.evlrs.push(Vlr { user_id: "notes".into(), data: vec![1; 70_000], ..Vlr::default() });
        let only = point(&with_note.point_format, ON_THE_MAP, 0);
        let model = load("a.las", file(with_note, [only]));
        assert_eq!((count(&model), model.warnings.len()), (1, 0));
        assert_eq!(count(&load("a.las", file(header(1, is_compressed, ON_THE_MAP), []))), 0);
    }
}

#[test]
fn the_older_count_holds_unless_it_is_zero() {
    let with_counts = |old: u32, wide: u64| {
        load(
            "a.las",
            patched(patched(three_points(6, false), COUNT, old.to_le_bytes()), WIDE_COUNT, wide.to_le_bytes()),
        )
    };
    assert_eq!([(3, 0), (0, 3), (3, 1)].map(|(old, wide)| count(&with_counts(old, wide))), [3; 3]);
    assert_eq!(
        with_counts(2, 2).warnings,
        ["the header counts 2 points, but the file has room for 3; the rest is ignored"]
    );
}

#[test]
fn a_bad_header_is_refused_with_its_cause() {
    for (is_compressed, place, bytes, message) in [
        (false, 0, &b"LASX"[..], "a LAS file starts with `LASF`"),
        (false, 96, &[0xff; 4], "puts the points at byte 4294967295"),
        (false, 104, &[11], "point format 11 is not one of 0 to 10"),
        (false, 105, &[20, 0], "its points have 20 bytes, and point format 3 needs 34"),
        (false, 105, &[1, 8], "more bytes in a point than the limit of 2048"),
        (false, COUNT, &[4], "counts 4 points, but the file has room for 3: it is cut short"),
        (false, COUNT, &[0], "its writer did not finish"),
        (false, 131, &[0; 8], "a scale of zero"),
        (false, 104, &[0x83], "it does not say how its points are compressed"),
        (true, 105, &[35, 0], "not of the size that its header gives"),
        (true, COUNT, &[0], "counts 0 points, but the file has more"),
        (true, COUNT, &[0, 0, 1], "counts 65536 points, but the file has fewer"),
        (true, COUNT, &[0, 1], "cut short or damaged"),
    ] {
        assert_refused("a.las", patched(three_points(3, is_compressed), place, bytes), message);
    }
}

#[test]
fn times_that_are_erased_to_ones_are_refused() {
    for format in [1, 3, 6, 7] {
        let (header, mut random) = (header(format, true, [0.0; 3]), fastrand::Rng::with_seed(1));
        let template = point(&header.point_format, [1.0; 3], 0);
        let sound = file(header, (0..5000).map(|_| Point { gps_time: Some(random.f64()), ..template.clone() }));
        assert_eq!(count(&load("a.laz", sound.clone())), 5000);
        // Only the times vary, so they are most of the file.
        for place in (1000..9000).step_by(1000) {
            assert_refused("a.laz", patched(sound.clone(), place, [0xff; 4096]), "cut short or damaged");
        }
    }
}

#[test]
fn fields_that_are_all_ones_are_no_damage() {
    for format in [1, 6] {
        let mut header = header(format, true, [0.0; 3]);
        header.point_format.extra_bytes = 64;
        let template = Point { user_data: 255, ..point(&header.point_format, [-0.001; 3], 65_535) };
        // Each extra byte is one less than in the point before, which is the last symbol of its code.
        let points = (0..2000_u32).map(|step| Point { extra_bytes: vec![!step as u8; 64], ..template.clone() });
        assert_eq!(count(&load("a.laz", file(header, points))), 2000);
    }
}
