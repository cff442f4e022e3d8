//! A quick way to rule a pixel out: the object that won its neighbour often covers it too, in front of all that is still
//! sought. That takes a ray at one object, and no search of the scene.

use std::ops::Range;

use crate::camera::Camera;
use crate::math::{Linear, Ray, Vec3};
use crate::query::Query;
use crate::query::surface::noise;
use crate::scene::{Pass, Placed};

/// Tiles are at least this many pixels wide, and there are at most this many each way.
const LEAST_TILE: usize = 8;
const MOST_TILES: usize = 256;

/// For each tile of pixels, a depth before which none of some objects can win.
pub(super) struct Shade {
    eye: Vec3,
    forward: Vec3,
    tile: usize,
    across: usize,
    depths: Vec<f64>,
}

impl Shade {
    /// Takes the size of the grid, and each object with the columns and rows that it may cover.
    pub fn new<'s>(
        camera: &Camera,
        size: [usize; 2],
        objects: impl Iterator<Item = (Placed<'s>, &'s [Range<usize>; 2])>,
    ) -> Self {
        let tile = size[0].max(size[1]).div_ceil(MOST_TILES).max(LEAST_TILE);
        let ([across, down], eye, forward) =
            (size.map(|count| count.div_ceil(tile)), camera.position, camera.forward());
        let mut depths = vec![f64::INFINITY; across * down];
        for (placed, cells) in objects.filter(|(_, [columns, rows])| !columns.is_empty() && !rows.is_empty()) {
            let (bounds, placement) = (placed.object.geometry.bounds(), placed.placement);
            let depth = if bounds.is_finite() && placement.pass == Pass::World {
                let local =
                    placement.world_from_local.pull_back(Linear { gradient: forward, constant: -forward.dot(eye) });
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
        Self { eye, forward, tile, across, depths }
    }

    /// Whether `cover`, which is drawn, keeps all those objects from winning a pixel.
    #[inline]
    pub fn hides<'a>(&self, query: &Query<'a>, cover: Placed<'a>, [column, row]: [usize; 2], ray: &Ray) -> bool {
        let depth = self.depths[row / self.tile * self.across + column / self.tile];
        let distance = (depth - self.forward.dot(ray.origin - self.eye)) / self.forward.dot(ray.direction);
        let end = ray.end.min(distance - cover.placement.tie_limit() - 4.0 * noise(ray, distance));
        let mut is_hit = false;
        if distance.is_finite() && end >= ray.start {
            query.contacts(cover, ray, end, &mut (), |_| {
                is_hit = true;
                f64::NEG_INFINITY
            });
        }
        is_hit
    }
}
