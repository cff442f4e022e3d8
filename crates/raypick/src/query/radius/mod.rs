//! Picks that are measured on screen: lines and points within a radius, sprites, and surfaces that were just missed.
//!
//! In each pass, a line or point within the radius comes first, then a [thin] object within the surface radius, and then
//! the nearest surface or sprite under the pointer. Only if no pass has any do other surfaces get that radius.

mod all;
mod facets;
mod pixels;
mod primitives;
mod search;
mod thin;

use super::buffer::Content;
use super::ranking::{Rank, winner};
use super::ray::WorldHit;
use super::visibility::Visibility;
use super::{Hit, Listener, Query, pointer_ray};
use crate::camera::{Camera, PickFrustum, Pixel, Sightline};
use crate::geometry::Form;
use crate::math::{Ray, Vec3};
use crate::scene::{InstanceRef, Object, Pass, Presence};

/// A hit, with the object that it is on.
pub(super) type ObjectHit<'a> = (InstanceRef<'a>, Hit);

/// The point of a primitive that appears nearest to the pointer.
#[derive(Clone, Copy)]
pub(super) struct ScreenHit<'a> {
    pub instance: InstanceRef<'a>,
    pub hit: Hit,
    /// The pixels from the pointer to where the primitive is drawn: the hit's, less what its drawn size covers.
    pub gap: f64,
    pub line: Sightline,
    /// How far rounding may have moved the point, on each world axis.
    pub rounding: Vec3,
}

impl<'a> ScreenHit<'a> {
    fn found(self) -> ObjectHit<'a> {
        (self.instance, self.hit)
    }

    pub fn rank(&self, frustum: &PickFrustum) -> Rank {
        let Self { instance, hit, gap, rounding, .. } = *self;
        Rank::on_screen(instance, frustum, (hit.point, rounding), gap, (hit.front_face, hit.primitive()))
    }

    /// The order of a list, in which nothing ties by rounding.
    fn order(&self, other: &Self, frustum: &PickFrustum) -> std::cmp::Ordering {
        let nearer = frustum.depth(self.hit.point).total_cmp(&frustum.depth(other.hit.point));
        self.gap.total_cmp(&other.gap).then(nearer).then_with(|| self.rank(frustum).break_tie(&other.rank(frustum)).0)
    }
}

/// What a search looks for, and how far from the pointer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sought {
    /// Lines and points, within the radius.
    Strokes,
    /// Sprites under the pointer.
    Billboards,
    /// Surfaces and sprites, within the surface radius.
    Surfaces,
    /// Those of them that are [thin](Object::thin).
    Thin,
}

impl Sought {
    fn includes(self, object: &Object) -> bool {
        match object.geometry.form() {
            Form::Strokes { .. } => self == Self::Strokes,
            _ if self == Self::Thin => object.thin,
            Form::Billboards(_) => self != Self::Strokes,
            Form::Triangles | Form::Compound | Form::Analytic(_) | Form::Splats => self == Self::Surfaces,
        }
    }
}

/// A blocker has no radius: it is in the way only where it is drawn.
fn own_reach(object: &Object, reach: f64) -> f64 {
    if object.presence == Presence::Blocker { 0.0 } else { reach }
}

impl<'a> Query<'a> {
    /// Whether the pointer's ray alone gives the answer.
    #[inline]
    pub(super) fn is_exact(&self) -> bool {
        self.scene.paddings().is_empty() && self.reach(Sought::Surfaces).is_none()
    }

    /// How many pixels a search reaches; `None` if it has nothing to find.
    #[inline]
    pub(super) fn reach(&self, sought: Sought) -> Option<f64> {
        match sought {
            Sought::Strokes => (!self.scene.paddings().is_empty()).then_some(self.options.radius.max(0.0)),
            Sought::Billboards => self.scene.paddings().has_billboards().then_some(0.0),
            Sought::Surfaces => Some(self.options.surface_radius).filter(|&radius| radius > 0.0),
            Sought::Thin => self.reach(Sought::Surfaces).filter(|_| self.scene.has_thin_objects()),
        }
    }

    /// How many pixels from the pointer an object of the scene can be picked; `None` if only the ray counts.
    pub(crate) fn reach_of(&self, object: &Object) -> Option<f64> {
        let stages = [Sought::Strokes, Sought::Surfaces, Sought::Billboards].into_iter();
        let reach = stages.filter(|sought| sought.includes(object)).find_map(|sought| self.reach(sought))?;
        Some(own_reach(object, reach))
    }

    /// [`pick`](Self::pick), where the ray is not enough.
    #[inline(never)]
    pub(super) fn pick_within_radius(&self, camera: &Camera, pixel: Pixel, listener: Listener) -> Option<Hit> {
        let (instance, hit) = self.pick_or_blocker(camera, pixel, listener)?;
        (instance.object.presence != Presence::Blocker).then_some(hit)
    }

    /// What wins a pick, even if that is a blocker.
    pub(super) fn pick_or_blocker(&self, camera: &Camera, pixel: Pixel, listener: Listener) -> Option<ObjectHit<'a>> {
        let (ray, frustum) = (self.options.limit(&pointer_ray(camera, pixel)?), &PickFrustum::new(camera, pixel));
        let in_pass = |pass| {
            let stroke = self.screen_winner(pass, Sought::Strokes, frustum, listener);
            stroke.map(ScreenHit::found).or_else(|| {
                let under = self.surface_under(pass, &ray, frustum, listener);
                self.thin_over(under.as_ref(), pass, &ray, frustum, listener).or(under)
            })
        };
        Pass::IN_ORDER.into_iter().find_map(in_pass).or_else(|| self.surface_near(frustum, listener))
    }

    /// A pick with this surface radius that ignores lines and points, and may give a blocker.
    pub(super) fn pick_surface(&self, camera: &Camera, pixel: Pixel, radius: f64) -> Option<ObjectHit<'a>> {
        let (ray, frustum) = (self.options.limit(&pointer_ray(camera, pixel)?), &PickFrustum::new(camera, pixel));
        let under =
            Pass::IN_ORDER.into_iter().find_map(|pass| self.surface_under(pass, &ray, frustum, Listener::NOBODY));
        under.or_else(|| {
            self.scene.query(self.options.with_surface_radius(radius)).surface_near(frustum, Listener::NOBODY)
        })
    }

    /// The nearest surface or sprite of one pass under the pointer.
    pub(super) fn surface_under(
        &self,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        listener: Listener,
    ) -> Option<ObjectHit<'a>> {
        let (surface, sprite) = self.surface_and_sprite(pass, ray, frustum, listener);
        sprite.map(ScreenHit::found).or_else(|| surface.map(|world_hit| (world_hit.instance, world_hit.hit(ray))))
    }

    /// The nearest surface of one pass under the pointer, and the sprite that is drawn over it.
    #[inline(always)]
    pub(super) fn surface_and_sprite(
        &self,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        listener: Listener,
    ) -> (Option<WorldHit<'a>>, Option<ScreenHit<'a>>) {
        let (surface, sprite) =
            (self.nearest(pass, ray, listener), self.screen_winner(pass, Sought::Billboards, frustum, listener));
        (surface, sprite.filter(|sprite| surface.is_none_or(|surface| sprite.is_drawn_over(&surface, frustum))))
    }

    /// The visible surface or sprite that appears nearest, within the surface radius.
    fn surface_near(&self, frustum: &PickFrustum, listener: Listener) -> Option<ObjectHit<'a>> {
        Pass::IN_ORDER
            .into_iter()
            .find_map(|pass| self.screen_winner(pass, Sought::Surfaces, frustum, listener))
            .map(ScreenHit::found)
    }

    /// The best that a search finds and the user can see.
    pub(super) fn screen_winner(
        &self,
        pass: Pass,
        sought: Sought,
        frustum: &PickFrustum,
        listener: Listener,
    ) -> Option<ScreenHit<'a>> {
        self.screen_winner_that(pass, sought, frustum, listener, &|_| true)
    }

    /// The same, among those that also pass a test.
    fn screen_winner_that(
        &self,
        pass: Pass,
        sought: Sought,
        frustum: &PickFrustum,
        listener: Listener,
        counts: &dyn Fn(&ScreenHit<'a>) -> bool,
    ) -> Option<ScreenHit<'a>> {
        self.reach(sought)?;
        let visibility = self.visibility(sought, frustum);
        let aids = (listener, visibility.culler(pass).filter(|_| sought == Sought::Strokes));
        winner(
            |horizons, enter| {
                self.search_screen(pass, sought, frustum, horizons, aids, &mut |hit| enter(hit, &hit.rank(frustum)))
            },
            |hit| counts(hit) && visibility.sees(hit, frustum, listener),
        )
    }

    fn visibility<'c>(&self, sought: Sought, frustum: &PickFrustum<'c>) -> Visibility<'a, 'c> {
        let reach = self.reach(sought).unwrap_or(0.0) + 2.0 * self.scene.paddings().widest().pixels;
        Visibility::new(self, frustum, reach, Content::Surfaces)
    }
}
