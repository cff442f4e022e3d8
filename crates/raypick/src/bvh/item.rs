//! The boxes that a tree is built from.

use fearless_simd::{Simd, f32x8, prelude::*};

/// A box as `[min, _, -max, _]`, so that the union of two is one lane-wise minimum.
pub(super) type Lanes = [f32; 8];

pub(super) const NO_BOX: Lanes = [f32::INFINITY; 8];

/// A box with an id. Its coordinates are finite, and no larger than [`MAX_COORDINATE`](super::MAX_COORDINATE).
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Item(Lanes);

impl Item {
    #[inline]
    pub fn new(min: [f32; 3], max: [f32; 3], id: u32) -> Self {
        // The id's bits read as a subnormal number, which is slow to multiply. The 1 opposite it makes the centre's
        // spare lanes ordinary numbers.
        Self([min[0], min[1], min[2], f32::from_bits(id), -max[0], -max[1], -max[2], 1.0])
    }

    /// The box around some points, or `None` if one of them is not finite.
    #[inline]
    pub fn around<const N: usize>(points: [[f32; 3]; N], id: u32) -> Option<Self> {
        let (mut min, mut max, mut total) = (points[0], points[0], 0.0);
        for point in points {
            for axis in 0..3 {
                min[axis] = if point[axis] < min[axis] { point[axis] } else { min[axis] };
                max[axis] = if point[axis] > max[axis] { point[axis] } else { max[axis] };
            }
            total += point[0] + point[1] + point[2];
        }
        total.is_finite().then(|| Self::new(min, max, id))
    }

    #[inline]
    pub fn id(&self) -> u32 {
        self.0[3].to_bits()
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
