//! Looking past pick-only proxies, to what is drawn.

use super::{Quarry, ScreenHit};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::math::Ray;
use crate::query::nearest::tie_rank;
use crate::query::world_hit::WorldHit;
use crate::query::{Hit, Query, Want};
use crate::scene::{Handle, InstanceRef, Pass, Presence};

impl<'a> Query<'a> {
    /// Asks the same query, with a filter that also passes over proxies.
    pub(in crate::query) fn without_proxies<T>(&self, ask: impl FnOnce(Query) -> T) -> T {
        let is_drawn = |hit: &Hit| {
            self.scene.get(hit.object).is_some_and(|object| object.presence != Presence::PickOnly)
                && self.accept_hit(|| *hit).is_ok()
        };
        ask(self.scene.query(self.options.with_filter(&is_drawn)))
    }

    /// The surface or sprite that is drawn at a pixel with this ray. `each` hears of it with its primitive, and of every
    /// proxy that would win over it.
    #[cold]
    pub(in crate::query) fn drawn_past_proxies(
        &self,
        camera: &Camera,
        pixel: Pixel,
        ray: &Ray,
        each: &mut dyn FnMut(Handle, Option<u32>),
    ) -> Option<Handle> {
        let (ray, frustum) = (&self.options.limit(ray), &PickFrustum::new(camera, pixel));
        self.without_proxies(|drawn| {
            Pass::IN_ORDER.into_iter().find_map(|pass| {
                let (surface, sprite) = drawn.surface_and_sprite(pass, ray, frustum, &mut ());
                self.proxies_over(pass, ray, frustum, surface.as_ref(), sprite.as_ref(), each);
                let hit = sprite.map(|sprite| sprite.hit).or_else(|| Some(surface?.hit(ray)))?;
                each(hit.object, hit.primitive());
                Some(hit.object)
            })
        })
    }

    /// Tells `each` of the proxies of one pass that would win over a surface and a sprite.
    fn proxies_over(
        &self,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        surface: Option<&WorldHit>,
        sprite: Option<&ScreenHit>,
        each: &mut dyn FnMut(Handle, Option<u32>),
    ) {
        self.scene.along(pass, ray, &mut |instance: InstanceRef<'a>| {
            if instance.object.presence == Presence::PickOnly
                && let Some(proxy) = self.nearest_on(instance, ray, ray.end, Want::Nearest, &mut ())
                && surface.is_none_or(|surface| proxy.wins_over(surface, ray))
                && sprite.is_none_or(|sprite| !sprite.is_drawn_over(&proxy, frustum.camera))
            {
                each(instance.handle, proxy.hit(ray).primitive());
            }
            f64::INFINITY
        });
        self.search(pass, Quarry::Sprites, frustum, 0.0, &mut (), &mut |proxy, _| {
            let order = |near: &ScreenHit| (near.hit.distance, tie_rank(near.instance));
            if proxy.instance.object.presence == Presence::PickOnly
                && surface.is_none_or(|surface| proxy.is_drawn_over(surface, frustum.camera))
                && sprite.is_none_or(|sprite| order(proxy) < order(sprite))
            {
                each(proxy.instance.handle, proxy.hit.primitive());
            }
            0.0
        });
    }
}
