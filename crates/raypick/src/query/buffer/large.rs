//! Rasterising one triangle of any size, which may be cut or pass behind the eye.
//!
//! Nothing is clipped or divided: Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997. Each
//! corner's weight at a pixel is a linear function of the pixel, and so are the cuts and the depth or its inverse. Those are
//! set up in `f64`, with bounds on their errors, and give each row a span that may be hit and one that surely is.

use fearless_simd::{Level, Simd, dispatch, f32x8, f32x16, mask32x16, prelude::*, u32x16};
use smallvec::SmallVec;

use super::pixels::{Pixels, RUN, Winner};
use super::space::Space;
use super::surfaces::Subject;
use crate::bvh::{WIDTH, set_bits};
use crate::math::{F32_ROUNDING, Vec3, greater, lesser, power_of_two};

const STEPS: [f32; RUN] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0];

/// What a triangle stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stands {
    ForItself,
    /// All of its plane.
    ForItsPlane,
    /// Something within it, which each pixel must ask about.
    Around,
}

/// The function `a · x + b · y + c` of a pixel, as `(a, b, c)`, and a bound on its error.
#[derive(Clone, Copy)]
struct Linear(Vec3, f64);

impl Linear {
    /// The sum of the weights, each times a value at its corner that is off by up to `error`.
    #[inline]
    fn blend(weights: &[Self; 3], values: [f64; 3], error: f64, radius: f64) -> Self {
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for (weight, value) in weights.iter().zip(values) {
            (sum, total) =
                (sum + weight.0 * value, total + weight.1 * (value.abs() + error) + weight.size(radius) * error);
        }
        Self(sum, total)
    }

    /// The most that it is anywhere in the tile.
    #[inline]
    fn size(&self, radius: f64) -> f64 {
        (self.0.x.abs() + self.0.y.abs()) * radius + self.0.z.abs()
    }
}

/// Where a function is not negative, as a limit on x: `shift + slope · y`, give or take `margin`.
#[derive(Clone, Copy)]
struct Limit {
    is_left: bool,
    slope: f32,
    shift: f32,
    margin: f32,
}

/// A triangle, set up for one tile.
struct Scan<'c> {
    limits: SmallVec<[Limit; 8]>,
    rows: [f32; 2],
    /// The depth or its inverse, and a bound on the error of that.
    linear: [f32; 3],
    error: f32,
    is_doubtful: bool,
    primitive: u32,
    /// Its stored corners, if it is one of a mesh's.
    corners: Option<&'c [Vec3; 3]>,
}

impl Subject<'_, '_> {
    pub fn draw_large(&self, space: &Space, corners: [Vec3; 3], primitive: u32, stands: Stands) {
        let (view, radius) = (&self.tile.view, self.tile.view.radius());
        let depths = [space.rows[2].at(corners[0]), space.rows[2].at(corners[1]), space.rows[2].at(corners[2])];
        let seen = |i: usize| {
            Vec3::new(
                space.rows[0].at(corners[i]),
                space.rows[1].at(corners[i]),
                if view.is_flat { 1.0 } else { depths[i] },
            )
        };
        let points = [seen(0), seen(1), seen(2)];
        let w_error = if view.is_flat { 0.0 } else { space.errors[1] };
        let error = space.errors[0] + radius * w_error;
        // Most that come here are nowhere near the tile.
        let is_beyond = |axis: usize, sign: f64| points.iter().all(|at| sign * at[axis] - radius * at.z > error);
        if stands != Stands::ForItsPlane && (0..2).any(|axis| is_beyond(axis, 1.0) || is_beyond(axis, -1.0)) {
            return;
        }
        let size = |at: Vec3| greater(at.x.abs(), at.y.abs()) + radius * at.z.abs() + error;
        let weight = |from: Vec3, to: Vec3| Linear(from.cross(to), 4.0 * error * (size(from) + size(to)));
        let weights = [weight(points[1], points[2]), weight(points[2], points[0]), weight(points[0], points[1])];
        // So are long thin ones that pass it by, whose weights have both signs all over it.
        let has_sign = |sign: f64| weights.iter().any(|it| 2.0 * sign * it.0.z - it.size(radius) > it.1);
        if stands != Stands::ForItsPlane && has_sign(1.0) && has_sign(-1.0) {
            return;
        }
        // Blending w gives the determinant at every pixel. Its sign says which face shows.
        let Linear(Vec3 { z: determinant, .. }, doubt) =
            Linear::blend(&weights, [points[0].z, points[1].z, points[2].z], w_error, radius);
        let has_side = determinant.abs() > 2.0 * doubt;
        for sign in [1.0, -1.0] {
            if has_side
                && (sign * determinant < 0.0 || stands != Stands::Around && sign * f64::from(self.culled_sign) > 0.0)
            {
                continue;
            }
            let weights = [0, 1, 2].map(|i| Linear(weights[i].0 * sign, weights[i].1));
            let (total, mut limits) = (Linear::blend(&weights, [1.0; 3], 0.0, radius), SmallVec::new());
            let mut add = |function: Linear| limits.extend(Limit::new(function, radius));
            if stands == Stands::ForItsPlane {
                add(total)
            } else {
                weights.into_iter().for_each(&mut add)
            }
            for &(cut, tolerance) in &space.cuts {
                let heights = [cut.at(corners[0]), cut.at(corners[1]), cut.at(corners[2])];
                if stands == Stands::ForItsPlane || heights.iter().any(|&height| height <= tolerance) {
                    let Linear(function, error) =
                        Linear::blend(&weights, heights, power_of_two(-10) * tolerance, radius);
                    add(Linear(function, error + tolerance * (total.size(radius) + total.1)));
                }
            }
            let blended = if view.is_flat { Linear::blend(&weights, depths, space.errors[1], radius) } else { total };
            let linear = Linear(blended.0 / determinant.abs(), 2.0 * blended.1 / determinant.abs());
            let error = linear.1 + linear.size(radius) * (2.0 * doubt / determinant.abs() + 8.0 * F32_ROUNDING);
            let is_known = has_side && error < power_of_two(100);
            let (linear, error) =
                if is_known { (linear.0.to(), error as f32 + f32::MIN_POSITIVE) } else { ([0.0; 3], f32::INFINITY) };
            let mut rows = [view.min[1], view.max[1]];
            if stands != Stands::ForItsPlane
                && points.iter().all(|at| {
                    at.z > 4.0 * (space.errors[0] + radius * w_error) || view.is_flat && space.errors[0] < 0.25
                })
            {
                let [a, b, c] = [0, 1, 2].map(|i| (points[i].y / points[i].z) as f32);
                rows = [
                    greater((a.min(b).min(c) - 0.5).ceil(), rows[0]),
                    lesser((a.max(b).max(c) + 0.5).floor(), rows[1]),
                ];
            }
            let is_vague = !is_known || view.is_flat && f64::from(error) > view.pixels(1.0).at(0.0);
            let is_doubtful = is_vague || self.has_rules || stands == Stands::Around;
            let scan = Scan {
                limits,
                rows,
                linear,
                error,
                is_doubtful,
                primitive,
                corners: self.is_mesh().then_some(&corners),
            };
            dispatch!(Level::new(), simd => scan.draw(simd, self, &mut self.tile.surfaces.borrow_mut()));
        }
    }
}

impl Limit {
    /// `None` if all of the tile is surely within it.
    #[inline]
    fn new(function @ Linear(Vec3 { x: a, y: b, z: c }, error): Linear, radius: f64) -> Option<Self> {
        let size = function.size(radius) + error;
        if 2.0 * c - size > 0.0 {
            return None;
        } else if !(size > 1e-250 && size < 1e250) {
            return Some(Self { is_left: true, slope: 0.0, shift: 0.0, margin: f32::MAX });
        }
        // A level line is tilted, by less than the margin.
        let gain = greater(a.abs(), power_of_two(-30) * size / radius).copysign(a).recip();
        let margin = (error + 8.0 * F32_ROUNDING * size) * gain.abs();
        Some(Self { is_left: gain > 0.0, slope: (-b * gain) as f32, shift: (-c * gain) as f32, margin: margin as f32 })
    }
}

impl Scan<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn draw<S: Simd>(&self, simd: S, subject: &Subject, pixels: &mut Pixels) {
        let (view, mut top) = (&subject.tile.view, self.rows[0]);
        while top <= self.rows[1] {
            let y = f32x8::from_slice(simd, &STEPS[..WIDTH]) + top;
            let mut maybe = [f32x8::splat(simd, view.min[0]), f32x8::splat(simd, view.max[0])];
            let mut surely = if self.is_doubtful { [maybe[1] + 1.0, maybe[0]] } else { maybe };
            for &Limit { is_left, slope, shift, margin } in &self.limits {
                let x = y.mul_add(slope, shift);
                if is_left {
                    (maybe[0], surely[0]) = (maybe[0].max(x - margin), surely[0].max(x + margin));
                } else {
                    (maybe[1], surely[1]) = (maybe[1].min(x + margin), surely[1].min(x - margin));
                }
            }
            let (first, last) = (maybe[0].ceil(), maybe[1].floor());
            for row in set_bits((first.simd_le(last) & y.simd_le(self.rows[1])).to_bitmask() as u32) {
                let surely = [surely[0].as_array()[row], surely[1].as_array()[row]];
                self.span(
                    simd,
                    subject,
                    pixels,
                    top + row as f32,
                    [first.as_array()[row], last.as_array()[row]],
                    surely,
                );
            }
            top += WIDTH as f32;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn span<S: Simd>(
        &self,
        simd: S,
        subject: &Subject,
        pixels: &mut Pixels,
        y: f32,
        [mut first, last]: [f32; 2],
        surely: [f32; 2],
    ) {
        let (view, [fixed, share, most]) = (&subject.tile.view, subject.ties_f32);
        let mut start = (y + view.middle[1]) as usize * subject.tile.grid.size[0] + (first + view.middle[0]) as usize;
        let (one, endless) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, f32::INFINITY));
        while first <= last {
            let x = f32x16::load_array(simd, STEPS) + first;
            let linear = x.mul_add(self.linear[0], self.linear[1] * y + self.linear[2]);
            let (mut near, mut far) = (linear - self.error, linear + self.error);
            if !view.is_flat {
                (near, far) = (one / far.max(f32::MIN_POSITIVE), near.simd_gt(0.0).select(one / near, endless));
            }
            // A fragment is sure only if its depth is known closely, and then one allowance serves both its ends.
            let size = near.abs().max(far.abs().min(near.abs() * 2.0)).min(f32::MAX);
            let allowance = size.mul_add(share, fixed).min(most) + size * (4.0 * F32_ROUNDING) as f32;
            let is_close = if view.is_flat { mask32x16::splat(simd, true) } else { far.simd_le(near * 1.001) };
            (near, far) = (near - allowance, far + allowance);
            let run = start..start + RUN;
            let (old_near, old_far) = (
                f32x16::from_slice(simd, &pixels.near[run.clone()]),
                f32x16::from_slice(simd, &pixels.far[run.clone()]),
            );
            let may_win = x.simd_le(last) & !near.simd_gt(old_far);
            if may_win.any_true() {
                let is_sure = x.simd_ge(surely[0]) & x.simd_le(surely[1]) & is_close;
                let wins = may_win & is_sure & far.simd_lt(old_near);
                wins.select(near, old_near).store_slice(&mut pixels.near[run.clone()]);
                wins.select(far, old_far).store_slice(&mut pixels.far[run.clone()]);
                for (numbers, number) in
                    [(&mut pixels.slots[run.clone()], subject.slot), (&mut pixels.primitives[run], self.primitive)]
                {
                    wins.select(u32x16::splat(simd, number), u32x16::from_slice(simd, numbers)).store_slice(numbers);
                }
                let (mut rest, is_sure) = ((may_win & !wins).to_bitmask(), is_sure.to_bitmask());
                while rest != 0 {
                    let (lane, fragment) = (
                        rest.trailing_zeros() as usize % RUN,
                        Winner { slot: subject.slot, primitive: self.primitive },
                    );
                    match is_sure >> lane & 1 == 1 {
                        true => pixels.insert(start + lane, [near.as_array()[lane], far.as_array()[lane]], fragment),
                        false => subject.insert_exactly(pixels, start + lane, self.primitive, self.corners),
                    }
                    rest &= rest - 1;
                }
            }
            (first, start) = (first + RUN as f32, start + RUN);
        }
    }
}
