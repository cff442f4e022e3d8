//! The caller's buffers, read one splat at a time.

use glam::Vec3A;

use super::Splats;
use super::gaussian::{Gaussian, Peak};
use crate::bvh::{MAX_COORDINATE, PrimRef, prefetch};
use crate::geometry::{Buffer, Positions};
use crate::math::{Aabb, Vec3, greater};

/// Sizes are grown by this factor, which covers their rounding to `f32`.
const ROOM: f64 = 1.0 + 1.0 / 65536.0;

/// All of one length. A clone shares them.
#[derive(Clone)]
pub(super) struct Arrays {
    pub centers: Positions,
    pub scales: Buffer<[f32; 3]>,
    pub rotations: Buffer<[f32; 4]>,
    pub opacities: Buffer<f32>,
}

/// The same as plain slices, with no pointer left to follow.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub centers: &'a [[f32; 3]],
    scales: &'a [[f32; 3]],
    rotations: &'a [[f32; 4]],
    opacities: &'a [f32],
}

impl Arrays {
    #[inline]
    pub fn view(&self) -> View<'_> {
        let Self { centers, scales, rotations, opacities } = self;
        View { centers: centers.offsets(), scales, rotations, opacities }
    }
}

impl View<'_> {
    /// Whether a splat takes part in queries: it can be drawn, and is small enough for a box.
    #[inline]
    pub fn is_sound(&self, splat: usize) -> bool {
        let size = Vec3A::from(self.centers[splat]).abs() + Vec3A::from(self.scales[splat]) * 4.0;
        size.cmple(Vec3A::splat(MAX_COORDINATE as f32 / 2.0)).all()
            && f64::from(self.opacities[splat]) >= Splats::LEAST_ALPHA
    }

    /// Of a sphere around a splat.
    #[inline]
    fn radius(&self, splat: usize) -> f64 {
        let [x, y, z] = self.scales[splat].map(f64::from);
        ROOM * Splats::CUTOFF * greater(greater(x, y), z)
    }

    #[inline]
    fn gaussian(&self, splat: usize) -> Gaussian {
        Gaussian::new(self.scales[splat], self.rotations[splat], self.opacities[splat])
    }

    /// A box around the spheres of the sound ones, which is far quicker to find than that around their ellipsoids.
    pub fn bounds(&self) -> Aabb {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for splat in (0..self.centers.len()).filter(|&splat| self.is_sound(splat)) {
            let (center, radius) = (Vec3A::from(self.centers[splat]), self.radius(splat) as f32);
            (min, max) = (min.min(center - radius), max.max(center + radius));
        }
        let (min, max) = (min.to_array().map(f32::next_down), max.to_array().map(f32::next_up));
        if min[0] <= max[0] { Aabb::new(min, max) } else { Aabb::EMPTY }
    }

    /// The box around a splat's ellipsoid, if it is sound.
    #[inline]
    pub fn prim_ref(&self, splat: usize) -> Option<PrimRef> {
        self.is_sound(splat).then(|| {
            let (center, extent) = (Vec3::of(self.centers[splat]), self.gaussian(splat).extent() * ROOM);
            PrimRef::new((center - extent).to(), (center + extent).to(), splat as u32)
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, splat: usize) {
        prefetch(self.centers, splat);
        prefetch(self.scales, splat);
        prefetch(self.rotations, splat);
        prefetch(self.opacities, splat);
    }

    /// Where a line meets a splat, if it does.
    #[inline(always)]
    pub fn peak(&self, splat: usize, origin: Vec3, direction: Vec3) -> Option<Peak> {
        let (offset, radius) = (origin - Vec3::of(self.centers[splat]), self.radius(splat));
        let moment = offset.cross(direction);
        let meets_sphere = moment.dot(moment) <= radius * radius * direction.dot(direction);
        (meets_sphere && self.is_sound(splat)).then(|| self.gaussian(splat).peak(offset, direction))?
    }
}
