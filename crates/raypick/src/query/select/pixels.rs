//! The surfaces that win a region's pixels.
//!
//! The answer is that of one pick per pixel, for fewer rays. Pixels are taken from a coarse grid down to the full one,
//! and only those in the footprint of an object that has not been seen yet.

use arrayvec::ArrayVec;

use super::frustum::{Candidate, RegionFrustum};
use super::occluder_cache::{OccluderCache, Tiles};
use crate::camera::{Camera, Pixel};
use crate::geometry::Form;
use crate::math::Ray;
use crate::parallel;
use crate::query::number_set::NumberSet;
use crate::query::region::grid::{Cell, Grid};
use crate::query::{Listener, Query, pointer_ray};
use crate::scene::{Handle, InstanceRef, Pass, Presence};

/// Powers of two.
const STRIDES: [usize; 6] = [256, 64, 16, 4, 2, 1];

/// Up to this stride, neighbouring samples often show the same object.
const FINE_STRIDE: usize = 2;

/// So many pixels are cast at a time, and a core takes a run of them.
const BATCH: usize = 1 << 16;
const RUN: usize = 128;

/// After so many rays, every index that the rest would pay for has been built.
const RAYS_TO_SURVEY: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// One pixel settles an object.
    Objects,
    Primitives,
}

/// Casts pixels, and notes who wins them.
struct Tally<'a, 'f> {
    frustum: &'f RegionFrustum<'a, 'f>,
    grid: &'f Grid,
    goal: Goal,
    /// By slot: the place in `found` of a candidate that competes.
    places: Vec<Option<u32>>,
    found: Vec<NumberSet>,
    tiles: Tiles,
    /// For each tile, an object that is drawn at its first pixel.
    drawn: Vec<Option<Handle>>,
    rays: usize,
}

impl<'a> RegionFrustum<'a, '_> {
    /// For each candidate, the primitives that win a pixel. If the goal is objects, that is just a zero.
    pub fn pixel_winners(&self, candidates: &[Candidate<'a>], goal: Goal) -> Vec<NumberSet> {
        let (grid, found) =
            (&Grid::at_least_one(self.camera.viewport(), self.window), vec![NumberSet::default(); candidates.len()]);
        let competes = |(_, instance): &(usize, InstanceRef)| match instance.form() {
            Form::Strokes { .. } => false,
            Form::Analytic(_) => goal == Goal::Objects,
            _ => true,
        };
        let rivals = candidates.iter().map(|candidate| candidate.instance).enumerate().filter(competes);
        let mut unseen: Vec<_> =
            rivals.clone().map(|(place, it)| (place, grid.within(self.screen.footprint(it)))).collect();
        let mut places = vec![None; rivals.clone().map(|(_, instance)| instance.handle.slot() + 1).max().unwrap_or(0)];
        rivals.for_each(|(place, instance)| places[instance.handle.slot()] = Some(place as u32));
        let tiles = Tiles::new(grid.size);
        let mut tally = Tally { frustum: self, grid, goal, places, found, tiles, drawn: tiles.filled(None), rays: 0 };

        let (mut coarser, mut cells) = (None, Vec::new());
        for &stride in if goal == Goal::Objects { &STRIDES[..] } else { &[1] } {
            // Sprites are drawn beyond their boxes.
            let is_cached =
                goal == Goal::Objects && stride <= FINE_STRIDE && !self.query.scene.paddings().has_billboards();
            let sought = unseen.iter().map(|(place, cells)| (candidates[*place].instance, cells));
            let cache = is_cached.then(|| OccluderCache::new(self.camera, tiles, sought));
            grid.sweep(unseen.iter().map(|(_, cells)| cells), stride, |cell @ [column, row]| {
                let is_cast = coarser.is_some_and(|coarser: usize| (column | row) & (coarser - 1) == 0);
                cells.extend((!is_cast && self.figure.holds(grid.center(cell))).then_some(cell));
                if cells.len() == BATCH {
                    tally.cast(&mut cells, cache.as_ref());
                }
            });
            tally.cast(&mut cells, cache.as_ref());
            unseen.retain(|(place, _)| tally.found[*place].is_empty());
            if unseen.is_empty() {
                return tally.found;
            }
            coarser = Some(stride);
        }
        if tally.rays == 0 && !grid.centers().any(|spot| self.figure.holds(spot)) {
            for pixel in self.figure.anchors().into_iter().map(Pixel::Logical) {
                let Some(ray) = pointer_ray(self.camera, pixel) else { continue };
                self.query.drawn_at(self.camera, pixel, &ray, &mut |handle, primitive| tally.note(handle, primitive));
            }
        }
        tally.found
    }
}

impl Tally<'_, '_> {
    fn cast(&mut self, cells: &mut Vec<Cell>, cache: Option<&OccluderCache>) {
        let (query, camera, grid) = (&self.frustum.query, self.frustum.camera, self.grid);
        if self.rays < RAYS_TO_SURVEY {
            query.prepare_for(cells, |&cell| camera.ray(Pixel::Logical(grid.center(cell))).ok());
        }
        self.rays += cells.len();
        let runs = parallel::map(&cells.chunks(RUN).collect::<Vec<_>>(), 1, |run| {
            let (mut winners, mut drawn, mut cover) = (Vec::with_capacity(run.len()), Vec::new(), None);
            for &cell in *run {
                let pixel = Pixel::Logical(grid.center(cell));
                let Ok(ray) = camera.ray(pixel).map(|ray| query.options.limit(&ray)) else { continue };
                cover =
                    cache.and_then(|cache| cache.cover(query, self.neighbors(cell, cover), cell, &ray)).or_else(|| {
                        let each = &mut |handle, primitive| winners.push((handle, primitive));
                        query.drawn_at(camera, pixel, &ray, each)
                    });
                drawn.extend(((cell[0] | cell[1]) & 1 == 0).then(|| (self.tiles.of(cell), cover)));
            }
            winners.dedup_by(|next, last| next == last || self.goal == Goal::Objects && next.0 == last.0);
            (winners, drawn)
        });
        for (winners, drawn) in runs {
            winners.into_iter().for_each(|(handle, primitive)| self.note(handle, primitive));
            drawn.into_iter().for_each(|(tile, cover)| self.drawn[tile] = cover);
        }
        cells.clear();
    }

    /// The objects that are drawn around a pixel, the likeliest to cover it first.
    #[inline]
    fn neighbors(&self, [column, row]: Cell, last: Option<Handle>) -> ArrayVec<Handle, 3> {
        let [before, after] = [[column, row], [column + 1, row + 1]].map(|cell| self.drawn[self.tiles.of(cell)]);
        let mut distinct = ArrayVec::new();
        for handle in [before.filter(|_| before == after).or(last), after, before].into_iter().flatten() {
            if !distinct.contains(&handle) {
                distinct.push(handle);
            }
        }
        distinct
    }

    fn note(&mut self, winner: Handle, primitive: Option<u32>) {
        let number = if self.goal == Goal::Objects { Some(0) } else { primitive };
        if let (Some(number), Some(&Some(place))) = (number, self.places.get(winner.slot())) {
            self.found[place as usize].insert(number);
        }
    }
}

impl Query<'_> {
    /// The surface or sprite that is drawn at a pixel with this ray. `each` hears of it with its primitive, and of any in
    /// front of it that are only picked.
    fn drawn_at(
        &self,
        camera: &Camera,
        pixel: Pixel,
        ray: &Ray,
        each: &mut impl FnMut(Handle, Option<u32>),
    ) -> Option<Handle> {
        let (instance, primitive) = if self.scene.paddings().has_billboards() {
            self.pick_surface(camera, pixel, 0.0).map(|(instance, hit)| (instance, hit.primitive()))?
        } else {
            let ray = self.options.limit(ray);
            let world_hit = Pass::IN_ORDER.into_iter().find_map(|pass| self.nearest(pass, &ray, Listener::NOBODY))?;
            (world_hit.instance, world_hit.local.triangle.map(|_| world_hit.local.primitive))
        };
        if instance.object.presence == Presence::PickOnly {
            return self.drawn_past_proxies(camera, pixel, ray, each);
        }
        each(instance.handle, primitive);
        Some(instance.handle)
    }
}
