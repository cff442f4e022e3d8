//! Looking past pick-only proxies, to what is drawn.

use super::{Near, Quarry};
use crate::camera::{Aim, Camera, Pixel};
use crate::math::Ray;
use crate::query::contact::Contact;
use crate::query::nearest::tie_rank;
use crate::query::{Hit, Query, Want};
use crate::scene::{Handle, Pass, Placed, Presence};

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
        let (ray, aim) = (&self.options.limit(ray), &Aim::new(camera, pixel));
        self.without_proxies(|drawn| {
            Pass::IN_ORDER.into_iter().find_map(|pass| {
                let (surface, sprite) = drawn.surface_and_sprite(pass, ray, aim, &mut ());
                self.proxies_over(pass, ray, aim, surface.as_ref(), sprite.as_ref(), each);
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
        aim: &Aim,
        surface: Option<&Contact>,
        sprite: Option<&Near>,
        each: &mut dyn FnMut(Handle, Option<u32>),
    ) {
        self.scene.along(pass, ray, &mut |placed: Placed<'a>| {
            if placed.object.presence == Presence::PickOnly
                && let Some(proxy) = self.nearest_on(placed, ray, ray.end, Want::Nearest, &mut ())
                && surface.is_none_or(|surface| proxy.wins_over(surface, ray))
                && sprite.is_none_or(|sprite| !sprite.is_drawn_over(&proxy, aim.camera))
            {
                each(placed.handle, proxy.hit(ray).primitive());
            }
            f64::INFINITY
        });
        self.search(pass, Quarry::Sprites, aim, 0.0, &mut (), &mut |proxy, _| {
            let order = |near: &Near| (near.hit.distance, tie_rank(near.placed));
            if proxy.placed.object.presence == Presence::PickOnly
                && surface.is_none_or(|surface| proxy.is_drawn_over(surface, aim.camera))
                && sprite.is_none_or(|sprite| order(proxy) < order(sprite))
            {
                each(proxy.placed.handle, proxy.hit.primitive());
            }
            0.0
        });
    }
}
