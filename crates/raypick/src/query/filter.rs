//! What counts. Every query goes through these rules, so none can disagree with another.

use super::ray::WorldHit;
use super::{Faces, Hit, Options, Query};
use crate::geometry::Cutout;
use crate::math::{Plane, Ray};
use crate::scene::{Handle, InstanceRef, Object, Presence, Sides};

/// Why an object, or a hit on it, does not count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rejection {
    /// The object is hidden.
    Hidden,
    /// The object is on none of the query's layers.
    Layer,
    /// The query excludes the object, or another of its group.
    Excluded,
    /// The face is on a side of the object that is not drawn.
    CulledFace,
    /// This section plane has cut the point away.
    Section(Plane),
    /// The surface is cut out there.
    CutOut {
        /// The alpha at the point.
        alpha: f64,
    },
    /// The query's filter said no.
    Filter,
    /// It is within the radius, but this object is drawn in front of it.
    Behind(Handle),
}

impl<'a> Query<'a> {
    /// Whether an object takes part at all.
    #[inline]
    pub(crate) fn admit(&self, instance: InstanceRef) -> Result<(), Rejection> {
        if instance.object.presence == Presence::Hidden {
            Err(Rejection::Hidden)
        } else if instance.object.layers & self.options.layers == 0 {
            Err(Rejection::Layer)
        } else if self.excludes(instance.handle) {
            Err(Rejection::Excluded)
        } else {
            Ok(())
        }
    }

    /// Whether the query excludes an object, or another of its group.
    #[inline]
    pub(crate) fn excludes(&self, handle: Handle) -> bool {
        !self.options.exclude.is_empty() && self.is_in_excluded_group(handle)
    }

    fn is_in_excluded_group(&self, handle: Handle) -> bool {
        let (exclude, leader) = (self.options.exclude, self.scene.leader(handle));
        if self.options.is_sorted {
            exclude.binary_search(&leader).is_ok()
        } else if self.scene.has_followers(leader) {
            exclude.iter().any(|&excluded| self.scene.leader(excluded) == leader)
        } else {
            exclude.contains(&handle)
        }
    }

    /// Asks the same query, made ready for a look at many objects.
    pub(crate) fn with_sorted_exclusions<T>(&self, ask: impl FnOnce(Query) -> T) -> T {
        let mut exclude: Vec<_> = self.options.exclude.iter().map(|&handle| self.scene.leader(handle)).collect();
        exclude.sort_unstable();
        ask(Query { options: Options { exclude: &exclude, is_sorted: true, ..self.options }, ..*self })
    }

    /// Whether an object can be the answer to a query that nothing hides from: a selection, or one in world space.
    #[inline(always)]
    pub(super) fn takes_part(&self, instance: InstanceRef) -> bool {
        self.admit(instance).is_ok() && instance.object.presence != Presence::Blocker && !instance.has_collapsed()
    }

    /// Whether one side of a face is culled, given which are drawn.
    #[inline]
    pub(crate) fn culls_side(&self, drawn: Sides, front_face: bool) -> bool {
        self.options.faces == Faces::Drawn && drawn == if front_face { Sides::Back } else { Sides::Front }
    }

    /// The same for a shape or a cap. A triangle may be in a part, so it takes [`Object::sides_at`].
    #[inline]
    pub(super) fn culls(&self, object: &Object, front_face: bool) -> bool {
        self.culls_side(object.sides, front_face)
    }

    /// Whether the face that a hit is on is culled.
    #[inline(always)]
    pub(super) fn culls_hit(&self, hit: &WorldHit) -> bool {
        self.culls_side(hit.instance.object.sides_at(hit.number()), hit.local.front_face)
    }

    /// Whether any face of an object may be culled.
    #[inline]
    pub(super) fn culls_any(&self, object: &Object) -> bool {
        self.options.faces == Faces::Drawn && object.has_culled_side()
    }

    /// Whether culling is the only rule that can turn down a hit on an admitted object.
    #[inline]
    pub(super) fn only_culls(&self, object: &'a Object) -> bool {
        !self.has_sections(object) && !object.has_cutout() && self.options.filter.is_none()
    }

    /// Whether a hit on an admitted object counts.
    #[inline]
    pub(crate) fn accept(&self, world_hit: &WorldHit<'a>, ray: &Ray) -> Result<(), Rejection> {
        self.accept_place(world_hit, ray)?;
        self.accept_face(world_hit)?;
        self.accept_hit(|| world_hit.hit(ray))
    }

    /// Whether a splat of an admitted object dims a ray. It has no faces to cull or to cut out.
    #[inline]
    pub(crate) fn accept_splat(&self, peak: &WorldHit<'a>, ray: &Ray) -> Result<(), Rejection> {
        self.accept_place(peak, ray)?;
        self.accept_hit(|| peak.hit(ray))
    }

    #[inline]
    fn accept_place(&self, world_hit: &WorldHit<'a>, ray: &Ray) -> Result<(), Rejection> {
        self.cut_by(world_hit, ray).map_or(Ok(()), |plane| Err(Rejection::Section(plane)))
    }

    /// The planes that cut an object.
    #[inline]
    pub(crate) fn sections_of(&self, object: &'a Object) -> impl Iterator<Item = &'a Plane> + Clone + use<'a> {
        object.sections.iter().chain(if object.overlay { &[] } else { self.scene.sections() })
    }

    #[inline]
    pub(super) fn has_sections(&self, object: &'a Object) -> bool {
        self.sections_of(object).next().is_some()
    }

    /// A plane that has cut a hit away. A surface that lies in a plane, to within rounding, is kept.
    fn cut_by(&self, hit: &WorldHit<'a>, ray: &Ray) -> Option<Plane> {
        let cuts = |plane: &&Plane| {
            let rate = plane.normal().dot(ray.direction);
            let height = plane.signed_distance(ray.origin) + rate * hit.local.distance;
            height < 0.0 && height + rate.abs() * hit.distance_error(ray) < 0.0 && hit.cap != Some(*plane)
        };
        self.sections_of(hit.instance.object).find(cuts).copied()
    }

    /// Whether a surface is drawn at a hit, sections aside.
    #[inline]
    pub(super) fn accept_face(&self, world_hit: &WorldHit) -> Result<(), Rejection> {
        let object = world_hit.instance.object;
        if self.culls_hit(world_hit) {
            return Err(Rejection::CulledFace);
        }
        let cutout = object.cutout_at(world_hit.number()).filter(|_| world_hit.cap.is_none());
        cutout.map_or(Ok(()), |cutout| opaque(cutout, cutout.alpha(&object.geometry, &world_hit.local)))
    }

    /// Whether a line, a point or a sprite is drawn at some texture coordinates.
    pub(super) fn accept_alpha(&self, object: &Object, uv: [f64; 2]) -> Result<(), Rejection> {
        object.cutout.as_ref().map_or(Ok(()), |cutout| opaque(cutout, cutout.factor * cutout.mask_alpha(uv)))
    }

    /// Whether the filter lets a hit count.
    #[inline]
    pub(super) fn accept_hit(&self, hit: impl FnOnce() -> Hit) -> Result<(), Rejection> {
        if self.options.filter.is_some_and(|filter| !filter(&hit())) { Err(Rejection::Filter) } else { Ok(()) }
    }
}

#[inline]
fn opaque(cutout: &Cutout, alpha: f64) -> Result<(), Rejection> {
    if alpha < cutout.cutoff { Err(Rejection::CutOut { alpha }) } else { Ok(()) }
}
