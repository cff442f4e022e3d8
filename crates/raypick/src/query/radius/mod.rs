//! Picks that are measured on screen: lines and points within a radius, sprites, and surfaces that were just missed.
//!
//! In each pass, a line or point within the radius comes first, and then the nearest surface or sprite under the
//! pointer. Only if no pass has either do surfaces get their own radius.

mod approach;
mod contest;
mod pixels;
mod primitives;
mod proxies;
mod shapes;
mod shortlist;
mod sight;

use std::collections::BTreeSet;

pub(super) use self::shapes::CUSTOM_SEGMENTS;
use self::sight::Sight;
use super::nearest::tie_rank;
use super::world_hit::WorldHit;
use super::{Hit, Observer, Query, pointer_ray};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::geometry::{Detail, Geometry};
use crate::math::{Ray, Vec3};
use crate::scene::{InstanceRef, Object, Pass, Presence};

/// The point of a primitive that appears nearest to the pointer.
#[derive(Clone, Copy)]
struct ScreenHit<'a> {
    instance: InstanceRef<'a>,
    hit: Hit,
    /// The pixels from the pointer to where the primitive is drawn: the hit's, less half of its drawn size.
    gap: f64,
    /// Where it appears, and the ray through there.
    pixel: Pixel,
    ray: Ray,
    /// How far rounding may have moved the point, on each world axis.
    rounding: Vec3,
}

impl<'a> ScreenHit<'a> {
    fn found(self) -> (InstanceRef<'a>, Hit) {
        (self.instance, self.hit)
    }

    /// The order in which those at the same gap and depth win. Where a front and a back face meet, the front shows.
    fn rank(&self) -> impl Ord + use<> {
        (tie_rank(self.instance), !self.hit.front_face, self.hit.primitive())
    }
}

/// What a search looks for, and how far from the pointer.
#[derive(Clone, Copy, PartialEq)]
enum Quarry {
    /// Lines and points, within the radius.
    Marks,
    /// Sprites under the pointer.
    Sprites,
    /// Surfaces and sprites, within the surface radius.
    Surfaces,
}

impl Quarry {
    fn includes(self, geometry: &Geometry) -> bool {
        match geometry {
            Geometry::Lines(_) | Geometry::Points(_) => self == Self::Marks,
            Geometry::Sprites(_) => self != Self::Marks,
            _ => self == Self::Surfaces,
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
        self.scene.paddings().is_empty() && self.reach(Quarry::Surfaces).is_none()
    }

    /// How many pixels a search reaches; `None` if it has nothing to find.
    #[inline]
    fn reach(&self, quarry: Quarry) -> Option<f64> {
        match quarry {
            Quarry::Marks => (!self.scene.paddings().is_empty()).then_some(self.options.radius.max(0.0)),
            Quarry::Sprites => self.scene.paddings().has_sprites().then_some(0.0),
            Quarry::Surfaces => Some(self.options.surface_radius).filter(|&radius| radius > 0.0),
        }
    }

    /// How many pixels from the pointer an object of the scene can be picked; `None` if only the ray counts.
    pub(crate) fn reach_of(&self, object: &Object) -> Option<f64> {
        let quarries = [Quarry::Marks, Quarry::Surfaces, Quarry::Sprites].into_iter();
        let reach =
            quarries.filter(|quarry| quarry.includes(&object.geometry)).find_map(|quarry| self.reach(quarry))?;
        Some(own_reach(object, reach))
    }

    /// [`pick`](Self::pick), where the ray is not enough.
    #[inline(never)]
    pub(super) fn pick_near(&self, camera: &Camera, pixel: Pixel, observer: &mut impl Observer) -> Option<Hit> {
        let (ray, frustum) = (self.options.limit(&pointer_ray(camera, pixel)?), &PickFrustum::new(camera, pixel));
        let in_pass = |pass| {
            let mark = self.winner(pass, Quarry::Marks, frustum, observer);
            mark.map(ScreenHit::found).or_else(|| self.surface_under(pass, &ray, frustum, observer))
        };
        let (instance, hit) =
            Pass::IN_ORDER.into_iter().find_map(in_pass).or_else(|| self.surface_near(frustum, observer))?;
        (instance.object.presence != Presence::Blocker).then_some(hit)
    }

    /// A pick with this surface radius that ignores lines and points, and may give a blocker.
    pub(super) fn pick_surface(&self, camera: &Camera, pixel: Pixel, radius: f64) -> Option<(InstanceRef<'a>, Hit)> {
        let (ray, frustum) = (self.options.limit(&pointer_ray(camera, pixel)?), &PickFrustum::new(camera, pixel));
        let under = Pass::IN_ORDER.into_iter().find_map(|pass| self.surface_under(pass, &ray, frustum, &mut ()));
        under.or_else(|| self.scene.query(self.options.with_surface_radius(radius)).surface_near(frustum, &mut ()))
    }

    /// The nearest surface or sprite of one pass under the pointer.
    fn surface_under(
        &self,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        observer: &mut impl Observer,
    ) -> Option<(InstanceRef<'a>, Hit)> {
        let (surface, sprite) = self.surface_and_sprite(pass, ray, frustum, observer);
        sprite.map(ScreenHit::found).or_else(|| surface.map(|world_hit| (world_hit.instance, world_hit.hit(ray))))
    }

    /// The nearest surface of one pass under the pointer, and the sprite that is drawn over it.
    #[inline(always)]
    fn surface_and_sprite(
        &self,
        pass: Pass,
        ray: &Ray,
        frustum: &PickFrustum,
        observer: &mut impl Observer,
    ) -> (Option<WorldHit<'a>>, Option<ScreenHit<'a>>) {
        let (surface, sprite) =
            (self.nearest(pass, ray, observer), self.winner(pass, Quarry::Sprites, frustum, observer));
        (surface, sprite.filter(|sprite| surface.is_none_or(|surface| sprite.is_drawn_over(&surface, frustum.camera))))
    }

    /// The visible surface or sprite that appears nearest, within the surface radius.
    fn surface_near(&self, frustum: &PickFrustum, observer: &mut impl Observer) -> Option<(InstanceRef<'a>, Hit)> {
        Pass::IN_ORDER
            .into_iter()
            .find_map(|pass| self.winner(pass, Quarry::Surfaces, frustum, observer))
            .map(ScreenHit::found)
    }

    /// [`pick_all`](Self::pick_all), where the ray is not enough.
    pub(super) fn pick_all_near(&self, camera: &Camera, pixel: Pixel, limit: usize) -> Option<Vec<Hit>> {
        let Some(ray) = pointer_ray(camera, pixel) else { return Some(Vec::new()) };
        let (ray, frustum, mut found) = (self.options.limit(&ray), &PickFrustum::new(camera, pixel), Vec::new());
        for pass in Pass::IN_ORDER {
            // Segments that meet are often both nearest at the joint.
            let mut joints = BTreeSet::new();
            found.extend(self.ranked(pass, Quarry::Marks, frustum, limit - found.len())?.into_iter().filter(
                |(_, hit)| {
                    !matches!(hit.detail, Detail::Segment(_))
                        || joints.insert((hit.object, (hit.point + Vec3::ZERO).to_array().map(f64::to_bits)))
                },
            ));
            let mut under = self.ranked(pass, Quarry::Sprites, frustum, limit - found.len())?;
            let world_hits = self.all_world_hits(pass, &ray, limit - found.len() - under.len())?;
            under.extend(world_hits.iter().map(|world_hit| (world_hit.instance, world_hit.hit(&ray))));
            under.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
            found.extend(under);
        }
        let Some(first) = self.pick_near(camera, pixel, &mut ()) else { return Some(Vec::new()) };
        if found.is_empty() {
            let mut objects = BTreeSet::from([first.object]);
            for pass in Pass::IN_ORDER {
                let all = self.ranked(pass, Quarry::Surfaces, frustum, limit - found.len())?;
                found.extend(all.into_iter().filter(|(_, hit)| objects.insert(hit.object)));
            }
        }
        // A tie may have gone to one that the sorting did not put first.
        let place = |hit: &Hit| (hit.object, hit.primitive(), hit.point, hit.normal, hit.front_face);
        let rest = found.into_iter().filter(|(_, hit)| place(hit) != place(&first));
        let open = rest.take_while(|(instance, _)| instance.object.presence != Presence::Blocker);
        Some([first].into_iter().chain(open.map(|(_, hit)| hit)).collect())
    }

    /// All that a search finds, nearest on screen first; `None` if that is more than `limit`. Sprites are listed even if
    /// hidden, as surfaces are.
    fn ranked(
        &self,
        pass: Pass,
        quarry: Quarry,
        frustum: &PickFrustum,
        limit: usize,
    ) -> Option<Vec<(InstanceRef<'a>, Hit)>> {
        let (mut found, mut sight) = (Vec::new(), Sight::new(self, frustum, quarry));
        self.search(pass, quarry, frustum, f64::INFINITY, &mut (), &mut |near, _| {
            found.extend((quarry == Quarry::Sprites || sight.sees(near, &mut ())).then_some(*near));
            if found.len() > limit { f64::NEG_INFINITY } else { f64::INFINITY }
        });
        if found.len() > limit {
            return None;
        }
        found.sort_by(|a, b| {
            let nearer = frustum.depth(a.hit.point).total_cmp(&frustum.depth(b.hit.point));
            a.gap.total_cmp(&b.gap).then(nearer).then_with(|| a.rank().cmp(&b.rank()))
        });
        Some(found.iter().map(|near| (near.instance, near.hit)).collect())
    }
}
