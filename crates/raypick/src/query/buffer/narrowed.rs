//! Node tests that pass what another does, but for what a tile or a figure on screen rules out.

use std::cell::OnceCell;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::cull::{BoxTest, Rectangles};
use super::space::Space;
use super::tile::Tile;
use crate::bvh::{
    ANYWHERE, AnyNodeTest, ConvexRegion, CornerLanes, Lanes, Node, NodeTest, PADDING, SpatialTest, Vectors, WIDTH,
};
use crate::bvh::{bounds_of_corners, set_bits};
use crate::camera::Camera;
use crate::geometry::ScreenPadding;
use crate::math::Affine;
use crate::query::region::convex::Bounds;
use crate::tolerance::{BURIED, WIDEST_BURIED};

/// Passes all that may show in a drawn tile, but for what is [buried](super::sight) there.
pub(in crate::query) struct Unburied<'t> {
    pub camera: &'t Camera,
    pub tile: &'t Tile,
    /// Of the lines and points that are judged by their drawn size.
    pub half_width: f64,
}

impl<'t> Unburied<'t> {
    fn test_in(&self, world_from_space: &Affine, reach: f64) -> BoxTest<'t> {
        let space = Space::new(self.camera, &self.tile.view, world_from_space, reach).cutting_if(false);
        let padding = ScreenPadding { pixels: self.half_width, world: 0.0 };
        BoxTest::new(self.tile, &space, padding, 1.0, &[(&self.tile.surfaces, self.tile.view.pixels(BURIED))])
    }
}

impl SpatialTest for Unburied<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        run(&self.test_in(world_from_space, reach));
    }
}

/// A window that is drawn only once a search has done enough work to pay for that.
pub(in crate::query) trait LazyTile {
    /// Counts one test, and gives the window if it is drawn by now.
    fn after_a_test(&self) -> Option<(&Camera, &Tile)>;
}

/// Passes what another test does, at the same costs, but for what is buried in such a window. All that matters of what the
/// other test passes must have its pixels there.
pub(in crate::query) struct Culled<'t> {
    pub other: &'t dyn SpatialTest,
    pub window: Option<&'t dyn LazyTile>,
    pub half_width: f64,
}

impl SpatialTest for Culled<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let (Some(window), half_width) = (self.window.filter(|_| self.half_width <= WIDEST_BURIED), self.half_width)
        else {
            return self.other.in_space(world_from_space, reach, run);
        };
        let test = OnceCell::new();
        let unburied = || {
            let (camera, tile) = window.after_a_test()?;
            Some(test.get_or_init(|| Unburied { camera, tile, half_width }.test_in(world_from_space, reach)))
        };
        self.other.in_space(world_from_space, reach, &mut |other| run(&Both(other, &unburied)));
    }
}

struct Both<'b, 'c, 't>(&'b dyn AnyNodeTest, &'b dyn Fn() -> Option<&'c BoxTest<'t>>);

impl Both<'_, '_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow<S: Simd>(&self, simd: S, mut lanes: Lanes, bounds: impl FnOnce() -> [Vectors<S>; 2]) -> Lanes {
        if lanes.mask as u8 != 0
            && let Some(unburied) = self.1()
        {
            let ([low, high], passed) = (bounds(), mask32x8::from_bitmask(simd, lanes.mask.into()));
            let low = [passed.select(low[0], f32x8::splat(simd, f32::MAX)), low[1], low[2]];
            lanes.mask &= unburied.lanes(simd, [low, high]).mask | u32::MAX << WIDTH;
        }
        // What is inside the first test's region may still be buried.
        lanes.costs = f32x8::load_array(simd, lanes.costs).max(ANYWHERE).to_array();
        lanes
    }
}

impl NodeTest for Both<'_, '_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        self.narrow(
            simd,
            self.0.test_boxes(node, bound),
            #[cfg_attr(not(debug_assertions), inline(always))]
            || node.corner_lanes(simd),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        self.narrow(
            simd,
            self.0.test_primitives(corners, bound),
            #[cfg_attr(not(debug_assertions), inline(always))]
            || bounds_of_corners(simd, corners, PADDING as f32),
        )
    }

    fn bound(&self, limit: f64) -> f32 {
        self.0.bound_for(limit)
    }
}

/// Passes what a convex region does, and asks a figure on screen which boxes it holds wholly or not at all.
pub(in crate::query) struct InFigure<'t> {
    pub camera: &'t Camera,
    /// One over all of the figure. Nothing is drawn in it.
    pub tile: &'t Tile,
    pub region: ConvexRegion<'t>,
    pub padding: ScreenPadding,
    pub holds: &'t dyn Fn(Bounds) -> Option<bool>,
}

impl SpatialTest for InFigure<'_> {
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let space = Space::new(self.camera, &self.tile.view, world_from_space, reach).cutting_if(false);
        let test = BoxTest::new(self.tile, &space, self.padding, 1.0, &[]);
        self.region.in_space(world_from_space, reach, &mut |region| run(&FigureTest(region, &test, self)));
    }
}

struct FigureTest<'b, 't>(&'b dyn AnyNodeTest, &'b BoxTest<'t>, &'b InFigure<'t>);

impl FigureTest<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow<S: Simd>(&self, mut lanes: Lanes, bounds: [Vectors<S>; 2]) -> Lanes {
        let (Rectangles { min, max, .. }, Tile { grid, view, .. }) = (self.1.rectangles(bounds), self.2.tile);
        let (first, spacing) = (grid.center([0, 0]), grid.spacing());
        for lane in set_bits(lanes.mask & 0xff) {
            let at = |cells: &[f32x8<S>; 2], axis: usize| {
                first[axis] + f64::from(cells[axis].as_array()[lane] + view.middle[axis]) * spacing[axis]
            };
            let bounds = [[at(&min, 0), at(&min, 1)], [at(&max, 0), at(&max, 1)]];
            match (self.1.is_usable && bounds[0][0] <= bounds[1][0] && bounds[0][1] <= bounds[1][1])
                .then(|| (self.2.holds)(bounds))
                .flatten()
            {
                Some(true) => {}
                Some(false) => lanes.mask &= !(1 << lane),
                None => lanes.costs[lane] = ANYWHERE,
            }
        }
        lanes
    }
}

impl NodeTest for FigureTest<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        self.narrow(self.0.test_boxes(node, bound), node.corner_lanes(simd))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        self.narrow(self.0.test_primitives(corners, bound), bounds_of_corners(simd, corners, PADDING as f32))
    }

    fn bound(&self, limit: f64) -> f32 {
        self.0.bound_for(limit)
    }
}
