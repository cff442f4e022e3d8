//! The surfaces that win a region's pixels.
//!
//! The answer is that of one pick per pixel, for fewer rays. Pixels are taken from a coarse grid down to the full one,
//! and only those in the footprint of an object that has not been seen yet.

use std::collections::HashMap;
use std::ops::Range;

use super::bits::Bits;
use super::frustum::{Candidate, Frustum};
use crate::camera::{Camera, Pixel};
use crate::geometry::Geometry;
use crate::parallel;
use crate::query::region::convex::{Bounds, Spot};
use crate::query::{Query, pointer_ray};
use crate::scene::{Handle, Pass, Presence};

/// A region of more pixels than this, across or down, is sampled more sparsely.
const MAX_SAMPLES: f64 = 16384.0;

/// Each divides the one before.
const STRIDES: [usize; 6] = [256, 64, 16, 4, 2, 1];

/// So many pixels are cast at a time.
const BATCH: usize = 1 << 16;

/// After so many rays, every index that the rest would pay for has been built.
const RAYS_TO_SURVEY: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// One pixel settles an object.
    Objects,
    Primitives,
}

/// The pixel centres along one side of the window, in logical pixels.
#[derive(Clone, Copy)]
struct Centres {
    first: f64,
    pitch: f64,
    count: usize,
}

impl Centres {
    /// A window that is too narrow to hold a pixel's centre is sampled along its middle.
    fn new(frustum: &Frustum, axis: usize) -> Self {
        let (viewport, [min, max]) = (frustum.camera.viewport(), frustum.window.map(|corner| corner[axis]));
        let pitch = viewport.size()[axis] / f64::from(viewport.resolution()[axis]) / viewport.scale();
        let origin = viewport.corner()[axis] / viewport.scale() + 0.5 * pitch;
        let first = ((min - origin) / pitch).ceil();
        let count = ((max - origin) / pitch).floor() - first + 1.0;
        if count < 1.0 {
            return Self { first: 0.5 * (min + max), pitch, count: 1 };
        }
        let skip = (count / MAX_SAMPLES).ceil();
        Self { first: origin + first * pitch, pitch: pitch * skip, count: (count / skip).ceil() as usize }
    }

    fn at(&self, index: usize) -> f64 {
        self.first + index as f64 * self.pitch
    }

    fn between(&self, min: f64, max: f64) -> Range<usize> {
        let index = |at: f64| (at as usize).min(self.count);
        index(((min - self.first) / self.pitch).ceil())..index(((max - self.first) / self.pitch).floor() + 1.0)
    }
}

/// Casts pixels, and notes who wins them.
struct Tally<'a, 'f> {
    frustum: &'f Frustum<'a, 'f>,
    goal: Goal,
    slots: HashMap<Handle, usize>,
    found: Vec<Bits>,
    rays: usize,
}

impl<'a> Frustum<'a, '_> {
    /// For each candidate, the primitives that win a pixel. If the goal is objects, that is just a zero.
    pub fn pixel_winners(&self, candidates: &[Candidate<'a>], goal: Goal) -> Vec<Bits> {
        let [columns, rows] = [0, 1].map(|axis| Centres::new(self, axis));
        let competes = |candidate: &Candidate| match candidate.placed.object.geometry {
            Geometry::Lines(_) | Geometry::Points(_) => false,
            Geometry::Shape(_) => goal == Goal::Objects,
            _ => true,
        };
        let rivals = candidates.iter().enumerate().filter(|(_, candidate)| competes(candidate));
        let cells = |[min, max]: Bounds| [columns.between(min[0], max[0]), rows.between(min[1], max[1])];
        let mut unseen: Vec<_> = rivals.clone().map(|(slot, it)| (slot, cells(self.footprint(it.placed)))).collect();
        let slots = rivals.map(|(slot, candidate)| (candidate.placed.handle, slot)).collect();
        let mut tally = Tally { frustum: self, goal, slots, found: vec![Bits::default(); candidates.len()], rays: 0 };

        let (strides, mut coarser, mut spots) =
            (if goal == Goal::Objects { &STRIDES[..] } else { &[1] }, None, Vec::new());
        for &stride in strides {
            sweep(unseen.iter().map(|(_, cells)| cells), [columns.count, rows.count], stride, |column, row| {
                let (spot, is_cast) =
                    ([columns.at(column), rows.at(row)], coarser.is_some_and(|mask: usize| (column | row) & mask == 0));
                spots.extend((!is_cast && self.figure.holds(spot)).then_some(spot));
                if spots.len() == BATCH {
                    tally.cast(&mut spots);
                }
            });
            tally.cast(&mut spots);
            unseen.retain(|(slot, _)| tally.found[*slot].is_empty());
            coarser = Some(stride - 1);
        }
        let mut grid =
            (0..rows.count).flat_map(|row| (0..columns.count).map(move |column| [columns.at(column), rows.at(row)]));
        if tally.rays == 0 && !unseen.is_empty() && !grid.any(|spot| self.figure.holds(spot)) {
            tally.cast(&mut self.figure.anchors());
        }
        tally.found
    }
}

impl Tally<'_, '_> {
    fn cast(&mut self, spots: &mut Vec<Spot>) {
        let (query, camera, goal) = (self.frustum.query, self.frustum.camera, self.goal);
        if self.rays < RAYS_TO_SURVEY {
            query.prepare_for(spots, |&spot| camera.ray(Pixel::Logical(spot)).ok());
        }
        self.rays += spots.len();
        let winners = parallel::map(&spots.chunks(64).collect::<Vec<_>>(), 1, |run| {
            let mut winners = Vec::with_capacity(run.len());
            for &spot in *run {
                query.each_drawn_at(camera, Pixel::Logical(spot), &mut |handle, primitive| {
                    let winner = if goal == Goal::Objects { Some(0) } else { primitive }.map(|number| (handle, number));
                    winners.extend(winner.filter(|winner| winners.last() != Some(winner)));
                });
            }
            winners
        });
        for (handle, primitive) in winners.into_iter().flatten() {
            if let Some(&slot) = self.slots.get(&handle) {
                self.found[slot].insert(primitive);
            }
        }
        spots.clear();
    }
}

impl Query<'_> {
    /// Passes on the surface or sprite that is drawn at a pixel, after any in front of it that are only picked.
    fn each_drawn_at(&self, camera: &Camera, pixel: Pixel, each: &mut impl FnMut(Handle, Option<u32>)) {
        let winner = if self.scene.halos().has_sprites() {
            self.pick_surface(camera, pixel, 0.0).map(|(placed, hit)| (placed, hit.primitive()))
        } else {
            let ray = pointer_ray(camera, pixel).map(|ray| self.options.limit(&ray));
            let contact =
                ray.and_then(|ray| Pass::IN_ORDER.into_iter().find_map(|pass| self.nearest(pass, &ray, &mut ())));
            contact.map(|contact| (contact.placed, contact.crossing.triangle.map(|_| contact.crossing.primitive)))
        };
        let Some((placed, primitive)) = winner else { return };
        each(placed.handle, primitive);
        if placed.object.presence == Presence::PickOnly {
            let exclude = [self.options.exclude, &[placed.handle]].concat();
            self.scene.query(self.options.excluding(&exclude)).each_drawn_at(camera, pixel, each);
        }
    }
}

/// Visits, row by row, each cell that is in one of some rectangles and whose column and row are multiples of `stride`.
fn sweep<'r>(
    rectangles: impl Iterator<Item = &'r [Range<usize>; 2]>,
    size: [usize; 2],
    stride: usize,
    mut visit: impl FnMut(usize, usize),
) {
    let [width, height] = size.map(|count| count.div_ceil(stride));
    // The spans that begin or end at each row.
    let mut changes = vec![Vec::new(); height + 1];
    for rectangle in rectangles {
        let [columns, rows] = rectangle.clone().map(|cells| cells.start.div_ceil(stride)..cells.end.div_ceil(stride));
        if !columns.is_empty() && !rows.is_empty() {
            changes[rows.start].push((columns.clone(), 1));
            changes[rows.end].push((columns, -1));
        }
    }
    // How many more rectangles cover each cell of the row than cover its left neighbour.
    let (mut rises, mut open) = (vec![0i32; width + 1], 0);
    for (row, changes) in changes.into_iter().enumerate() {
        for (columns, change) in changes {
            rises[columns.start] += change;
            rises[columns.end] -= change;
            open += change;
        }
        let mut covering = 0;
        for (column, rise) in rises.iter().enumerate().take(if open > 0 { width } else { 0 }) {
            covering += rise;
            if covering > 0 {
                visit(column * stride, row * stride);
            }
        }
    }
}
