//! The boxes that a tree is built from.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3A;

/// A box as `[min, _, -max, _]`, so that the union of two is one lane-wise minimum.
pub(super) type Lanes = [f32; 8];

pub(super) const NO_BOX: Lanes = [f32::INFINITY; 8];

/// An id rides in a spare lane, where it takes part in the arithmetic. Its bare bits would read as a subnormal number,
/// which takes a hundred cycles to multiply.
const ID_MASK: u32 = 1 << 30;

/// A box with an id. Its coordinates are finite, and no larger than [`MAX_COORDINATE`](crate::bvh::MAX_COORDINATE).
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct PrimRef(Lanes);

impl PrimRef {
    #[inline]
    pub fn new(min: [f32; 3], max: [f32; 3], id: u32) -> Self {
        Self([min[0], min[1], min[2], f32::from_bits(id ^ ID_MASK), -max[0], -max[1], -max[2], 1.0])
    }

    /// The box around some points, or `None` if one of them is not finite.
    #[inline(always)]
    pub fn around<const N: usize>(points: [[f32; 3]; N], id: u32) -> Option<Self> {
        let (mut min, mut max, mut total) = (Vec3A::from(points[0]), Vec3A::from(points[0]), Vec3A::from(points[0]));
        for &point in &points[1..] {
            let point = Vec3A::from(point);
            (min, max, total) = (min.min(point), max.max(point), total + point);
        }
        total.is_finite().then(|| Self::new(min.into(), max.into(), id))
    }

    #[inline]
    pub fn id(&self) -> u32 {
        self.0[3].to_bits() ^ ID_MASK
    }

    #[inline(always)]
    pub(super) fn lanes<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Twice the centre, as a box of no size.
    #[inline(always)]
    pub(super) fn center<S: Simd>(&self, simd: S) -> f32x8<S> {
        let lanes = self.lanes(simd);
        lanes - lanes.rotate_elements_left::<4>()
    }

    /// One axis of [`center`](Self::center).
    #[inline(always)]
    pub(super) fn center_on(&self, axis: usize) -> f32 {
        self.0[axis % 4] - self.0[axis % 4 + 4]
    }
}

/// A box's minimum and maximum.
#[inline]
pub(super) fn corners(lanes: &Lanes) -> ([f32; 3], [f32; 3]) {
    ([lanes[0], lanes[1], lanes[2]], [-lanes[4], -lanes[5], -lanes[6]])
}

/// Half of a box's surface area.
#[inline(always)]
pub(super) fn half_area(lanes: &Lanes) -> f32 {
    let [x, y, z] = [lanes[0] + lanes[4], lanes[1] + lanes[5], lanes[2] + lanes[6]];
    x * y + (x + y) * z
}
