//! What can be seen in a region: what wins one of its pixels in the visibility buffer, and what [`samples`](super::samples)
//! finds between them.

use super::frustum::{Candidate, RegionFrustum};
use super::samples::Samples;
use super::seen::{Goal, Seen};
use crate::bvh::{ConvexRegion, GO_ON, STOP};
use crate::camera::Pixel;
use crate::query::buffer::{Canvas, Content, Tile};
use crate::query::number_set::NumberSet;
use crate::query::pointer_ray;
use crate::query::region::convex;
use crate::scene::{InstanceRef, Pass, Presence};

impl<'a> RegionFrustum<'a, '_> {
    /// For each candidate, the numbers that are seen.
    pub fn visible(&self, candidates: &[Candidate<'a>], goal: Goal) -> Vec<NumberSet> {
        let (seen, grid) = (Seen::new(candidates, goal), self.grid);
        if candidates.is_empty() {
            return Vec::new();
        }
        let has_strokes = candidates.iter().any(|it| it.instance.form().is_strokes());
        let proxies: Vec<_> = candidates
            .iter()
            .map(|it| it.instance)
            .filter(|it| it.object.presence == Presence::PickOnly && !it.form().is_strokes())
            .map(|it| (it.handle.slot(), self.screen.footprint(it)))
            .collect();
        let needs_samples = has_strokes || goal != Goal::Objects;
        let apron = if needs_samples { Canvas::apron_for_strokes(&self.query, &grid) } else { 0 };
        let canvas = &Canvas::new(self.query, self.camera, grid, Content::Drawn, apron);
        canvas.map_tiles(|mut tile| {
            if !self.may_add_to(&seen, &tile) {
                return;
            }
            canvas.draw(&mut tile);
            if goal != Goal::Vertices {
                self.add_winners(&seen, &tile);
                self.add_proxies(&seen, canvas, &tile, &proxies);
            }
            if needs_samples {
                Samples::new(self, canvas, &tile, &seen).look();
            }
        });
        // A region that is too thin to hold a pixel's centre is asked at some spots of its own.
        if goal != Goal::Vertices && !grid.centers().any(|spot| self.figure.holds(spot)) {
            self.figure.anchors().into_iter().for_each(|spot| self.add_drawn_at(&seen, Pixel::Logical(spot)));
        }
        seen.finish()
    }

    /// Whether the region reaches a tile, and something there has more to show.
    fn may_add_to(&self, seen: &Seen, tile: &Tile) -> bool {
        let (bounds @ [min, max], scene) =
            (convex::grown(tile.grid.bounds(), tile.grid.spacing()[0].max(tile.grid.spacing()[1])), self.query.scene);
        let padding = scene.paddings().widest();
        let sides = self.camera.half_spaces_around([min, max], padding);
        let is_wanted =
            &mut |instance: InstanceRef, _| if seen.wanted(instance.handle.slot()).is_some() { STOP } else { GO_ON };
        self.figure.holds_box(convex::grown(bounds, padding.pixels)) != Some(false)
            && scene.traverse(&Pass::IN_ORDER, &ConvexRegion::within(&sides), GO_ON, is_wanted) == STOP
    }

    fn add_winners(&self, seen: &Seen, tile: &Tile) {
        let (is_all_in, mut last) = (self.figure.holds_box(tile.grid.bounds()) == Some(true), None);
        tile.each_winner(|cell, winner| {
            let key = Some((winner.slot, seen.number_of(winner.primitive)));
            if key != last && (is_all_in || self.figure.holds(tile.grid.center(cell))) {
                seen.add_winner(winner.slot as usize, winner.number());
                last = key;
            }
        });
    }

    /// Proxies are not drawn, so each pixel that one may win takes a ray.
    fn add_proxies(&self, seen: &Seen, canvas: &Canvas, tile: &Tile, proxies: &[(usize, convex::Bounds)]) {
        let mut asked = NumberSet::default();
        for &(slot, footprint) in proxies {
            let [columns, rows] = tile.grid.within(footprint);
            let Some(proxy) = self.query.scene.in_slot(slot as u32).filter(|_| !columns.is_empty() && !rows.is_empty())
            else {
                continue;
            };
            let nearest = tile.least_depth(proxy);
            let cells = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            let open: Vec<_> = cells
                .filter(|&cell| nearest <= tile.far_at(cell) && self.figure.holds(tile.grid.center(cell)))
                .collect();
            canvas.prepare_for(&open, |&cell| Some(tile.grid.pixel(cell)));
            for cell in open.into_iter().take_while(|_| seen.wanted(slot).is_some()) {
                if !asked.contains(tile.index(cell) as u32) {
                    asked.insert(tile.index(cell) as u32);
                    self.add_drawn_at(seen, tile.grid.pixel(cell));
                }
            }
        }
    }

    /// Adds the surface or sprite that is drawn at a pixel, and any proxies in front of it.
    fn add_drawn_at(&self, seen: &Seen, pixel: Pixel) {
        if let Some(ray) = pointer_ray(self.camera, pixel) {
            self.query.drawn_past_proxies(self.camera, pixel, &ray, &mut |handle, primitive| {
                seen.add_winner(handle.slot(), primitive)
            });
        }
    }
}
