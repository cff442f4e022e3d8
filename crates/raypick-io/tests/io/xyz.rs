//! XYZ and PTS.

use raypick::Vec3;

use crate::samples::{PTS, XYZ};
use crate::support::{Staged, assert_refused, contents, load};

#[test]
fn points_may_be_written_as_any_program_or_person_does() {
    let expected = [Vec3::new(1.5, -2.0, 3.25), Vec3::new(4.0, 5.0, 6.0)];
    for text in [
        "1.5 -2 3.25\n4 5 6\n",
        "\u{feff}  1.5\t-2\t3.25 \r\n\r\n4\t5\t6",
        "+1.5E0,-2.000,3.25,\r4, 5, 6,\r",
        "1,5;-2;3,25\n4;5;6\n;;\n",
        "1,5 -2 3,25\n4 5 6\n",
        "\"1.5\",\"-2\",\"3.25\"\n\"4\",\"5\",\"6\"\n",
        "2\n1.5 -2 3.25\n4 5 6\n",
        "//X,Y,Z\n2\n1.5,-2,3.25\n4,5,6\n",
        "# z y x\n3.25 -2 1.5 # first\n6 5 4\n",
        "Survey of the yard\nname,Z (m),X (m),Y (m)\nA,3.25,1.5,-2\n\"B, north\",6,4,5\n",
        "x,y,z,note\n1.5,-2,3.25,\"two\nlines\"\n4,5,6,\n",
        "1.5 -2 3.25 0 0 1\n4 5 6 0 1 0\n",
    ] {
        let utf16: Vec<_> =
            format!("\u{feff}{}", text.replace('\u{feff}', "")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (name, bytes) in [("a.xyz", text.as_bytes()), ("a.PTS", text.as_bytes()), ("a.csv", &utf16)] {
            assert_eq!(contents(&load(name, bytes))[0].2, expected, "{name}: {text}");
        }
    }
}

#[test]
fn a_header_names_the_values_and_text_is_left_out_with_a_warning() {
    let staged = Staged::new(load("a.csv", XYZ));
    assert_eq!(contents(&staged.model)[0].2, [Vec3::new(0.75, 0.25, 0.0), Vec3::new(2.0, 1.5, -3.25)]);
    assert_eq!((staged.values_near([2.0, 2.0, -3.0]), staged.model.up_axis()), (vec![("id", 2.0)], Vec3::Z));
    let expected = ["line 1: `Site A` is skipped as a heading", "`code` is left out: it holds no numbers"];
    assert_eq!(staged.model.warnings, expected);
}

#[test]
fn values_may_have_marks_between_thousands_and_units_in_their_names() {
    for row in ["1\u{a0}345,5;2;3;−1\u{202f}200,25", "1.345,5;2;3;-1.200,25", "1,345.5;2;3;-1,200.25"] {
        let staged = Staged::new(load("a.csv", format!("x;y;z;Depth (mm)\n{row}\n")));
        assert_eq!(contents(&staged.model)[0].2, [Vec3::new(1345.5, 2.0, 3.0)], "{row}");
        assert_eq!(staged.values_near([0.0; 3]), [("Depth (mm)", -1200.25)], "{row}");
    }
}

/// Rows after the first take a quicker way through the reader.
#[test]
fn later_rows_are_read_as_the_first_is() {
    for (header, row, value) in [
        ("name;x;y;z;value", "Oak, old;1,5;2;3;1,250", 1.25),
        ("name;x;y;z;value", "nan;1,5;2;3;1.250,5", 1250.5),
        ("name\tx\ty\tz\tvalue", "\t1,5\t2\t3\t-7", -7.0),
        ("x,y,z,name,value", "1.5,2,3,,4", 4.0),
        ("x,y,z,name,value", "1.5,2,3,\"A,9\",4", 4.0),
        ("x y z name value", "1.5 2 3 E5 4 # 9", 4.0),
    ] {
        let model = load("a.txt", format!("{header}\n{row}\n{row}\n"));
        assert_eq!(contents(&model)[0].2, [Vec3::new(1.5, 2.0, 3.0); 2], "{row}");
        assert_eq!(Vec::from_iter(model.parts_of(0)[0].properties_of(1)), [("value", value)], "{row}");
    }
    assert_refused("a.csv", "name,x,y,z\nA,1,2,3\nTotal,1,2,3\n", "line 3: `Total,1,2,3` looks like");
}

#[test]
fn pts_has_intensity_and_colour_and_numbers_its_points_across_scans() {
    let staged = Staged::new(load("a.pts", PTS));
    assert_eq!(staged.values_near([0.0; 3]), [("intensity", -1200.0), ("red", 255.0), ("green", 0.0), ("blue", 0.0)]);
    assert_eq!(staged.locate(staged.placed.scene.closest_point([2.0; 3])).primitive, Some(2));
    assert_eq!(staged.model.parts_of(0)[0].colors.as_ref().unwrap()[2], [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn colours_are_named_or_are_three_columns_of_bytes() {
    let color = |text| load("a.xyz", text).parts_of(0)[0].colors.as_ref().map(|colors| colors[0]);
    for text in ["0 0 0 255 0 0", "0 0 0 17 255 0 0", "0 0 0 0.6 0 0.8 255 0 0", "x y z B G R\n0 0 0 0 0 1"] {
        assert_eq!(color(text), Some([1.0, 0.0, 0.0, 1.0]), "{text}");
    }
    assert_eq!(["0 0 0 0 0 1", "0 0 0 300 2 2", "x y z a b c\n0 0 0 255 0 0"].map(color), [None; 3]);
    assert_eq!(Staged::new(load("a.xyz", "0 0 0 0.25")).values_near([0.0; 3]), [("column_4", 0.25)]);
}

#[test]
fn map_coordinates_keep_their_millimetres_and_invalid_points_their_numbers() {
    let text =
        "nan nan nan nan\n512345.678 5412345.678 250.001 7\nNaN NaN NaN 0\n0 0 0 0\n512345.679 5412345.678 250.001 8\n";
    let (staged, last) = (Staged::new(load("a.xyz", text)), [512_345.679, 5_412_345.678, 250.001]);
    let hit = staged.placed.scene.closest_point(last);
    assert!(hit.unwrap().distance < 1e-4, "{hit:?}");
    assert_eq!((staged.locate(hit).primitive, staged.values_near(last)), (Some(4), vec![("column_4", 8.0)]));
}

#[test]
fn what_is_bad_or_in_doubt_is_refused_with_its_line() {
    for (text, message) in [
        ("1 2 3\n4 5\n", "a.pts: line 2: expected 3 numbers"),
        ("1 2 3\n4 five 6\n", "line 2: expected a finite number, not `five`"),
        ("1 2 3\n4 inf 6\n", "line 2: expected a finite number"),
        ("1 2 3 9 9\n4 5 6 9\n", "line 2: the first row has 5 columns, and this row has 4"),
        ("3\n1 2 3\n4 5 6\n", "line 1: this line counts 3 points, but 2 follow it: the file is cut short"),
        ("2\n1 2 3\n1\n4 5 6\n", "line 1: this line counts 2 points, but 1 follow it"),
        (
            "1,5412345.67,512345.67,250.1\n2,5412346.67,512346.67,250.2\n",
            "may be x or the points' numbers; add a header",
        ),
        ("x,y,z\n\"1,400\",2,3\n", "may have a decimal mark or one between thousands"),
        ("x y z\n", "no line holds a point"),
        (&"1 ".repeat(260), "more columns than the limit of 259"),
        (&"1".repeat(2 << 20), "longer than the limit"),
        (&"words\n".repeat(101), "more lines of text before the first row than the limit"),
    ] {
        assert_refused("a.pts", text, message);
    }
    assert_eq!(
        load("a.pts", "1\n1 2 3\n4 5 6\n").warnings,
        ["line 1: this line counts 1 points, but 2 follow it; all are read"]
    );
}
