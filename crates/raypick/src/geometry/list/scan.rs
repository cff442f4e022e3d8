//! One ray against triangles that have no index.
//!
//! Each vertex gets four bits: surely left of, right of, above or below the ray. A triangle whose three codes share a
//! bit cannot be hit, which leaves a handful for the deciding test. The triangles' order does not matter.

use fearless_simd::{Level, dispatch};

use super::index_ranges::{IndexRanges, RUN};
use crate::bvh::{TraversalRay, prefetch_ahead, prefetch_bytes};
use crate::geometry::triangle::TriangleIntersector;
use crate::geometry::{LocalCast, VertexIndex};
use crate::math::{F32_ROUNDING, Scalar, Vec3};

/// Tests each triangle that the ray may hit. The ranges are those of the indices.
#[inline]
pub(crate) fn scan<V, S: Scalar, I: VertexIndex>(
    cast: &LocalCast,
    vertices: &[V],
    position: impl Fn(&V) -> [S; 3],
    indices: Option<&[I]>,
    ranges: &IndexRanges,
    intersector: &mut TriangleIntersector,
) {
    let Some(ray) = TraversalRay::new(cast.origin, cast.direction) else { return };
    let (sides, mut codes) = (Outcodes::new(&ray), vec![0; vertices.len()]);
    dispatch!(Level::new(), _simd => for (codes, vertices) in codes.chunks_mut(128).zip(vertices.chunks(128)) {
        prefetch_ahead(vertices);
        for (code, vertex) in codes.iter_mut().zip(vertices) {
            let [x, y, z] = position(vertex);
            *code = sides.code([x.to_f32(), y.to_f32(), z.to_f32()]);
        }
    });
    let mut offer = |primitive: usize, corners: [usize; 3]| {
        intersector.intersect(primitive as u32, corners.map(|vertex| Vec3::of(position(&vertices[vertex]))))
            >= cast.start
    };
    if let Some(indices) = indices {
        let (triangles, runs) = (indices.as_chunks::<3>().0, ranges.runs_to_scan(&codes));
        for (place, first) in runs.iter().map(|run| run * RUN).enumerate() {
            if let Some(later) = runs.get(place + 4) {
                prefetch_bytes(triangles[later * RUN..].as_ptr().cast(), RUN * size_of::<[I; 3]>());
            }
            let (mut primitive, end) = (first, triangles.len().min(first + RUN));
            while let Some(skipped) = first_candidate(&triangles[primitive..end], &codes) {
                primitive += skipped;
                if !offer(primitive, triangles[primitive].map(|index| index.to_u32() as usize)) {
                    return;
                }
                primitive += 1;
            }
        }
    } else {
        for (primitive, [a, b, c]) in codes.as_chunks().0.iter().enumerate() {
            if a & b & c == 0 && !offer(primitive, [0, 1, 2].map(|corner| 3 * primitive + corner)) {
                return;
            }
        }
    }
}

/// The first triangle whose codes share no bit. This loop is most of a scan, so it has the registers to itself.
#[inline(never)]
fn first_candidate<I: VertexIndex>(triangles: &[[I; 3]], codes: &[u8]) -> Option<usize> {
    let code = |index: I| codes[index.to_u32() as usize];
    let is_candidate = |&[a, b, c]: &[I; 3]| code(a) & code(b) & code(c) == 0;
    let cleared = 4 * triangles.as_chunks::<4>().0.iter().take_while(|four| !four.iter().any(is_candidate)).count();
    Some(cleared + triangles[cleared..].iter().position(is_candidate)?)
}

/// The two planes through the ray that tell left from right, and above from below.
struct Outcodes {
    gradients: [[f32; 3]; 2],
    offsets: [f32; 2],
    margin: f32,
}

impl Outcodes {
    fn new(ray: &TraversalRay) -> Self {
        let mut gradients = [[0.0; 3]; 2];
        for (side, gradient) in gradients.iter_mut().enumerate() {
            (gradient[ray.axes[side]], gradient[ray.axes[2]]) = (1.0, -ray.slope[side] as f32);
        }
        let margin = ray.widest_margin() as f32 + f32::MIN_POSITIVE;
        Self { gradients, offsets: ray.offset.map(|offset| offset as f32), margin }
    }

    /// A height is off by at most `2u|offset|`, which the margin covers, plus 5u times the vertex's 1-norm, its own
    /// narrowing included. A vertex so large that the ray cannot be placed beside it gets no bit.
    #[inline(always)]
    fn code(&self, [x, y, z]: [f32; 3]) -> u8 {
        // The first factor overflows for exactly those vertices.
        const UP: f32 = (1u128 << 66) as f32;
        const DOWN: f32 = (8.0 * F32_ROUNDING) as f32 / UP;
        let error = (x.abs() + y.abs() + z.abs()) * UP * DOWN + self.margin;
        let [first, second] = self.gradients;
        let across = first[0] * x + first[1] * y + first[2] * z - self.offsets[0];
        let up = second[0] * x + second[1] * y + second[2] * z - self.offsets[1];
        u8::from(across > error)
            | u8::from(across < -error) << 1
            | u8::from(up > error) << 2
            | u8::from(up < -error) << 3
    }
}
