//! What sets the samples that differ apart from those that agree.

use super::{extent, gap, number};
use crate::doctor::rig::Rig;

/// A quantity of a sample, such as "the distance", and its value for those that have one.
pub(super) type Quantity<'a, T> = (&'a str, &'a dyn Fn(&T) -> Option<f64>);

/// The quantities on which a threshold parts the two groups, if luck would do as well with at most this chance.
pub(super) fn thresholds<T>(wrong: &[T], right: &[T], luck: f64, quantities: &[Quantity<T>]) -> Vec<String> {
    let parted = quantities.iter().filter_map(|(name, value)| {
        let [wrong, right] = [wrong, right].map(|group| Vec::from_iter(group.iter().filter_map(value)));
        // Of all the orders that the values could be in, two have one group below the other.
        let (fewer, more) = (wrong.len().min(right.len()), wrong.len().max(right.len()));
        if (1..=fewer).fold(2.0, |chance, count| chance * count as f64 / (more + count) as f64) > luck {
            return None;
        }
        let ([low, high], [right_low, right_high]) = (core(wrong), core(right));
        let is_above = |a: f64, b: f64| a - b > 1e-6 * (1e-3 + a.abs());
        let (side, edge, other, other_side) = match (is_above(low[1], right_high[1]), is_above(right_low[1], high[1])) {
            (true, _) if low[0] > right_high[0] => ("more", low[0], right_high[0], "less"),
            (true, _) => ("more", low[1], right_high[1], "less"),
            (_, true) if high[0] < right_low[0] => ("less", high[0], right_low[0], "more"),
            (_, true) => ("less", high[1], right_low[1], "more"),
            _ => return None,
        };
        let [edge, other] = [edge, other].map(number);
        Some(format!("wrong where {name} is {edge} or {side}, and right where it is {other} or {other_side}"))
    });
    parted.collect()
}

/// The least value and the greatest. Each comes with what it would be without one outlier in fifty.
fn core(mut values: Vec<f64>) -> [[f64; 2]; 2] {
    values.sort_by(f64::total_cmp);
    let (last, outliers) = (values.len() - 1, values.len() / 50);
    [[values[0], values[outliers]], [values[last], values[last - outliers]]]
}

/// The first of the [`thresholds`] that is unlikely to be luck, as a sentence.
pub(super) fn threshold<T>(wrong: &[T], right: &[T], quantities: &[Quantity<T>]) -> Option<String> {
    thresholds(wrong, right, 0.031, quantities).first().map(|words| format!("It is {words}."))
}

/// The part of the picture that the wrong pixels, or the right ones, keep to.
pub(super) fn region(rig: &Rig, wrong: &[[f64; 2]], right: &[[f64; 2]]) -> Option<String> {
    let quantities: [Quantity<[f64; 2]>; 3] = [
        ("the pixel's x", &|pixel| Some(pixel[0])),
        ("the pixel's y", &|pixel| Some(pixel[1])),
        ("the distance in pixels from the viewport's centre", &|&pixel| Some(gap(pixel, rig.centre()))),
    ];
    let rectangle = |name: &str, inside: &[[f64; 2]], outside: &[[f64; 2]]| {
        let sides @ [[left, right], [top, bottom]] = [0, 1].map(|axis| extent(inside.iter().map(|pixel| pixel[axis])));
        let is_within = |pixel: &[f64; 2]| (0..2).all(|axis| (sides[axis][0]..=sides[axis][1]).contains(&pixel[axis]));
        (inside.len().min(outside.len()) >= 6 && !outside.iter().any(is_within)).then(|| {
            format!("It is {name} only between the pixels ({left:.0}, {top:.0}) and ({right:.0}, {bottom:.0}).")
        })
    };
    threshold(wrong, right, &quantities)
        .or_else(|| rectangle("right", right, wrong))
        .or_else(|| rectangle("wrong", wrong, right))
}

/// Something that may be true of a sample, and the words for it.
pub(super) type Claim<'a, T> = (&'static str, &'a dyn Fn(&T) -> bool);

/// The first claim that holds for nine in ten of the samples.
pub(super) fn first_true<T>(samples: &[T], claims: &[Claim<T>]) -> Option<&'static str> {
    claims.iter().find(|(_, holds)| mostly(samples, holds)).map(|claim| claim.0)
}

/// Whether there are samples, and at most one in ten fails the test.
pub(super) fn mostly<T>(samples: &[T], test: impl Fn(&T) -> bool) -> bool {
    !samples.is_empty() && samples.iter().filter(|sample| !test(sample)).nth(samples.len() / 10).is_none()
}

/// The claims that hold for nine in ten of the wrong samples, and fail for as many of the right ones.
pub(super) fn telling<T>(wrong: &[T], right: &[T], claims: &[Claim<T>]) -> Vec<String> {
    let claims = claims.iter().filter(|(_, holds)| mostly(wrong, holds) && mostly(right, |it| !holds(it)));
    claims.map(|(words, _)| format!("It is wrong {words}, and right on the others.")).collect()
}
