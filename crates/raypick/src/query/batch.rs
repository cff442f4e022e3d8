//! Many rays at once.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::{Hit, Query};
use crate::bvh::{Indexing, PACKET, prefetch_ahead};
use crate::geometry::LocalHit;
use crate::math::Ray;
use crate::parallel;
use crate::scene::{InstanceRef, Pass};

/// Building a mesh's index takes about as long as scanning the mesh this often.
const SCANS_PER_BUILD: usize = 48;

/// How many rays are sampled to see which geometry a batch will reach.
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

    /// Rays that run close together through a scene's only mesh share one walk.
    fn cast_packet<T>(&self, rays: &[Ray; PACKET], keep: impl Fn(Option<Hit>) -> T) -> [T; PACKET] {
        prefetch_ahead(rays);
        let mut nearest = [None; PACKET];
        let Some(instance) =
            self.scene.only_object().filter(|&instance| self.walk_together(instance, rays, &mut nearest))
        else {
            return from_fn(|place| keep(self.cast(&rays[place])));
        };
        from_fn(|place| {
            let (ray, Some(crossing)) = (&rays[place], &nearest[place]) else { return keep(None) };
            match self.unless_culled(instance, *crossing) {
                Some(world_hit) => keep(world_hit.answer(ray)),
                None => keep(self.cast(ray)),
            }
        })
    }

    fn walk_together(
        &self,
        instance: InstanceRef<'a>,
        rays: &[Ray; PACKET],
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> bool {
        let limit = |ray: &Ray| self.options.limit(ray);
        self.plain_mesh(instance)
            .is_some_and(|mesh| mesh.find_nearest_together(rays, limit, &instance.placement.world_from_local, nearest))
    }

    /// Builds the indexes that casting the ray of each of these pays for.
    pub(super) fn prepare_for<T>(&self, rays: &[T], ray_of: impl Fn(&T) -> Option<Ray>) {
        if self.scene.indexing() == Indexing::Manual || rays.len() < SCANS_PER_BUILD {
            return;
        }
        self.scene.prepare_objects_for(rays.len());
        let (samples, mut visits) = (rays.len().min(SAMPLES), BTreeMap::new());
        for sample in 0..samples {
            // Golden-ratio steps, since a fixed stride could fall on one column of an image.
            let place = (sample as f64 * 0.618_033_988_749_895).fract() * rays.len() as f64;
            let Some(ray) = ray_of(&rays[place as usize]) else { continue };
            for pass in Pass::IN_ORDER {
                self.scene.along(pass, &self.options.limit(&ray), &mut |instance: InstanceRef<'a>| {
                    let geometry = &instance.object.geometry;
                    if let Some(identity) = geometry.posed_identity().filter(|_| self.admit(instance).is_ok()) {
                        visits.entry(identity).or_insert((geometry, 0usize)).1 += 1;
                    }
                    f64::INFINITY
                });
            }
        }
        let expected = |(geometry, visits): (_, usize)| (geometry, visits.saturating_mul(rays.len()) / samples);
        let busy: Vec<_> = visits.into_values().map(expected).filter(|&(_, rays)| rays >= SCANS_PER_BUILD).collect();
        parallel::map(&busy, 1, |&(geometry, rays)| geometry.prepare_for(rays));
    }
}
