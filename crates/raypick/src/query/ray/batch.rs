//! Many rays at once.

use std::array::from_fn;
use std::collections::BTreeMap;

use crate::bvh::{Indexing, PACKET, prefetch_ahead};
use crate::geometry::LocalHit;
use crate::math::Ray;
use crate::parallel;
use crate::query::{Hit, Query};
use crate::scene::{InstanceRef, Pass};

/// Building a mesh's index takes about as long as scanning the mesh this often.
const SCANS_PER_BUILD: usize = 48;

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
        let (packets, rest) = rays.as_chunks();
        let mut kept = parallel::map(packets, 1, |packet| self.cast_packet(packet, &keep)).into_flattened();
        kept.reserve_exact(rest.len());
        kept.extend(rest.iter().map(|ray| keep(self.cast(ray))));
        kept
    }

    /// Rays that run close together through a scene's only mesh share one traversal.
    fn cast_packet<T>(&self, rays: &[Ray; PACKET], keep: impl Fn(Option<Hit>) -> T) -> [T; PACKET] {
        prefetch_ahead(rays);
        let mut nearest = [None; PACKET];
        let Some(instance) =
            self.scene.only_object().filter(|&instance| self.traverse_together(instance, rays, &mut nearest))
        else {
            return from_fn(|place| keep(self.cast(&rays[place])));
        };
        from_fn(|place| {
            let (ray, Some(local)) = (&rays[place], &nearest[place]) else { return keep(None) };
            match self.unless_culled(instance, *local) {
                Some(world_hit) => keep(world_hit.answer(ray)),
                None => keep(self.cast(ray)),
            }
        })
    }

    fn traverse_together(
        &self,
        instance: InstanceRef<'a>,
        rays: &[Ray; PACKET],
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> bool {
        let limit = |ray: &Ray| self.options.limit(ray);
        self.plain_triangles(instance)
            .is_some_and(|triangles| triangles.find_nearest_together(rays, limit, instance.world_from_local(), nearest))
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
        self.prepare_reached(rays.len(), &|place, reach| {
            ray_of(&rays[place]).inspect(|ray| self.each_along(&Pass::IN_ORDER, &self.options.limit(ray), reach));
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

type Reached<'a, 'r> = dyn Fn(usize, &mut dyn FnMut(InstanceRef<'a>)) + 'r;
