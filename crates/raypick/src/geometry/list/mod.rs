//! A list of triangles, segments or points in the caller's buffers, and the tree that it may earn.

mod index_ranges;
mod nearest;
mod scan;
mod vertex_index;

use std::sync::OnceLock;

use arrayvec::ArrayVec;

pub(super) use self::index_ranges::IndexRanges;
pub(super) use self::scan::scan;
use super::indices::IndexView;
use super::interface::intersect_triangles;
use super::triangle::TriangleIntersector;
use super::{Block, Corners, Demand, HitSink, Indices, LocalCast, Positions, Primitives, Traversal, has_area};
use crate::bvh::{ANYWHERE, Bvh8, INSIDE, Indexing, Lazy, MAX_COORDINATE, Nodes, PrimRef, Strided, WIDTH, prefetch};
use crate::error::{Result, require, require_length};
use crate::math::{Aabb, Vec3};
use crate::parallel;

/// The most primitives in one list.
pub(super) const MAX_PRIMITIVES: usize = 1 << 28;

/// A list this short is quicker to test whole than through a tree.
pub(super) const FEW_PRIMITIVES: usize = 32;

/// Primitives of `N` corners, whose indices are in range.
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
    /// Its leaves hold the numbers of the primitives that can be hit. The vertices stay in the caller's buffers.
    tree: Lazy<Bvh8>,
    /// A copy of each leaf's triangles, which makes queries faster and the index five times as large.
    blocks: OnceLock<Vec<Block<N>>>,
    /// Its vertices as points with a tree of their own, if queries keep asking for those.
    vertex_index: OnceLock<Box<Lazy<List<1>>>>,
}

/// A copy starts with nothing built.
impl<const N: usize> Clone for List<N> {
    fn clone(&self) -> Self {
        Self::assemble(self.positions.clone(), self.indices.clone(), self.ranges.clone(), self.bounds)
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
        let bounds = positions.bounds_among(&self.indices);
        Ok(Self::assemble(positions, self.indices.clone(), self.ranges.clone(), bounds))
    }

    fn assemble(positions: Positions, indices: Indices, ranges: IndexRanges, bounds: Aabb) -> Self {
        let view = View::<N> { offsets: positions.offsets(), indices: indices.view() };
        let count = indices.len(positions.len()) / N;
        let quarters = [0, 1, 2, 3].map(|quarter| count * quarter / 4);
        let sound = |&primitive: &usize| primitive < count && view.prim_ref(primitive).is_some();
        let sample_vertices = quarters.into_iter().find(sound).map(|first| {
            quarters.map(|primitive| Vec3::of(view.corners(if sound(&primitive) { primitive } else { first })[0]))
        });
        Self {
            sample_vertices,
            positions,
            indices,
            ranges,
            bounds,
            reach: bounds.reach(),
            ellipsoid_scale: OnceLock::new(),
            tree: Lazy::default(),
            blocks: OnceLock::new(),
            vertex_index: OnceLock::new(),
        }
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

    fn can_be_indexed(&self) -> bool {
        self.count() > FEW_PRIMITIVES && self.reach <= MAX_COORDINATE
    }

    /// Records that every primitive was looked at, for want of a tree.
    fn note_scan(&self, indexing: Indexing) {
        if !self.can_be_indexed() {
            return;
        }
        let count = self.count();
        self.tree.note_scan(indexing, count, count, || {
            // The build holds a copy and not the list itself, so that dropping the list cancels it.
            let copy = self.clone();
            async move {
                let view = copy.view();
                Bvh8::over_sliced(count, move |primitive| view.prim_ref(primitive)).await
            }
        });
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
        let (view, count, blocks) = (self.view(), self.count(), self.blocks.get());
        let Some(tree) = self.tree.get() else {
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
            return;
        };
        traversal.are_all_sound = true;
        let leaves = blocks.map_or(Strided::of(&tree.leaves), |blocks| Strided::of(blocks));
        let wants_all = traversal.demand.is_for_all();
        traversal.test.traverse(
            Nodes { wants_all, ..Nodes::new(&tree.nodes, leaves) },
            traversal.bound,
            &mut |leaf, cost| {
                match (&mut traversal.demand, blocks) {
                    (Demand::Numbers(take), _) if cost == INSIDE => take(tree.ids(leaf)),
                    (_, Some(blocks)) => traversal.block(&blocks[leaf.index()], leaf.len(), cost),
                    (_, None) => traversal.block(&view.block(tree.leaves[leaf.index()]), leaf.len(), cost),
                }
                traversal.bound
            },
        );
    }

    fn offer(&self, primitives: &[u32], traversal: &mut Traversal) {
        let (view, (whole, rest)) = (self.view(), primitives.as_chunks());
        for (place, &primitives) in whole.iter().enumerate() {
            // They are scattered, so their vertices are asked for ahead of time.
            for &later in whole.get(place + 3).into_iter().flatten() {
                prefetch(view.offsets, view.indices.primitive::<N>(later as usize)[0] as usize);
            }
            traversal.block(&view.block(primitives), WIDTH, ANYWHERE);
        }
        if let Some(last) = rest.last() {
            traversal.block(
                &view.block(std::array::from_fn(|lane| *rest.get(lane).unwrap_or(last))),
                rest.len(),
                ANYWHERE,
            );
        }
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

    fn indexed_vertices(&self, indexing: Indexing) -> Option<&dyn Primitives> {
        Some(self.ask_for_vertex_index(indexing)?)
    }

    fn identity(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self).addr())
    }

    fn prepare(&self, _queries: Option<usize>) {
        if !self.can_be_indexed() || self.blocks.get().is_some() {
            return;
        }
        let view = self.view();
        let tree = self.tree.get_or_build(|| Bvh8::over(self.count(), move |primitive| view.prim_ref(primitive)));
        if N == 3 {
            _ = self.blocks.set(parallel::map(&tree.leaves, 1024, move |&leaf| view.block(leaf)));
        }
    }

    fn is_indexed(&self) -> bool {
        self.count() <= FEW_PRIMITIVES || self.tree.get().is_some()
    }

    fn index_memory(&self) -> usize {
        let of_vertices = self.vertex_index.get().and_then(|index| index.get()).map_or(0, List::index_memory);
        of_vertices
            + self.tree.get().map_or(0, Bvh8::memory)
            + self.blocks.get().map_or(0, |blocks| size_of_val(&blocks[..]))
    }
}

/// A list's buffers as plain slices, with no pointer left to follow.
#[derive(Clone, Copy)]
struct View<'a, const N: usize> {
    offsets: &'a [[f32; 3]],
    indices: IndexView<'a>,
}

impl<const N: usize> View<'_, N> {
    #[inline(always)]
    fn corners(&self, primitive: usize) -> [[f32; 3]; N] {
        let (vertices, mut corners) = (self.indices.primitive::<N>(primitive), [[0.0; 3]; N]);
        for corner in 0..N {
            corners[corner] = self.offsets[vertices[corner] as usize];
        }
        corners
    }

    #[inline(always)]
    fn block(&self, primitives: [u32; WIDTH]) -> Block<N> {
        Block::gather(
            primitives,
            #[inline(always)]
            |lane| self.corners(primitives[lane] as usize),
        )
    }

    /// A primitive's box, unless it can never be hit.
    #[inline(always)]
    fn prim_ref(&self, primitive: usize) -> Option<PrimRef> {
        let corners = self.corners(primitive);
        let is_degenerate = matches!(corners[..], [a, b, c] if !has_area([Vec3::of(a), Vec3::of(b), Vec3::of(c)]));
        PrimRef::around(corners, primitive as u32).filter(|_| !is_degenerate)
    }
}
