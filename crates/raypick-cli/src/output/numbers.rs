//! Numbers for a person to read.

use std::fmt;

/// Six decimals, without the zeros that end them; six digits and an exponent for what is very small or large.
pub struct Number(pub f64);

/// Coordinates in brackets. One that is only rounding beside the others is shown as zero.
pub struct Tuple<'a>(pub &'a [f64]);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let number = self.0 + 0.0;
        let is_plain = number == 0.0 || (1e-3..1e15).contains(&number.abs());
        let text = if is_plain { format!("{number:.6}") } else { format!("{number:.5e}") };
        let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        write!(out, "{}{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Display for Tuple<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noise = 1e-7 * self.0.iter().fold(0.0, |largest, x| x.abs().max(largest)).min(1.0);
        for (index, &x) in self.0.iter().enumerate() {
            write!(out, "{}{}", if index == 0 { "(" } else { ", " }, Number(if x.abs() < noise { 0.0 } else { x }))?;
        }
        out.write_str(")")
    }
}
