//! Rasterising eight small triangles at once, one in each lane.
//!
//! Corners are measured from a *pivot*, the point of the object's box that is nearest to the eye. With u the rounding of
//! `f32`, each of x, y and depth is then off by at most 6u times its terms, and those are no larger than the distance from
//! the eye allows. So one bound δ, in pixels, serves all of an object. An edge function of a triangle that is w wide and h
//! high is then off by at most `2δ(w + h + 5δ)`.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use smallvec::SmallVec;

use super::pixels::Winner;
use super::space::{Row, Space, View};
use super::surfaces::Subject;
use crate::bvh::{CornerLanes, WIDTH, three_corners};
use crate::math::{Aabb, F32_ROUNDING, HalfSpace, Vec3, greater, lesser, power_of_two};

/// No small triangle has more pixel centres than this across or down.
const MOST: usize = 12;

/// A fragment's code holds its pixel, its lane, and whether it is in doubt.
const LANE_SHIFT: u32 = 24;
const IN_DOUBT: i32 = 1 << 30;

pub(super) struct SmallTriangles {
    pivot: [f32; 3],
    rows: [Row; 3],
    cuts: SmallVec<[(Row, f32); 4]>,
    delta: f32,
    /// A depth is off by at most `depth_error[0] + depth_error[1] · depth`, where it is at least `least_depth`.
    depth_error: [f32; 2],
    least_depth: f32,
}

/// The fragments of one block, on their way to the depth test. Keeping them apart saves a branch for each.
pub(super) struct Fragments {
    codes: [i32; MOST * MOST * WIDTH + WIDTH],
    depths: [f32; MOST * MOST * WIDTH + WIDTH],
}

impl Fragments {
    pub fn new() -> Box<Self> {
        Box::new(Self { codes: [0; _], depths: [0.0; _] })
    }
}

impl SmallTriangles {
    /// `None` if `f32` would leave too many pixels in doubt.
    pub fn new(view: &View, space: &Space, bounds: Aabb) -> Option<Self> {
        let ([x, y, depth], radius) = (space.rows, view.radius() + MOST as f64 + 1.0);
        // The columns of the inverse, which lead from x, y and depth back to a point.
        let columns =
            [y.gradient.cross(depth.gradient), depth.gradient.cross(x.gradient), x.gradient.cross(y.gradient)];
        let [right, down, ahead] = columns.map(|column| column * x.gradient.dot(columns[0]).recip());
        let eye_depth = if view.is_flat { depth.at(bounds.center()) } else { 0.0 };
        let eye = ahead * (eye_depth - depth.constant) - right * x.constant - down * y.constant;
        let nearest = eye.max(bounds.min).min(bounds.max);
        let pivot = Vec3::of(nearest.to::<[f32; 3], _>());
        let (reach, slip) = ((bounds.max - pivot).abs().max((bounds.min - pivot).abs()), (pivot - nearest).abs());
        let across = x.gradient.abs().max(y.gradient.abs());
        let terms = |row: HalfSpace| row.gradient.abs().dot(reach) + row.at(pivot).abs();
        let (mut sideways, mut deep) = (greater(terms(x), terms(y)), terms(depth));
        let (delta, depth_error, least_depth);
        if view.is_flat {
            delta = 6.0 * F32_ROUNDING * sideways + space.errors[0];
            (depth_error, least_depth) = ([16.0 * F32_ROUNDING * deep + space.errors[1], 0.0], f64::NEG_INFINITY);
        } else {
            // The terms for each unit of depth: by the object's size, or by how far a point in view can be from the eye.
            let front = greater(depth.at(bounds.center()) - 0.5 * depth.gradient.abs().dot(bounds.size()), 0.0);
            let in_view = (right.abs() + down.abs()) * radius + ahead.abs();
            sideways = lesser(sideways / front, across.dot(in_view));
            deep = lesser(deep / front, depth.gradient.abs().dot(in_view));
            // What does not shrink with the depth is below 2⁻¹⁴ pixels, from the least depth on.
            let [fixed, fixed_deep] = [(across, 0), (depth.gradient.abs(), 1)]
                .map(|(size, of)| 16.0 * F32_ROUNDING * size.dot(slip) + space.errors[of]);
            delta = 6.0 * F32_ROUNDING * (sideways + radius * (deep + 1.0));
            (depth_error, least_depth) = (
                [fixed_deep, 8.0 * F32_ROUNDING * (deep + 4.0)],
                (fixed + radius * fixed_deep) * power_of_two(14) + power_of_two(-60),
            );
        }
        let cut = |&(cut, tolerance): &(HalfSpace, f64)| {
            let gain = cut.gradient.reach().recip();
            (
                Row::new(cut.about(pivot) * gain),
                ((1.01 * tolerance + 8.0 * F32_ROUNDING * terms(cut)) * gain) as f32 + f32::MIN_POSITIVE,
            )
        };
        (delta < 1.0 / 16.0 && eye.is_finite()).then(|| Self {
            pivot: pivot.to(),
            rows: [Row::new(x.about(pivot)), Row::new(y.about(pivot)), Row::new(depth.about(pivot))],
            cuts: space.cuts.iter().map(cut).collect(),
            // The rest covers the roundings of the edge functions themselves.
            delta: (delta + power_of_two(-13)) as f32,
            depth_error: [depth_error[0] as f32 + f32::MIN_POSITIVE, depth_error[1] as f32],
            least_depth: least_depth as f32,
        })
    }

    /// Draws those of a block's triangles that are small and not cut, and returns the lanes of the others that may show.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        subject: &Subject,
        (block, primitives, mask): (&[CornerLanes], &[u32; WIDTH], u32),
        fragments: &mut Fragments,
    ) -> u32 {
        let (view, delta, one) = (&subject.tile.view, self.delta, f32x8::splat(simd, 1.0));
        let mut corners = three_corners(simd, block);
        let (mut x, mut y, mut z, mut inverse) = ([one; 3], [one; 3], [one; 3], [one; 3]);
        for (i, corner) in corners.iter_mut().enumerate() {
            *corner = [corner[0] - self.pivot[0], corner[1] - self.pivot[1], corner[2] - self.pivot[2]];
            z[i] = self.rows[2].at(*corner);
            inverse[i] = if view.is_flat { one } else { one / z[i] };
            (x[i], y[i]) = (self.rows[0].at(*corner) * inverse[i], self.rows[1].at(*corner) * inverse[i]);
        }
        let ([left, right], [top, bottom], [near, far]) = (range(x), range(y), range(z));
        let (first_x, first_y) = ((left - delta).ceil().max(view.min[0]), (top - delta).ceil().max(view.min[1]));
        let (last_x, last_y) = ((right + delta).floor().min(view.max[0]), (bottom + delta).floor().min(view.max[1]));
        // A corner that is not a number leaves a sum that is not.
        let is_ahead = near.simd_gt(self.least_depth) & (z[0] + z[1] + z[2]).simd_lt(f32::INFINITY);
        let is_blank = is_ahead & (first_x.simd_gt(last_x) | first_y.simd_gt(last_y));
        let mut shows = mask32x8::from_bitmask(simd, mask.into()) & !is_blank;
        let mut is_small = is_ahead & (right - left).max(bottom - top).simd_lt(MOST as f32 - 0.25);
        for (cut, margin) in &self.cuts {
            let [least, most] = range([cut.at(corners[0]), cut.at(corners[1]), cut.at(corners[2])]);
            (shows, is_small) = (shows & !most.simd_lt(-margin), is_small & least.simd_gt(*margin));
        }
        let others = (shows & !is_small).to_bitmask() as u32;

        // From here on, pixels are counted from the first of each box.
        let [ax, bx, cx] = [x[0] - first_x, x[1] - first_x, x[2] - first_x];
        let [ay, by, cy] = [y[0] - first_y, y[1] - first_y, y[2] - first_y];
        let edges = [bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx];
        let area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        let margin = (right - left + bottom - top + 5.0 * delta) * (2.0 * delta);
        let has_side = area.abs().simd_gt(margin * 2.0);
        let live = shows & is_small & !(area * subject.culled_sign).simd_gt(margin * 2.0);
        if live.all_false() {
            return others;
        }
        let (sign, zero) = (one.copysign(area), f32x8::splat(simd, 0.0));
        let maybe = -has_side.select(margin, margin * 5.0);
        let surely =
            (has_side & mask32x8::splat(simd, !subject.has_rules)).select(margin, f32x8::splat(simd, f32::INFINITY));
        let mut row = [edges[0] * sign, edges[1] * sign, edges[2] * sign];
        let per_column = [(by - cy) * sign, (cy - ay) * sign, (ay - by) * sign];
        let per_row = [(cx - bx) * sign, (ax - cx) * sign, (bx - ax) * sign];
        // In perspective it is the inverse of the depth that is linear on screen.
        let (linear, per_area) = (if view.is_flat { z } else { inverse }, one / area.abs());
        let (toward_b, toward_c) = ((linear[1] - linear[0]) * per_area, (linear[2] - linear[0]) * per_area);

        let (columns, rows) = (live.select(last_x - first_x, -one), live.select(last_y - first_y, -one));
        let (most_columns, most_rows) = (columns.reduce_max() as usize + 1, rows.reduce_max() as usize + 1);
        let stride = subject.tile.grid.size[0];
        let first: i32x8<S> = (first_y + view.middle[1]).mul_add(stride as f32, first_x + view.middle[0]).to_int();
        let mut first_of_row = first + (i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) << LANE_SHIFT);
        let (mut count, mut down) = (0, zero);
        for _ in 0..most_rows.min(MOST) {
            let ([mut u, mut v, mut w], mut code) = (row, first_of_row);
            let mut columns_left = down.simd_le(rows).select(columns, -one);
            for _ in 0..most_columns.min(MOST) {
                let least = u.min(v).min(w);
                let may_hit = least.simd_ge(maybe) & columns_left.simd_ge(0.0);
                let place = count.min(MOST * MOST * WIDTH);
                least
                    .simd_gt(surely)
                    .select(code, code | IN_DOUBT)
                    .compress(may_hit)
                    .store_slice(&mut fragments.codes[place..][..WIDTH]);
                v.mul_add(toward_b, w.mul_add(toward_c, linear[0]))
                    .compress(may_hit)
                    .store_slice(&mut fragments.depths[place..][..WIDTH]);
                count += (may_hit.to_bitmask() as u8).count_ones() as usize;
                (u, v, w, code, columns_left) =
                    (u + per_column[0], v + per_column[1], w + per_column[2], code + 1, columns_left - 1.0);
            }
            row = [row[0] + per_row[0], row[1] + per_row[1], row[2] + per_row[2]];
            (first_of_row, down) = (first_of_row + stride as i32, down + 1.0);
        }

        // The weights are off by no more than the edge functions, and the depth cannot leave the triangle's own range.
        let ([fixed, share, most], size) = (subject.ties_f32, far.abs().max(near.abs()));
        let allowance = size.mul_add(self.depth_error[1], self.depth_error[0]) + size.mul_add(share, fixed).min(most);
        let stretch = if view.is_flat { one } else { far / near };
        let error = ((far - near) * (margin * per_area * stretch * 5.0).min(1.0) + allowance).to_array();
        let (nearest, pixels) = ((near - allowance).to_array(), &mut *subject.tile.surfaces.borrow_mut());
        for (&code, &linear) in fragments.codes[..count].iter().zip(&fragments.depths) {
            let (pixel, lane) = (code as usize % (1 << LANE_SHIFT), (code >> LANE_SHIFT) as usize % WIDTH);
            debug_assert!(pixel < subject.tile.count(), "a fragment lies outside its tile");
            let (depth, fragment) = (
                if view.is_flat { linear } else { 1.0 / linear },
                Winner { slot: subject.slot, primitive: primitives[lane] },
            );
            let depths = [depth - error[lane], depth + error[lane]];
            if code & IN_DOUBT != 0 {
                if nearest[lane] <= pixels.far[pixel] {
                    subject.insert_exactly(pixels, pixel, fragment.primitive, Some(&triangle_in(block, lane)));
                }
            } else if depths[1] < pixels.near[pixel] {
                pixels.set(pixel, depths, fragment);
            } else if depths[0] <= pixels.far[pixel] {
                pixels.insert(pixel, depths, fragment);
            }
        }
        others
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn triangle_in(block: &[CornerLanes], lane: usize) -> [Vec3; 3] {
    let corner = |[x, y, z]: &CornerLanes| Vec3::of([x[lane], y[lane], z[lane]]);
    [corner(&block[0]), corner(&block[1]), corner(&block[2])]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn range<S: Simd>([a, b, c]: [f32x8<S>; 3]) -> [f32x8<S>; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}
