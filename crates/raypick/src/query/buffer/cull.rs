//! The node test for what may still show in a tile.
//!
//! A box becomes a rectangle of pixel centres and a least depth. One that holds no centre is skipped, so where there are
//! many triangles to a pixel, the traversal goes where that pixel's ray would.

use std::cell::RefCell;

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use smallvec::SmallVec;

use super::pixels::Pixels;
use super::space::{Allowance, Row, Space, View};
use super::tile::Tile;
use crate::bvh::{ANYWHERE, AnyNodeTest, CornerLanes, Lanes, Node, NodeTest, PADDING, SpatialTest, Vectors, WIDTH};
use crate::bvh::{bounds_of_corners, center_and_half, set_bits};
use crate::camera::Camera;
use crate::geometry::ScreenPadding;
use crate::math::{Affine, F32_ROUNDING, HalfSpace, power_of_two};
use crate::tolerance::SCREEN_MARGIN;

/// Depths up to this count as being at the eye, so that their inverses do not overflow.
const LEAST_DEPTH: f32 = power_of_two(-60) as f32;

/// A box is hidden if it is behind these depths, by more than an allowance, at all the pixels of its rectangle.
pub(super) type Hider<'t> = (&'t RefCell<Pixels>, Allowance);

pub(super) struct BoxTest<'t> {
    view: &'t View,
    stride: usize,
    /// The x, the y and the depth, each with a margin.
    rows: [(Row, f32); 3],
    cuts: SmallVec<[(Row, f32); 4]>,
    /// How many pixels a rectangle is grown by.
    growth: [f32; 2],
    hiders: SmallVec<[(&'t RefCell<Pixels>, [f32; 3]); 2]>,
    /// If not, it passes every box.
    pub is_usable: bool,
}

/// For eight boxes: which have pixels, the first and last of those on each axis, and the least depth.
#[derive(Clone, Copy)]
pub(super) struct Rectangles<S: Simd> {
    pub mask: mask32x8<S>,
    pub min: [f32x8<S>; 2],
    pub max: [f32x8<S>; 2],
    pub depth: f32x8<S>,
}

impl<'t> BoxTest<'t> {
    /// `around` is how many more pixels are looked at on each side of what is drawn.
    pub fn new(tile: &'t Tile, space: &Space, padding: ScreenPadding, around: f32, hiders: &[Hider<'t>]) -> Self {
        // A box's padding covers the terms in its corners, and the margin those in the constant.
        let with_margin = |row: HalfSpace, more: f64| {
            (Row::new(row), (8.0 * F32_ROUNDING * row.constant.abs() + 1.01 * more + power_of_two(-120)) as f32)
        };
        let ([x, y, depth], world) = (space.rows, tile.view.gains().map(|gain| gain * padding.world));
        let rows = [
            with_margin(x, space.errors[0] + world[0]),
            with_margin(y, space.errors[0] + world[1]),
            with_margin(depth, space.errors[1]),
        ];
        let narrow = |&(cut, tolerance): &(HalfSpace, f64)| {
            let gain = cut.gradient.reach().max(f64::MIN_POSITIVE).recip();
            with_margin(cut * gain, tolerance * gain)
        };
        let cuts = space.cuts.iter().map(narrow).filter(|(cut, margin)| (cut.constant + margin).is_finite()).collect();
        let growth = tile
            .grid
            .spacing()
            .map(|pitch| ((padding.pixels + SCREEN_MARGIN) / pitch + SCREEN_MARGIN) as f32 * 1.001 + around);
        let hiders = hiders.iter().map(|(pixels, allowance)| (*pixels, allowance.narrowed())).collect();
        Self { view: &tile.view, stride: tile.grid.size[0], rows, cuts, growth, hiders, is_usable: space.fits_f32() }
    }

    /// The pixels whose centres they hold, which are not yet cut to those of the tile.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rectangles<S: Simd>(&self, bounds: [Vectors<S>; 2]) -> Rectangles<S> {
        let found @ Rectangles { min, max, .. } = self.extents(bounds);
        Rectangles { min: [min[0].ceil(), min[1].ceil()], max: [max[0].floor(), max[1].floor()], ..found }
    }

    /// How far they reach on screen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extents<S: Simd>(&self, [low, high]: [Vectors<S>; 2]) -> Rectangles<S> {
        let ((center, half), mut mask) = (center_and_half(low, high), low[0].simd_le(high[0]));
        let (depth, thickness) = (self.rows[2].0.at(center), self.rows[2].0.spread(half, self.rows[2].1));
        let (near, far, one) = (depth - thickness, depth + thickness, f32x8::splat(depth.simd, 1.0));
        let gains =
            if self.view.is_flat { [one; 2] } else { [one / near.max(LEAST_DEPTH), one / far.max(LEAST_DEPTH)] };
        let (mut min, mut max) = ([one; 2], [one; 2]);
        if !self.view.is_flat {
            mask &= far.simd_ge(0.0);
        }
        for axis in 0..2 {
            let (row, margin) = &self.rows[axis];
            // The last term keeps a side that passes through the eye from seeming to end there.
            let (middle, spread) =
                (row.at(center), row.spread(half, margin + power_of_two(-40) as f32 * f32::from(!self.view.is_flat)));
            let (least, most) = (middle - spread, middle + spread);
            min[axis] = (least * gains[0]).min(least * gains[1]) - self.growth[axis];
            max[axis] = (most * gains[0]).max(most * gains[1]) + self.growth[axis];
        }
        for (cut, margin) in &self.cuts {
            mask &= (cut.at(center) + cut.spread(half, *margin)).simd_ge(0.0);
        }
        Rectangles { mask, min, max, depth: near }
    }

    /// The same, cut to the tile.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_tile<S: Simd>(&self, bounds: [Vectors<S>; 2]) -> Rectangles<S> {
        let mut found = self.rectangles(bounds);
        for axis in 0..2 {
            (found.min[axis], found.max[axis]) =
                (found.min[axis].max(self.view.min[axis]), found.max[axis].min(self.view.max[axis]));
            found.mask &= found.min[axis].simd_le(found.max[axis]);
        }
        found
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lanes<S: Simd>(&self, simd: S, bounds: [Vectors<S>; 2]) -> Lanes {
        if !self.is_usable {
            return Lanes { mask: bounds[0][0].simd_le(bounds[1][0]).to_bitmask() as u32, costs: [ANYWHERE; WIDTH] };
        }
        let Rectangles { mask, min, max, depth } = self.in_tile(bounds);
        let first: i32x8<S> =
            (min[1] + self.view.middle[1]).mul_add(self.stride as f32, min[0] + self.view.middle[0]).to_int();
        let (width, height): (i32x8<S>, i32x8<S>) =
            ((max[0] - min[0] + 1.0).to_int(), (max[1] - min[1] + 1.0).to_int());
        let (mut mask, first, width, height) =
            (mask.to_bitmask() as u32, first.to_array(), width.to_array(), height.to_array());
        for &(pixels, [fixed, share, most]) in &self.hiders {
            let allowance = depth.abs().mul_add(share, fixed).min(most);
            let (pixels, nearest) =
                (pixels.borrow(), depth.abs().mul_add(-(4.0 * F32_ROUNDING) as f32, depth - allowance).to_array());
            for lane in set_bits(mask) {
                let size = [width[lane] as usize, height[lane] as usize];
                mask ^=
                    u32::from(!pixels.is_open(simd, self.stride, first[lane] as usize, size, nearest[lane])) << lane;
            }
        }
        Lanes { mask, costs: depth.max(ANYWHERE).to_array() }
    }
}

impl NodeTest for BoxTest<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, _bound: f32) -> Lanes {
        self.lanes(simd, node.corner_lanes(simd))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], _bound: f32) -> Lanes {
        self.lanes(simd, bounds_of_corners(simd, corners, PADDING as f32))
    }

    fn bound(&self, _limit: f64) -> f32 {
        f32::INFINITY
    }
}

/// The same test for any space, such as that of the top level.
pub(super) struct Showing<'t> {
    pub camera: &'t Camera,
    pub tile: &'t Tile,
    pub padding: ScreenPadding,
    pub around: f32,
    pub hiders: &'t [Hider<'t>],
}

impl SpatialTest for Showing<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let space =
            Space::new(self.camera, &self.tile.view, world_from_space, reach).cutting_if(self.padding.world == 0.0);
        run(&BoxTest::new(self.tile, &space, self.padding, self.around, self.hiders));
    }
}
