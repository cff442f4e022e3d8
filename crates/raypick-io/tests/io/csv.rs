//! Tables for spreadsheets.

use raypick_io::{Cell, CsvWriter};

/// The cell as it is written, with another after it.
fn written<'a>(cell: impl Into<Cell<'a>>) -> String {
    let mut table = CsvWriter::new(Vec::new());
    table.row([cell.into(), Cell::Empty]).unwrap();
    String::from_utf8(table.finish().unwrap()).unwrap().strip_suffix(",\n").unwrap().to_owned()
}

#[test]
fn text_is_never_a_formula_or_a_number() {
    for text in ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "＝A1", "'quoted", "007", "1E5", "3/4", "TRUE"] {
        assert_eq!(written(text), format!("'{text}"));
    }
    assert_eq!(written("a;=A1;b"), "a;'=A1;b");
    assert_eq!(written("\t=A1\r\n=A2"), r"\t=A1\r\n=A2");
    assert_eq!(written("Bolt, 5\" - M8"), r#""Bolt, 5"" - M8""#);
    assert_eq!(written("3D Tür"), "3D Tür");
}

#[test]
fn numbers_keep_every_digit() {
    let numbers = [-0.0, 17.0, -5412345.678, 0.1 + 0.2, 1e-300, f64::NAN];
    assert_eq!(numbers.map(written), ["0", "17", "-5412345.678", "0.30000000000000004", "1e-300", ""]);
    assert_eq!([written(None::<u32>), written(Some(u32::MAX)), written(true)], ["", "4294967295", "true"]);
}
