//! Cutting convex polygons in space. One of two corners is a segment, and one of a single corner is a point.

use std::borrow::Cow;

use crate::math::{HalfSpace, Vec3};
use crate::query::primitive::mean;

/// A polygon that has been halved this often is as good as a point.
const MAX_HALVINGS: u32 = 40;

/// The part of a polygon where all of `half_spaces` are not negative: Sutherland and Hodgman, "Reentrant Polygon
/// Clipping", 1974.
#[inline]
pub(super) fn clip(polygon: Cow<'_, [Vec3]>, half_spaces: impl IntoIterator<Item = HalfSpace>) -> Cow<'_, [Vec3]> {
    half_spaces.into_iter().fold(polygon, |polygon, half_space| {
        match polygon.iter().filter(|&&corner| half_space.at(corner) >= 0.0).count() {
            0 => Cow::Borrowed(&[]),
            kept if kept == polygon.len() => polygon,
            _ => Cow::Owned(cut(&polygon, half_space)),
        }
    })
}

fn cut(polygon: &[Vec3], half_space: HalfSpace) -> Vec<Vec3> {
    // Going from the kept end gives the same point to all who share an edge.
    let crossing =
        |kept: Vec3, lost: Vec3| kept.lerp(lost, half_space.at(kept) / (half_space.at(kept) - half_space.at(lost)));
    let (mut corners, mut from) = (Vec::with_capacity(polygon.len() + 1), polygon[polygon.len() - 1]);
    for &to in polygon {
        match (half_space.at(from) >= 0.0, half_space.at(to) >= 0.0) {
            (true, true) => corners.push(to),
            (true, false) => corners.push(crossing(from, to)),
            (false, true) => corners.extend([crossing(to, from), to]),
            (false, false) => {}
        }
        from = to;
    }
    // A segment is crossed there and back.
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}

/// The points whose distance from the eye lies in a range. It is not convex, so polygons are halved and not clipped.
pub(super) struct Shell {
    pub eye: Vec3,
    pub range: [f64; 2],
}

impl Shell {
    /// Whether some part of a polygon that is in the shell passes `test`, which must pass a whole if it passes a part.
    /// `confirm` has the last word on each part that is found.
    pub fn any_part(
        &self,
        polygon: &[Vec3],
        test: &dyn Fn(&[Vec3]) -> bool,
        confirm: &dyn Fn(&[Vec3]) -> bool,
    ) -> bool {
        let mut pending = vec![(polygon.to_vec(), 0)];
        while let Some((part, halvings)) = pending.pop() {
            let [least, most] = self.distances(&part);
            if part.is_empty() || most < self.range[0] || least > self.range[1] || !test(&part) {
                continue;
            }
            if (self.range[0] <= least && most <= self.range[1]) || halvings == MAX_HALVINGS {
                return confirm(&part);
            }
            let middle = mean(&part);
            let offsets = part.iter().map(|&corner| corner - middle);
            let across = offsets.fold(Vec3::ZERO, |a, b| if b.dot(b) > a.dot(a) { b } else { a });
            for gradient in [across, -across] {
                let half = clip(Cow::Borrowed(&part), [HalfSpace { gradient, constant: 0.0 }.about(-middle)]);
                pending.push((half.into_owned(), halvings + 1));
            }
        }
        false
    }

    /// Bounds on the distances of a polygon's points.
    fn distances(&self, polygon: &[Vec3]) -> [f64; 2] {
        let toward = (mean(polygon) - self.eye).normalized().unwrap_or_default();
        polygon.iter().map(|&corner| corner - self.eye).fold([f64::INFINITY, 0.0], |[least, most], offset| {
            [least.min(offset.dot(toward)), f64::max(most, offset.length())]
        })
    }
}
