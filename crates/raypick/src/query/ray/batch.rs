//! Many rays at once.

use std::collections::BTreeMap;
use std::ops::Range;

use super::goals::{AllCrossings, AllHits, AnyHit, NearestHit};
use crate::bvh::{Indexing, PACKET, RayLanes, prefetch_ahead};
use crate::geometry::LocalHit;
use crate::math::Ray;
use crate::parallel;
use crate::query::enclosure::Crossings;
use crate::query::{Hit, Query};
use crate::scene::{InstanceRef, Pass};

/// Building a mesh's first index takes about as long as scanning the mesh this often.
const SCANS_PER_BUILD: usize = 8;

/// The most rays that a core takes at a time.
const LONGEST_RUN: usize = 4096;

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
        in_runs(rays.len(), |run, kept| {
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
        in_runs(count, |run, kept| {
            kept.fill(Some(()));
            let rays: Vec<_> = run.clone().map(|number| ray_at(number).unwrap_or(Ray::EMPTY)).collect();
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
        let (mut others, (packets, rest), mut nearest) = (Vec::new(), rays.as_chunks(), [None; PACKET]);
        for (packet, first) in packets.iter().zip((0..).step_by(PACKET)) {
            let Some((instance, found)) = self.traverse_together(packet, &mut nearest) else {
                others.extend(first..first + PACKET);
                continue;
            };
            for (lane, ray) in packet.iter().enumerate() {
                match nearest[lane].as_ref().filter(|_| found >> lane & 1 == 1) {
                    None => each(first + lane, None),
                    Some(local) => match self.unless_culled(instance, *local) {
                        Some(world_hit) => each(first + lane, world_hit.answer(ray)),
                        None => each(first + lane, self.cast(ray)),
                    },
                }
            }
        }
        others.extend(rays.len() - rest.len()..rays.len());
        self.fly(rays, &others, &mut |place, ray, found: &mut NearestHit| each(place, found.answer(ray)));
    }

    /// Whether anything is in the way of each ray: [`hits_anything`](Self::hits_anything), as a batch.
    #[doc(alias = "occluded", alias = "shadow_rays", alias = "any_hit")]
    pub fn hits_anything_batch(&self, rays: &[Ray]) -> Vec<bool> {
        self.prepare_for(rays, |&ray| Some(ray));
        in_runs(rays.len(), |run, kept| {
            let rays = &rays[run];
            self.fly(rays, &Vec::from_iter(0..rays.len()), &mut |place, _, found: &mut AnyHit| {
                kept[place] = Some(found.0)
            });
        })
    }

    /// Every hit of each ray: [`cast_all`](Self::cast_all), as a batch.
    pub fn cast_all_batch(&self, rays: &[Ray]) -> Vec<Vec<Hit>> {
        self.prepare_for(rays, |&ray| Some(ray));
        in_runs(rays.len(), |run, kept| {
            let rays = &rays[run];
            let land = &mut |place: usize, ray: &Ray, found: &mut AllHits| kept[place] = Some(found.answer(ray));
            self.fly(rays, &Vec::from_iter(0..rays.len()), land);
        })
    }

    /// Tells `each` of the place and the crossings of every line of one core's run.
    pub(in crate::query) fn cross_each(&self, lines: &[Ray], mut each: impl FnMut(usize, Crossings)) {
        let land =
            &mut |place: usize, _: &Ray, found: &mut AllCrossings| each(place, std::mem::take(&mut found.crossings));
        self.fly(lines, &Vec::from_iter(0..lines.len()), land);
    }

    /// Rays that run close together through a scene's only mesh share one traversal. Returns that object, and a bit for each
    /// ray that has a hit in `nearest`.
    fn traverse_together(
        &self,
        rays: &[Ray; PACKET],
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> Option<(InstanceRef<'a>, u32)> {
        let instance = self.scene.only_object().filter(|instance| !instance.placement.is_flat())?;
        let (triangles, world_from_local) = (self.plain_triangles(instance)?, *instance.world_from_local());
        let (zero, stored_origin) = ([0.0; PACKET], triangles.positions.origin());
        let mut lanes = RayLanes { origin: [zero; 3], direction: [zero; 3], range: [zero; 2] };
        prefetch_ahead(rays);
        for (lane, ray) in rays.iter().enumerate() {
            let (local, Ray { start, end, .. }) = (world_from_local.localize_solid(ray)?, self.options.limit(ray));
            let RayLanes { origin: [x, y, z], direction: [dx, dy, dz], range: [starts, ends] } = &mut lanes;
            [x[lane], y[lane], z[lane]] = (local.origin - stored_origin).to_array();
            ([dx[lane], dy[lane], dz[lane]], starts[lane], ends[lane]) = (local.direction.to_array(), start, end);
        }
        Some((instance, triangles.find_nearest_together(&lanes, nearest)?))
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
        if !self.may_build() || queries < SCANS_PER_BUILD {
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

/// Has `cast` fill in the answers to each run of so many rays, on every core.
fn in_runs<T: Send>(count: usize, cast: impl Fn(Range<usize>, &mut [Option<T>]) + Sync) -> Vec<T> {
    // A flight is not full as it starts and ends, so runs are as long as keeps every core busy.
    let len = (count / (4 * parallel::threads())).next_multiple_of(PACKET).clamp(PACKET, LONGEST_RUN);
    let runs: Vec<_> = (0..count).step_by(len).map(|first| first..count.min(first + len)).collect();
    parallel::concat(&runs, Range::len, |run| {
        let mut kept: Vec<_> = run.clone().map(|_| None).collect();
        cast(run.clone(), &mut kept);
        kept.into_iter().flatten()
    })
}

type Reached<'a, 'r> = dyn Fn(usize, &mut dyn FnMut(InstanceRef<'a>)) + 'r;
