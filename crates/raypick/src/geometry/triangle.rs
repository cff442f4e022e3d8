//! The one test that decides whether a ray hits a triangle.
//!
//! Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013, in `f64`. Space is sheared so that the ray
//! becomes the z axis. A vertex lands on the same spot for every triangle that uses it, and the sign of each edge
//! function is exact, so no ray slips between neighbours.

use super::crossing::OnTriangle;
use super::{Crossing, LocalCast, Receiver, Work};
use crate::math::{Vec3, power_of_two};

/// Puts triangles to the deciding test, and passes their crossings on.
pub(crate) struct Decider<'a> {
    /// The two lesser axes of the ray, then the dominant one.
    axes: [usize; 3],
    /// The ray's origin, in the order of `axes`.
    origin: [f64; 3],
    slope: [f64; 2],
    /// The direction along the dominant axis.
    rate: f64,
    start: f64,
    end: f64,
    receiver: &'a mut dyn Receiver,
}

impl<'a> Decider<'a> {
    #[inline]
    pub fn new(cast: &LocalCast, receiver: &'a mut dyn Receiver) -> Self {
        let z = cast.direction.dominant_axis();
        let axes = [(z + 1) % 3, (z + 2) % 3, z];
        let (origin, direction) = (cast.origin.to_array(), cast.direction.to_array());
        let slope = [direction[axes[0]] / direction[z], direction[axes[1]] / direction[z]];
        let origin = axes.map(|axis| origin[axis]);
        Self { axes, origin, slope, rate: direction[z], start: cast.start, end: cast.end, receiver }
    }

    /// The distance beyond which the receiver wants nothing.
    #[inline]
    pub fn end(&self) -> f64 {
        self.end
    }

    /// Whether the receiver wants nothing more.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.end < self.start
    }

    pub fn report(&mut self, work: Work) {
        self.receiver.work(work);
    }

    /// Tests a triangle.
    #[inline(never)]
    pub fn offer(&mut self, primitive: u32, corners: [Vec3; 3]) {
        if let Some(crossing) = self.cross(primitive, corners) {
            self.end = self.end.min(self.receiver.crossing(&crossing));
        }
    }

    #[inline(always)]
    fn cross(&self, primitive: u32, corners: [Vec3; 3]) -> Option<Crossing> {
        let [a, b, c] = [self.shear(corners[0]), self.shear(corners[1]), self.shear(corners[2])];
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
        // The shear's rounding can lend an area to a triangle that has none.
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let (front_face, triangle) = ((total < 0.0) != (self.rate < 0.0), Some(OnTriangle { corners, weights }));
        (normal != Vec3::ZERO).then_some(Crossing { distance, normal, front_face, primitive, triangle })
    }

    #[inline(always)]
    fn shear(&self, vertex: Vec3) -> Vec3 {
        let vertex = vertex.to_array();
        let along = |axis: usize| vertex[self.axes[axis] % 3] - self.origin[axis];
        let z = along(2);
        Vec3::new(along(0) - self.slope[0] * z, along(1) - self.slope[1] * z, z)
    }
}

/// Twice the signed area between the ray and an edge, with an exact sign.
#[inline(always)]
fn edge_function(from: Vec3, to: Vec3) -> f64 {
    let (left, right) = (from.x * to.y, from.y * to.x);
    let area = left - right;
    if area.abs() > power_of_two(-20) * left.abs() { area } else { edge_function_near_zero(from, to) }
}

/// Kahan's difference of products, whose relative error is two roundings however much cancels.
#[cold]
fn edge_function_near_zero(from: Vec3, to: Vec3) -> f64 {
    let right = from.y * to.x;
    libm::fma(from.x, to.y, -right) - libm::fma(from.y, to.x, -right)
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
