//! The node test for what appears nearest to the pointer. Its limit and its costs are gaps in logical pixels.

use fearless_simd::{Simd, prelude::*};

use super::cull::{BoxTest, Rectangles};
use super::space::Space;
use super::tile::Tile;
use crate::bvh::{
    ANYWHERE, AnyNodeTest, CornerLanes, Lanes, Node, NodeTest, Order, PADDING, SpatialTest, Vectors, WIDTH,
    bounds_of_corners,
};
use crate::camera::{Camera, PickFrustum};
use crate::geometry::ScreenPadding;
use crate::math::{Affine, HalfSpace};
use crate::query::region::convex;
use crate::query::region::grid::Grid;

pub(crate) struct ScreenGap<'c> {
    camera: &'c Camera,
    /// One logical pixel, centred on the pointer.
    tile: Tile,
    padding: ScreenPadding,
    /// All that matters lies in these half-spaces of the world.
    pub cuts: Vec<HalfSpace>,
}

impl<'c> ScreenGap<'c> {
    /// For what is drawn this far beyond its vertices.
    pub fn new(frustum: &PickFrustum<'c>, padding: ScreenPadding) -> Self {
        let tile = Tile::blank(frustum.camera, Grid::even(convex::grown([frustum.pointer(); 2], 0.5), 1));
        Self { camera: frustum.camera, tile, padding, cuts: Vec::new() }
    }
}

impl SpatialTest for ScreenGap<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let mut space = Space::new(self.camera, &self.tile.view, world_from_space, reach);
        space.cuts.extend(self.cuts.iter().map(|&cut| (world_from_space.pull_back(cut), 0.0)));
        let space = space.cutting_if(self.padding.world == 0.0);
        run(&GapTest(BoxTest::new(&self.tile, &space, self.padding, 0.0, &[])));
    }
}

struct GapTest<'t>(BoxTest<'t>);

impl GapTest<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lanes<S: Simd>(&self, bounds: [Vectors<S>; 2], extents: Rectangles<S>, bound: f32) -> Lanes {
        if !self.0.is_usable {
            return Lanes { mask: bounds[0][0].simd_le(bounds[1][0]).to_bitmask() as u32, costs: [ANYWHERE; WIDTH] };
        }
        let Rectangles { mask, min, max, .. } = extents;
        let (x, y) = (min[0].max(-max[0]).max(0.0).min(1e18), min[1].max(-max[1]).max(0.0).min(1e18));
        let gaps = x.mul_add(x, y * y).sqrt() * 0.9999;
        Lanes { mask: (mask & gaps.simd_le(bound)).to_bitmask() as u32, costs: gaps.to_array() }
    }
}

impl NodeTest for GapTest<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        self.lanes(node.corner_lanes(simd), self.0.extents(node.corner_lanes(simd)), bound)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        let bounds = bounds_of_corners(simd, corners, PADDING as f32);
        let mut extents = self.0.extents(bounds);
        // In front of the eye, the corners themselves give a tighter rectangle than their box.
        let (mut min, mut max, is_ahead) = (extents.max, extents.min, extents.depth.simd_gt(0.0));
        for corner in corners.chunks(1) {
            let own = self.0.extents(bounds_of_corners(simd, corner, PADDING as f32));
            (min, max) =
                ([min[0].min(own.min[0]), min[1].min(own.min[1])], [max[0].max(own.max[0]), max[1].max(own.max[1])]);
        }
        for axis in 0..2 {
            (extents.min[axis], extents.max[axis]) =
                (is_ahead.select(min[axis], extents.min[axis]), is_ahead.select(max[axis], extents.max[axis]));
        }
        self.lanes(bounds, extents, bound)
    }

    fn bound(&self, limit: f64) -> f32 {
        (limit as f32).next_up()
    }

    fn order(&self) -> Order {
        Order::BestFirst
    }
}
