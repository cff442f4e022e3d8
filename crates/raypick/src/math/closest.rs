//! The point of a triangle, segment or point that is closest to the origin.

use super::{Vec3, lesser};
use crate::tolerance::SLIVER;

/// The weights of its one, two or three corners there.
#[inline(always)]
pub(crate) fn closest_weights(corners: &[Vec3]) -> [f64; 3] {
    match *corners {
        [a, b, c] => on_triangle([a, b, c]).1.to_array(),
        [a, b] => [1.0 - share_along(a, b), share_along(a, b), 0.0],
        _ => [1.0, 0.0, 0.0],
    }
}

/// That point itself.
#[inline(always)]
pub(crate) fn closest_to_origin(corners: &[Vec3]) -> Vec3 {
    match *corners {
        [a, b, c] => on_triangle([a, b, c]).0,
        _ => weighted(corners, closest_weights(corners)),
    }
}

/// The point and its weights. There is no branch, so that the compiler can take eight triangles together.
#[inline(always)]
fn on_triangle([a, b, c]: [Vec3; 3]) -> (Vec3, Vec3) {
    // An edge's last point is left to the next edge, which starts exactly there.
    let on_edge = |from: Vec3, edge: Vec3| {
        let share = -from.dot(edge) / edge.dot(edge);
        let share = if (share > 0.0) & (share < 1.0) { share } else { 0.0 };
        (from + edge * share, share)
    };
    let ((p, s), (q, t), (r, u)) = (on_edge(a, b - a), on_edge(b, c - b), on_edge(c, a - c));
    let nearer = if q.dot(q) < p.dot(p) { (q, Vec3::new(0.0, 1.0 - t, t)) } else { (p, Vec3::new(1.0 - s, s, 0.0)) };
    let on_rim = if r.dot(r) < lesser(q.dot(q), p.dot(p)) { (r, Vec3::new(u, 0.0, 1.0 - u)) } else { nearer };
    // The origin's foot on the plane is inside if it is on the inner side of every edge.
    let (normal, is_trusted) = normal_of([a, b, c]);
    let areas = Vec3::new(normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a)));
    let total = areas.x + areas.y + areas.z;
    let is_inside = is_trusted
        & (lesser(lesser(areas.x, areas.y), areas.z) >= 0.0)
        & (total >= f64::MIN_POSITIVE)
        & total.is_finite();
    let weights = areas / total;
    if is_inside { (a + (b - a) * weights.y + (c - a) * weights.z, weights) } else { on_rim }
}

/// A triangle's normal, of no set length. A sliver has none to trust, and its edges stand for it.
#[inline(always)]
pub(crate) fn face_normal(corners: [Vec3; 3]) -> Option<Vec3> {
    let (normal, is_trusted) = normal_of(corners);
    is_trusted.then_some(normal)
}

#[inline(always)]
fn normal_of([a, b, c]: [Vec3; 3]) -> (Vec3, bool) {
    let (normal, least) = ((b - a).cross(c - a), SLIVER * ((b - a).dot(b - a) + (c - a).dot(c - a)));
    (normal, normal.dot(normal) > least * least)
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
#[inline(always)]
pub(crate) fn weighted(corners: &[Vec3], weights: [f64; 3]) -> Vec3 {
    let base = corners[Vec3::from(weights).dominant_axis()];
    corners.iter().zip(weights).fold(base, |sum, (&corner, weight)| sum + (corner - base) * weight)
}
