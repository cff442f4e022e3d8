//! One ray through splats, whose opacity accumulates from the front.
//!
//! The splats of all objects blend together, and the ray stops on one of them. That is its object's hit. Any other
//! object's hit is where its own splats would stop the ray, which is never nearer. So the nearest hit is the one that is
//! drawn, and the objects behind it still have one to be listed and explained by.

use std::cell::OnceCell;

use super::WorldHit;
use crate::bvh::{GO_ON, WorldRay};
use crate::geometry::{LocalHit, Splats};
use crate::math::Ray;
use crate::query::observer::Step;
use crate::query::{Listener, Query};
use crate::scene::{InstanceRef, Pass, Presence};

/// The splats on a ray, up to the one that stops it. There are at most 177: so many of the least alpha reach one half.
#[derive(Clone, Default)]
pub(crate) struct Blend<'a> {
    /// Front first, each with its alpha.
    pub layers: Vec<(WorldHit<'a>, f64)>,
    is_opaque: bool,
}

/// The blend of all objects on one ray, once one of them has needed it.
pub(crate) type SharedBlend<'a> = OnceCell<Blend<'a>>;

impl<'a> Blend<'a> {
    /// The splat that stops the ray, if one does.
    pub fn hit(&self) -> Option<&WorldHit<'a>> {
        self.layers.last().filter(|_| self.is_opaque).map(|(hit, _)| hit)
    }

    /// The share of light that still passes after each layer.
    pub fn transmittances(&self) -> impl Iterator<Item = f64> {
        self.layers.iter().scan(1.0, |passing, (_, alpha)| {
            *passing *= 1.0 - alpha;
            Some(*passing)
        })
    }

    /// The distance beyond which no splat matters.
    fn limit(&self) -> f64 {
        self.hit().map_or(GO_ON, |hit| hit.local.distance)
    }

    /// They may come in any order, since a further one can only bring the stop nearer.
    fn add(&mut self, hit: WorldHit<'a>, alpha: f64) {
        let key = |WorldHit { instance, local, .. }: &WorldHit| {
            (local.distance, !instance.object.priority, instance.order, local.primitive)
        };
        let place = self.layers.partition_point(|(other, _)| key(other) < key(&hit));
        self.layers.insert(place, (hit, alpha));
        let stop = self.transmittances().position(|passing| passing <= 1.0 - Splats::OPAQUE);
        if let Some(last) = stop {
            self.layers.truncate(last + 1);
            self.is_opaque = true;
        }
    }
}

impl<'a> Query<'a> {
    /// The one hit of an object of splats, up to distance `end`.
    #[inline(never)]
    pub(super) fn splat_hit(
        &self,
        instance: InstanceRef<'a>,
        (ray, end): (&Ray, f64),
        listener: Listener,
        shared: &SharedBlend<'a>,
    ) -> Option<WorldHit<'a>> {
        self.admit(instance).inspect_err(|&reason| listener.tell(Step::Skipped(instance.handle, reason))).ok()?;
        let blend = self.blend_for(instance, (ray, end), listener, shared);
        let hit = blend.hit().filter(|hit| hit.local.distance <= end)?;
        if listener.is_listening() {
            listener.tell(Step::Judged(&hit.hit(ray), Ok(())));
        }
        Some(*hit)
    }

    /// The blend that decides an object's hit: that of all objects if it stops on this one, and otherwise its own.
    pub(crate) fn blend_for(
        &self,
        instance: InstanceRef<'a>,
        (ray, end): (&Ray, f64),
        listener: Listener,
        shared: &SharedBlend<'a>,
    ) -> Blend<'a> {
        if self.scene.splat_objects() > 1 {
            let all = shared.get_or_init(|| self.blend_all(instance.placement.pass, ray, listener));
            if all.hit().is_some_and(|hit| hit.instance.handle == instance.handle) {
                return all.clone();
            }
        }
        let mut own = Blend::default();
        self.add_splats(instance, (ray, end), listener, &mut own);
        own
    }

    /// A proxy is not drawn, so it adds nothing to the others.
    fn blend_all(&self, pass: Pass, ray: &Ray, listener: Listener) -> Blend<'a> {
        let mut all = Blend::default();
        self.scene.traverse(&[pass], &WorldRay(ray, None), ray.end, &mut |instance, _| {
            if self.admit(instance).is_ok() && instance.object.presence != Presence::PickOnly {
                self.add_splats(instance, (ray, ray.end.min(all.limit())), listener, &mut all);
            }
            all.limit()
        });
        all
    }

    fn add_splats(
        &self,
        instance: InstanceRef<'a>,
        (ray, end): (&Ray, f64),
        listener: Listener,
        blend: &mut Blend<'a>,
    ) {
        let Some(splats) = instance.object.geometry.translucent() else { return };
        self.cast_locally(instance, (ray, end), listener, |cast, flat_at| {
            splats.peaks(cast, &mut |peak, alpha| {
                let hit = WorldHit::new(instance, LocalHit { distance: flat_at.unwrap_or(peak.distance), ..*peak });
                if let Some(hit) = hit.filter(|hit| self.accept_splat(hit, ray).is_ok()) {
                    blend.add(hit, alpha);
                }
                // All of a flattened object's line is at the one distance.
                if flat_at.is_some() { GO_ON } else { blend.limit() }
            })
        });
    }
}
