//! The point of a triangle, segment or point that is closest to the origin.

use super::Vec3;
use crate::tolerance::SLIVER;

/// The weights of its one, two or three corners there.
#[inline]
pub(crate) fn closest_weights(corners: &[Vec3]) -> [f64; 3] {
    let (a, b, c) = match *corners {
        [a, b, c] => (a, b, c),
        [a, b] => return [1.0 - share_along(a, b), share_along(a, b), 0.0],
        _ => return [1.0, 0.0, 0.0],
    };
    // From afar a corner is often nearest, which it is if both its edges lead away.
    let leads_away =
        |corner: Vec3, one: Vec3, other: Vec3| corner.dot(one - corner).min(corner.dot(other - corner)) >= 0.0;
    match [leads_away(a, b, c), leads_away(b, c, a), leads_away(c, a, b)] {
        [true, ..] => return [1.0, 0.0, 0.0],
        [_, true, _] => return [0.0, 1.0, 0.0],
        [.., true] => return [0.0, 0.0, 1.0],
        _ => {}
    }
    // The origin's foot on the plane is inside if it is on the inner side of every edge. If not, an edge that it is
    // outside of is nearest.
    let mut is_outside = [true; 3];
    if let Some(normal) = face_normal([a, b, c]) {
        let areas = [normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a))];
        let (total, outside) = (areas[0] + areas[1] + areas[2], [areas[2] < 0.0, areas[0] < 0.0, areas[1] < 0.0]);
        if outside != [false; 3] {
            is_outside = outside;
        } else if total.is_normal() {
            return [areas[0] / total, areas[1] / total, areas[2] / total];
        }
    }
    let (mut best, mut least) = ([1.0, 0.0, 0.0], f64::INFINITY);
    for (from, to) in [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, _)| is_outside[from]) {
        let share = share_along(corners[from], corners[to]);
        let point = corners[from] * (1.0 - share) + corners[to] * share;
        if point.dot(point) < least {
            (best, least) = ([0.0; 3], point.dot(point));
            (best[from], best[to]) = (1.0 - share, share);
        }
    }
    best
}

/// A triangle's normal, of no set length. A sliver has none to trust, and its edges stand for it.
#[inline]
pub(crate) fn face_normal([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let (normal, least) = ((b - a).cross(c - a), SLIVER * ((b - a).dot(b - a) + (c - a).dot(c - a)));
    (normal.dot(normal) > least * least).then_some(normal)
}

#[inline]
fn share_along(from: Vec3, to: Vec3) -> f64 {
    let (along, squared) = (from.dot(from - to), (to - from).dot(to - from));
    if along <= 0.0 {
        0.0
    } else if along >= squared {
        1.0
    } else {
        along / squared
    }
}

/// The point with these weights. A coordinate that all the corners share comes back exactly, and so does a corner.
#[inline]
pub(crate) fn weighted(corners: &[Vec3], weights: [f64; 3]) -> Vec3 {
    let base = corners[Vec3::from(weights).dominant_axis()];
    corners.iter().zip(weights).fold(base, |sum, (&corner, weight)| sum + (corner - base) * weight)
}

/// That point itself.
#[inline]
pub(crate) fn closest_to_origin(corners: &[Vec3]) -> Vec3 {
    weighted(corners, closest_weights(corners))
}
