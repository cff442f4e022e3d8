//! Where an object is. This is all that moving it touches, so it is kept apart from the rest, and small.

use glam::Vec3A;

use super::Object;
use crate::bvh::{MAX_COORDINATE, PADDING};
use crate::math::{Affine, F32_ROUNDING, Vec3, power_of_two};
use crate::tolerance::{F64_ERROR, SHAPE_SIZES, TIE_SHARE, TIE_SIZES};

/// A box is coarse if its object is smaller than this many times the padding that its distance from the anchor needs.
const COARSE: f32 = 8.0;

/// No length that goes into a box is shorter. So none of its `f32` products is subnormal, which would be slow, and what
/// a tiny matrix entry loses by narrowing, times a length of at most [`MAX_COORDINATE`], is still less than this.
const LEAST_LENGTH: f32 = power_of_two(-60) as f32;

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
pub(super) enum Extent {
    Nothing,
    Finite { center: Vec3, half: [f32; 3] },
    Endless,
}

/// Where an object may be found.
pub(super) enum Bounds {
    Nowhere,
    /// Between a minimum and a maximum that have a node's padding.
    Within([f32; 3], [f32; 3]),
    Anywhere,
}

/// What a query reads comes first, and lies in as few cache lines as it can.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Placement {
    pub world_from_local: Affine,
    pub(super) reach: f32,
    /// The share of `reach` that its hits may tie within, in local space.
    pub(super) tie: f32,
    /// Odd while the slot holds an object.
    pub(super) generation: u32,
    pub pass: Pass,
    /// Whether its transform is known not to be flat. A move does not take the time to find out.
    pub(super) is_solid: bool,
    /// Around the geometry, in local space.
    pub(super) extent: Extent,
}

impl Placement {
    pub(super) fn new(object: &Object, world_from_local: Affine, generation: u32) -> Self {
        let bounds = object.geometry.bounds();
        let center = bounds.center();
        let half = (bounds.max - center).max(center - bounds.min) * (1.0 + 4.0 * F32_ROUNDING);
        let half = half.to::<[f32; 3], _>().map(|half| half + LEAST_LENGTH);
        let is_finite = bounds.is_finite() && (center + Vec3::of(half)).is_finite();
        let (size, reach) =
            (bounds.size().max_element().max(0.0), object.geometry.primitives().stored_bounds().reach());
        let reach = match object.geometry.form().analytic() {
            _ if !is_finite => 0.0,
            Some(_) => reach.min(SHAPE_SIZES * size) as f32,
            None => reach as f32,
        };
        let extent = if bounds.is_empty() {
            Extent::Nothing
        } else if is_finite && Vec3::of(half).max_element().max(reach.into()) <= MAX_COORDINATE {
            Extent::Finite { center, half }
        } else {
            Extent::Endless
        };
        let pass = if object.overlay { Pass::Overlay } else { Pass::World };
        let tie = TIE_SHARE as f32 * reach.min((TIE_SIZES * size) as f32);
        Self { world_from_local, extent, reach, tie, generation, pass, is_solid: !world_from_local.is_flat() }
    }

    /// Whether its transform loses a dimension, or more.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        !self.is_solid && self.world_from_local.is_flat()
    }

    /// The same, with no transform.
    pub fn unmoved(&self) -> Self {
        Self { world_from_local: Affine::IDENTITY, ..*self }
    }

    /// The geometry's largest coordinate that rounding to `f32` may have moved; zero if it has no end.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.reach.into()
    }

    /// The same on each axis, for a shape: a wide floor has no rounding in its height.
    pub fn reach_by_axis(&self) -> Vec3 {
        let Extent::Finite { center, half } = self.extent else { return Vec3::splat(self.reach()) };
        (center.abs() + Vec3::of(half)).min(Vec3::splat(self.reach()))
    }

    /// The most by which rounding of its vertices and matrix is taken to have moved a hit.
    #[inline]
    pub fn tie_limit(&self) -> f64 {
        let spread = self.world_from_local.spread(Vec3::splat(self.tie.into()));
        spread.x + spread.y + spread.z
    }

    /// The middle of its box in the world, if it has one.
    #[inline(always)]
    pub(super) fn center(&self) -> Option<Vec3> {
        let Extent::Finite { center, .. } = self.extent else { return None };
        Some(self.world_from_local.point(center))
    }

    /// A world box, measured from `anchor`, around everything that could tie with one of its hits; and whether
    /// the anchor is so far away that the box is coarse.
    ///
    /// The box around a turned box can have five times its volume, but that around a turned ellipsoid hardly grows. So an
    /// [`ellipsoid_scale`](crate::geometry::Primitives::ellipsoid_scale) gives a tighter one, for a third more time.
    #[inline(always)]
    pub(super) fn padded_bounds(&self, anchor: &Anchor, ellipsoid_scale: Option<f32>) -> (Bounds, bool) {
        let (center, half) = match self.extent {
            Extent::Nothing => return (Bounds::Nowhere, false),
            Extent::Endless => return (Bounds::Anywhere, false),
            Extent::Finite { center, half } => (self.world_from_local.point(center), half),
        };
        // Only the centre needs `f64`, to keep its digits far from the world's origin.
        let narrow = |vector: Vec3| Vec3A::new(vector.x as f32, vector.y as f32, vector.z as f32);
        let [x, y, z] = self.world_from_local.axes;
        let (x, y, z) = (narrow(x).abs(), narrow(y).abs(), narrow(z).abs());
        let (center, a, b, c) = (narrow(center - anchor.point), x * half[0], y * half[1], z * half[2]);
        let half = ellipsoid_scale.filter(|&scale| scale < 2.0).map_or(a + b + c, |scale| {
            let lengths = (a * a + b * b + c * c + LEAST_LENGTH * LEAST_LENGTH).sqrt();
            (lengths * (scale * (1.0 + 8.0 * F32_ROUNDING) as f32)).min(a + b + c)
        });
        // No part of the box goes through more than twelve roundings; the tie limit is widened for its own.
        const ROOM: f32 = (PADDING + 12.0 * F32_ROUNDING) as f32;
        let tie = (x + y + z) * ((1.0 + 12.0 * F32_ROUNDING) as f32 * self.tie + LEAST_LENGTH);
        let pad = ((center.abs() + half) * ROOM + tie).element_sum() + anchor.error;
        let is_coarse = (center.abs() * (COARSE * ROOM) - half - tie).element_sum() > 64.0 * anchor.error;
        if pad <= 0.5 * ROOM * MAX_COORDINATE as f32 {
            (Bounds::Within((center - (half + pad)).into(), (center + (half + pad)).into()), is_coarse)
        } else {
            (Bounds::Anywhere, false)
        }
    }
}

/// The point that boxes are measured from, so that a scene at map coordinates still has tight ones in `f32`.
#[derive(Clone, Copy, Default)]
pub(super) struct Anchor {
    pub point: Vec3,
    /// The error of `f64` positions about here.
    error: f32,
}

impl Anchor {
    pub fn at(point: Vec3) -> Self {
        let size = point.abs();
        Self { point, error: (F64_ERROR * (size.x + size.y + size.z)) as f32 + LEAST_LENGTH }
    }
}
