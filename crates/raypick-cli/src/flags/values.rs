//! The values of flags.

use crate::failure::{Failure, Result};

type Parsed<T> = std::result::Result<T, String>;

/// A finite number.
pub fn number(text: &str) -> Parsed<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a finite number", text.escape_debug()))
}

/// A finite number above zero.
pub fn positive(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|&number| number > 0.0).ok_or_else(|| "it must be above zero".into())
}

/// A finite number from zero up.
pub fn not_negative(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|&number| number >= 0.0).ok_or_else(|| "it must not be negative".into())
}

/// An angle between two directions, in degrees.
pub fn angle(text: &str) -> Parsed<f64> {
    Some(number(text)?)
        .filter(|degrees| (0.0..=180.0).contains(degrees))
        .ok_or_else(|| "it must be from 0 to 180 degrees".into())
}

/// Any count of numbers, with commas between them.
pub fn list(text: &str) -> Parsed<Vec<f64>> {
    text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).split(',').map(number).collect()
}

/// `N` numbers, with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Parsed<[f64; N]> {
    let count = text.split(',').count();
    let wrong_count = || format!("expected {N} numbers with commas between them, found {count}");
    if count == N { list(text)?.try_into().map_err(|_| wrong_count()) } else { Err(wrong_count()) }
}

/// `WxH`.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height in whole pixels, such as 800x600".into())
}

/// The index of the `kind` of item that `wanted` names. An index comes before a name, so that each item can be reached.
pub fn index_or_name(kind: &str, wanted: &str, names: &[&str]) -> Result<usize> {
    const MOST_LISTED: usize = 12;
    let by_index = wanted.parse().ok().filter(|&index| index < names.len());
    by_index.or_else(|| names.iter().position(|&name| name == wanted)).ok_or_else(|| {
        let listed = names.iter().take(MOST_LISTED).enumerate().map(|(index, name)| match name {
            &"" => format!("index {index}"),
            _ => format!("`{name:.60}` (index {index})"),
        });
        let mut known = listed.collect::<Vec<_>>().join(", ");
        if names.len() > MOST_LISTED {
            known.push_str(", and more that `raypick info` lists");
        }
        Failure::usage(match names {
            [] => format!("--{kind}: the file has no {kind}"),
            _ => format!("--{kind}: the file has no {kind} `{wanted}`; choose from {known}"),
        })
    })
}
