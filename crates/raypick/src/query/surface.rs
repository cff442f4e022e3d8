//! One ray against one object's surface, under the rules.

use super::contact::Contact;
use super::observer::report_boxes;
use super::{Observer, Query};
use crate::geometry::{Crossing, Geometry, LocalCast, Mesh, Receiver, Work};
use crate::math::Ray;
use crate::scene::{Placed, Winding};

/// Which of an object's contacts are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Want {
    Nearest,
    Any,
}

impl<'a> Query<'a> {
    /// The short way to an object's nearest contact, up to distance `end`, which it hands to `keep`.
    ///
    /// Where no rule but culling can turn a crossing down, the nearest one nearly always counts. So that is found first,
    /// with no rule in the way. If it does not count, or other rules apply, the answer is that of `the_long_way`.
    #[inline(always)]
    pub(super) fn try_nearest_on<T>(
        &self,
        placed: Placed<'a>,
        ray: &Ray,
        end: f64,
        keep: impl FnOnce(&Contact<'a>) -> Option<T>,
        the_long_way: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let mut nearest = None;
        if let Some(mesh) = self.plain_mesh(placed)
            && let Some(local) = placed.placement.world_from_local.localize_solid(ray)
            && mesh.find_nearest(&LocalCast::new(&local, [ray.start, end], self.scene.indexing())?, &mut nearest)
            && let Some(contact) = self.unless_culled(placed, nearest?)
        {
            return keep(&contact);
        }
        the_long_way()
    }

    /// The mesh of an object that takes part, if no rule but culling can turn its crossings down.
    #[inline(always)]
    pub(super) fn plain_mesh(&self, placed: Placed<'a>) -> Option<&'a Mesh> {
        let Geometry::Mesh(mesh) = &placed.object.geometry else { return None };
        // The walk orders faces by their counter-clockwise fronts.
        let is_plain = placed.object.winding == Winding::CounterClockwise && self.only_culls(placed.object);
        (is_plain && self.admit(placed).is_ok()).then_some(mesh)
    }

    /// The contact at a crossing of such a mesh, if it counts.
    #[inline(always)]
    pub(super) fn unless_culled(&self, placed: Placed<'a>, crossing: Crossing) -> Option<Contact<'a>> {
        let contact = Contact::new(placed, crossing)?;
        if self.culls(placed.object, contact.crossing.front_face) { None } else { Some(contact) }
    }

    /// An object's nearest contact that counts, or any, up to distance `end`.
    #[inline(never)]
    pub(crate) fn nearest_on(
        &self,
        placed: Placed<'a>,
        ray: &Ray,
        end: f64,
        want: Want,
        observer: &mut impl Observer,
    ) -> Option<Contact<'a>> {
        let mut nearest: Option<Contact> = None;
        self.contacts(placed, ray, end, observer, |contact| {
            let nearest = match &mut nearest {
                Some(nearest) if !contact.crossing.precedes(&nearest.crossing) => nearest,
                nearest => nearest.insert(*contact),
            };
            if want == Want::Any { f64::NEG_INFINITY } else { nearest.crossing.biased_distance() }
        });
        nearest
    }

    /// Passes on each of an object's contacts that counts, in no set order. `each` returns the distance beyond which it
    /// wants no more.
    #[inline]
    pub(crate) fn contacts<O: Observer>(
        &self,
        placed: Placed<'a>,
        ray: &Ray,
        end: f64,
        observer: &mut O,
        each: impl FnMut(&Contact<'a>) -> f64,
    ) {
        if let Err(reason) = self.admit(placed) {
            return observer.skipped(placed.handle, reason);
        }
        let Some(local) = placed.placement.world_from_local.localize(ray) else { return };
        let Some(cast) = LocalCast::new(&local, [ray.start, end], self.scene.indexing()) else { return };
        let mut judge = Judge { query: self, placed, ray, flat_at: local.flat_at, end, observer, each };
        placed.object.geometry.trace(&LocalCast { watched: O::ACTIVE, ..cast }, &mut judge);
        if placed.object.capped {
            self.caps(placed, ray, &local, judge.end, |cap| judge.judge(&cap));
        }
    }
}

/// Puts an object's crossings through the rules.
struct Judge<'a, 'j, O, F> {
    query: &'j Query<'a>,
    placed: Placed<'a>,
    ray: &'j Ray,
    flat_at: Option<f64>,
    end: f64,
    observer: &'j mut O,
    each: F,
}

impl<'a, O: Observer, F: FnMut(&Contact<'a>) -> f64> Judge<'a, '_, O, F> {
    #[inline]
    fn judge(&mut self, contact: &Contact<'a>) {
        let verdict = self.query.accept(contact, self.ray);
        if O::ACTIVE {
            match verdict {
                Ok(()) => self.observer.accepted(&contact.hit(self.ray)),
                Err(reason) => self.observer.rejected(&contact.hit(self.ray), reason),
            }
        }
        if verdict.is_ok() {
            self.end = self.end.min((self.each)(contact));
        }
    }
}

impl<'a, O: Observer, F: FnMut(&Contact<'a>) -> f64> Receiver for Judge<'a, '_, O, F> {
    fn crossing(&mut self, crossing: &Crossing) -> f64 {
        let distance = self.flat_at.unwrap_or(crossing.distance);
        if let Some(contact) = Contact::new(self.placed, Crossing { distance, ..*crossing }) {
            self.judge(&contact);
        }
        // All of a flattened object's line is at the one distance.
        if self.flat_at.is_some() && distance <= self.end { f64::INFINITY } else { self.end }
    }

    fn work(&mut self, work: Work) {
        let Placed { handle, object, .. } = self.placed;
        match work {
            Work::Boxes { node, met } => report_boxes(self.observer, Some(handle), node, met, object.geometry.origin()),
            Work::Primitives(count) => self.observer.tested_primitives(handle, count),
        }
    }
}
