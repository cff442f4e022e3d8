//! The closest of eight triangles at once. Six often tie at a vertex, and eight together take as long as one.

use fearless_simd::{Simd, f64x8, mask32x8, mask64x8, prelude::*, u32x8};

use super::Touch;
use crate::bvh::{CornerLanes, WIDTH};
use crate::math::{Affine, Vec3, closest_to_origin};

/// Among the lanes of `mask`, the one whose placed triangle is nearest to the origin, with the same bits as it would get
/// alone. The lowest primitive wins a tie.
#[inline(always)]
pub(super) fn nearest_lane<S: Simd>(
    simd: S,
    placement: &Affine,
    corners: &[CornerLanes; 3],
    primitives: &[u32; WIDTH],
    mask: u32,
) -> Option<(usize, Touch)> {
    let (mut x, mut y, mut z, mut squares) = ([0.0; WIDTH], [0.0; WIDTH], [0.0; WIDTH], [0.0; WIDTH]);
    for lane in 0..WIDTH {
        let place = |[x, y, z]: &CornerLanes| placement.point(Vec3::of([x[lane], y[lane], z[lane]]));
        let point = closest_to_origin(&[place(&corners[0]), place(&corners[1]), place(&corners[2])]);
        (x[lane], y[lane], z[lane], squares[lane]) = (point.x, point.y, point.z, point.dot(point));
    }
    let distances = f64x8::load_array(simd, squares).sqrt();
    let counts = mask64x8::from_bitmask(simd, mask.into()) & distances.simd_ge(0.0);
    let distance = counts.select(distances, f64x8::splat(simd, f64::INFINITY)).reduce_min();
    let tied = (counts & distances.simd_eq(distance)).to_bitmask();
    let numbers = u32x8::load_array_ref(simd, primitives);
    let numbers = mask32x8::from_bitmask(simd, tied).select(numbers, u32x8::splat(simd, u32::MAX));
    let lane = numbers.simd_eq(numbers.reduce_min()).to_bitmask().trailing_zeros() as usize % WIDTH;
    let point = Vec3::new(x[lane], y[lane], z[lane]);
    (tied != 0).then_some((lane, Touch { distance, point, normal: -point }))
}
