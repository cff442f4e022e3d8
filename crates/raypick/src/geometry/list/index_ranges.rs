//! Which vertices each run of triangles draws on.
//!
//! Checking the indices has to read them all, and finds this on the way. Most meshes number their vertices roughly as
//! their triangles use them, so a scan can then pass over most runs without reading them again. In any other order it
//! skips nothing, and loses nothing.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::bvh::prefetch_ahead;
use crate::error::Result;
use crate::geometry::VertexIndex;
use crate::geometry::indices::check_range;

/// Triangles in a run.
pub(super) const RUN: usize = 64;

/// The lowest and highest vertex of each run.
#[derive(Clone, Debug, Default)]
pub(crate) struct IndexRanges(Arc<[[u32; 2]]>);

impl IndexRanges {
    /// Refuses an index that names no vertex.
    pub fn of<I: VertexIndex>(indices: &[I], vertices: usize) -> Result<Self> {
        let mut ranges = vec![[0; 2]; indices.len().div_ceil(3 * RUN)];
        dispatch!(Level::new(), _simd => for (range, run) in ranges.iter_mut().zip(indices.chunks(3 * RUN)) {
            prefetch_ahead(run);
            let (mut lowest, mut highest) = (u32::MAX, 0);
            for index in run {
                (lowest, highest) = (lowest.min(index.to_u32()), highest.max(index.to_u32()));
            }
            *range = [lowest, highest];
        });
        if ranges.iter().any(|&[_, highest]| highest as usize >= vertices) {
            check_range(indices, vertices)?;
        }
        Ok(Self(ranges.into()))
    }

    /// The runs that are left, once those are dropped whose vertices' `codes` all share one of their four bits.
    pub fn runs_to_scan(&self, codes: &[u8]) -> Vec<usize> {
        /// Vertices that are judged together.
        const GROUP: usize = 32;
        // For each bit, how many groups so far have a vertex without it.
        let mut breaks = Vec::with_capacity(codes.len() / GROUP + 2);
        let mut counts = [0u32; 4];
        breaks.push(counts);
        breaks.extend(codes.chunks(GROUP).map(|group| {
            let shared = group.iter().fold(u8::MAX, |shared, code| shared & code);
            counts = std::array::from_fn(|bit| counts[bit] + u32::from(shared & 1 << bit == 0));
            counts
        }));
        let shares_no_bit = |&run: &usize| {
            let [lowest, highest] = self.0[run];
            let (before, after) = (breaks[lowest as usize / GROUP], breaks[highest as usize / GROUP + 1]);
            (0..4).all(|bit| before[bit] != after[bit])
        };
        (0..self.0.len()).filter(shares_no_bit).collect()
    }
}
