//! The boxes that a tree is built from.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec3A, Vec4};

/// A box as `[min, _, -max, _]`, so that the union of two is one lane-wise minimum.
pub(super) type Lanes = [f32; 8];

pub(super) const NO_BOX: Lanes = [f32::INFINITY; 8];

/// An id rides in a spare lane, where it takes part in the arithmetic. Its bare bits would read as a subnormal number,
/// which takes a hundred cycles to multiply.
const ID_MASK: u32 = 1 << 30;

/// A box with an id. Its coordinates are finite, and no larger than [`MAX_COORDINATE`](crate::bvh::MAX_COORDINATE).
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct PrimRef(pub(super) Lanes);

impl PrimRef {
    pub const EMPTY: Self = Self(NO_BOX);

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
        let halves = [min.extend(f32::from_bits(id ^ ID_MASK)), (-max).extend(1.0)];
        total.is_finite().then(|| Self::of_halves(halves))
    }

    #[inline(always)]
    fn of_halves([low, high]: [Vec4; 2]) -> Self {
        let mut lanes = NO_BOX;
        low.write_to_slice(&mut lanes[..4]);
        high.write_to_slice(&mut lanes[4..]);
        Self(lanes)
    }

    #[inline(always)]
    fn halves(&self) -> [Vec4; 2] {
        [Vec4::from_slice(&self.0[..4]), Vec4::from_slice(&self.0[4..])]
    }

    /// Takes in another box. The id is lost.
    #[inline(always)]
    pub fn grow(&mut self, other: &Self) {
        let ([low, high], [other_low, other_high]) = (self.halves(), other.halves());
        *self = Self::of_halves([low.min(other_low), high.min(other_high)]);
    }

    pub fn with_id(&self, id: u32) -> Self {
        let [min, max] = self.corners();
        Self::new(min, max, id)
    }

    /// Its minimum and maximum.
    #[inline]
    pub fn corners(&self) -> [[f32; 3]; 2] {
        let [a, b, c, _, x, y, z, _] = self.0;
        [[a, b, c], [-x, -y, -z]]
    }

    /// Half of its surface area.
    #[inline(always)]
    pub fn half_area(&self) -> f32 {
        let [low, high] = self.halves();
        let [x, y, z, _] = (low + high).to_array();
        x * y + (x + y) * z
    }

    #[inline(always)]
    pub(super) fn doubled_center(&self) -> Vec3A {
        let [low, high] = self.halves();
        Vec3A::from_vec4(low - high)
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
