//! Looking past pick-only proxies, to what is drawn.

use crate::bvh::GO_ON;
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::math::Ray;
use crate::query::radius::{ScreenHit, Sought};
use crate::query::ray::WorldHit;
use crate::query::{Hit, Listener, Query};
use crate::scene::{Handle, Pass, Presence};

impl<'a> Query<'a> {
    /// What is drawn at a pixel, such as a point to orbit around. It is a [`pick`](Self::pick) that may give a
    /// [blocker](Presence::Blocker), and that passes through [proxies](Presence::PickOnly).
    ///
    /// ```
    /// use raypick::{Angle, Camera, Lens, Matrix4, Object, Presence, Scene, Shape, Vec3, Viewport};
    ///
    /// let mut scene = Scene::new();
    /// let rock = Object::new(Shape::sphere([0.0, 0.0, -3.0], 1.0)).with_presence(Presence::Blocker);
    /// scene.insert(rock, Matrix4::IDENTITY)?;
    /// let lens = Lens::perspective(Angle::degrees(60.0));
    /// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 600))?;
    ///
    /// assert_eq!(scene.pick(&camera, camera.viewport().center()), None);
    /// assert_eq!(scene.pick_drawn(&camera, camera.viewport().center()).unwrap().distance, 2.0);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "pivot", alias = "orbit", alias = "under_pointer")]
    pub fn pick_drawn(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.without_proxies(|drawn| drawn.pick_or_blocker(camera, pixel, Listener::NOBODY).map(|(_, hit)| hit))
    }

    /// The same for a ray: a [`cast`](Self::cast) that may give a blocker, and that passes through proxies.
    pub fn cast_drawn(&self, ray: &Ray) -> Option<Hit> {
        let ray = &self.options.limit(ray);
        self.without_proxies(|drawn| {
            Pass::IN_ORDER.into_iter().find_map(|pass| Some(drawn.nearest(pass, ray, Listener::NOBODY)?.hit(ray)))
        })
    }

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
                let (surface, sprite) = drawn.surface_and_sprite(pass, ray, frustum, Listener::NOBODY);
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
        self.each_along(&[pass], ray, |instance| {
            if instance.object.presence == Presence::PickOnly
                && let Some(proxy) = self.nearest_on(instance, ray, ray.end, Listener::NOBODY)
                && surface.is_none_or(|surface| proxy.rank(ray).compare(&surface.rank(ray)).0.is_lt())
                && sprite.is_none_or(|sprite| !sprite.is_drawn_over(&proxy, frustum))
            {
                each(instance.handle, proxy.hit(ray).primitive());
            }
        });
        self.search_screen(pass, Sought::Billboards, frustum, [GO_ON; 2], (Listener::NOBODY, None), &mut |proxy| {
            if proxy.instance.object.presence == Presence::PickOnly
                && surface.is_none_or(|surface| proxy.is_drawn_over(surface, frustum))
                && sprite.is_none_or(|sprite| proxy.rank(frustum).compare(&sprite.rank(frustum)).0.is_lt())
            {
                each(proxy.instance.handle, proxy.hit.primitive());
            }
            [GO_ON; 2]
        });
    }
}
