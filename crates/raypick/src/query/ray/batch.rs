//! Many rays at once.

use std::collections::BTreeMap;
use std::convert::identity;
use std::ops::RangeInclusive;

use super::goals::{AllCrossings, AllHits, AnyHit, NearestHit};
use crate::bvh::{Indexing, PACKET};
use crate::geometry::LocalHit;
use crate::math::Ray;
use crate::parallel::{self, in_runs};
use crate::query::enclosure::Crossings;
use crate::query::{Hit, Query};
use crate::scene::{InstanceRef, Pass};

/// Building a mesh's first index takes about as long as scanning the mesh this often.
const SCANS_PER_BUILD: usize = 8;

/// How many rays a core takes at a time. Fewer do not pay for waking it.
const RUN: RangeInclusive<usize> = 16 * PACKET..=2048;

/// How many queries are sampled to see which geometry a batch will reach.
const SAMPLES: usize = 1024;

impl<'a> Query<'a> {
    /// The nearest hit of each ray, in order, on every core. It first builds the indexes that so many rays pay for,
    /// unless indexing is [`Manual`](Indexing::Manual).
    pub fn cast_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        self.cast_batch_with(rays, |hit| hit)
    }

    /// [`cast_batch`](Self::cast_batch), keeping only what `keep` takes from each hit, such as its distance.
    pub fn cast_batch_with<T: Send>(&self, rays: &[Ray], keep: impl Fn(Option<Hit>) -> T + Sync) -> Vec<T> {
        self.prepare_for(rays, |&ray| Some(ray));
        in_runs(rays.len(), RUN, |run, kept| {
            self.cast_run(
                &rays[run],
                #[inline(always)]
                |place, hit| kept[place] = Some(keep(hit)),
            )
        })
    }

    /// Casts `count` rays as a batch, with no list of rays or hits: the cores ask `ray_at` for each ray by its number, and
    /// tell `each` of its nearest hit, once and in no set order. Where there is no ray there is no hit.
    pub fn cast_each(
        &self,
        count: usize,
        ray_at: impl Fn(usize) -> Option<Ray> + Sync,
        each: impl Fn(usize, Option<Hit>) + Sync,
    ) {
        self.prepare_along(count, &ray_at);
        in_runs(count, RUN, |run, kept| {
            kept.fill(Some(()));
            let mut rays = vec![Ray::EMPTY; run.len()];
            for (ray, number) in rays.iter_mut().zip(run.clone()) {
                if let Some(given) = ray_at(number) {
                    *ray = given;
                }
            }
            self.cast_run(
                &rays,
                #[inline(always)]
                |place, hit| each(run.start + place, hit),
            );
        });
    }

    /// Tells `each` of the place and the nearest hit of every ray of one core's run.
    #[inline(always)]
    fn cast_run(&self, rays: &[Ray], mut each: impl FnMut(usize, Option<Hit>)) {
        let Some((instance, triangles)) = self.only_prepared_mesh() else {
            let land = &mut |place, ray: &Ray, found: &mut NearestHit| each(place, found.answer(ray));
            return self.fly(rays, land);
        };
        let mut answer = identity(
            #[inline(always)]
            |place: usize, nearest: Option<&LocalHit>| match nearest {
                None => each(place, None),
                Some(local) => match self.unless_culled(instance, *local) {
                    Some(world_hit) => each(place, world_hit.answer(&rays[place])),
                    None => each(place, self.cast(&rays[place])),
                },
            },
        );
        let (mut scattered, (packets, rest), mut nearest) = (Vec::new(), rays.as_chunks(), [None; PACKET]);
        for (packet, first) in packets.iter().zip((0..).step_by(PACKET)) {
            let Some(found) = self.nearest_together((instance, triangles), packet, &mut nearest) else {
                scattered.extend(first..first + PACKET);
                continue;
            };
            for (lane, nearest) in nearest.iter().enumerate() {
                answer(first + lane, nearest.as_ref().filter(|_| found >> lane & 1 == 1));
            }
        }
        scattered.extend(rays.len() - rest.len()..rays.len());
        // The hits and the misses each have a loop, since which comes next cannot be predicted.
        let (hits, misses) = self.nearest_apart((instance, triangles), rays, scattered);
        for (place, hit) in &hits {
            answer(*place, Some(hit));
        }
        for place in misses {
            answer(place, None);
        }
    }

    /// Whether anything is in the way of each ray: [`hits_anything`](Self::hits_anything), as a batch.
    #[doc(alias = "occluded", alias = "shadow_rays", alias = "any_hit")]
    pub fn hits_anything_batch(&self, rays: &[Ray]) -> Vec<bool> {
        self.prepare_for(rays, |&ray| Some(ray));
        in_runs(rays.len(), RUN, |run, kept| {
            self.fly(&rays[run], &mut |place, _, found: &mut AnyHit| kept[place] = Some(found.0));
        })
    }

    /// Every hit of each ray: [`cast_all`](Self::cast_all), as a batch.
    pub fn cast_all_batch(&self, rays: &[Ray]) -> Vec<Vec<Hit>> {
        self.prepare_for(rays, |&ray| Some(ray));
        in_runs(rays.len(), RUN, |run, kept| {
            self.fly(&rays[run], &mut |place, ray, found: &mut AllHits| kept[place] = Some(found.answer(ray)));
        })
    }

    /// Tells `each` of the place and the crossings of every line of one core's run.
    pub(in crate::query) fn cross_each(&self, lines: &[Ray], mut each: impl FnMut(usize, Crossings)) {
        self.fly(lines, &mut |place, _, found: &mut AllCrossings| each(place, std::mem::take(&mut found.crossings)));
    }

    pub(in crate::query) fn may_build(&self) -> bool {
        self.scene.indexing() != Indexing::Manual
    }

    /// Builds an object's index, if this many rays at it pay for that.
    pub(in crate::query) fn prepare_object_for(&self, instance: InstanceRef, rays: usize) {
        if self.may_build() && rays >= SCANS_PER_BUILD {
            instance.primitives().prepare(Some(rays));
        }
    }

    /// Builds the indexes that casting the ray of each of these pays for.
    pub(in crate::query) fn prepare_for<T>(&self, rays: &[T], ray_of: impl Fn(&T) -> Option<Ray>) {
        self.prepare_along(rays.len(), &|place| ray_of(&rays[place]));
    }

    /// The same, for rays that are given by their numbers.
    fn prepare_along(&self, count: usize, ray_at: &dyn Fn(usize) -> Option<Ray>) {
        self.prepare_reached(count, &|place, reach| {
            ray_at(place).inspect(|ray| self.each_along(&Pass::IN_ORDER, &self.options.limit(ray), reach));
        });
    }

    /// Builds the indexes that a number of queries pay for. `reached` visits the objects that one of them would test.
    pub(in crate::query) fn prepare_reached(&self, queries: usize, reached: &Reached<'a, '_>) {
        if !self.may_build() || queries < SCANS_PER_BUILD || self.only_prepared_mesh().is_some() {
            return;
        }
        self.scene.prepare_objects_for(queries);
        let (samples, mut visits) = (queries.min(SAMPLES), BTreeMap::new());
        for sample in 0..samples {
            // Golden-ratio steps, since a fixed stride could fall on one column of an image.
            let place = (sample as f64 * 0.618_033_988_749_895).fract() * queries as f64;
            reached(place as usize, &mut |instance| {
                if let Some(identity) =
                    instance.object.geometry.posed_identity().filter(|_| self.admit(instance).is_ok())
                {
                    visits.entry(identity).or_insert((instance.primitives(), 0usize)).1 += 1;
                }
            });
        }
        let expected = |(primitives, visits): (_, usize)| (primitives, visits.saturating_mul(queries) / samples);
        let busy: Vec<_> =
            visits.into_values().map(expected).filter(|&(_, visits)| visits >= SCANS_PER_BUILD).collect();
        parallel::map(&busy, 1, |&(primitives, visits)| primitives.prepare(Some(visits)));
    }
}

type Reached<'a, 'r> = dyn Fn(usize, &mut dyn FnMut(InstanceRef<'a>)) + 'r;
