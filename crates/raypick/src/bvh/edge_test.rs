//! The `f32` test that rules out most of the triangles that a ray passes.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{CornerLanes, TraversalRay};
use crate::math::F32_ROUNDING;

/// The edge functions in `f32`, with a bound on their error.
///
/// A sheared coordinate is off by at most `3u|offset| + 5u · reach`; call that δ. If R is the largest of a triangle's
/// six, an edge function is then off by at most `4Rδ + 2δ²`, and by `2uR²` more from its own products.
#[derive(Clone, Copy, Default)]
pub(crate) struct EdgeTest {
    axes: [usize; 3],
    pub(super) offset: [f32; 2],
    pub(super) slope: [f32; 2],
    pub(super) delta: f32,
}

impl EdgeTest {
    /// A test for triangles whose largest coordinate is `reach`.
    #[inline(always)]
    pub fn new(ray: &TraversalRay, reach: f64) -> Self {
        Self {
            axes: ray.axes,
            offset: [ray.offset[0] as f32, ray.offset[1] as f32],
            slope: [ray.slope[0] as f32, ray.slope[1] as f32],
            delta: (ray.widest_margin() + 6.0 * F32_ROUNDING * reach) as f32 + f32::MIN_POSITIVE,
        }
    }

    /// A bit for each lane that it cannot rule out.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, [a, b, c]: &[CornerLanes; 3]) -> u32 {
        let delta = f32x8::splat(simd, self.delta);
        !rules_out([self.shear(simd, a), self.shear(simd, b), self.shear(simd, c)], delta)
    }

    #[inline(always)]
    fn shear<S: Simd>(&self, simd: S, corner: &CornerLanes) -> (f32x8<S>, f32x8<S>) {
        let x = f32x8::load_array_ref(simd, &corner[self.axes[0].min(2)]);
        let y = f32x8::load_array_ref(simd, &corner[self.axes[1].min(2)]);
        let z = f32x8::load_array_ref(simd, &corner[self.axes[2].min(2)]);
        (x - self.offset[0] - z * self.slope[0], y - self.offset[1] - z * self.slope[1])
    }
}

/// A bit for each lane in which sheared corners, each off by up to `delta`, surely do not surround the ray.
#[inline(always)]
pub(super) fn rules_out<S: Simd, V: SimdFloat<S, Element = f32>>(
    [(ax, ay), (bx, by), (cx, cy)]: [(V, V); 3],
    delta: V,
) -> u32 {
    let (u, v, w) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
    let size = ax.abs().max(ay.abs()).max(bx.abs().max(by.abs())).max(cx.abs().max(cy.abs()));
    // The terms in R, then the rest. Fused or not, this rounds by far less than the room left in each factor.
    let linear = size.mul_add((4.0 * F32_ROUNDING) as f32, delta * 5.0);
    let error = size.mul_add(linear, delta * 3.0 * delta + f32::MIN_POSITIVE);
    (u.min(v).min(w).simd_lt(-error) & u.max(v).max(w).simd_gt(error)).to_bitmask() as u32
}
