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

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{ANYWHERE, AnyNodeTest, CornerLanes, EdgeTest, Lanes, Node, NodeTest, SpatialTest, WIDTH};
use crate::math::{Affine, F32_ROUNDING, Ray, Vec3, greater, lesser, power_of_two, within};

/// The relative error of the few `f64` operations that shear a vertex, with room to spare.
const SHEAR_ERROR: f64 = power_of_two(-48);
/// A line this far off to the side misses every box, and can be moved in to here.
const MAX_OFFSET: f64 = power_of_two(64);
/// The inverse of the shallowest slope.
const MAX_GAIN: f64 = power_of_two(30);

/// A line prepared for `f32` tests.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TraversalRay {
    /// The two lesser axes, then the dominant one.
    pub axes: [usize; 3],
    pub offset: [f64; 2],
    pub slope: [f64; 2],
    /// How far to either side of `offset` the line may be.
    pub margin: [f64; 2],
    /// The depth at distance zero.
    pub(super) origin_depth: f64,
    /// The line as it was given, in the order of `axes`.
    pub origin: [f64; 3],
    pub direction: [f64; 3],
}

impl TraversalRay {
    /// `None` for a line that is not finite or has no direction, as an extreme scale can make it.
    #[inline(always)]
    pub fn new(origin: Vec3, direction: Vec3) -> Option<Self> {
        let axes = direction.axes_by_dominance();
        let (ray, is_finite) = Self::along(axes, origin.permuted(axes), direction.permuted(axes));
        is_finite.then_some(ray)
    }

    /// The same with no branch, for a line that is given in the order of its axes; and whether it can be used.
    #[inline(always)]
    pub(super) fn along(axes: [usize; 3], origin: [f64; 3], direction: [f64; 3]) -> (Self, bool) {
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
        (Self { axes, offset, slope, margin, origin_depth, origin, direction }, total.is_finite())
    }

    #[inline(always)]
    pub fn widest_margin(&self) -> f64 {
        greater(self.margin[0], self.margin[1])
    }

    /// Which of a node's planes the line enters through, and leaves through, on each of its axes.
    #[inline(always)]
    fn planes(&self) -> [[Plane; 3]; 2] {
        use Plane::*;
        let (mut entry, mut exit) = ([MinX; 3], [MinX; 3]);
        for i in 0..3 {
            let pair = [[MinX, MaxX], [MinY, MaxY], [MinZ, MaxZ]][self.axes[i].min(2)];
            let backward = self.direction[i].is_sign_negative();
            (entry[i], exit[i]) = select_unpredictable(backward, (pair[1], pair[0]), (pair[0], pair[1]));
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
    fn gain_and_shifts(&self, axis: usize) -> [f32; 3] {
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

/// One of a node's [`planes`](Node::planes). As a number, each would need a check at every node.
#[derive(Clone, Copy, Default)]
enum Plane {
    #[default]
    MinX,
    MinY,
    MinZ,
    MaxX,
    MaxY,
    MaxZ,
}

/// The slab test of boxes, whose cost is the depth at which the ray enters them.
#[derive(Clone, Copy, Default)]
pub(crate) struct SlabTest {
    entry: Crossing,
    exit: Crossing,
    start: f32,
}

/// Where a line enters boxes, or where it leaves them.
#[derive(Clone, Copy, Default)]
struct Crossing {
    /// For each of its axes.
    planes: [Plane; 3],
    /// Depth per unit of each axis. It is never zero or infinite, so no NaN can arise.
    gain: [f32; 3],
    shift: [f32; 2],
}

impl Crossing {
    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, planes: &[[f32; WIDTH]; 6]) -> [f32x8<S>; 3] {
        let [x, y, z] = self.planes;
        [
            f32x8::load_array_ref(simd, &planes[x as usize]).mul_add(self.gain[0], self.shift[0]),
            f32x8::load_array_ref(simd, &planes[y as usize]).mul_add(self.gain[1], self.shift[1]),
            f32x8::load_array_ref(simd, &planes[z as usize]) * self.gain[2],
        ]
    }
}

impl SlabTest {
    /// A test for the part of the line from distance `start` on.
    #[inline(always)]
    pub fn new(ray: &TraversalRay, start: f64) -> Self {
        Self::between(ray, ray, ray.depth_before(start))
    }

    /// A test from a depth on, for all the lines that enter boxes no sooner than one line, and leave no later than another.
    #[inline(always)]
    pub(super) fn between(first: &TraversalRay, last: &TraversalRay, start: f32) -> Self {
        let [entry, exit] = first.planes();
        let (x, y, z) = (first.gain_and_shifts(0), first.gain_and_shifts(1), first.forward());
        debug_assert!(x[1] <= x[2] && y[1] <= y[2], "a margin is negative");
        let entry = Crossing { planes: entry, gain: [x[0], y[0], z], shift: [x[1], y[1]] };
        let (x, y) = (last.gain_and_shifts(0), last.gain_and_shifts(1));
        Self { entry, exit: Crossing { planes: exit, gain: [x[0], y[0], z], shift: [x[2], y[2]] }, start }
    }

    /// Tests a node's [`planes`](Node::planes).
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, planes: &[[f32; WIDTH]; 6], bound: f32) -> Lanes {
        let ([a, b, c], [x, y, z]) = (self.entry.depths(simd, planes), self.exit.depths(simd, planes));
        let (enter, leave) = (a.max(b).max(c.max(self.start)), x.min(y).min(z.min(bound)));
        Lanes { mask: enter.simd_le(leave).to_bitmask() as u32, costs: *enter.as_array() }
    }
}

/// The slab test of boxes, and the edge test of triangles.
pub(crate) struct RayTest<'a> {
    ray: &'a TraversalRay,
    slabs: SlabTest,
    pub edges: EdgeTest,
    listener: BoxListener<'a>,
}

impl<'a> RayTest<'a> {
    /// A test for the part of the line from distance `start` on, and for triangles whose largest coordinate is `reach`.
    #[inline(always)]
    pub fn new(ray: &'a TraversalRay, start: f64, reach: f64, listener: BoxListener<'a>) -> Self {
        Self { ray, slabs: SlabTest::new(ray, start), edges: EdgeTest::new(ray, reach), listener }
    }
}

impl NodeTest for RayTest<'_> {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        let lanes = self.slabs.boxes(simd, &node.planes, bound);
        if let Some(listener) = self.listener {
            listener(node, lanes.mask);
        }
        lanes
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
