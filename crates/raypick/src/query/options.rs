//! What a query lets count.

use std::fmt;
use std::ops::RangeInclusive;

use super::Hit;
use crate::math::Ray;
use crate::scene::Handle;

/// Which faces a query can hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Faces {
    /// Those that each object's [`Sides`](crate::Sides) say are drawn.
    #[default]
    Drawn,
    /// Culled ones too.
    Both,
}

/// What a query lets count. One value serves every kind of query: see [`Scene::query`](crate::Scene::query).
///
/// ```
/// use raypick::{Faces, Hit, Options};
///
/// let facing_up = |hit: &Hit| hit.normal.y > 0.0;
/// let options = Options::new().with_layers(0b10).with_faces(Faces::Both).with_filter(&facing_up);
/// ```
#[doc(alias = "QueryFilter", alias = "layer_mask")]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    /// An object counts if it is on one of these layers. The default is all.
    pub layers: u64,
    /// Objects that do not count, such as the one being dragged. Nor does the rest of their groups.
    pub exclude: &'a [Handle],
    /// Which faces count.
    pub faces: Faces,
    /// How many logical pixels from the pointer a line or a point may be drawn. The default is 5.
    pub radius: f64,
    /// The same for surfaces and sprites, for fingers and thin parts. It applies only where nothing else is found,
    /// unless the object is marked as [`thin`](crate::Object::thin). The default is 0.
    pub surface_radius: f64,
    /// The least and greatest distance that count, within the ray's own range. If either is NaN, none counts.
    pub range: [f64; 2],
    /// Rejects a hit by returning `false`, and the ray goes on. It is asked in no set order, also about hits that do not
    /// win, so its answer must depend on the hit alone.
    pub filter: Option<&'a (dyn Fn(&Hit) -> bool + Sync)>,
    /// Whether `exclude` is known to hold only leaders, in order.
    pub(crate) is_sorted: bool,
}

impl<'a> Options<'a> {
    /// The defaults: everything that is drawn counts.
    #[inline]
    pub const fn new() -> Self {
        Self {
            layers: u64::MAX,
            exclude: &[],
            faces: Faces::Drawn,
            radius: 5.0,
            surface_radius: 0.0,
            range: [f64::NEG_INFINITY, f64::INFINITY],
            filter: None,
            is_sorted: false,
        }
    }

    /// Sets [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`exclude`](Self::exclude).
    #[must_use]
    pub fn excluding(self, exclude: &'a [Handle]) -> Self {
        Self { exclude, is_sorted: false, ..self }
    }

    /// Sets [`faces`](Self::faces).
    #[must_use]
    pub fn with_faces(self, faces: Faces) -> Self {
        Self { faces, ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: impl Into<f64>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// Sets [`surface_radius`](Self::surface_radius).
    #[must_use]
    pub fn with_surface_radius(self, surface_radius: impl Into<f64>) -> Self {
        Self { surface_radius: surface_radius.into(), ..self }
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn with_range(self, range: RangeInclusive<impl Into<f64>>) -> Self {
        Self { range: <[_; 2]>::from(range.into_inner()).map(Into::into), ..self }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: &'a (dyn Fn(&Hit) -> bool + Sync)) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// A range with a NaN becomes an empty one. Comparisons would otherwise take it for no limit.
    #[inline]
    pub(super) fn with_sound_range(self) -> Self {
        if self.range[0].is_nan() || self.range[1].is_nan() { Self { range: [1.0, 0.0], ..self } } else { self }
    }

    pub(crate) fn is_in_range(&self, distance: f64) -> bool {
        !(distance < self.range[0] || distance > self.range[1])
    }

    /// The part of a ray that is in range.
    #[inline]
    pub(crate) fn limit(&self, ray: &Ray) -> Ray {
        let [start, end] = self.range;
        Ray {
            start: if start > ray.start { start } else { ray.start },
            end: if end < ray.end { end } else { ray.end },
            ..*ray
        }
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("layers", &format_args!("{:#x}", self.layers))
            .field("exclude", &self.exclude)
            .field("faces", &self.faces)
            .field("radius", &self.radius)
            .field("surface_radius", &self.surface_radius)
            .field("range", &self.range)
            .field("filtered", &self.filter.is_some())
            .finish()
    }
}
