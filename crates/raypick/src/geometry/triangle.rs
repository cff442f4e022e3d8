//! The one test that decides whether a ray hits a triangle.
//!
//! Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013, in `f64`. Space is sheared so that the ray
//! becomes the z axis. A vertex lands on the same spot for every triangle that uses it, and the sign of each edge
//! function is exact, so no ray slips between neighbours.

use super::{Block, HitSink, LocalCast, LocalHit, OnTriangle};
use crate::bvh::{STOP, TraversalRay, WIDTH};
use crate::math::{Vec3, power_of_two};

/// Whether a triangle has an area. One that is not finite has none.
#[inline]
pub(crate) fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let area = (b - a).cross(c - a);
    area != Vec3::ZERO && area.is_finite()
}

/// A triangle, wherever it is stored.
pub(crate) trait Triangle {
    fn coordinate(&self, corner: usize, axis: usize) -> f64;

    #[inline(always)]
    fn corner(&self, corner: usize) -> Vec3 {
        Vec3::new(self.coordinate(corner, 0), self.coordinate(corner, 1), self.coordinate(corner, 2))
    }
}

impl Triangle for [Vec3; 3] {
    #[inline(always)]
    fn coordinate(&self, corner: usize, axis: usize) -> f64 {
        self[corner].to_array()[axis]
    }
}

impl Triangle for (&Block<3>, usize) {
    #[inline(always)]
    fn coordinate(&self, corner: usize, axis: usize) -> f64 {
        self.0.corners[corner][axis][self.1 % WIDTH].into()
    }
}

/// Puts triangles to the deciding test, and passes their hits on.
pub(crate) struct TriangleIntersector<'a, 's> {
    test: ExactTest,
    sink: &'a mut HitSink<'s>,
}

impl<'a, 's> TriangleIntersector<'a, 's> {
    pub fn new(cast: &LocalCast, sink: &'a mut HitSink<'s>) -> Self {
        Self { test: ExactTest::new(cast), sink }
    }

    /// Tests a triangle, and returns the distance beyond which the sink wants nothing.
    #[inline(never)]
    pub fn intersect(&mut self, primitive: u32, corners: [Vec3; 3]) -> f64 {
        if let Some(hit) = self.test.intersect(primitive, &corners) {
            self.test.end = self.test.end.min((self.sink)(&hit));
        }
        if self.test.end < self.test.start { STOP } else { self.test.end }
    }
}

/// The deciding test, for one ray.
pub(crate) struct ExactTest {
    /// The two lesser axes of the ray, then the dominant one.
    axes: [usize; 3],
    /// The ray's origin, in the order of `axes`.
    origin: [f64; 3],
    slope: [f64; 2],
    /// The direction along the dominant axis.
    rate: f64,
    start: f64,
    pub end: f64,
}

impl ExactTest {
    #[inline]
    pub fn new(cast: &LocalCast) -> Self {
        let axes = cast.direction.axes_by_dominance();
        let (origin, [x, y, rate]) = (cast.origin.permuted(axes), cast.direction.permuted(axes));
        Self { axes, origin, slope: [x / rate, y / rate], rate, start: cast.start, end: cast.end }
    }

    /// The test for the part of a line between two distances.
    #[inline(always)]
    pub fn beside(&TraversalRay { axes, origin, slope, direction, .. }: &TraversalRay, [start, end]: [f64; 2]) -> Self {
        Self { axes, origin, slope, rate: direction[2], start, end }
    }

    /// Where the ray crosses a triangle within its range, if it does.
    #[inline(always)]
    pub fn intersect(&self, primitive: u32, triangle: &impl Triangle) -> Option<LocalHit> {
        let [a, b, c] = [self.shear(triangle, 0), self.shear(triangle, 1), self.shear(triangle, 2)];
        // The same-side test. A vertex that is not finite leaves a total that is not.
        let [u, v, w] = [edge_function(b, c), edge_function(c, a), edge_function(a, b)];
        let (total, inside) = (u + v + w, (u >= 0.0) & (v >= 0.0) & (w >= 0.0) | (u <= 0.0) & (v <= 0.0) & (w <= 0.0));
        if !inside || total == 0.0 || !total.is_finite() {
            return None;
        }
        // Normalised, the edge functions are the barycentric weights.
        let weights = [(u / total).abs(), (v / total).abs(), (w / total).abs()];
        let depth = if u == 0.0 || v == 0.0 || w == 0.0 {
            depth_on_seam([a, b, c], [u, v, w])
        } else {
            a.z + weights[1] * (b.z - a.z) + weights[2] * (c.z - a.z)
        };
        let distance = depth / self.rate + 0.0;
        if !(distance >= self.start && distance <= self.end) {
            return None;
        }
        let corners = [triangle.corner(0), triangle.corner(1), triangle.corner(2)];
        // The shear's rounding can lend an area to a triangle that has none.
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let (front_face, triangle) = ((total < 0.0) != (self.rate < 0.0), Some(OnTriangle { corners, weights }));
        (normal != Vec3::ZERO).then_some(LocalHit {
            distance,
            normal,
            front_face,
            primitive,
            is_numbered: true,
            triangle,
        })
    }

    #[inline(always)]
    fn shear(&self, triangle: &impl Triangle, corner: usize) -> Vec3 {
        let along = |axis: usize| triangle.coordinate(corner, self.axes[axis].min(2)) - self.origin[axis];
        let z = along(2);
        Vec3::new(along(0) - self.slope[0] * z, along(1) - self.slope[1] * z, z)
    }
}

/// Twice the signed area between the ray and an edge, with an exact sign.
#[inline(always)]
fn edge_function(from: Vec3, to: Vec3) -> f64 {
    let (left, right) = (from.x * to.y, from.y * to.x);
    let area = left - right;
    if area.abs() > power_of_two(-20) * left.abs() { area } else { edge_function_near_zero(from.x, from.y, to.x, to.y) }
}

/// Kahan's difference of products, whose relative error is two roundings however much cancels.
#[cold]
fn edge_function_near_zero(from_x: f64, from_y: f64, to_x: f64, to_y: f64) -> f64 {
    let right = from_y * to_x;
    libm::fma(from_x, to_y, -right) - libm::fma(from_y, to_x, -right)
}

/// The depth of a hit on an edge or vertex, from that alone: every triangle that shares it gets the same bits.
#[cold]
fn depth_on_seam(corners: [Vec3; 3], areas: [f64; 3]) -> f64 {
    let mut ends = (0..3).filter(|&corner| areas[corner] != 0.0).map(|corner| corners[corner]);
    let (Some(first), second) = (ends.next(), ends.next()) else { return f64::NAN };
    let Some(second) = second else { return first.z };
    let (from, to) = if first.to_array() < second.to_array() { (first, second) } else { (second, first) };
    let (near, far) = (from.x.abs() + from.y.abs(), to.x.abs() + to.y.abs());
    from.z + near / (near + far) * (to.z - from.z)
}
