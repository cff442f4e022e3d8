//! Rays against surfaces.

mod all_hits;
mod batch;
mod blend;
mod flight;
mod goals;
mod only_mesh;
mod surface;
mod world_hit;

pub(crate) use self::blend::{Blend, SharedBlend};
pub(crate) use self::world_hit::WorldHit;
use super::{Hit, Listener, Observer, Query};
use crate::bvh::{GO_ON, Node, STOP, WorldRay};
use crate::math::{Affine, Ray};
use crate::scene::{Handle, InstanceRef, Pass};

impl<'a> Query<'a> {
    /// The nearest hit of a ray. Overlays come before all else.
    #[doc(alias = "raycast")]
    #[inline(never)]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        // An only object has no rival to tie with, and its tree has bounds of its own.
        let Some(instance) = self.scene.only_object() else { return self.cast_among_all(ray, Listener::NOBODY) };
        let limited = &self.options.limit(ray);
        self.try_nearest_on(
            instance,
            limited,
            limited.end,
            #[inline(always)]
            |nearest| nearest.answer(limited),
            || self.cast_among_all(ray, Listener::NOBODY),
        )
    }

    /// [`cast`](Self::cast), telling `observer` of each step.
    pub fn cast_observed<O: Observer>(&self, ray: &Ray, observer: &mut O) -> Option<Hit> {
        Listener::with(observer, |listener| self.cast_among_all(ray, listener))
    }

    #[inline(never)]
    pub(super) fn cast_among_all(&self, ray: &Ray, listener: Listener) -> Option<Hit> {
        let ray = &self.options.limit(ray);
        Pass::IN_ORDER.into_iter().find_map(|pass| self.nearest(pass, ray, listener))?.answer(ray)
    }

    /// The winning hit among one pass's surfaces, blockers included. The ray is already limited to the range.
    pub(crate) fn nearest(&self, pass: Pass, ray: &Ray, listener: Listener) -> Option<WorldHit<'a>> {
        let tell = |node: &Node, met, space: &Affine| listener.tell_boxes(None, node, met, space.translation);
        let test = WorldRay(ray, listener.is_listening().then_some(&tell));
        let blend = SharedBlend::new();
        let nearest_on = |instance: InstanceRef<'a>, end| match instance.is_splats() {
            true => self.splat_hit(instance, (ray, end), listener, &blend),
            false => self.nearest_on(instance, ray, end, listener),
        };
        let (distance, rank) = (|hit: &WorldHit| hit.local.distance, |hit: &WorldHit| hit.rank(ray));
        self.nearest_among(&[pass], &test, (ray.origin, ray.end), nearest_on, (distance, rank))
    }

    /// Whether anything is in a ray's way, blockers included. It stops at the first hit that it finds.
    pub fn hits_anything(&self, ray: &Ray) -> bool {
        self.hits_anything_in(&Pass::IN_ORDER, &self.options.limit(ray))
    }

    fn hits_anything_in(&self, passes: &[Pass], ray: &Ray) -> bool {
        passes.iter().any(|&pass| self.any_hit_along(pass, ray, None, &mut |_| true))
    }

    /// Asks `test` about each hit of one pass that counts, in no set order, until it holds for one. One object may be `spared`.
    pub(crate) fn any_hit_along(
        &self,
        pass: Pass,
        ray: &Ray,
        spared: Option<Handle>,
        test: &mut dyn FnMut(&WorldHit<'a>) -> bool,
    ) -> bool {
        let (mut found, blend) = (false, SharedBlend::new());
        self.any_along(&[pass], ray, &mut |instance| {
            if Some(instance.handle) == spared {
            } else if instance.is_splats() {
                found =
                    self.splat_hit(instance, (ray, ray.end), Listener::NOBODY, &blend).is_some_and(|hit| test(&hit));
            } else {
                self.hits_on(instance, ray, ray.end, Listener::NOBODY, &mut |hit| {
                    found = found || test(hit);
                    if found { STOP } else { GO_ON }
                });
            }
            found
        })
    }

    /// Asks `test` about each object whose box a ray may meet, roughly nearest first, until it holds for one.
    pub(crate) fn any_along(&self, passes: &[Pass], ray: &Ray, test: &mut dyn FnMut(InstanceRef<'a>) -> bool) -> bool {
        let mut found = false;
        self.scene.traverse(passes, &WorldRay(ray, None), ray.end, &mut |instance, _| {
            found = test(instance);
            if found { STOP } else { GO_ON }
        });
        found
    }

    /// Visits each object whose box a ray may meet.
    pub(crate) fn each_along(&self, passes: &[Pass], ray: &Ray, mut each: impl FnMut(InstanceRef<'a>)) {
        self.any_along(passes, ray, &mut |instance| {
            each(instance);
            false
        });
    }
}
