//! Many rays through a scene at once. Each goes back and forth between the top level and the objects' own trees.

use fearless_simd::{Level, Simd, dispatch};

use super::{SharedBlend, WorldHit};
use crate::bvh::{FLIGHT, GO_ON};
use crate::geometry::{LocalHit, TriangleFlight};
use crate::math::Ray;
use crate::query::{Listener, Query};
use crate::scene::{InstanceRef, ObjectFlight, Pass, Stop};

/// What a ray is cast for. It serves one ray after another.
pub(super) trait Goal<'a>: Default {
    /// Starts afresh, and looks at the overlays if there are any. Returns whether the world still matters.
    fn begin(&mut self, query: &Query<'a>, ray: &Ray) -> bool;

    /// The distance up to which it wants an object's hits.
    fn end_for(&self, _instance: InstanceRef, ray: &Ray) -> f64 {
        ray.end
    }

    /// Hears of one that counts, and returns that distance anew.
    fn add(&mut self, hit: &WorldHit<'a>) -> f64;

    /// Hears that an object has no more, and returns the distance up to which other objects matter.
    fn leave(&mut self) -> f64;
}

struct Seat<'a, G> {
    /// The ray's place in the batch, and its part that is in range.
    place: usize,
    ray: Option<Ray>,
    /// The object that it is in.
    instance: Option<InstanceRef<'a>>,
    blend: SharedBlend<'a>,
    goal: G,
}

/// Hears of a ray's place, its part that is in range, and what it has found.
pub(super) type Land<'l, G> = dyn FnMut(usize, &Ray, &mut G) + 'l;

impl<'a> Query<'a> {
    /// Casts some rays. They land in no set order.
    pub(super) fn fly<G: Goal<'a>>(&self, rays: &[Ray], land: &mut Land<G>) {
        dispatch!(Level::new(), simd => self.fly_with(simd, rays, land));
    }

    #[inline(always)]
    fn fly_with<S: Simd, G: Goal<'a>>(&self, simd: S, rays: &[Ray], land: &mut Land<G>) {
        // An only object has no need of the top level.
        let only = self.scene.only_object().filter(|instance| instance.placement.pass == Pass::World);
        let (mut objects, mut triangles) = (ObjectFlight::new(self.scene), TriangleFlight::new());
        let mut seats: [_; FLIGHT] = std::array::from_fn(|_| Seat {
            place: 0,
            ray: None,
            instance: None,
            blend: SharedBlend::new(),
            goal: G::default(),
        });
        let mut stops: Vec<_> = (0..FLIGHT).map(|seat| (seat, Stop::End)).collect();
        let (mut places, mut in_flight) = (0..rays.len(), FLIGHT);
        while in_flight > 0 {
            while let Some((number, stop)) = stops.pop() {
                let seat = &mut seats[number % FLIGHT];
                let instance = match stop {
                    Stop::Object(instance) => instance,
                    Stop::End => {
                        seat.ray.as_ref().inspect(|ray| land(seat.place, ray, &mut seat.goal));
                        let Some(place) = places.next() else {
                            in_flight -= 1;
                            continue;
                        };
                        crate::bvh::prefetch(rays, place + 8);
                        let ray = &*seat.ray.insert(self.options.limit(&rays[place]));
                        seat.place = place;
                        seat.blend.take();
                        match (seat.goal.begin(self, ray), only) {
                            (true, Some(only)) => only,
                            (true, None) => {
                                objects.start(simd, number, ray);
                                continue;
                            }
                            (false, _) => {
                                stops.push((number, Stop::End));
                                continue;
                            }
                        }
                    }
                };
                let Seat { place, ray: Some(ray), goal, blend, .. } = seat else { continue };
                let end = goal.end_for(instance, ray);
                // The seat's copy of the ray may only just have been written, and reading that would stall.
                if let Some(list) = self.uncapped_triangles(instance)
                    && let Some(local) = instance.world_from_local().localize_solid(&rays[*place])
                    && triangles.start(number, list, &local, [ray.start, end])
                {
                    seat.instance = Some(instance);
                    continue;
                }
                if instance.is_splats() {
                    self.splat_hit(instance, (ray, end), Listener::NOBODY, blend).map(|hit| goal.add(&hit));
                } else {
                    self.hits_on(instance, ray, end, Listener::NOBODY, &mut |hit| goal.add(hit));
                }
                let limit = goal.leave();
                if only.is_some() { stops.push((number, Stop::End)) } else { objects.resume(simd, number, limit) }
            }
            triangles.step(
                simd,
                #[inline(always)]
                |number, hit| self.judge(&mut seats[number % FLIGHT], hit),
            );
            for number in triangles.take_landed() {
                let limit = seats[number].goal.leave();
                if only.is_some() { stops.push((number, Stop::End)) } else { objects.resume(simd, number, limit) }
            }
            if only.is_none() {
                objects.step(simd, &mut stops);
            }
        }
    }

    /// The triangles of an object that takes part, if it has no other surface.
    #[inline(always)]
    fn uncapped_triangles(&self, instance: InstanceRef<'a>) -> Option<&'a crate::geometry::List<3>> {
        let has_caps = instance.object.capped && self.has_sections(instance.object);
        instance.object.geometry.stored_triangles().filter(|_| !has_caps && self.admit(instance).is_ok())
    }

    #[inline(always)]
    fn judge<G: Goal<'a>>(&self, seat: &mut Seat<'a, G>, hit: &LocalHit) -> f64 {
        let Seat { ray: Some(ray), instance: Some(instance), goal, .. } = seat else { return GO_ON };
        match &WorldHit::new(*instance, *hit) {
            Some(hit) if self.only_culls(instance.object) && !self.culls_hit(hit) => goal.add(hit),
            Some(hit) if self.accept(hit, ray).is_ok() => goal.add(hit),
            _ => GO_ON,
        }
    }
}
