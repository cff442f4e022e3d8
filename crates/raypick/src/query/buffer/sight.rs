//! What a drawn tile can tell about a point between its pixel centres.
//!
//! A point is *buried* if, at all the centres around it, something is drawn more than [`BURIED`] pixels before it. A buried
//! point is hidden, even if its own ray would slip through. That rule can reject a whole box, and it owes nothing to `f32`,
//! so it gives the same answer on every path.

use arrayvec::ArrayVec;

use super::Canvas;
use super::pixels::{Pixels, Winner};
use super::tile::Tile;
use crate::math::Vec3;
use crate::query::region::convex::{self, Spot};
use crate::scene::InstanceRef;
use crate::tolerance::BURIED;

impl Tile {
    /// The pixels around a spot, or around a stroke of this half width there.
    #[inline]
    fn pixels_around(&self, spot: Spot, half_width: f64) -> impl Iterator<Item = usize> + use<> {
        let ([columns, rows], stride) = (self.grid.around(convex::grown([spot; 2], half_width)), self.grid.size[0]);
        rows.flat_map(move |row| columns.clone().map(move |column| row * stride + column))
    }

    pub(super) fn is_surely_buried(&self, pixels: &Pixels, spot: Spot, half_width: f64, depth: f64) -> bool {
        let limit = self.view.before_burial(depth) - self.view.pixels(1.0).at(depth);
        self.pixels_around(spot, half_width).all(|pixel| f64::from(pixels.far[pixel]) < limit)
    }

    /// What is drawn at the centres around a spot, each once.
    #[inline]
    pub fn winners_around(&self, spot: Spot) -> ArrayVec<Winner, 4> {
        let (pixels, mut winners) = (self.surfaces.borrow(), ArrayVec::new());
        for winner in self.pixels_around(spot, 0.0).filter_map(|pixel| pixels.winner(pixel)) {
            if !winners.contains(&winner) {
                winners.push(winner);
            }
        }
        winners
    }
}

impl Canvas<'_, '_> {
    /// Whether a point that appears at `spot` is buried. A line or a point is so only if all of its width is.
    #[inline]
    pub fn is_buried(&self, tile: &Tile, point: Vec3, spot: Spot, half_width: f64) -> bool {
        let limit = tile.view.before_burial(tile.view.depth(point));
        !tile.is_blank()
            && tile.pixels_around(spot, half_width).all(|pixel| {
                let far = tile.surfaces.borrow().far[pixel];
                f64::from(far) < limit
                    || self.is_winner_before(tile, pixel, tile.uncovered.get(pixel).copied().unwrap_or(far), limit)
            })
    }

    /// Whether a point is well in front of every surface at the centres around it. Only something that slips between those
    /// could hide it.
    pub fn stands_clear(&self, tile: &Tile, point: Vec3, spot: Spot) -> bool {
        self.is_clear_of(tile, point, spot, |_| true)
    }

    /// The same, but for the point's own object.
    pub fn is_alone(&self, tile: &Tile, own: InstanceRef, point: Vec3, spot: Spot) -> bool {
        self.is_clear_of(tile, point, spot, |slot| slot as usize != own.handle.slot())
    }

    #[inline]
    fn is_clear_of(&self, tile: &Tile, point: Vec3, spot: Spot, counts: impl Fn(u32) -> bool) -> bool {
        let depth = tile.view.depth(point);
        let limit = depth + tile.view.pixels(BURIED).at(depth);
        tile.is_blank()
            || tile.pixels_around(spot, 0.0).all(|pixel| {
                let (far, slot) = (tile.uncovered.get(pixel).copied(), tile.surfaces.borrow().slots[pixel]);
                !counts(slot)
                    || !self.is_winner_before(
                        tile,
                        pixel,
                        far.unwrap_or_else(|| tile.surfaces.borrow().far[pixel]),
                        limit,
                    )
            })
    }

    /// Whether the surface that has won a pixel, and is no deeper than `far`, is before a depth.
    #[inline]
    pub(super) fn is_winner_before(&self, tile: &Tile, pixel: usize, far: f32, depth: f64) -> bool {
        let pixels = tile.surfaces.borrow();
        let exactly = || {
            let (winner, center) = (pixels.winner(pixel)?, tile.pixel(pixel));
            let hit = self.query.hit_at_pixel(
                self.camera,
                center,
                self.query.scene.in_slot(winner.slot)?,
                winner.number(),
            )?;
            Some(tile.view.depth_along(&self.ray(center)?, hit.distance))
        };
        f64::from(far) < depth || f64::from(pixels.near[pixel]) < depth && exactly().is_some_and(|own| own < depth)
    }
}
