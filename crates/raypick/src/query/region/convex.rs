//! Convex polygons on screen. One of two corners is a segment, and one of a single corner is a point.

use crate::math::sides_of;

/// A position in logical pixels.
pub(crate) type Spot = [f64; 2];

/// The least and the greatest corner of a box on screen.
pub(crate) type Bounds = [Spot; 2];

pub(crate) fn bounds(spots: &[Spot]) -> Bounds {
    spots.iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[min, max], &[x, y]| {
        [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
    })
}

pub(crate) fn grown([min, max]: Bounds, margin: f64) -> Bounds {
    [min.map(|value| value - margin), max.map(|value| value + margin)]
}

/// The part that two boxes share. It is inside out if they share none.
pub(crate) fn common(a: Bounds, b: Bounds) -> Bounds {
    [[0, 1].map(|axis| a[0][axis].max(b[0][axis])), [0, 1].map(|axis| a[1][axis].min(b[1][axis]))]
}

pub(crate) fn overlap(a: Bounds, b: Bounds) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}

/// Twice the signed area of a segment and a spot. Its sign tells the side that the spot is on.
pub(super) fn turn([from, to]: [Spot; 2], spot: Spot) -> f64 {
    (to[0] - from[0]) * (spot[1] - from[1]) - (to[1] - from[1]) * (spot[0] - from[0])
}

pub(super) fn lerp([from, to]: [Spot; 2], share: f64) -> Spot {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

pub(crate) fn distance_squared(a: Spot, b: Spot) -> f64 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// How far along a segment, from 0 to 1, its nearest point to a spot is.
pub(super) fn nearest_share([from, to]: [Spot; 2], spot: Spot) -> f64 {
    let along = (spot[0] - from[0]) * (to[0] - from[0]) + (spot[1] - from[1]) * (to[1] - from[1]);
    if along <= 0.0 { 0.0 } else { (along / distance_squared(from, to)).min(1.0) }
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
