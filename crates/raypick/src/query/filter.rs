//! What counts. Every query goes through these rules, so none can disagree with another.

use super::world_hit::WorldHit;
use super::{Faces, Hit, Query};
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
    /// The query excludes the object.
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

impl Query<'_> {
    /// Whether an object takes part at all.
    #[inline]
    pub(crate) fn admit(&self, instance: InstanceRef) -> Result<(), Rejection> {
        if instance.object.presence == Presence::Hidden {
            Err(Rejection::Hidden)
        } else if instance.object.layers & self.options.layers == 0 {
            Err(Rejection::Layer)
        } else if self.options.exclude.contains(&instance.handle) {
            Err(Rejection::Excluded)
        } else {
            Ok(())
        }
    }

    /// Whether one side of an object's surface is culled.
    #[inline]
    pub(crate) fn culls(&self, object: &Object, front_face: bool) -> bool {
        self.options.faces == Faces::Drawn && object.sides == if front_face { Sides::Back } else { Sides::Front }
    }

    /// Whether either side is.
    #[inline]
    pub(super) fn culls_any(&self, object: &Object) -> bool {
        self.culls(object, true) || self.culls(object, false)
    }

    /// Whether culling is the only rule that can turn down a contact with an admitted object.
    #[inline]
    pub(super) fn only_culls(&self, object: &Object) -> bool {
        self.sections_of(object).next().is_none() && object.cutout.is_none() && self.options.filter.is_none()
    }

    /// Whether a contact with an admitted object counts.
    #[inline]
    pub(crate) fn accept(&self, world_hit: &WorldHit, ray: &Ray) -> Result<(), Rejection> {
        if let Some(plane) = self.cut_by(world_hit, ray) {
            return Err(Rejection::Section(plane));
        }
        self.accept_face(world_hit)?;
        self.accept_hit(|| world_hit.hit(ray))
    }

    /// Whether a surface is drawn at a contact, sections aside.
    #[inline]
    pub(super) fn accept_face(&self, world_hit: &WorldHit) -> Result<(), Rejection> {
        let object = world_hit.instance.object;
        if self.culls(object, world_hit.crossing.front_face) {
            return Err(Rejection::CulledFace);
        }
        let cutout = object.cutout.as_ref().filter(|_| world_hit.cap.is_none());
        cutout.map_or(Ok(()), |cutout| opaque(cutout, cutout.alpha(object.geometry.mesh(), &world_hit.crossing)))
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
