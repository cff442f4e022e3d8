//! A list of triangles, segments or points in the caller's buffers, and the index that it may earn.

mod cells;
mod closed;
mod edit;
mod flight;
mod index;
mod index_ranges;
mod nearest;
mod scan;
mod tree;
mod vertex_index;
mod view;

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use self::cells::Cells;
use self::edit::Chunk;
pub(crate) use self::flight::TriangleFlight;
use self::index::Index;
pub(super) use self::index_ranges::IndexRanges;
pub(super) use self::scan::scan;
use self::tree::Tree;
use self::view::View;
use super::interface::intersect_triangles;
use super::triangle::TriangleIntersector;
use super::{Corners, HitSink, Indices, IntoPositions, LocalCast, Positions, Primitives, Traversal, is_sound};
use crate::bvh::{ANYWHERE, Indexing, WIDTH};
use crate::error::{Result, require, require_length};
use crate::math::{Aabb, Vec3};

/// The most primitives in one list.
pub(super) const MAX_PRIMITIVES: usize = 1 << 28;

/// A list this short is quicker to test whole than through a tree.
pub(super) const FEW_PRIMITIVES: usize = 32;

/// Primitives of `N` corners, whose indices are in range. A clone shares the buffers and the index.
#[derive(Clone)]
pub(crate) struct List<const N: usize> {
    pub positions: Positions,
    pub indices: Indices,
    /// Only triangles have them.
    ranges: IndexRanges,
    /// Around the stored offsets, and the largest coordinate of that.
    bounds: Aabb,
    reach: f64,
    sample_vertices: Option<[Vec3; 4]>,
    ellipsoid_scale: OnceLock<f32>,
    /// There are none until it is edited.
    chunks: Vec<Chunk>,
    index: Index<N>,
}

impl<const N: usize> Default for List<N> {
    fn default() -> Self {
        Self::assemble(Vec::<[f32; 3]>::new().into_positions(), Indices::None, IndexRanges::default(), Aabb::EMPTY)
    }
}

impl<const N: usize> List<N> {
    pub fn new(positions: Positions, indices: Indices) -> Result<Self> {
        let count = indices.len(positions.len()) / N;
        require(count <= MAX_PRIMITIVES, "the number of primitives", "is over the limit of 2^28", count)?;
        let ranges = match &indices {
            Indices::U16(indices) if N == 3 => IndexRanges::of(indices, positions.len())?,
            Indices::U32(indices) if N == 3 => IndexRanges::of(indices, positions.len())?,
            _ => indices.check(positions.len()).map(|()| IndexRanges::default())?,
        };
        let bounds = positions.bounds_among(&indices);
        Ok(Self::assemble(positions, indices, ranges, bounds))
    }

    pub fn with_positions(&self, positions: Positions) -> Result<Self> {
        require_length(positions.len(), self.positions.len(), "positions")?;
        Ok(self.with_same_indices(positions))
    }

    fn with_same_indices(&self, positions: Positions) -> Self {
        let bounds = positions.bounds_among(&self.indices);
        Self::assemble(positions, self.indices.clone(), self.ranges.clone(), bounds)
    }

    fn assemble(positions: Positions, indices: Indices, ranges: IndexRanges, bounds: Aabb) -> Self {
        let (ellipsoid_scale, chunks, index) = (OnceLock::new(), Vec::new(), Index::default());
        let mut list = Self {
            positions,
            indices,
            ranges,
            bounds,
            reach: 0.0,
            sample_vertices: None,
            ellipsoid_scale,
            chunks,
            index,
        };
        list.measure();
        list
    }

    /// Works out what follows from its vertices and its box.
    fn measure(&mut self) {
        let (view, count) = (self.view(), self.count());
        let quarters = [0, 1, 2, 3].map(|quarter| count * quarter / 4);
        let sound = |&primitive: &usize| primitive < count && is_sound(&view.corners(primitive).map(Vec3::of));
        self.sample_vertices = quarters.into_iter().find(sound).map(|first| {
            quarters.map(|primitive| Vec3::of(view.corners(if sound(&primitive) { primitive } else { first })[0]))
        });
        (self.reach, self.ellipsoid_scale) = (self.bounds.reach(), OnceLock::new());
    }

    /// A primitive's corners, in the geometry's own space.
    pub fn get(&self, primitive: usize) -> Option<[Vec3; N]> {
        let corners = (primitive < self.count()).then(|| self.view().corners(primitive))?;
        Some(corners.map(|corner| self.positions.origin() + Vec3::of(corner)))
    }

    /// A primitive's stored offsets.
    pub fn offsets(&self, primitive: usize) -> [[f32; 3]; N] {
        self.view().corners(primitive)
    }

    /// A box around it, in the geometry's own space.
    pub fn bounds(&self) -> Aabb {
        self.bounds.translated(self.positions.origin())
    }

    #[inline(always)]
    fn view(&self) -> View<'_, N> {
        View { offsets: self.positions.offsets(), indices: self.indices.view() }
    }
}

impl<const N: usize> Primitives for List<N> {
    fn stored_bounds(&self) -> Aabb {
        self.bounds
    }

    fn count(&self) -> usize {
        self.indices.len(self.positions.len()) / N
    }

    #[inline]
    fn corners(&self, primitive: u32) -> Corners {
        let mut corners = Corners::new();
        self.view().corners(primitive as usize).iter().for_each(|&corner| corners.push(Vec3::of(corner)));
        corners
    }

    fn vertices(&self, primitive: u32) -> ArrayVec<u32, 3> {
        self.indices.primitive::<N>(primitive as usize).into_iter().collect()
    }

    fn append_vertices(&self, primitives: &[u32], list: &mut Vec<u32>) {
        let indices = self.indices.view();
        list.extend(primitives.iter().flat_map(|&primitive| indices.primitive::<N>(primitive as usize)));
    }

    fn are_their_own_vertices(&self) -> bool {
        N == 1 && matches!(self.indices, Indices::None)
    }

    fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    fn sample_vertices(&self) -> Option<&[Vec3; 4]> {
        self.sample_vertices.as_ref()
    }

    fn origin(&self) -> Vec3 {
        self.positions.origin()
    }

    fn ellipsoid_scale(&self) -> Option<f32> {
        // A pass over more vertices would be felt in the first pick.
        let is_quick = self.positions.len() <= (N * self.count()).min(1 << 16);
        is_quick.then(|| *self.ellipsoid_scale.get_or_init(|| self.positions.ellipsoid_scale(self.bounds)))
    }

    fn traverse(&self, traversal: &mut Traversal) {
        if self.traverse_index(traversal) {
            return;
        }
        let (view, count) = (self.view(), self.count());
        for first in (0..count).step_by(WIDTH) {
            // A test may come to rule out all of it, as its limit shrinks or it learns what is hidden.
            if count > FEW_PRIMITIVES && first % (512 * WIDTH) == 0 && !traversal.may_reach(self.bounds) {
                return;
            } else if first == 0 {
                self.note_scan(traversal.indexing);
            }
            let primitives = std::array::from_fn(|lane| (first + lane).min(count - 1) as u32);
            traversal.block(&view.block(primitives), WIDTH.min(count - first), ANYWHERE);
            if traversal.has_stopped() {
                break;
            }
        }
    }

    fn offer(&self, primitives: &[u32], traversal: &mut Traversal) {
        self.view().offer(primitives, ANYWHERE, traversal);
    }

    fn intersect(&self, cast: &LocalCast, sink: &mut HitSink) -> usize {
        let count = self.count();
        // Where many meshes share one buffer, each uses a small part of it, and a pass over all the vertices would not pay.
        let is_sparse = 3 * count < self.positions.len();
        if N != 3 {
            return 0;
        } else if self.is_indexed() || is_sparse {
            return intersect_triangles(self.origin(), self.bounds, cast, sink, &|traversal| self.traverse(traversal));
        }
        let (offsets, position, cast) = (self.positions.offsets(), |&at: &[f32; 3]| at, &cast.about(self.origin()));
        let intersector = &mut TriangleIntersector::new(cast, sink);
        match &self.indices {
            Indices::None => scan(cast, offsets, position, None::<&[u32]>, &self.ranges, intersector),
            Indices::U16(indices) => scan(cast, offsets, position, Some(indices), &self.ranges, intersector),
            Indices::U32(indices) => scan(cast, offsets, position, Some(indices), &self.ranges, intersector),
        }
        self.note_scan(cast.indexing);
        count
    }

    fn with_indexed_vertices(&self, indexing: Indexing, run: &mut dyn FnMut(Option<&dyn Primitives>) -> usize) {
        self.ask_for_vertices(indexing, run);
    }

    fn identity(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self).addr())
    }

    fn prepare(&self, queries: Option<usize>) {
        self.build_index(queries);
    }

    fn is_indexed(&self) -> bool {
        self.has_tree() || self.with_cells(|_| ()).is_some()
    }

    fn has_tree(&self) -> bool {
        self.count() <= FEW_PRIMITIVES || self.tree().is_some()
    }

    fn index_memory(&self) -> usize {
        let trees = self.tree().map_or(0, Tree::memory) + self.index.vertices.get().map_or(0, Tree::memory);
        trees + self.with_cells(Cells::memory).unwrap_or(0)
    }
}
