//! Moving a few of a list's vertices in place.

use super::List;
use super::index::Index;
use crate::bvh::{MAX_COORDINATE, prefetch};
use crate::geometry::positions::{finite_bounds, origin_near};
use crate::math::{Aabb, Vec3};

/// An edit of more than one in this many vertices drops the index: refitting would take longer than the scans that it saves.
const FEW_OF: usize = 16;

/// Any edit of up to this many keeps it.
const ALWAYS_FEW: usize = 64;

/// Vertices in a [`Chunk`].
const CHUNK: usize = 512;

/// A vertex, and where it was before an edit.
#[derive(Clone, Copy)]
pub(super) struct Moved {
    pub vertex: u32,
    pub from: [f32; 3],
}

/// The box around a run of vertices, or `None` if one has moved since that was found. When a vertex leaves a side of the list's
/// own box, these give the new one with no pass over the rest.
pub(super) type Chunk = Option<Aabb>;

impl<const N: usize> List<N> {
    /// Gives some vertices new positions in the geometry's own space. They all exist, and the last word on each counts.
    pub fn move_vertices(&mut self, moves: &[(u32, Vec3)]) {
        let (origin, bounds, len) = (self.positions.origin(), self.bounds, self.positions.len());
        let offsets = self.positions.offsets_mut();
        let (mut moved, mut is_exact, mut may_shrink, mut is_tame) =
            (Vec::with_capacity(moves.len()), true, false, true);
        self.chunks.resize(len.div_ceil(CHUNK), None);
        for (place, &(vertex, point)) in moves.iter().enumerate() {
            moves.get(place + 16).inspect(|later| prefetch(offsets, later.0 as usize));
            let stored = (point - origin).to();
            let from = std::mem::replace(&mut offsets[vertex as usize], stored);
            let (old, new) = (Vec3::of(from), Vec3::of(stored));
            is_exact &= origin + new == point || !point.is_finite();
            is_tame &= old.is_finite() && new.is_finite() && new.reach() <= MAX_COORDINATE;
            may_shrink |= (0..3)
                .any(|axis| old[axis] != new[axis] && (old[axis] <= bounds.min[axis] || old[axis] >= bounds.max[axis]));
            self.bounds = self.bounds.union(Aabb { min: new, max: new });
            self.chunks[vertex as usize / CHUNK] = None;
            moved.push(Moved { vertex, from });
        }
        if self.indices.len(len) < len {
            self.bounds = self.positions.bounds_among(&self.indices);
        } else if may_shrink || !is_tame {
            let chunks = self.chunks.iter_mut().zip(self.positions.offsets().chunks(CHUNK));
            self.bounds = chunks
                .fold(Aabb::EMPTY, |all, (chunk, run)| all.union(*chunk.get_or_insert_with(|| finite_bounds(run))));
        }
        // It is recentred if the new positions have lost digits that can be kept.
        if !is_exact && origin_near(self.bounds.translated(origin)) != origin {
            *self = self.with_same_indices(self.positions.recentred_with(moves));
            return;
        }
        self.measure();
        let most = (len / FEW_OF).max(ALWAYS_FEW);
        if is_tame && moves.len() <= most {
            self.follow(&moved, FEW_OF * most);
        } else {
            self.index = Index::default();
        }
    }
}
