//! One ray against one object's surface, under the rules.

use super::{SharedBlend, WorldHit};
use crate::bvh::{GO_ON, Node, STOP};
use crate::geometry::{ExactTest, Form, List, LocalCast, LocalHit};
use crate::math::{Ray, Vec3};
use crate::query::observer::Step;
use crate::query::{Listener, Query};
use crate::scene::{InstanceRef, Winding};

impl<'a> Query<'a> {
    /// The short way to an object's nearest hit, up to distance `end`, which it hands to `keep`.
    ///
    /// Where no rule but culling can turn a hit down, the nearest one nearly always counts. So that is found first,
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
        if let Some(triangles) = self.plain_triangles(instance)
            && let Some(local) = instance.world_from_local().localize_solid(ray)
            && triangles.find_nearest(&LocalCast::new(&local, [ray.start, end], self.scene.indexing())?, &mut nearest)
            && let Some(hit) = self.unless_culled(instance, nearest?)
        {
            return keep(&hit);
        }
        the_long_way()
    }

    /// The triangles of an object that takes part, if no rule but culling can turn their hits down.
    #[inline(always)]
    pub(super) fn plain_triangles(&self, instance: InstanceRef<'a>) -> Option<&'a List<3>> {
        // Their own loop orders faces by their counter-clockwise fronts.
        let is_plain = instance.object.winding == Winding::CounterClockwise && self.only_culls(instance.object);
        instance.object.geometry.stored_triangles().filter(|_| is_plain && self.admit(instance).is_ok())
    }

    /// A hit on such triangles, if it counts.
    #[inline(always)]
    pub(super) fn unless_culled(&self, instance: InstanceRef<'a>, local: LocalHit) -> Option<WorldHit<'a>> {
        let hit = WorldHit::new(instance, local)?;
        if self.culls_hit(&hit) { None } else { Some(hit) }
    }

    /// An object's nearest hit that counts, up to distance `end`.
    #[inline(never)]
    pub(crate) fn nearest_on(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        end: f64,
        listener: Listener,
    ) -> Option<WorldHit<'a>> {
        let the_long_way = || {
            let mut nearest: Option<WorldHit> = None;
            self.hits_on(instance, ray, end, listener, &mut |hit| hit.keep_if_nearer(&mut nearest));
            nearest
        };
        if listener.is_listening() {
            the_long_way()
        } else {
            self.try_nearest_on(instance, ray, end, |&hit| Some(hit), the_long_way)
        }
    }

    /// The hit that counts on one of an object's triangles. With none given, or where they cannot be told apart, it is the
    /// object's nearest.
    #[inline]
    pub(crate) fn hit_on(&self, instance: InstanceRef<'a>, triangle: Option<u32>, ray: &Ray) -> Option<WorldHit<'a>> {
        match triangle.filter(|_| matches!(instance.form(), Form::Triangles) && !instance.placement.is_flat()) {
            Some(triangle) => self.hit_on_triangle(
                instance,
                triangle,
                &instance.primitives().corners(triangle).into_inner().ok()?,
                ray,
            ),
            None => instance.form().is_surface().then(|| self.nearest_on(instance, ray, ray.end, Listener::NOBODY))?,
        }
    }

    /// The same, given the stored corners of a triangle of an object that is not flattened.
    #[inline]
    pub(crate) fn hit_on_triangle(
        &self,
        instance: InstanceRef<'a>,
        triangle: u32,
        corners: &[Vec3; 3],
        ray: &Ray,
    ) -> Option<WorldHit<'a>> {
        let cast = LocalCast::new(
            &instance.world_from_local().localize_solid(ray)?,
            [ray.start, ray.end],
            self.scene.indexing(),
        )?;
        let local = ExactTest::new(&cast.about(instance.primitives().origin())).intersect(triangle, corners)?;
        WorldHit::new(instance, local).filter(|hit| self.accept(hit, ray).is_ok())
    }

    /// Whether an object has a hit that counts, up to distance `end`.
    pub(crate) fn any_hit_on(&self, instance: InstanceRef<'a>, ray: &Ray, end: f64) -> bool {
        let mut found = false;
        self.hits_on(instance, ray, end, Listener::NOBODY, &mut |_| {
            found = true;
            STOP
        });
        found
    }

    /// Passes on each of an object's hits that counts, in no set order. `each` returns the distance beyond which it wants
    /// no more.
    pub(crate) fn hits_on(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        mut end: f64,
        listener: Listener,
        each: &mut dyn FnMut(&WorldHit<'a>) -> f64,
    ) {
        if instance.is_splats() {
            let hit = self.splat_hit(instance, (&Ray { end, ..*ray }, end), listener, &SharedBlend::new());
            return hit.iter().for_each(|hit| _ = each(hit));
        } else if let Err(reason) = self.admit(instance) {
            return listener.tell(Step::Skipped(instance.handle, reason));
        }
        let mut judge = |hit: &WorldHit<'a>| {
            let verdict = self.accept(hit, ray);
            if listener.is_listening() {
                listener.tell(Step::Judged(&hit.hit(ray), verdict));
            }
            if verdict.is_ok() { each(hit) } else { GO_ON }
        };
        self.crossings(instance, ray, end, listener, &mut |hit| {
            end = end.min(judge(hit));
            end
        });
        // A cap is where the ray crosses a section plane inside the solid.
        for plane in self.sections_of(instance.object).filter(|_| instance.object.capped) {
            if let Some(distance) = plane.distance_along(&Ray { end, ..*ray })
                && self.is_enclosed(instance, ray, distance)
            {
                end = end.min(judge(&WorldHit::on_cap(instance, plane, ray.direction, distance)));
            }
        }
    }

    /// Passes on each place where a ray crosses an object's surface, whatever the rules say of it.
    pub(in crate::query) fn crossings(
        &self,
        instance: InstanceRef<'a>,
        ray: &Ray,
        end: f64,
        listener: Listener,
        each: &mut dyn FnMut(&WorldHit<'a>) -> f64,
    ) {
        self.cast_locally(instance, (ray, end), listener, |cast, flat_at| {
            instance.primitives().intersect(cast, &mut |hit| {
                let distance = flat_at.unwrap_or(hit.distance);
                let end = WorldHit::new(instance, LocalHit { distance, ..*hit }).map_or(GO_ON, |hit| each(&hit));
                // All of a flattened object's line is at the one distance.
                if flat_at.is_some() && distance <= end { GO_ON } else { end }
            })
        });
    }

    /// Gives `run` a ray in an object's own space, and its one distance if the object is flattened. `run` returns how many
    /// primitives it tested.
    #[inline(always)]
    pub(super) fn cast_locally(
        &self,
        instance: InstanceRef<'a>,
        (ray, end): (&Ray, f64),
        listener: Listener,
        run: impl FnOnce(&LocalCast, Option<f64>) -> usize,
    ) {
        let Some(local) = instance.world_from_local().localize(ray) else { return };
        let Some(cast) = LocalCast::new(&local, [ray.start, end], self.scene.indexing()) else { return };
        let tell =
            |node: &Node, met| listener.tell_boxes(Some(instance.handle), node, met, instance.primitives().origin());
        let tested = run(&LocalCast { listener: listener.is_listening().then_some(&tell), ..cast }, local.flat_at);
        if tested > 0 {
            listener.tell(Step::Primitives(instance.handle, tested));
        }
    }
}
