//! A range of distances from a perspective eye, as a limit on polygons.

use crate::math::{HalfSpace, Polygon, Vec3, clip, mean};

/// A polygon that has been halved this often is as good as a point.
const MAX_HALVINGS: u32 = 40;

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
        let mut pending = vec![(Polygon::from_slice(polygon), 0)];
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
                let half = clip(&part, [HalfSpace::beyond(middle, gradient)]);
                pending.push((half, halvings + 1));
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
