//! What counts. Every query goes through these rules, so none can disagree with another.

use super::surface::Contact;
use super::{Faces, Query};
use crate::math::{Plane, Ray};
use crate::scene::{Object, Placed, Presence, Sides};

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
}

impl Query<'_> {
    /// Whether an object takes part at all.
    #[inline]
    pub(crate) fn admit(&self, placed: Placed) -> Result<(), Rejection> {
        if placed.object.presence == Presence::Hidden {
            Err(Rejection::Hidden)
        } else if placed.object.layers & self.options.layers == 0 {
            Err(Rejection::Layer)
        } else if self.options.exclude.contains(&placed.handle) {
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

    /// Whether a contact with an admitted object counts.
    #[inline]
    pub(crate) fn accept(&self, contact: &Contact, ray: &Ray) -> Result<(), Rejection> {
        let object = contact.placed.object;
        if let Some(plane) = self.cut_by(contact, ray) {
            return Err(Rejection::Section(plane));
        }
        if self.culls(object, contact.crossing.front_face) {
            return Err(Rejection::CulledFace);
        }
        if let Some(cutout) = object.cutout.as_ref().filter(|_| contact.cap.is_none()) {
            let alpha = cutout.alpha(object.geometry.mesh(), &contact.crossing);
            if alpha < cutout.cutoff {
                return Err(Rejection::CutOut { alpha });
            }
        }
        if self.options.filter.is_some_and(|filter| !filter(&contact.hit(ray))) {
            Err(Rejection::Filter)
        } else {
            Ok(())
        }
    }
}
