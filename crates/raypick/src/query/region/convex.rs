//! Convex polygons on screen. One of two corners is a segment, and one of a single corner is a point.

use std::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;

use crate::math::sides_of;

/// A position in logical pixels.
pub(crate) type Spot = [f64; 2];

/// The least and the greatest corner of a box on screen.
pub(crate) type Bounds = [Spot; 2];

#[inline]
pub(crate) fn bounds(spots: &[Spot]) -> Bounds {
    spots.iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[min, max], &[x, y]| {
        [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
    })
}

#[inline]
pub(crate) fn grown([min, max]: Bounds, margin: f64) -> Bounds {
    [[min[0] - margin, min[1] - margin], [max[0] + margin, max[1] + margin]]
}

/// The part that two boxes share. It is inside out if they share none.
pub(crate) fn common(a: Bounds, b: Bounds) -> Bounds {
    [[0, 1].map(|axis| a[0][axis].max(b[0][axis])), [0, 1].map(|axis| a[1][axis].min(b[1][axis]))]
}

#[inline]
pub(crate) fn overlap(a: Bounds, b: Bounds) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}

/// Twice the signed area of a segment and a spot. Its sign tells the side that the spot is on.
pub(crate) fn turn([from, to]: [Spot; 2], spot: Spot) -> f64 {
    (to[0] - from[0]) * (spot[1] - from[1]) - (to[1] - from[1]) * (spot[0] - from[0])
}

pub(crate) fn lerp([from, to]: [Spot; 2], share: f64) -> Spot {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

pub(crate) fn distance_squared(a: Spot, b: Spot) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// How far along a segment, from 0 to 1, its nearest point to a spot is.
pub(crate) fn nearest_share([from, to]: [Spot; 2], spot: Spot) -> f64 {
    let along = (spot[0] - from[0]) * (to[0] - from[0]) + (spot[1] - from[1]) * (to[1] - from[1]);
    if along <= 0.0 { 0.0 } else { (along / distance_squared(from, to)).min(1.0) }
}

/// A polygon around what is drawn for a point, which is a square, or for a segment, which has round ends.
pub(crate) fn stroke_outline([from, to]: [Spot; 2], half_width: f64, is_square: bool) -> ArrayVec<Spot, 10> {
    if is_square {
        let [min, max] = grown([from; 2], half_width);
        return [min, [max[0], min[1]], max, [min[0], max[1]]].into_iter().collect();
    }
    let length = distance_squared(from, to).sqrt();
    let [x, y] = if length > 0.0 { [(to[0] - from[0]) / length, (to[1] - from[1]) / length] } else { [1.0, 0.0] };
    let turns = [[0.0, -1.0], [FRAC_1_SQRT_2, -FRAC_1_SQRT_2], [1.0, 0.0], [FRAC_1_SQRT_2; 2], [0.0, 1.0]];
    let end = move |at: Spot, reach: f64| {
        turns.map(|[cos, sin]| [at[0] + reach * (x * cos - y * sin), at[1] + reach * (y * cos + x * sin)])
    };
    end(to, half_width).into_iter().chain(end(from, -half_width)).collect()
}

/// Whether a polygon and a segment come within `margin` of each other; a negative margin asks for that much overlap.
/// They do unless a picture axis, or the normal of one of their sides, separates them.
pub(super) fn meets(polygon: &[Spot], segment: [Spot; 2], margin: f64) -> bool {
    let separates = |side: [Spot; 2]| {
        let span = |spots: &[Spot]| {
            let heights = spots.iter().map(|&spot| turn(side, spot));
            heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], height| [low.min(height), high.max(height)])
        };
        let (ours, theirs) = (span(polygon), span(&segment));
        (theirs[0] - ours[1]).max(ours[0] - theirs[1]) > margin * distance_squared(side[0], side[1]).sqrt()
    };
    overlap(grown(bounds(polygon), margin), bounds(&segment))
        && !separates(segment)
        && !sides_of(polygon).any(separates)
}
