//! Keeping a file's digits where floats about one origin would lose them: at several sites, or along a long survey.
//!
//! A part whose vertices moved too far is cut into tiles, each a part with an origin of its own.

mod seams;
mod tiles;
mod tolerance;

use std::sync::Arc;

use glam::DVec3;

use self::tolerance::Tolerance;
use crate::Part;
use crate::source::Context;

/// A part, and where its vertices are among the file's.
pub(crate) struct Sourced {
    pub(crate) part: Part,
    pub(crate) source: Source,
}

/// For each vertex of a part, its index among the file's.
#[derive(Clone)]
pub(crate) enum Source {
    /// They are in order, from this one.
    From(usize),
    Listed(Arc<Vec<u32>>),
}

impl Source {
    #[inline]
    fn index(&self, vertex: usize) -> usize {
        match self {
            Self::From(first) => first + vertex,
            Self::Listed(indices) => indices[vertex] as usize,
        }
    }
}

impl Sourced {
    /// The vertices as the file has them.
    fn exact<'a>(&'a self, points: &'a [[f64; 3]]) -> impl Iterator<Item = DVec3> + 'a {
        (0..self.part.positions.len()).map(|vertex| points[self.source.index(vertex)].into())
    }

    /// The part, which now knows the file's numbers for its vertices.
    fn into_part(self) -> Part {
        let vertex_ids = match self.source {
            Source::From(0) => None,
            Source::From(first) => Some(Arc::new((first as u32..).take(self.part.positions.len()).collect())),
            Source::Listed(indices) => Some(indices),
        };
        Part { vertex_ids, ..self.part }
    }

    /// The farthest that any vertex has moved along an axis.
    fn error(&self, points: &[[f64; 3]]) -> f64 {
        self.exact(points).map(|point| rounding_error(point, self.part.origin.into())).fold(0.0, f64::max)
    }
}

/// How far a point moves along an axis when it becomes floats about `origin`.
#[inline]
fn rounding_error(point: DVec3, origin: DVec3) -> f64 {
    let offset = point - origin;
    if offset.is_finite() { (offset.as_vec3().as_dvec3() - offset).abs().max_element() } else { 0.0 }
}

/// Adds a file's named objects to the model, with their [digits kept](keep_digits).
pub(crate) fn add_objects(points: &[[f64; 3]], objects: Vec<(&[u8], Vec<Sourced>)>, context: &mut Context) {
    let (names, objects): (Vec<_>, _) = objects.into_iter().unzip();
    for (name, parts) in names.into_iter().zip(keep_digits(points, objects, context)) {
        context.add_object(name, parts);
    }
}

/// Each object's parts, in as many tiles as their precision takes. `points` are the file's vertices, which the parts were
/// narrowed from.
pub(crate) fn keep_digits(
    points: &[[f64; 3]],
    mut objects: Vec<Vec<Sourced>>,
    context: &mut Context,
) -> Vec<Vec<Part>> {
    let (mut tolerance, mut excess) = (None, 0.0_f64);
    for parts in &mut objects {
        for whole in std::mem::take(parts) {
            let error = whole.error(points);
            let tolerance = (error > Tolerance::FINEST)
                .then(|| *tolerance.get_or_insert_with(|| Tolerance::of(points)))
                .filter(|tolerance| error > tolerance.digits);
            match tolerance.and_then(|tolerance| tiles::cut(&whole, points, error, tolerance)) {
                Some(tiling) => {
                    parts.extend(tiling.parts);
                    excess = excess.max(tiling.excess);
                }
                None => parts.push(whole),
            }
        }
    }
    seams::weld(points, objects.iter_mut().flatten().collect());
    if excess > 0.0 {
        context.warn(format!("the vertices are scattered too widely to keep every digit; some move by {excess:.1e}"));
    }
    objects.into_iter().map(|parts| parts.into_iter().map(Sourced::into_part).collect()).collect()
}
