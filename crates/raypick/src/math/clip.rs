//! Cutting convex polygons. One of two corners is a segment, and one of a single corner is a point.

use smallvec::SmallVec;

use super::{HalfSpace, Vec3};

pub(crate) type Polygon = SmallVec<[Vec3; 8]>;

/// The part of a polygon that lies in all of some half-spaces: Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974.
#[inline]
pub(crate) fn clip(polygon: &[Vec3], half_spaces: impl IntoIterator<Item = HalfSpace>) -> Polygon {
    let mut polygon = Polygon::from_slice(polygon);
    for half_space in half_spaces {
        match polygon.iter().filter(|&&corner| half_space.at(corner) >= 0.0).count() {
            0 => return Polygon::new(),
            kept if kept == polygon.len() => {}
            _ => polygon = cut(&polygon, half_space),
        }
    }
    polygon
}

fn cut(polygon: &[Vec3], half_space: HalfSpace) -> Polygon {
    let mut corners = Polygon::new();
    for ends in sides_of(polygon) {
        let heights = ends.map(|end| half_space.at(end));
        corners.extend((heights[0] >= 0.0).then_some(ends[0]));
        corners.extend(((heights[0] >= 0.0) != (heights[1] >= 0.0)).then(|| crossing(ends, heights)));
    }
    // A segment is crossed there and back.
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}

/// Where a segment passes through a plane, given the heights of its ends above that. Starting from the end nearer to
/// the plane keeps the most digits, and gives the same point to all who share the segment.
pub(crate) fn crossing([from, to]: [Vec3; 2], [first, second]: [f64; 2]) -> Vec3 {
    if (first.abs(), first) < (second.abs(), second) {
        from.lerp(to, first / (first - second))
    } else {
        to.lerp(from, second / (second - first))
    }
}

/// The sides of a closed path.
pub(crate) fn sides_of<T: Copy>(path: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    (0..path.len()).map(|index| [path[index], path[if index + 1 == path.len() { 0 } else { index + 1 }]])
}

pub(crate) fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().fold(Vec3::ZERO, |sum, &point| sum + point) / points.len() as f64
}
