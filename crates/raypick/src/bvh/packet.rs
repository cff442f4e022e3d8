//! Sixteen neighbouring rays, one in each lane.
//!
//! They go down a tree as one *beam*: on each of the two lesser axes, the space between two lines that hold all the rays
//! between them. A triangle whose box the beam meets is then put to the edge test for all sixteen at once.

use fearless_simd::{Simd, f32x16, prelude::*};

use super::edge_test::rules_out;
use super::ray::SlabTest;
use super::{CornerLanes, EdgeTest, Lanes, Node, PADDING, TraversalRay, bounds_of_corners};
use crate::math::{Aabb, F32_ROUNDING, Vec3, greater, lesser};

/// The rays in a packet.
pub(crate) const PACKET: usize = 16;

/// A beam pays while it is narrower than this share of what it passes through.
const WIDEST_BEAM: f32 = 1.0 / 32.0;

/// Rays as lanes: the x, y and z of their origins and directions, and the distances at which they start and end.
pub(crate) struct RayLanes {
    pub origin: [[f64; PACKET]; 3],
    pub direction: [[f64; PACKET]; 3],
    pub range: [[f64; PACKET]; 2],
}

/// Its methods must be inlined into a `dispatch!`.
pub(crate) struct Packet<'r> {
    rays: &'r RayLanes,
    axes: [usize; 3],
    beam: SlabTest,
    /// As in each ray's [`EdgeTest`].
    offset: [[f32; PACKET]; 2],
    slope: [[f32; PACKET]; 2],
    delta: [f32; PACKET],
    /// The depth beyond which each wants nothing.
    pub limits: [f32; PACKET],
}

impl<'r> Packet<'r> {
    /// For triangles within some bounds. `None` unless the rays meet a box's planes in the same order, and run close together.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, rays: &'r RayLanes, bounds: &Aabb, reach: f64) -> Option<Self> {
        let direction =
            |lane: usize| Vec3::new(rays.direction[0][lane], rays.direction[1][lane], rays.direction[2][lane]);
        let (first, zero) = (direction(0), [0.0; PACKET]);
        let (axes, mut are_alike) = (first.axes_by_dominance(), true);
        for lane in 0..PACKET {
            let signs = |it: Vec3| {
                u64::from(it.x.is_sign_negative())
                    | u64::from(it.y.is_sign_negative()) << 1
                    | u64::from(it.z.is_sign_negative()) << 2
            };
            are_alike &= (direction(lane).dominant_axis() == axes[2]) & (signs(direction(lane)) == signs(first));
        }
        are_alike.then_some(())?;
        let (offset, slope, mut starts) = ([zero; 2], [zero; 2], zero);
        let mut packet = Self { rays, axes, beam: SlabTest::default(), offset, slope, delta: zero, limits: zero };
        for (lane, start) in starts.iter_mut().enumerate() {
            let (ray, is_finite) = packet.line(lane);
            let edges = EdgeTest::new(&ray, reach);
            ([packet.offset[0][lane], packet.offset[1][lane]], [packet.slope[0][lane], packet.slope[1][lane]]) =
                (edges.offset, edges.slope);
            (packet.delta[lane], *start, packet.limits[lane]) =
                (edges.delta, ray.depth_before(rays.range[0][lane]), ray.depth_after(rays.range[1][lane]));
            are_alike &= is_finite;
        }
        are_alike.then_some(())?;
        packet.beam = packet.beam(simd, first.permuted(axes), bounds, f32x16::load_array(simd, starts).reduce_min())?;
        Some(packet)
    }

    /// A ray's place on a lesser axis is linear in z. So a line that is to one side of all the rays at two values of z is so
    /// between them too.
    #[inline(always)]
    fn beam<S: Simd>(&self, simd: S, direction: [f64; 3], bounds: &Aabb, start: f32) -> Option<SlabTest> {
        let (forward, z) = (1f64.copysign(direction[2]), self.axes[2].min(2));
        let [one, other] = [bounds.min, bounds.max].map(|corner| corner.to_array()[z] * forward);
        // From the first depth that matters to the last. Where none does, any beam will do.
        let last = greater(one, other);
        let ends =
            [lesser(greater(lesser(one, other), start.into()), last), last].map(|depth| (depth * forward) as f32);
        let size = bounds.size().dot(Vec3::splat(1.0)) as f32;
        let (mut lines, mut width) = ([TraversalRay { axes: self.axes, direction, ..TraversalRay::default() }; 2], 0.0);
        #[expect(clippy::needless_range_loop, reason = "it indexes four arrays")]
        for axis in 0..2 {
            let (offset, slope) =
                (f32x16::load_array(simd, self.offset[axis]), f32x16::load_array(simd, self.slope[axis]));
            // Each place is off by less than its δ, and so is the sum that moves it out.
            let margin = f32x16::load_array(simd, self.delta) * 2.0;
            let (near, far) = (slope.mul_add(ends[0], offset), slope.mul_add(ends[1], offset));
            let low = [(near - margin).reduce_min(), (far - margin).reduce_min()];
            let high = [(near + margin).reduce_max(), (far + margin).reduce_max()];
            width += high[0] - low[0] + high[1] - low[1];
            // The side that the rays move toward is the first to enter a box.
            let toward = 1f64.copysign(direction[axis]);
            let sides = if toward > 0.0 { [(high, 1.0), (low, -1.0)] } else { [(low, -1.0), (high, 1.0)] };
            for (line, (places, outward)) in lines.iter_mut().zip(sides) {
                let rise = f64::from(places[1] - places[0]) * toward;
                let rate =
                    lesser(greater(rise, 0.0) / greater(f64::from(ends[1] - ends[0]).abs(), f64::MIN_POSITIVE), 1.0)
                        * toward;
                let offset = |end: usize| outward * (f64::from(places[end]) - rate * forward * f64::from(ends[end]));
                let offset = outward * greater(offset(0), offset(1));
                (line.offset[axis], line.margin[axis]) = (offset, 4.0 * F32_ROUNDING * offset.abs());
                (line.direction[axis], line.direction[2]) = (rate, forward);
            }
        }
        (width < 2.0 * WIDEST_BEAM * size).then(|| SlabTest::between(&lines[0], &lines[1], start))
    }

    /// One of its rays, and whether that can be used.
    #[inline(always)]
    pub fn line(&self, lane: usize) -> (TraversalRay, bool) {
        let ([x, y, z], RayLanes { origin, direction, .. }) = (self.axes.map(|axis| axis.min(2)), self.rays);
        TraversalRay::along(
            self.axes,
            [origin[x][lane], origin[y][lane], origin[z][lane]],
            [direction[x][lane], direction[y][lane], direction[z][lane]],
        )
    }

    /// The depth beyond which no ray wants anything.
    #[inline(always)]
    pub fn bound<S: Simd>(&self, simd: S) -> f32 {
        f32x16::load_array(simd, self.limits).reduce_max()
    }

    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        self.beam.boxes(simd, &node.planes, bound)
    }

    /// The same for the boxes of eight triangles.
    #[inline(always)]
    pub fn triangle_boxes<S: Simd>(&self, simd: S, corners: &[CornerLanes; 3], bound: f32) -> Lanes {
        let [[a, b, c], [x, y, z]] = bounds_of_corners(simd, corners, PADDING as f32);
        self.beam.boxes(
            simd,
            &[a.to_array(), b.to_array(), c.to_array(), x.to_array(), y.to_array(), z.to_array()],
            bound,
        )
    }

    /// A bit for each ray that may hit one of those triangles, whose box the beam enters at `depth`.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, [a, b, c]: &[CornerLanes; 3], lane: usize, depth: f32) -> u32 {
        let sheared = [self.shear(simd, a, lane), self.shear(simd, b, lane), self.shear(simd, c, lane)];
        let reach_it = f32x16::load_array(simd, self.limits).simd_ge(depth).to_bitmask() as u32;
        reach_it & !rules_out(sheared, f32x16::load_array(simd, self.delta))
    }

    #[inline(always)]
    fn shear<S: Simd>(&self, simd: S, corner: &CornerLanes, lane: usize) -> (f32x16<S>, f32x16<S>) {
        let [x, y, z] = self.axes;
        let (x, y, z) = (corner[x.min(2)][lane], corner[y.min(2)][lane], corner[z.min(2)][lane]);
        (
            -f32x16::load_array(simd, self.offset[0]) + x - f32x16::load_array(simd, self.slope[0]) * z,
            -f32x16::load_array(simd, self.offset[1]) + y - f32x16::load_array(simd, self.slope[1]) * z,
        )
    }
}
