//! A list's buffers as plain slices, with no pointer left to follow.

use crate::bvh::{PrimRef, WIDTH, prefetch};
use crate::geometry::indices::IndexView;
use crate::geometry::{Block, Traversal};

#[derive(Clone, Copy)]
pub(super) struct View<'a, const N: usize> {
    pub offsets: &'a [[f32; 3]],
    pub indices: IndexView<'a>,
}

impl<'a, const N: usize> View<'a, N> {
    /// Its vertices as points.
    pub fn vertices(&self) -> View<'a, 1> {
        View { offsets: self.offsets, indices: IndexView::None }
    }

    #[inline(always)]
    pub fn corners(&self, primitive: usize) -> [[f32; 3]; N] {
        let (vertices, mut corners) = (self.indices.primitive::<N>(primitive), [[0.0; 3]; N]);
        for corner in 0..N {
            corners[corner] = self.offsets[vertices[corner] as usize];
        }
        corners
    }

    #[inline(always)]
    pub fn block(&self, primitives: [u32; WIDTH]) -> Block<N> {
        Block::gather(
            primitives,
            #[inline(always)]
            |lane| self.corners(primitives[lane] as usize),
        )
    }

    /// A primitive's box, if it is finite.
    #[inline(always)]
    pub fn prim_ref(&self, primitive: usize) -> Option<PrimRef> {
        PrimRef::around(self.corners(primitive), primitive as u32)
    }

    /// Starts loading the indices of some primitives.
    #[inline(always)]
    pub fn prefetch_indices(&self, primitives: &[u32]) {
        primitives.iter().for_each(|&primitive| self.indices.prefetch(N * primitive as usize));
    }

    /// Starts loading a vertex of each. Its neighbours are mostly near it.
    #[inline(always)]
    pub fn prefetch_vertices(&self, primitives: &[u32]) {
        for &primitive in primitives {
            prefetch(self.offsets, self.indices.primitive::<N>(primitive as usize)[0] as usize);
        }
    }

    /// The same for all their vertices, for primitives whose neighbours have not just been read.
    #[inline(always)]
    pub fn prefetch_all_vertices(&self, primitives: &[u32]) {
        for &primitive in primitives {
            self.indices
                .primitive::<N>(primitive as usize)
                .into_iter()
                .for_each(|it| prefetch(self.offsets, it as usize));
        }
    }

    /// Offers some primitives, which lie in a box of this cost.
    pub fn offer(&self, primitives: &[u32], cost: f32, traversal: &mut Traversal) {
        let (whole, rest) = primitives.as_chunks();
        self.prefetch_indices(&primitives[..primitives.len().min(6 * WIDTH)]);
        for (place, &primitives) in whole.iter().enumerate() {
            // They are scattered, so they are asked for ahead of time.
            whole.get(place + 6).inspect(|later| self.prefetch_indices(*later));
            whole.get(place + 3).inspect(|later| self.prefetch_vertices(*later));
            traversal.block(&self.block(primitives), WIDTH, cost);
            if traversal.has_stopped() {
                return;
            }
        }
        if let Some(last) = rest.last() {
            traversal.block(&self.block(std::array::from_fn(|lane| *rest.get(lane).unwrap_or(last))), rest.len(), cost);
        }
    }
}
