//! The nearest hits of a batch in a scene of one prepared mesh, where there is nothing to weigh but its triangles.

use crate::bvh::{GO_ON, PACKET, RayLanes, prefetch_ahead};
use crate::geometry::{List, LocalHit};
use crate::math::Ray;
use crate::query::Query;
use crate::scene::InstanceRef;

/// An object, and its triangles.
type OnlyMesh<'a> = (InstanceRef<'a>, &'a List<3>);

impl<'a> Query<'a> {
    /// The scene's only object, if it is a prepared mesh whose hits no rule but culling can turn down.
    pub(in crate::query) fn only_prepared_mesh(&self) -> Option<OnlyMesh<'a>> {
        let instance = self.scene.only_object().filter(|instance| !instance.placement.is_flat())?;
        Some((instance, self.plain_triangles(instance).filter(|triangles| triangles.prepared().is_some())?))
    }

    /// Rays that run close together share one traversal. Returns a bit for each ray that has a hit in `nearest`.
    pub(super) fn nearest_together(
        &self,
        (instance, triangles): OnlyMesh,
        rays: &[Ray; PACKET],
        nearest: &mut [Option<LocalHit>; PACKET],
    ) -> Option<u32> {
        prefetch_ahead(rays);
        // Most rays that are scattered show it at once.
        (rays[0].direction.dot(rays[1].direction) > 0.99).then_some(())?;
        let (world_from_local, stored_origin) = (*instance.world_from_local(), triangles.positions.origin());
        let zero = [0.0; PACKET];
        let mut lanes = RayLanes { origin: [zero; 3], direction: [zero; 3], range: [zero; 2] };
        for (lane, ray) in rays.iter().enumerate() {
            let (local, Ray { start, end, .. }) = (world_from_local.localize_solid(ray)?, self.options.limit(ray));
            let RayLanes { origin: [x, y, z], direction: [dx, dy, dz], range: [starts, ends] } = &mut lanes;
            [x[lane], y[lane], z[lane]] = (local.origin - stored_origin).to_array();
            ([dx[lane], dy[lane], dz[lane]], starts[lane], ends[lane]) = (local.direction.to_array(), start, end);
        }
        triangles.find_nearest_together(&lanes, nearest)
    }

    /// The rays at some places each go their own way. Returns the nearest hits with their places, and the places of the misses.
    pub(super) fn nearest_apart(
        &self,
        (instance, triangles): OnlyMesh,
        rays: &[Ray],
        mut places: Vec<usize>,
    ) -> (Vec<(usize, LocalHit)>, Vec<usize>) {
        if places.is_empty() {
            return Default::default();
        }
        const NONE: usize = usize::MAX;
        let (mut hits, mut hit_of) = (Vec::<(usize, LocalHit)>::with_capacity(places.len()), vec![NONE; places.len()]);
        let world_from_local = *instance.world_from_local();
        triangles.fly(
            places.len(),
            #[inline(always)]
            |number| {
                let ray = self.options.limit(&rays[places[number]]);
                Some((world_from_local.localize_solid(&ray)?, [ray.start, ray.end]))
            },
            #[inline(always)]
            |number, hit| {
                match hits.get_mut(hit_of[number]) {
                    Some((_, nearest)) if hit.precedes(nearest) => *nearest = *hit,
                    Some(_) => return GO_ON,
                    None => {
                        hit_of[number] = hits.len();
                        hits.push((places[number], *hit));
                    }
                }
                hit.biased_distance()
            },
        );
        // This moves the misses to the front, with no branch.
        let mut misses = 0;
        for (number, hit) in hit_of.into_iter().enumerate() {
            places[misses] = places[number];
            misses += usize::from(hit == NONE);
        }
        places.truncate(misses);
        (hits, places)
    }
}
