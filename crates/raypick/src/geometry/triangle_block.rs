//! Eight triangles side by side, and the `f32` test that rules most of them out.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::triangle::{Corners, TriangleIntersector};
use crate::bvh::{TraversalRay, WIDTH, set_bits};
use crate::math::F32_ROUNDING;

/// The corners of eight triangles, as lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct TriangleBlock {
    /// By axis, then by corner.
    coordinates: [[[f32; WIDTH]; 3]; 3],
    primitives: [u32; WIDTH],
}

impl TriangleBlock {
    #[inline(always)]
    pub fn gather(primitives: [u32; WIDTH], corners_of: impl Fn(usize) -> [[f32; 3]; 3]) -> Self {
        Self::from_lanes(
            primitives,
            #[inline(always)]
            |lane| corners_of(primitives[lane] as usize),
        )
    }

    #[inline(always)]
    pub fn from_lanes(primitives: [u32; WIDTH], corners_in: impl Fn(usize) -> [[f32; 3]; 3]) -> Self {
        let mut coordinates = [[[0.0; WIDTH]; 3]; 3];
        for (lane, _) in primitives.iter().enumerate() {
            for (corner, [x, y, z]) in corners_in(lane).into_iter().enumerate() {
                (coordinates[0][corner][lane], coordinates[1][corner][lane], coordinates[2][corner][lane]) = (x, y, z);
            }
        }
        Self { coordinates, primitives }
    }

    #[inline(always)]
    pub fn primitive(&self, lane: usize) -> u32 {
        self.primitives[lane]
    }

    /// The x, y and z of one corner of each triangle.
    #[inline(always)]
    pub fn corner_lanes(&self, corner: usize) -> [&[f32; WIDTH]; 3] {
        let [x, y, z] = &self.coordinates;
        [&x[corner], &y[corner], &z[corner]]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> impl Corners {
        (self, lane)
    }
}

impl Corners for (&TriangleBlock, usize) {
    #[inline(always)]
    fn coordinate(&self, corner: usize, axis: usize) -> f64 {
        self.0.coordinates[axis][corner][self.1 % WIDTH].into()
    }
}

/// The edge functions in `f32`, with a bound on their error.
///
/// A sheared coordinate is off by at most `3u|offset| + 5u · reach`; call that δ. If R is the largest of a triangle's
/// six, an edge function is then off by at most `4Rδ + 2δ²`, and by `2uR²` more from its own products.
#[derive(Clone, Copy)]
pub(crate) struct EdgeTest<S: Simd> {
    simd: S,
    axes: [usize; 3],
    offset: [f32; 2],
    slope: [f32; 2],
    delta: f32,
}

impl<S: Simd> EdgeTest<S> {
    /// A test for triangles whose largest coordinate is `reach`.
    #[inline(always)]
    pub fn new(simd: S, probe: &TraversalRay, reach: f64) -> Self {
        Self {
            simd,
            axes: [probe.axes[0].min(2), probe.axes[1].min(2), probe.axes[2].min(2)],
            offset: [probe.offset[0] as f32, probe.offset[1] as f32],
            slope: [probe.slope[0] as f32, probe.slope[1] as f32],
            delta: (probe.widest_margin() + 6.0 * F32_ROUNDING * reach) as f32 + f32::MIN_POSITIVE,
        }
    }

    /// Offers those of the block's `lanes` that it cannot rule out.
    #[inline(always)]
    pub fn run(&self, block: &TriangleBlock, lanes: u32, intersector: &mut TriangleIntersector) {
        for lane in set_bits(lanes & self.candidates(block)) {
            intersector.offer(block.primitive(lane), block.lane(lane));
        }
    }

    /// A bit for each lane that it cannot rule out.
    #[inline(always)]
    pub fn candidates(&self, block: &TriangleBlock) -> u32 {
        let (ax, ay) = self.shear(block, 0);
        let (bx, by) = self.shear(block, 1);
        let (cx, cy) = self.shear(block, 2);
        let (u, v, w) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
        let size = ax.abs().max(ay.abs()).max(bx.abs().max(by.abs())).max(cx.abs().max(cy.abs()));
        // The terms in R, then the rest. Fused or not, this rounds by far less than the room left in each factor.
        let linear = size.mul_add((4.0 * F32_ROUNDING) as f32, 5.0 * self.delta);
        let error = size.mul_add(linear, 3.0 * self.delta * self.delta + f32::MIN_POSITIVE);
        let outside = u.min(v).min(w).simd_lt(-error) & u.max(v).max(w).simd_gt(error);
        !(outside.to_bitmask() as u32)
    }

    #[inline(always)]
    fn shear(&self, block: &TriangleBlock, corner: usize) -> (f32x8<S>, f32x8<S>) {
        let x = f32x8::load_array_ref(self.simd, &block.coordinates[self.axes[0]][corner]);
        let y = f32x8::load_array_ref(self.simd, &block.coordinates[self.axes[1]][corner]);
        let z = f32x8::load_array_ref(self.simd, &block.coordinates[self.axes[2]][corner]);
        (x - self.offset[0] - z * self.slope[0], y - self.offset[1] - z * self.slope[1])
    }
}
