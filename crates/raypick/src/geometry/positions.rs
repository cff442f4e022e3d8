//! Vertex positions: `f32` offsets from an `f64` origin.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use super::{Buffer, Indices};
use crate::bvh::{copy_large, large_vec, prefetch_ahead};
use crate::error::Result;
use crate::math::{Aabb, Scalar, Vec3, greater};

/// Vertex positions as they are stored: `f32` offsets from an `f64` origin.
///
/// You seldom make these yourself: see [`IntoPositions`].
#[derive(Clone, Debug)]
pub struct Positions {
    origin: Vec3,
    offsets: Buffer<[f32; 3]>,
}

impl Positions {
    /// Vertices that you have recentred yourself: each lies at `origin + offset`.
    pub fn around<S: Scalar>(origin: impl Into<[S; 3]>, offsets: impl Into<Buffer<[f32; 3]>>) -> Result<Self> {
        Ok(Self { origin: Vec3::of(origin).finite("the vertices' origin")?, offsets: offsets.into() })
    }

    /// The point that the offsets are measured from. It is zero unless the vertices came in `f64`, far from zero.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The offsets, in the caller's order.
    #[inline]
    pub fn offsets(&self) -> &[[f32; 3]] {
        &self.offsets
    }

    /// How many vertices there are.
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// One vertex.
    pub fn get(&self, vertex: usize) -> Option<Vec3> {
        self.offsets.get(vertex).map(|&offset| self.origin + Vec3::of(offset))
    }

    /// A box around the finite offsets that `indices` may use. Where many objects share one buffer, each uses a small
    /// part of it, and only that is read.
    pub(super) fn bounds_among(&self, indices: &Indices) -> Aabb {
        let count = indices.len(self.len());
        if count >= self.len() {
            return finite_bounds(&self.offsets);
        }
        let used = (0..count).map(|place| Vec3::of(self.offsets[indices.primitive::<1>(place)[0] as usize]));
        Aabb::around(used.filter(|offset| offset.is_finite()))
    }

    /// See [`Primitives::ellipsoid_scale`](super::Primitives::ellipsoid_scale). Offsets that are NaN are passed over.
    pub(super) fn ellipsoid_scale(&self, bounds: Aabb) -> f32 {
        let (center, gain) = (bounds.center(), bounds.size().map(|size| if size > 0.0 { 2.0 / size } else { 0.0 }));
        let squared = |&offset: &[f32; 3]| {
            let Vec3 { x, y, z } = Vec3::of(offset) - center;
            let scaled = Vec3::new(x * gain.x, y * gain.y, z * gain.z);
            scaled.dot(scaled)
        };
        self.offsets.iter().map(squared).fold(0.0, |most, squared| greater(squared, most)).sqrt() as f32
    }

    /// The offsets, copied first if anyone shares them.
    pub(super) fn offsets_mut(&mut self) -> &mut [[f32; 3]] {
        self.offsets.make_mut()
    }

    /// A copy with some vertices replaced, about an origin that suits it.
    pub(super) fn recentred_with(&self, moves: &[(u32, Vec3)]) -> Self {
        let mut all: Vec<_> = self.offsets.iter().map(|&offset| self.origin + Vec3::of(offset)).collect();
        moves.iter().for_each(|&(vertex, point)| all[vertex as usize] = point);
        Self::recentred(all.iter().copied())
    }

    fn recentred(points: impl ExactSizeIterator<Item = Vec3> + Clone) -> Self {
        let origin = origin_near(Aabb::around(points.clone().filter(|point| point.is_finite())));
        let mut offsets = large_vec(points.len());
        offsets.extend(points.map(|point| (point - origin).to::<[f32; 3], _>()));
        Self { origin, offsets: offsets.into() }
    }
}

/// Vertex positions in either precision: a `Vec`, slice or array of anything that converts into `[f32; 3]` or
/// `[f64; 3]`, or shared `[f32; 3]`s.
///
/// A `Vec` or `Arc` of `f32` positions is kept with no copy. `f64` positions are recentred and then narrowed, so that a
/// model at map coordinates keeps its detail. The compiler infers `S`.
pub trait IntoPositions<S> {
    /// The positions as they are stored.
    fn into_positions(self) -> Positions;
}

impl<S: Scalar, T: Into<[S; 3]>> IntoPositions<S> for Vec<T> {
    fn into_positions(self) -> Positions {
        if S::IS_DOUBLE {
            return Positions::recentred(Vec::from_iter(self.into_iter().map(Vec3::of)).iter().copied());
        }
        self.into_iter().map(|point| point.into().map(S::to_f32)).collect::<Buffer<_>>().into_positions()
    }
}

impl<S: Scalar, T: Into<[S; 3]> + Clone> IntoPositions<S> for &[T] {
    fn into_positions(self) -> Positions {
        if S::IS_DOUBLE {
            return Positions::recentred(self.iter().cloned().map(Vec3::of));
        }
        copy_large(self).into_positions()
    }
}

impl<S: Scalar, T: Into<[S; 3]> + Clone> IntoPositions<S> for &Vec<T> {
    fn into_positions(self) -> Positions {
        self[..].into_positions()
    }
}

impl<S: Scalar, T: Into<[S; 3]>, const N: usize> IntoPositions<S> for [T; N] {
    fn into_positions(self) -> Positions {
        Vec::from(self).into_positions()
    }
}

impl IntoPositions<f32> for Buffer<[f32; 3]> {
    fn into_positions(self) -> Positions {
        Positions { origin: Vec3::ZERO, offsets: self }
    }
}

impl IntoPositions<f32> for Arc<Vec<[f32; 3]>> {
    fn into_positions(self) -> Positions {
        Buffer::from(self).into_positions()
    }
}

impl IntoPositions<f32> for Arc<[[f32; 3]]> {
    fn into_positions(self) -> Positions {
        Buffer::from(self).into_positions()
    }
}

impl IntoPositions<f32> for Positions {
    fn into_positions(self) -> Positions {
        self
    }
}

/// A point to measure the contents of a box from. It is a whole number of steps, each a power of two no shorter than
/// the box: subtracting it is then exact, and geometry near zero stays where it is.
pub(crate) fn origin_near(bounds: Aabb) -> Vec3 {
    let step = libm::exp2(libm::ceil(libm::log2(bounds.size().max_element())));
    let snapped = bounds.center().map(|middle| if step > 0.0 { libm::trunc(middle / step) * step } else { middle });
    if snapped.is_finite() { snapped + Vec3::ZERO } else { Vec3::ZERO }
}

/// The box around those of the points that are finite.
pub(crate) fn finite_bounds(points: &[[f32; 3]]) -> Aabb {
    let (groups, rest) = points.as_chunks::<8>();
    let careful = |points: &[[f32; 3]]| Aabb::around(points.iter().copied().map(Vec3::of).filter(|p| p.is_finite()));
    let quick = dispatch!(Level::new(), simd => bounds_if_finite(simd, groups));
    quick.map_or_else(|| careful(points), |bounds| bounds.union(careful(rest)))
}

/// Eight points are three vectors, in which each lane always holds the same axis. So nothing is shuffled.
#[inline(always)]
fn bounds_if_finite<S: Simd>(simd: S, groups: &[[[f32; 3]; 8]]) -> Option<Aabb> {
    let (mut min, mut max) = ([f32x8::splat(simd, f32::INFINITY); 3], [f32x8::splat(simd, f32::NEG_INFINITY); 3]);
    let mut poison = [f32x8::splat(simd, 0.0); 3];
    for group in groups {
        prefetch_ahead(group);
        for (part, values) in group.as_flattened().as_chunks::<8>().0.iter().enumerate() {
            let values = f32x8::load_array_ref(simd, values);
            (min[part], max[part]) = (min[part].min(values), max[part].max(values));
            poison[part] += values * 0.0;
        }
    }
    let mut bounds = Aabb::EMPTY;
    for place in 0..24 {
        let (part, lane, axis) = (place / 8, place % 8, place % 3);
        bounds.min[axis] = bounds.min[axis].min(min[part].as_array()[lane].into());
        bounds.max[axis] = bounds.max[axis].max(max[part].as_array()[lane].into());
    }
    ((poison[0] + poison[1] + poison[2]).reduce_sum() == 0.0).then_some(bounds)
}
