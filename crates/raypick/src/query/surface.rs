//! One ray against one object's surface, under the rules.

use super::observer::report_boxes;
use super::world_hit::WorldHit;
use super::{Observer, Query};
use crate::geometry::{Geometry, HitSink, LocalCast, LocalHit, Mesh, Work};
use crate::math::Ray;
use crate::scene::{InstanceRef, Winding};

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
        instance: InstanceRef<'a>,
        ray: &Ray,
        end: f64,
        keep: impl FnOnce(&WorldHit<'a>) -> Option<T>,
        the_long_way: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let mut nearest = None;
        if let Some(mesh) = self.plain_mesh(instance)
            && let Some(local) = instance.placement.world_from_local.localize_solid(ray)
            && mesh.find_nearest(&LocalCast::new(&local, [ray.start, end], self.scene.indexing())?, &mut nearest)
            && let Some(world_hit) = self.unless_culled(instance, nearest?)
        {
            return keep(&world_hit);
        }
        the_long_way()
    }

    /// The mesh of an object that takes part, if no rule but culling can turn its crossings down.
    #[inline(always)]
    pub(super) fn plain_mesh(&self, instance: InstanceRef<'a>) -> Option<&'a Mesh> {
        let Geometry::Mesh(mesh) = &instance.object.geometry else { return None };
        // The walk orders faces by their counter-clockwise fronts.
        let is_plain = instance.object.winding == Winding::CounterClockwise && self.only_culls(instance.object);
        (is_plain && self.admit(instance).is_ok()).then_some(mesh)
    }

    /// The contact at a crossing of such a mesh, if it counts.
    #[inline(always)]
    pub(super) fn unless_culled(&self, instance: InstanceRef<'a>, crossing: LocalHit) -> Option<WorldHit<'a>> {
        let world_hit = WorldHit::new(instance, crossing)?;
        if self.culls(instance.object, world_hit.crossing.front_face) { None } else { Some(world_hit) }
    }

    /// An object's nearest contact that counts, or any, up to distance `end`.
    #[inline(never)]
    pub(crate) fn nearest_on(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        end: f64,
        want: Want,
        observer: &mut impl Observer,
    ) -> Option<WorldHit<'a>> {
        let mut nearest: Option<WorldHit> = None;
        self.world_hits(instance, ray, end, observer, |world_hit| {
            let nearest = match &mut nearest {
                Some(nearest) if !world_hit.crossing.precedes(&nearest.crossing) => nearest,
                nearest => nearest.insert(*world_hit),
            };
            if want == Want::Any { f64::NEG_INFINITY } else { nearest.crossing.biased_distance() }
        });
        nearest
    }

    /// Passes on each of an object's contacts that counts, in no set order. `each` returns the distance beyond which it
    /// wants no more.
    #[inline]
    pub(crate) fn world_hits<O: Observer>(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        end: f64,
        observer: &mut O,
        each: impl FnMut(&WorldHit<'a>) -> f64,
    ) {
        if let Err(reason) = self.admit(instance) {
            return observer.skipped(instance.handle, reason);
        }
        let Some(local) = instance.placement.world_from_local.localize(ray) else { return };
        let Some(cast) = LocalCast::new(&local, [ray.start, end], self.scene.indexing()) else { return };
        let mut judge = Judge { query: self, instance, ray, flat_at: local.flat_at, end, observer, each };
        instance.object.geometry.trace(&LocalCast { watched: O::ACTIVE, ..cast }, &mut judge);
        if instance.object.capped {
            self.caps(instance, ray, &local, judge.end, |cap| judge.judge(&cap));
        }
    }
}

/// Puts an object's crossings through the rules.
struct Judge<'a, 'j, O, F> {
    query: &'j Query<'a>,
    instance: InstanceRef<'a>,
    ray: &'j Ray,
    flat_at: Option<f64>,
    end: f64,
    observer: &'j mut O,
    each: F,
}

impl<'a, O: Observer, F: FnMut(&WorldHit<'a>) -> f64> Judge<'a, '_, O, F> {
    #[inline]
    fn judge(&mut self, world_hit: &WorldHit<'a>) {
        let verdict = self.query.accept(world_hit, self.ray);
        if O::ACTIVE {
            match verdict {
                Ok(()) => self.observer.accepted(&world_hit.hit(self.ray)),
                Err(reason) => self.observer.rejected(&world_hit.hit(self.ray), reason),
            }
        }
        if verdict.is_ok() {
            self.end = self.end.min((self.each)(world_hit));
        }
    }
}

impl<'a, O: Observer, F: FnMut(&WorldHit<'a>) -> f64> HitSink for Judge<'a, '_, O, F> {
    fn crossing(&mut self, crossing: &LocalHit) -> f64 {
        let distance = self.flat_at.unwrap_or(crossing.distance);
        if let Some(world_hit) = WorldHit::new(self.instance, LocalHit { distance, ..*crossing }) {
            self.judge(&world_hit);
        }
        // All of a flattened object's line is at the one distance.
        if self.flat_at.is_some() && distance <= self.end { f64::INFINITY } else { self.end }
    }

    fn work(&mut self, work: Work) {
        let InstanceRef { handle, object, .. } = self.instance;
        match work {
            Work::Boxes { node, met } => report_boxes(self.observer, Some(handle), node, met, object.geometry.origin()),
            Work::Primitives(count) => self.observer.tested_primitives(handle, count),
        }
    }
}
