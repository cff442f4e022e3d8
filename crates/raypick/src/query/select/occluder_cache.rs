//! A quick way to rule a pixel out: an object that won a neighbour often covers it too, in front of all that is still
//! sought. That takes a ray at one object, and no search of the scene.

use std::ops::Range;

use crate::camera::Camera;
use crate::math::{HalfSpace, Ray, Vec3};
use crate::query::rounding::f64_error;
use crate::query::{Listener, Query};
use crate::scene::{Handle, InstanceRef, Pass};

/// Tiles are at least this many pixels wide, and there are at most this many each way.
const LEAST_TILE: usize = 2;
const MOST_TILES: usize = 512;

/// For each tile of pixels, a depth before which none of some objects can win.
pub(super) struct OccluderCache {
    eye: Vec3,
    forward: Vec3,
    tiles: Tiles,
    depths: Vec<f64>,
}

impl OccluderCache {
    /// Takes each object with the columns and rows that it may cover.
    pub fn new<'s>(
        camera: &Camera,
        tiles: Tiles,
        objects: impl Iterator<Item = (InstanceRef<'s>, &'s [Range<usize>; 2])>,
    ) -> Self {
        let (Tiles { side: tile, count: [across, _] }, eye, forward) = (tiles, camera.position, camera.forward());
        let mut depths = tiles.filled(f64::INFINITY);
        for (instance, cells) in objects.filter(|(_, [columns, rows])| !columns.is_empty() && !rows.is_empty()) {
            let (bounds, placement) = (instance.object.geometry.bounds(), instance.placement);
            let depth = if bounds.is_finite() && placement.pass == Pass::World {
                let local = placement.world_from_local.pull_back(HalfSpace::beyond(eye, forward));
                // A tie lets an object win from a little behind.
                local.at(bounds.center()) - 0.5 * local.gradient.abs().dot(bounds.size()) - 2.0 * placement.tie_limit()
            } else {
                f64::NEG_INFINITY
            };
            let [columns, rows] = cells.clone().map(|cells| cells.start / tile..cells.end.div_ceil(tile));
            for row in rows {
                depths[row * across..][columns.clone()].iter_mut().for_each(|least| *least = least.min(depth));
            }
        }
        Self { eye, forward, tiles, depths }
    }

    /// The first of some drawn objects that keeps all those objects from winning a pixel.
    #[inline]
    pub fn cover<'a>(
        &self,
        query: &Query<'a>,
        likely: impl IntoIterator<Item = Handle>,
        cell: [usize; 2],
        ray: &Ray,
    ) -> Option<Handle> {
        let depth = self.depths[self.tiles.of(cell)];
        let distance = (depth - self.forward.dot(ray.origin - self.eye)) / self.forward.dot(ray.direction);
        let covers = |instance: InstanceRef<'a>| {
            let end = ray.end.min(distance - instance.placement.tie_limit() - 4.0 * f64_error(ray.origin, distance));
            distance.is_finite() && end >= ray.start && query.nearest_on(instance, ray, end, Listener::NOBODY).is_some()
        };
        likely.into_iter().find(|&handle| query.scene.instance(handle).is_some_and(covers))
    }
}

/// The pixels of a grid, in square tiles.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    side: usize,
    count: [usize; 2],
}

impl Tiles {
    pub fn new(size: [usize; 2]) -> Self {
        let side = size[0].max(size[1]).div_ceil(MOST_TILES).max(LEAST_TILE).next_power_of_two();
        Self { side, count: size.map(|cells| cells.div_ceil(side)) }
    }

    pub fn filled<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; self.count[0] * self.count[1]]
    }

    /// The tile that holds a pixel, or is nearest to it.
    #[inline]
    pub fn of(self, cell: [usize; 2]) -> usize {
        let [column, row] = [0, 1].map(|axis| (cell[axis] >> self.side.trailing_zeros()).min(self.count[axis] - 1));
        row * self.count[0] + column
    }
}
