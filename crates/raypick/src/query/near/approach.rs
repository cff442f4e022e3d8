//! The primitives that come within some pixels of the pointer, under the rules.

use std::ops::ControlFlow;

use super::primitives::{Approach, Each};
use super::{Near, Quarry, own_reach};
use crate::camera::Aim;
use crate::geometry::{Geometry, Halo};
use crate::math::{Linear, Vec3, power_of_two};
use crate::query::{Hit, Observer, Query};
use crate::scene::{Pass, Placed, Presence};

/// Regions are this many pixels wider than they need be, which is far more than their rounding.
const MARGIN: f64 = power_of_two(-7);

/// An index of this many bytes may have thousands of primitives within reach, so it is searched in growing rings.
const LARGE_INDEX: usize = 1 << 16;

impl<'a> Query<'a> {
    /// Passes on each primitive that counts, within the quarry's reach and within `limit`, in no set order. It may be
    /// hidden.
    pub(super) fn search<O: Observer>(
        &self,
        pass: Pass,
        quarry: Quarry,
        aim: &Aim,
        limit: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let Some(mut reach) = self.reach(quarry).map(|reach| reach.min(limit)) else { return };
        _ = self.scene.within(pass, &region(aim, reach, self.scene.halos().widest()), &mut |placed, _| {
            if quarry.includes(&placed.object.geometry) {
                match self.admit(placed) {
                    Err(reason) => observer.skipped(placed.handle, reason),
                    // The pointer's own ray has missed it.
                    Ok(()) if placed.object.presence == Presence::Blocker && quarry == Quarry::Surfaces => {}
                    Ok(()) => {
                        self.approach(placed, aim, own_reach(placed.object, reach), observer, &mut |near, observer| {
                            reach = reach.min(each(near, observer));
                            reach
                        });
                    }
                }
            }
            if reach < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// The point of one object that appears nearest to the pointer, if that is within `radius`, which may be infinite.
    /// Clipping, culling, cut-outs, the range and the filter apply; its presence, its layers and other objects do not.
    pub(crate) fn nearest_on_screen(
        &self,
        placed: Placed<'a>,
        aim: &Aim,
        radius: f64,
        observer: &mut impl Observer,
    ) -> Option<Hit> {
        let key = |near: &Near| (near.gap, near.hit.distance, near.rank());
        let mut nearest: Option<Near> = None;
        self.approach(placed, aim, radius, observer, &mut |near, _| {
            nearest = nearest.filter(|nearest| key(nearest) <= key(near)).or(Some(*near));
            near.gap
        });
        nearest.map(|near| near.hit)
    }

    /// The hit on the point of one primitive that appears nearest to the pointer, if the same rules let it count.
    pub(crate) fn examine(&self, placed: Placed<'a>, aim: &Aim, index: u32, stored: &[Vec3]) -> Option<Hit> {
        self.probe(placed, aim, f64::INFINITY, index, stored).map(|near| near.hit)
    }

    /// The same point, if it is also within `reach`.
    pub(super) fn probe(
        &self,
        placed: Placed<'a>,
        aim: &Aim,
        reach: f64,
        index: u32,
        stored: &[Vec3],
    ) -> Option<Near<'a>> {
        let mut found = None;
        let mut approach = Approach {
            query: self,
            placed,
            aim: *aim,
            half_size: 0.0,
            done: f64::NEG_INFINITY,
            ring: reach,
            reach,
            rim: None,
            met_hole: false,
            observer: &mut (),
            each: &mut |near: &Near<'a>, _: &mut ()| found.insert(*near).gap,
        };
        approach.primitive(index, stored);
        found
    }

    fn approach<O: Observer>(
        &self,
        placed: Placed<'a>,
        aim: &Aim,
        reach: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let geometry = &placed.object.geometry;
        let halo = geometry.halo().unwrap_or_default();
        let half_size = if Quarry::Marks.includes(geometry) { halo.pixels } else { 0.0 };
        let (aim_wider, done) = (aim.widened(half_size), f64::NEG_INFINITY);
        let mut approach = Approach {
            query: self,
            placed,
            aim: aim_wider,
            half_size,
            done,
            ring: reach,
            reach,
            rim: None,
            met_hole: false,
            observer,
            each,
        };
        let is_solid = placed.object.capped && geometry.halo().is_none();
        if is_solid {
            approach.caps();
        }
        approach.surface(aim, halo);
        // Where no face is culled, the faces have found the rims.
        if is_solid && self.culls_any(placed.object) {
            for plane in self.sections_of(placed.object) {
                approach.rim = Some(plane);
                approach.surface(aim, halo);
            }
        }
    }
}

impl<O: Observer> Approach<'_, '_, '_, O> {
    /// Searches all of the object but its caps.
    fn surface(&mut self, aim: &Aim, halo: Halo) {
        let (placed, geometry) = (self.placed, &self.placed.object.geometry);
        self.done = f64::NEG_INFINITY;
        self.ring = if geometry.index_memory() > LARGE_INDEX { 0.25 } else { self.reach };
        if let Geometry::Shape(shape) = geometry {
            return self.shape(shape);
        }
        while self.done < self.reach {
            let (volume, mut count) = (placed.volume(&region(aim, self.ring.min(self.reach), halo)), 0);
            _ = geometry.visit(&volume, self.query.scene.indexing(), &mut |index, corners, _| {
                count += 1;
                self.primitive(index, corners);
                if std::mem::take(&mut self.met_hole) {
                    self.beyond_hole(index, corners);
                }
                if self.reach < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.observer.tested_primitives(placed.handle, count);
            self.done = self.ring;
            // No window is larger than this.
            self.ring = if self.ring < power_of_two(14) { 4.0 * self.ring } else { f64::INFINITY };
        }
    }
}

/// The half-spaces around the vertices of all that is drawn within `reach` of the pointer.
pub(super) fn region(aim: &Aim, reach: f64, halo: Halo) -> [Linear; 6] {
    let mut region = aim.widened(halo.pixels + MARGIN).region(reach + halo.pixels + MARGIN);
    for side in region.iter_mut().take(4).filter(|_| halo.world > 0.0) {
        side.constant += halo.world * side.gradient.length();
    }
    region
}
