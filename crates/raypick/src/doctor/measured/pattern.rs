//! What sets the samples that differ apart from those that agree.

use super::{extent, gap, number};
use crate::doctor::rig::Rig;

/// A quantity of a sample, such as "the distance", and its value for those that have one.
pub(super) type Quantity<'a, T> = (&'a str, &'a dyn Fn(&T) -> Option<f64>);

/// The first quantity on which a threshold parts the two groups.
pub(super) fn threshold<T>(wrong: &[T], right: &[T], quantities: &[Quantity<T>]) -> Option<String> {
    quantities.iter().find_map(|(name, value)| {
        let [wrong, right] = [wrong, right].map(|group| Vec::from_iter(group.iter().filter_map(value)));
        // Any threshold parts a few samples by luck.
        if wrong.len().min(right.len()) < 2 || wrong.len() + right.len() < 12 {
            return None;
        }
        let ([low, high], [right_low, right_high]) = (extent(wrong), extent(right));
        let (side, edge, other, other_side) = match (low > right_high, high < right_low) {
            (true, _) => ("more", low, right_high, "less"),
            (_, true) => ("less", high, right_low, "more"),
            _ => return None,
        };
        Some(format!(
            "It is wrong where {name} is {} or {side}, and right where it is {} or {other_side}.",
            number(edge),
            number(other)
        ))
    })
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
