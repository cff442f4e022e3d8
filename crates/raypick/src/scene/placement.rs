//! Where an object is. This is all that moving it touches, so it is kept apart from the rest, and small.

use super::Object;
use crate::math::{Aabb, Affine, F32_ROUNDING, Vec3, power_of_two};

/// The share of an object's size within which its hits may tie with another's: 128 roundings of its largest coordinate.
/// Only surfaces seen nearly edge on have a rounding bound larger than that.
const TIE_LIMIT: f64 = power_of_two(-17);

/// A bound on the relative error of the `f64` steps from a world ray to a distance.
pub(crate) const F64_NOISE: f64 = power_of_two(-46);

/// The objects that are drawn together. Overlays are asked first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Overlay,
    World,
}

impl Pass {
    pub const IN_ORDER: [Self; 2] = [Self::Overlay, Self::World];
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Extent {
    Nothing,
    Finite { center: [f32; 3], half: [f32; 3] },
    Endless,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub world_from_local: Affine,
    /// Around the geometry, in local space.
    extent: Extent,
    /// The geometry's largest stored coordinate; zero if it has no end.
    reach: f32,
    /// Odd while the slot holds an object.
    pub(super) generation: u32,
    pub pass: Pass,
}

impl Placement {
    pub(super) fn new(object: &Object, world_from_local: Affine, generation: u32) -> Self {
        let bounds = object.geometry.bounds();
        let center: [f32; 3] = bounds.center().to();
        let half = (bounds.max - Vec3::of(center)).max(Vec3::of(center) - bounds.min) * (1.0 + 4.0 * F32_ROUNDING);
        let half = half.to::<[f32; 3], _>().map(|half| half + f32::MIN_POSITIVE);
        let (extent, reach) = if bounds.is_empty() {
            (Extent::Nothing, 0.0)
        } else if bounds.is_finite() && (Vec3::of(center) + Vec3::of(half)).is_finite() {
            (Extent::Finite { center, half }, bounds.translated(-object.geometry.origin()).reach() as f32)
        } else {
            (Extent::Endless, 0.0)
        };
        let pass = if object.overlay { Pass::Overlay } else { Pass::World };
        Self { world_from_local, extent, reach, generation, pass }
    }

    /// The geometry's largest stored coordinate.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.reach.into()
    }

    /// The most by which rounding of its vertices and matrix is taken to have moved a hit.
    #[inline]
    pub fn tie_limit(&self) -> f64 {
        let spread = self.world_from_local.spread(Vec3::splat(TIE_LIMIT * self.reach()));
        spread.x + spread.y + spread.z
    }

    /// A world box around everything that could tie with one of its hits.
    #[inline]
    pub fn padded_bounds(&self) -> Aabb {
        let (center, half) = match self.extent {
            Extent::Nothing => return Aabb::EMPTY,
            Extent::Endless => return Aabb::EVERYTHING,
            Extent::Finite { center, half } => (Vec3::of(center), Vec3::of(half)),
        };
        let center = self.world_from_local.point(center);
        let half = self.world_from_local.spread(half) + Vec3::splat(self.tie_limit()) + center.abs() * F64_NOISE;
        if (center + half).is_finite() { Aabb { min: center - half, max: center + half } } else { Aabb::EVERYTHING }
    }
}
