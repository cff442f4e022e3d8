//! What geometry is asked, and what it answers.

use super::{Detail, TriangleHit};
use crate::bvh::{BoxListener, Indexing};
use crate::math::{LocalRay, Vec3};
use crate::tolerance::BACK_FACE_BIAS;

/// A ray in an object's own space, and how to cast it.
///
/// The order is fixed so that it is written and read in the same pairs of numbers; a read that straddles two recent
/// writes stalls.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct LocalCast<'a> {
    pub origin: Vec3,
    pub start: f64,
    /// Not of unit length, so that distances along it are the world's.
    pub direction: Vec3,
    pub end: f64,
    pub indexing: Indexing,
    /// Its boxes are measured from the geometry's origin.
    pub listener: BoxListener<'a>,
}

impl LocalCast<'_> {
    /// The part of a ray from `start` to `end`. `None` if a flattened object lies outside that range; within it, the
    /// whole local line counts.
    #[inline]
    pub fn new(ray: &LocalRay, [start, end]: [f64; 2], indexing: Indexing) -> Option<Self> {
        let [start, end] = match ray.flat_at {
            Some(distance) => (start..=end).contains(&distance).then_some([f64::NEG_INFINITY, f64::INFINITY])?,
            None => [start, end],
        };
        Some(Self { origin: ray.origin, direction: ray.direction, start, end, indexing, listener: None })
    }

    /// The same ray, for coordinates that are measured from `origin`.
    #[inline]
    pub fn about(&self, origin: Vec3) -> Self {
        Self { origin: self.origin - origin, ..*self }
    }
}

/// A place where a ray passes through a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalHit {
    pub distance: f64,
    /// Out of the counter-clockwise face, in local space; of any length but zero.
    pub normal: Vec3,
    /// Whether the ray arrives on the side that the normal points to.
    pub front_face: bool,
    pub primitive: u32,
    /// Whether that is a number of the caller's. A shape's facets have none.
    pub is_numbered: bool,
    /// `None` on a shape that is not a triangle.
    pub triangle: Option<OnTriangle>,
}

/// Where on a triangle a crossing is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OnTriangle {
    /// As stored: measured from the geometry's origin.
    pub corners: [Vec3; 3],
    /// Exactly zero opposite an edge that the ray passes through.
    pub weights: [f64; 3],
}

/// An edge or a vertex by its position, with the facing of a crossing on it.
pub(crate) type Seam = (bool, [[u64; 3]; 2]);

impl LocalHit {
    /// A crossing of a shape's surface, where its outward normal is `normal`.
    pub const fn on_shape(distance: f64, normal: Vec3, front_face: bool) -> Self {
        Self { distance, normal, front_face, primitive: 0, is_numbered: false, triangle: None }
    }

    /// The number of its primitive, if it has one.
    #[inline(always)]
    pub fn number(&self) -> Option<u32> {
        self.is_numbered.then_some(self.primitive)
    }

    /// The distance by which it is ordered within its object. A crossing beyond that cannot come before it.
    #[inline(always)]
    pub fn biased_distance(&self) -> f64 {
        self.distance + if self.front_face { 0.0 } else { BACK_FACE_BIAS * self.distance.abs() }
    }

    /// Whether this one comes first within an object: it is nearer, or as near and a front face, or on a lower primitive.
    #[inline(always)]
    pub fn precedes(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.biased_distance(), !it.front_face, it.primitive);
        key(self) < key(other)
    }

    /// The edge or vertex that it lies on, if any. An object's crossings on one seam are one crossing.
    pub fn seam(&self) -> Option<Seam> {
        let OnTriangle { corners, weights } = self.triangle.filter(|on| on.weights.contains(&0.0))?;
        // Adding zero turns -0 into 0.
        let key = |corner: usize| (corners[corner] + Vec3::ZERO).to_array().map(f64::to_bits);
        let ends = (0..3).filter(|&corner| weights[corner] != 0.0).map(key);
        Some((self.front_face, [ends.clone().min()?, ends.max()?]))
    }

    /// Its details, on geometry that has no attributes.
    #[inline]
    pub fn plain_detail(&self) -> Detail {
        self.triangle.map_or(Detail::Shape, |on| Detail::Triangle(TriangleHit::new(self.primitive, on.weights)))
    }
}

/// Hears of a hit, and returns the distance beyond which it wants no more. Those at exactly that distance still come.
pub(crate) type HitSink<'s> = dyn FnMut(&LocalHit) -> f64 + 's;

/// The same for something translucent, with its alpha there.
pub(crate) type AlphaSink<'s> = dyn FnMut(&LocalHit, f64) -> f64 + 's;
