//! A ray narrowed to `f32`, with margins wide enough that it never rejects what the `f64` ray hits.
//!
//! Call the ray's dominant axis z. Its line is kept as `x = offset + slope · z`, and likewise for y, so the `f32` copy
//! is anchored beside the geometry and loses nothing to a distant origin. Positions along it are *depths*: z, with the
//! sign that makes it grow along the ray.
//!
//! With u the rounding of `f32`, the depth at which the line crosses the plane `x = p` is computed with an error worth
//! at most `3u|p| + 2u|offset|` in x. A slope too shallow to invert is steepened, which moves the line by at most
//! `2⁻³⁰|z|`. Boxes are padded by 8u times their largest coordinate, which covers the terms in p and z and the
//! rounding of the padded box itself. The probe's own `margin` covers the rest: `4u|offset|`, plus what the deciding
//! `f64` test can itself be off by when the origin is far away.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::Node;
use crate::math::{Aabb, F32_ROUNDING, Vec3, power_of_two};

/// The relative error of the few `f64` operations that shear a vertex, with room to spare.
const F64_SLACK: f64 = power_of_two(-48);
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
            let slack = F64_SLACK * (origin[i].abs() + run.abs());
            offset[i] = within(origin[i] - run, MAX_OFFSET);
            margin[i] = 4.0 * F32_ROUNDING * offset[i].abs() + at_most(slack, 4.0 * MAX_OFFSET);
            total += slack;
        }
        let origin_depth = origin[2] * 1f64.copysign(direction[2]);
        total.is_finite().then_some(Self { axes, offset, slope, margin, origin_depth, origin, direction })
    }

    #[inline(always)]
    pub fn widest_margin(&self) -> f64 {
        if self.margin[0] > self.margin[1] { self.margin[0] } else { self.margin[1] }
    }

    /// Whether another probe meets a box's planes in the same order, and stays near enough within `bounds` for a shared
    /// walk to pay.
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
        (depth + outward * (2.0 * F32_ROUNDING * depth.abs() + F64_SLACK * self.origin_depth.abs())) as f32
    }
}

/// The standard library's `min` and `clamp` spend instructions on NaN, which does not come this way.
#[inline(always)]
fn at_most(value: f64, limit: f64) -> f64 {
    if value < limit { value } else { limit }
}

#[inline(always)]
fn within(value: f64, limit: f64) -> f64 {
    at_most(if value > -limit { value } else { -limit }, limit)
}

/// A [`TraversalRay`] spread over lanes, to meet eight boxes at once.
#[derive(Clone, Copy)]
pub(crate) struct SlabTest<S: Simd> {
    simd: S,
    /// Which of a node's planes the ray enters through, and leaves through, on each of the probe's axes.
    entry: [usize; 3],
    exit: [usize; 3],
    /// Depth per unit of each axis. It is never zero or infinite, so no NaN can arise.
    gain: [f32x8<S>; 3],
    entry_shift: [f32x8<S>; 2],
    exit_shift: [f32x8<S>; 2],
    start: f32x8<S>,
}

impl<S: Simd> SlabTest<S> {
    /// A test for the part of the line from distance `start` on.
    #[inline(always)]
    pub fn new(simd: S, probe: &TraversalRay, start: f64) -> Self {
        let ([entry, exit], x, y) = (probe.planes(), probe.gain_and_shifts(0), probe.gain_and_shifts(1));
        Self {
            simd,
            entry,
            exit,
            gain: [f32x8::splat(simd, x[0]), f32x8::splat(simd, y[0]), f32x8::splat(simd, probe.forward())],
            entry_shift: [f32x8::splat(simd, x[1]), f32x8::splat(simd, y[1])],
            exit_shift: [f32x8::splat(simd, x[2]), f32x8::splat(simd, y[2])],
            start: f32x8::splat(simd, probe.depth_before(start)),
        }
    }

    /// The lanes whose boxes the ray may meet before depth `limit`, and the depth at which it enters each.
    #[inline(always)]
    pub fn meet(&self, node: &Node, limit: f32) -> (u32, f32x8<S>) {
        let (simd, planes) = (self.simd, &node.planes);
        let enter_x = f32x8::load_array_ref(simd, &planes[self.entry[0]]).mul_add(self.gain[0], self.entry_shift[0]);
        let enter_y = f32x8::load_array_ref(simd, &planes[self.entry[1]]).mul_add(self.gain[1], self.entry_shift[1]);
        let enter_z = f32x8::load_array_ref(simd, &planes[self.entry[2]]) * self.gain[2];
        let leave_x = f32x8::load_array_ref(simd, &planes[self.exit[0]]).mul_add(self.gain[0], self.exit_shift[0]);
        let leave_y = f32x8::load_array_ref(simd, &planes[self.exit[1]]).mul_add(self.gain[1], self.exit_shift[1]);
        let leave_z = f32x8::load_array_ref(simd, &planes[self.exit[2]]) * self.gain[2];
        let enter = enter_x.max(enter_y).max(enter_z.max(self.start));
        let leave = leave_x.min(leave_y).min(leave_z.min(f32x8::splat(simd, limit)));
        (enter.simd_le(leave).to_bitmask() as u32, enter)
    }
}
