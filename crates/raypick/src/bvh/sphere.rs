//! The node test for distances from a point: closest points, overlap with a sphere, and a sphere's sweep.
//!
//! Boxes and corners are taken into a frame at the sphere's centre, whose axes are at right angles in the world and of one
//! length. Distances there are the world's, times a constant, however the object is scaled or sheared.
//!
//! A coordinate in that frame is off by at most `8u` times the size of its terms. A box's padding covers the terms in its
//! corners. `margin` covers the frame's offset, and the corners of primitives, which have no padding.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::vectors::{Vectors, add, center_and_half, cross, dot, scaled, sub, three_corners};
use super::{AnyNodeTest, CornerLanes, INSIDE, Lanes, MAX_COORDINATE, Node, NodeTest, Order, SpatialTest, Wanted};
use crate::math::{Affine, F32_ROUNDING, Vec3, greater, lesser, power_of_two};

/// Covers the few roundings of a sum of squares.
const UP: f64 = 1.0 + 16.0 * F32_ROUNDING;

/// Axes whose cosines are this small serve as a frame themselves. That changes a distance by at most twice this share of
/// its terms, and taking the matrix for a diagonal one does so again.
const SKEW: f64 = 16.0 * F32_ROUNDING;

/// A sphere in world space, and what is asked about it.
#[derive(Clone, Copy)]
pub(crate) struct SphereQuery {
    pub center: Vec3,
    pub role: SphereRole,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum SphereRole {
    /// The limit is its radius, and a cost is a squared distance from its centre.
    #[default]
    Closest,
    /// The same, but what is surely within this radius is reported as inside.
    Overlap { radius: f64, wanted: Wanted },
    /// It moves along a unit direction, from the distance `start` on. The limit and the costs are distances travelled.
    Sweep { radius: f64, direction: Vec3, start: f64 },
}

impl SpatialTest for SphereQuery {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        run(&self.test_in(world_from_space, reach));
    }
}

impl SphereQuery {
    /// The test for [`in_space`](Self::in_space).
    #[inline(always)]
    pub fn test_in(&self, world_from_space: &Affine, reach: f64) -> SphereTest {
        let ([x, y, z], from, to) = (world_from_space.axes, self.center, world_from_space.translation);
        // Axes along the object's own keep its boxes tight.
        let is_upright = world_from_space.only_translates();
        let lengths = match self.role {
            SphereRole::Sweep { .. } => None,
            _ if is_upright => Some(Vec3::splat(1.0)),
            _ => lengths_if_square(world_from_space),
        };
        let ([x, y, z], offset) = if let Some(lengths) = lengths {
            let offset =
                Vec3::new(x.dot(to - from) / lengths.x, y.dot(to - from) / lengths.y, z.dot(to - from) / lengths.z);
            ([Vec3::new(lengths.x, 0.0, 0.0), Vec3::new(0.0, lengths.y, 0.0), Vec3::new(0.0, 0.0, lengths.z)], offset)
        } else {
            let frame = match self.role {
                SphereRole::Sweep { direction, .. } => frame_along(direction, x),
                _ => frame_along(z.normalized().or_else(|| x.cross(y).normalized()).unwrap_or(Vec3::Z), x),
            };
            let times_frame =
                |vector: Vec3| Vec3::new(frame[0].dot(vector), frame[1].dot(vector), frame[2].dot(vector));
            ([times_frame(x), times_frame(y), times_frame(z)], times_frame(to - from))
        };
        // No entry is then above 1, and no square overflows.
        let largest = lengths.map_or_else(|| greater(greater(x.reach(), y.reach()), z.reach()), Vec3::reach);
        let scale = greater(largest, greater((to - from).reach() * (2.0 / MAX_COORDINATE), power_of_two(-900))).recip();
        let in_f64 = power_of_two(-44) * greater(from.reach(), to.reach()) * scale;
        let skew = if lengths.is_some() && !is_upright { 4.0 * SKEW } else { 0.0 };
        let margin =
            |offset: f64| (16.0 * F32_ROUNDING + skew) * (offset * scale + 3.0 * reach) + in_f64 + power_of_two(-60);
        let across = offset.x.abs() + offset.y.abs();
        let (margin, sideways) = (margin(across + offset.z.abs()), margin(across));
        let (radius, start) = match self.role {
            SphereRole::Closest => (0.0, 0.0),
            SphereRole::Overlap { radius, .. } => (greater(radius * scale - 2.0 * margin, 0.0) * (2.0 - UP), 0.0),
            SphereRole::Sweep { radius, start, .. } => {
                ((radius * scale + sideways) * UP, start * scale - start.abs() * scale * (UP - 1.0) - margin)
            }
        };
        SphereTest {
            columns: [(x * scale).to(), (y * scale).to(), (z * scale).to()],
            is_diagonal: lengths.is_some(),
            offset: (offset * scale).to(),
            role: self.role,
            radius: lesser(radius, 8.0 * MAX_COORDINATE) as f32,
            start: start as f32,
            scale,
            margin,
        }
    }
}

/// The lengths of a transform's axes, if they are at right angles to within [`SKEW`], as those of most objects are.
#[inline]
fn lengths_if_square(transform: &Affine) -> Option<Vec3> {
    let [x, y, z] = transform.axes;
    let lengths = Vec3::new(x.length(), y.length(), z.length());
    let is_square =
        |a: Vec3, b: Vec3, product: f64| (a.dot(b).abs() <= SKEW * product) & (1e-200..1e200).contains(&product);
    let [a, b, c] = lengths.to_array();
    (is_square(x, y, a * b) & is_square(y, z, b * c) & is_square(z, x, c * a)).then_some(lengths)
}

/// Three unit vectors at right angles. The last is `z`, and the first is as near to `x` as it can be.
fn frame_along(z: Vec3, x: Vec3) -> [Vec3; 3] {
    let y = z.cross(x);
    let y = y.normalized().filter(|_| y.dot(y) > 1e-4 * x.dot(x)).unwrap_or_else(|| z.any_perpendicular());
    [y.cross(z), y, z]
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SphereTest {
    /// Of the matrix that leads into the frame.
    columns: [[f32; 3]; 3],
    is_diagonal: bool,
    offset: [f32; 3],
    role: SphereRole,
    /// Rounded down for an overlap, and up for a sweep.
    radius: f32,
    start: f32,
    /// The frame's units in one of the world's.
    scale: f64,
    margin: f64,
}

impl SphereTest {
    #[inline(always)]
    fn in_frame<S: Simd>(&self, [x, y, z]: Vectors<S>) -> Vectors<S> {
        let ([a, b, c], offset, mut point) = (self.columns, self.offset, [x; 3]);
        if self.is_diagonal {
            return [x.mul_add(a[0], offset[0]), y.mul_add(b[1], offset[1]), z.mul_add(c[2], offset[2])];
        }
        for axis in 0..3 {
            point[axis] = x.mul_add(a[axis], y.mul_add(b[axis], z.mul_add(c[axis], offset[axis])));
        }
        point
    }

    /// Tests the boxes from `low` to `high` in the frame. Those whose squared distance `surely` is in reach are inside.
    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        mut mask: mask32x8<S>,
        [low, high]: [Vectors<S>; 2],
        [nearest, surely]: [f32x8<S>; 2],
        bound: f32,
    ) -> Lanes {
        let (mut costs, squared) = (nearest, self.radius * self.radius);
        match self.role {
            SphereRole::Closest => {}
            SphereRole::Overlap { .. } => {
                let costs = surely.simd_lt(squared).select(f32x8::splat(costs.simd, INSIDE), costs);
                return Lanes { mask: (mask & nearest.simd_le(bound)).to_bitmask() as u32, costs: *costs.as_array() };
            }
            SphereRole::Sweep { .. } => {
                let [x, y, _] = gaps(low, high);
                let room = -x.mul_add(x, y * y) + squared;
                mask &= room.simd_ge(0.0) & (high[2] + self.radius).simd_ge(self.start);
                costs = (low[2] - room.max(0.0).sqrt()).max(self.start.max(-1e20));
            }
        }
        Lanes { mask: (mask & costs.simd_le(bound)).to_bitmask() as u32, costs: *costs.as_array() }
    }
}

impl NodeTest for SphereTest {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        let [min, max] = node.corner_lanes(simd);
        let (low, high) = if self.is_diagonal {
            (self.in_frame(min), self.in_frame(max))
        } else {
            let (center, [x, y, z]) = center_and_half(min, max);
            let middle = self.in_frame(center);
            let ([a, b, c], mut half) = (self.columns, middle);
            for axis in 0..3 {
                half[axis] = x.mul_add(a[axis].abs(), y.mul_add(b[axis].abs(), z * c[axis].abs()));
            }
            (sub(middle, half), add(middle, half))
        };
        let far = [high[0].max(-low[0]), high[1].max(-low[1]), high[2].max(-low[2])];
        self.judge(min[0].simd_le(max[0]), [low, high], [dot(gaps(low, high), gaps(low, high)), dot(far, far)], bound)
    }

    #[inline(always)]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        let ([a, b, c], all) = (three_corners(simd, corners), mask32x8::splat(simd, true));
        if corners.len() == 1 {
            let point = self.in_frame(a);
            return self.judge(all, [point; 2], [dot(point, point); 2], bound);
        }
        let (a, b, c) = (self.in_frame(a), self.in_frame(b), self.in_frame(c));
        let (mut low, mut high) = (a, a);
        for axis in 0..3 {
            (low[axis], high[axis]) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        }
        let (boxed, farthest) = (dot(gaps(low, high), gaps(low, high)), dot(a, a).max(dot(b, b)).max(dot(c, c)));
        let lanes = self.judge(all, [low, high], [boxed, farthest], bound);
        if lanes.mask == 0 || !matches!(self.role, SphereRole::Overlap { .. }) {
            return lanes;
        }
        // The whole triangle lies beyond the plane that touches it at its closest point. That is a true bound for any
        // plane, so it does not matter how well the point was found. Where it is not a number, the box is used.
        let (toward, to_edges) = closest_point(a, b, c);
        let height = dot(toward, a).min(dot(toward, b)).min(dot(toward, c));
        let exact = height * (height / dot(toward, toward));
        let is_sound = height.simd_gt(1e-30) & exact.simd_gt(boxed) & exact.simd_le(farthest);
        let is_touch_enough = matches!(self.role, SphereRole::Overlap { wanted: Wanted::Touches, .. });
        self.judge(
            all,
            [low, high],
            [is_sound.select(exact, boxed), if is_touch_enough { to_edges } else { farthest }],
            bound,
        )
    }

    #[inline(always)]
    fn order(&self) -> Order {
        if let SphereRole::Closest = self.role { Order::BestFirst } else { Order::DepthFirst }
    }

    fn bound(&self, limit: f64) -> f32 {
        let reach = limit * self.scale + self.margin;
        let cost = if let SphereRole::Sweep { .. } = self.role { reach } else { reach * reach };
        (greater(cost, -1e20) + lesser(cost.abs(), 1e60) * (UP - 1.0)) as f32 + f32::MIN_POSITIVE
    }
}

/// Roughly the point of each triangle that is nearest to the origin, and the squared distance of some point on its edges.
#[inline(always)]
fn closest_point<S: Simd>(a: Vectors<S>, b: Vectors<S>, c: Vectors<S>) -> (Vectors<S>, f32x8<S>) {
    let normal = cross(sub(b, a), sub(c, a));
    let (mut nearest, mut least, mut inside) = (a, dot(a, a), f32x8::splat(a[0].simd, 1.0));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let edge = sub(to, from);
        let point = add(from, scaled(edge, (-dot(from, edge) / dot(edge, edge)).max(0.0).min(1.0)));
        let is_nearer = dot(point, point).simd_lt(least);
        for axis in 0..3 {
            nearest[axis] = is_nearer.select(point[axis], nearest[axis]);
        }
        (least, inside) = (is_nearer.select(dot(point, point), least), inside.min(dot(cross(from, edge), normal)));
    }
    let on_face = scaled(normal, dot(a, normal) / dot(normal, normal));
    for axis in 0..3 {
        nearest[axis] = inside.simd_gt(0.0).select(on_face[axis], nearest[axis]);
    }
    (nearest, least)
}

/// How far each box is from zero, on each axis.
#[inline(always)]
fn gaps<S: Simd>(low: Vectors<S>, high: Vectors<S>) -> Vectors<S> {
    [low[0].max(-high[0]).max(0.0), low[1].max(-high[1]).max(0.0), low[2].max(-high[2]).max(0.0)]
}
