//! A ray narrowed to `f32`, with margins wide enough that it never rejects what the `f64` ray hits.
//!
//! Call the ray's dominant axis z. Its line is kept as `x = offset + slope · z`, and likewise for y, so the `f32` copy
//! is anchored beside the geometry and loses nothing to a distant origin. Positions along it are *depths*: z, with the
//! sign that makes it grow along the ray.
//!
//! With u the rounding of `f32`, the depth at which the line crosses the plane `x = p` is computed with an error worth
//! at most `3u|p| + 2u|offset|` in x. A slope too shallow to invert is steepened, which moves the line by at most
//! `2⁻³⁰|z|`. Boxes are padded by 8u times their largest coordinate, which covers the terms in p and z and the
//! rounding of the padded box itself. The ray's own `margin` covers the rest: `4u|offset|`, plus what the deciding
//! `f64` test can itself be off by when the origin is far away.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{ANYWHERE, AnyNodeTest, CornerLanes, EdgeTest, Lanes, Node, NodeTest, SpatialTest, WIDTH};
use crate::math::{Aabb, Affine, F32_ROUNDING, Ray, Vec3, greater, lesser, power_of_two, within};

/// The relative error of the few `f64` operations that shear a vertex, with room to spare.
const SHEAR_ERROR: f64 = power_of_two(-48);
/// A line this far off to the side misses every box, and can be moved in to here.
const MAX_OFFSET: f64 = power_of_two(64);
/// The inverse of the shallowest slope.
const MAX_GAIN: f64 = power_of_two(30);

/// A line prepared for `f32` tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TraversalRay {
    /// The two lesser axes, then the dominant one.
    pub axes: [usize; 3],
    pub offset: [f64; 2],
    pub slope: [f64; 2],
    /// How far to either side of `offset` the line may be.
    pub margin: [f64; 2],
    /// The depth at distance zero.
    origin_depth: f64,
    /// The line as it was given, in the order of `axes`.
    pub origin: [f64; 3],
    pub direction: [f64; 3],
}

impl TraversalRay {
    /// `None` for a line that is not finite or has no direction, as an extreme scale can make it.
    #[inline(always)]
    pub fn new(origin: Vec3, direction: Vec3) -> Option<Self> {
        let axes = direction.axes_by_dominance();
        let (origin, direction) = (origin.permuted(axes), direction.permuted(axes));
        let slope = [direction[0] / direction[2], direction[1] / direction[2]];
        let (mut offset, mut margin, mut total) = ([0.0; 2], [0.0; 2], direction[2]);
        for i in 0..2 {
            let run = slope[i] * origin[2];
            let error = SHEAR_ERROR * (origin[i].abs() + run.abs());
            offset[i] = within(origin[i] - run, MAX_OFFSET);
            margin[i] = 4.0 * F32_ROUNDING * offset[i].abs() + lesser(error, 4.0 * MAX_OFFSET);
            total += error;
        }
        let origin_depth = origin[2] * 1f64.copysign(direction[2]);
        total.is_finite().then_some(Self { axes, offset, slope, margin, origin_depth, origin, direction })
    }

    #[inline(always)]
    pub fn widest_margin(&self) -> f64 {
        greater(self.margin[0], self.margin[1])
    }

    /// Whether another ray meets a box's planes in the same order, and stays near enough within `bounds` for a shared
    /// traversal to pay.
    #[inline(always)]
    pub fn runs_beside(&self, other: &Self, bounds: &Aabb) -> bool {
        let (middle, size) = (bounds.center().to_array()[self.axes[2].min(2)], bounds.size());
        let size = size.x + size.y + size.z;
        let (mut gap, mut alike) = (0.0, self.axes[2] == other.axes[2]);
        for i in 0..3 {
            alike &= self.direction[i].is_sign_negative() == other.direction[i].is_sign_negative();
        }
        for i in 0..2 {
            let turn = other.slope[i] - self.slope[i];
            gap += (other.offset[i] - self.offset[i] + turn * middle).abs() + turn.abs() * size / 6.0;
        }
        alike & (gap < size / 32.0)
    }

    /// Which of a node's planes the line enters through, and leaves through, on each of its axes.
    #[inline(always)]
    pub(super) fn planes(&self) -> [[usize; 3]; 2] {
        let (mut entry, mut exit) = ([0; 3], [0; 3]);
        for i in 0..3 {
            let backward = usize::from(self.direction[i].is_sign_negative());
            // Left to itself, the compiler does this sum again at each node. The limit shows it that the planes exist.
            let plane = |side: usize| std::hint::black_box(self.axes[i] + 3 * side).min(5);
            (entry[i], exit[i]) = (plane(backward), plane(1 - backward));
        }
        [entry, exit]
    }

    /// Depth per unit of the dominant axis.
    #[inline(always)]
    pub(super) fn forward(&self) -> f32 {
        1f64.copysign(self.direction[2]) as f32
    }

    /// Depth per unit of a lesser axis, and the depths at which the line may first and last be at zero on it.
    #[inline(always)]
    pub(super) fn gain_and_shifts(&self, axis: usize) -> [f32; 3] {
        let gain = within(self.direction[2].abs() / self.direction[axis], MAX_GAIN);
        let (middle, margin) = (-self.offset[axis] * gain, self.margin[axis] * gain.abs());
        [gain as f32, (middle - margin) as f32, (middle + margin) as f32]
    }

    /// A depth that is surely not beyond the point at `distance`.
    #[inline]
    pub fn depth_before(&self, distance: f64) -> f32 {
        self.depth(distance, -1.0)
    }

    /// A depth that is surely not short of the point at `distance`.
    #[inline]
    pub fn depth_after(&self, distance: f64) -> f32 {
        self.depth(distance, 1.0)
    }

    #[inline(always)]
    fn depth(&self, distance: f64, outward: f64) -> f32 {
        // The clamp keeps an infinite distance from meeting its own infinite margin.
        let depth = within(self.origin_depth + distance * self.direction[2].abs(), MAX_OFFSET);
        (depth + outward * (2.0 * F32_ROUNDING * depth.abs() + SHEAR_ERROR * self.origin_depth.abs())) as f32
    }
}

/// Hears of each node that a ray was tested against, and of the lanes that it met.
pub(crate) type BoxListener<'a> = Option<&'a dyn Fn(&Node, u32)>;

/// The slab test of boxes, whose cost is the depth at which the ray enters them; and the edge test of triangles.
pub(crate) struct RayTest<'a> {
    ray: &'a TraversalRay,
    /// Which of a node's planes the ray enters through, and leaves through, on each of its axes.
    entry: [usize; 3],
    exit: [usize; 3],
    /// Depth per unit of each axis. It is never zero or infinite, so no NaN can arise.
    gain: [f32; 3],
    entry_shift: [f32; 2],
    exit_shift: [f32; 2],
    start: f32,
    pub edges: EdgeTest,
    listener: BoxListener<'a>,
}

impl<'a> RayTest<'a> {
    /// A test for the part of the line from distance `start` on, and for triangles whose largest coordinate is `reach`.
    #[inline(always)]
    pub fn new(ray: &'a TraversalRay, start: f64, reach: f64, listener: BoxListener<'a>) -> Self {
        let ([entry, exit], x, y) = (ray.planes(), ray.gain_and_shifts(0), ray.gain_and_shifts(1));
        let (gain, entry_shift, exit_shift) = ([x[0], y[0], ray.forward()], [x[1], y[1]], [x[2], y[2]]);
        debug_assert!(entry_shift[0] <= exit_shift[0] && entry_shift[1] <= exit_shift[1], "a margin is negative");
        let (start, edges) = (ray.depth_before(start), EdgeTest::new(ray, reach));
        Self { ray, entry, exit, gain, entry_shift, exit_shift, start, edges, listener }
    }
}

impl NodeTest for RayTest<'_> {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        let (gain, planes) = (self.gain, &node.planes);
        let enter_x = f32x8::load_array_ref(simd, &planes[self.entry[0].min(5)]).mul_add(gain[0], self.entry_shift[0]);
        let enter_y = f32x8::load_array_ref(simd, &planes[self.entry[1].min(5)]).mul_add(gain[1], self.entry_shift[1]);
        let enter_z = f32x8::load_array_ref(simd, &planes[self.entry[2].min(5)]) * gain[2];
        let leave_x = f32x8::load_array_ref(simd, &planes[self.exit[0].min(5)]).mul_add(gain[0], self.exit_shift[0]);
        let leave_y = f32x8::load_array_ref(simd, &planes[self.exit[1].min(5)]).mul_add(gain[1], self.exit_shift[1]);
        let leave_z = f32x8::load_array_ref(simd, &planes[self.exit[2].min(5)]) * gain[2];
        let enter = enter_x.max(enter_y).max(enter_z.max(self.start));
        let leave = leave_x.min(leave_y).min(leave_z.min(bound));
        let mask = enter.simd_le(leave).to_bitmask() as u32;
        if let Some(listener) = self.listener {
            listener(node, mask);
        }
        Lanes { mask, costs: *enter.as_array() }
    }

    #[inline(always)]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], _bound: f32) -> Lanes {
        let mask = if let Ok(corners) = corners.try_into() { self.edges.candidates(simd, corners) } else { 0 };
        Lanes { mask, costs: [ANYWHERE; WIDTH] }
    }

    #[inline(always)]
    fn bound(&self, distance: f64) -> f32 {
        self.ray.depth_after(distance)
    }
}

/// A world ray, whose limit is a distance along it. The listener is also told the space of each node.
pub(crate) struct WorldRay<'a>(pub &'a Ray, pub Option<&'a SpaceListener<'a>>);

type SpaceListener<'a> = dyn Fn(&Node, u32, &Affine) + 'a;

impl SpatialTest for WorldRay<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let &Self(world, listener) = self;
        let Some(local) = world_from_space.localize_solid(world) else { return };
        let Some(ray) = TraversalRay::new(local.origin, local.direction) else { return };
        let tell = listener.map(|listener| move |node: &Node, met| listener(node, met, world_from_space));
        run(&RayTest::new(&ray, world.start, reach, tell.as_ref().map(|tell| tell as _)));
    }
}
