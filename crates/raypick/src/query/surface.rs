//! One ray against one object's surface, under the rules.

use super::observer::report_boxes;
use super::{Hit, Observer, Query};
use crate::geometry::{Crossing, Detail, Geometry, LocalCast, Mesh, Receiver, Work};
use crate::math::{F32_ROUNDING, Plane, Ray, Vec3};
use crate::scene::{F64_NOISE, Placed, Presence, Winding};

/// A crossing of an object, seen from the world.
#[derive(Clone, Copy)]
pub(crate) struct Contact<'a> {
    pub placed: Placed<'a>,
    /// With its world distance, and the object's winding applied.
    pub crossing: Crossing,
    /// Of unit length, in world space.
    pub normal: Vec3,
    /// The section plane, for a contact with a cap.
    pub cap: Option<&'a Plane>,
}

impl<'a> Contact<'a> {
    /// `None` for a face that the object's transform has collapsed.
    #[inline(always)]
    pub fn new(placed: Placed<'a>, mut crossing: Crossing) -> Option<Self> {
        if placed.object.winding == Winding::Clockwise && crossing.triangle.is_some() {
            (crossing.normal, crossing.front_face) = (-crossing.normal, !crossing.front_face);
        }
        // Adding zero turns -0 into 0.
        let normal = placed.placement.world_from_local.normal(crossing.normal).normalized()? + Vec3::ZERO;
        Some(Self { placed, crossing, normal, cap: None })
    }

    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> Hit {
        let (Placed { handle, object, placement, .. }, Crossing { distance, front_face, .. }) =
            (self.placed, self.crossing);
        let detail = match self.cap {
            Some(&plane) => Detail::Cap(plane),
            None => object.geometry.describe(&self.crossing, &placement.world_from_local),
        };
        Hit {
            object: handle,
            id: object.id,
            point: ray.at(distance),
            normal: self.normal,
            distance,
            pixels: 0.0,
            front_face,
            detail,
        }
    }

    /// What a pick gives when this is the nearest: nothing, on a blocker.
    #[inline(always)]
    pub fn answer(&self, ray: &Ray) -> Option<Hit> {
        if self.placed.object.presence == Presence::Blocker { None } else { Some(self.hit(ray)) }
    }

    /// How far along the ray the surface could be from where it was meant to be.
    ///
    /// The caller's vertices v and matrix (L, T) were each rounded to `f32` once, which moves a point by at most
    /// `u(2|L||v| + |T|)` on each axis. Only the part of that along the normal shows, divided by the ray's slant.
    pub fn slack(&self, ray: &Ray) -> f64 {
        let placement = self.placed.placement;
        let size = match self.crossing.triangle {
            Some(on) => on.corners[0].abs().max(on.corners[1].abs()).max(on.corners[2].abs()),
            None => Vec3::splat(placement.reach()),
        };
        let shift = placement.world_from_local.spread(size) * 2.0 + placement.world_from_local.translation.abs();
        let rounding = F32_ROUNDING * self.normal.abs().dot(shift) / self.normal.dot(ray.direction).abs();
        rounding.min(placement.tie_limit()) + noise(ray, self.crossing.distance)
    }
}

/// A bound on the error of the `f64` steps that find a distance.
#[inline]
pub(crate) fn noise(ray: &Ray, distance: f64) -> f64 {
    let origin = ray.origin.abs();
    F64_NOISE * (origin.x + origin.y + origin.z + distance.abs())
}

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
        (self.admit(placed).is_ok() && self.only_culls(placed.object)).then_some(mesh)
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
            if want == Want::Any { f64::NEG_INFINITY } else { nearest.crossing.distance }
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
