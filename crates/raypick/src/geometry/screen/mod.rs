//! Lines, points and sprites: geometry whose size is set on screen, so that only a camera can pick it.

mod lines;
mod points;
mod sprites;

use std::ops::ControlFlow;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

pub use self::lines::{Lines, SegmentHit};
pub use self::points::{PointHit, Points};
pub use self::sprites::{SpriteHit, SpriteSize, Sprites};
use super::{Indices, Positions, Visit};
use crate::bvh::{Bvh8, ConvexVolume, Indexing, Lazy, MAX_COORDINATE, Overlap, PrimRef, WIDTH, set_bits};
use crate::error::{Result, require, require_length};
use crate::math::{Aabb, Vec3};

/// The most segments or points in one piece of geometry.
const MAX_MARKS: usize = 1 << 28;

/// This many are quicker to scan than to find through a tree.
const FEW_MARKS: usize = 64;

/// How far beyond its vertices something is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ScreenPadding {
    pub pixels: f64,
    pub world: f64,
}

/// Primitives of `N` corners, with the tree that they may earn. Clones share both.
#[derive(Clone)]
pub(crate) struct Marks<const N: usize>(Arc<MarksData<N>>);

struct MarksData<const N: usize> {
    list: List<N>,
    /// Around the stored offsets.
    bounds: Aabb,
    tree: Lazy<Bvh8>,
}

/// The indices are in range.
#[derive(Clone)]
struct List<const N: usize> {
    positions: Positions,
    indices: Indices,
}

impl<const N: usize> List<N> {
    fn len(&self) -> usize {
        self.indices.len(self.positions.len()) / N
    }

    #[inline(always)]
    fn corners(&self, mark: usize) -> [[f32; 3]; N] {
        let offsets = self.positions.offsets();
        self.indices.primitive(mark).map(|vertex| offsets[vertex as usize])
    }

    fn item(&self, mark: usize) -> Option<PrimRef> {
        PrimRef::around(self.corners(mark), mark as u32)
    }
}

impl<const N: usize> Marks<N> {
    fn new(positions: Positions, indices: Indices) -> Result<Self> {
        let list = List { positions, indices };
        require(list.len() <= MAX_MARKS, "the number of segments or points", "is over the limit of 2^28", list.len())?;
        list.indices.check(list.positions.len())?;
        Ok(Self::assemble(list))
    }

    fn assemble(list: List<N>) -> Self {
        Self(Arc::new(MarksData { bounds: list.positions.bounds_among(&list.indices), list, tree: Lazy::default() }))
    }

    fn with_positions(&self, positions: Positions) -> Result<Self> {
        require_length(positions.len(), self.positions().len(), "positions")?;
        Ok(Self::assemble(List { positions, indices: self.indices().clone() }))
    }

    pub fn positions(&self) -> &Positions {
        &self.0.list.positions
    }

    fn indices(&self) -> &Indices {
        &self.0.list.indices
    }

    fn len(&self) -> usize {
        self.0.list.len()
    }

    /// A primitive's stored offsets.
    pub fn corners(&self, mark: usize) -> [[f32; 3]; N] {
        self.0.list.corners(mark)
    }

    /// A primitive's corners, in the geometry's own space.
    fn get(&self, mark: usize) -> Option<[Vec3; N]> {
        let corners = (mark < self.len()).then(|| self.corners(mark))?;
        Some(corners.map(|corner| self.positions().origin() + Vec3::of(corner)))
    }

    pub fn bounds(&self) -> Aabb {
        self.0.bounds.translated(self.positions().origin())
    }

    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn prepare(&self) {
        if self.can_be_indexed() {
            self.0.tree.get_or_build(|| Bvh8::over(self.len(), |mark| self.0.list.item(mark)));
        }
    }

    fn is_indexed(&self) -> bool {
        self.len() <= FEW_MARKS || self.0.tree.get().is_some()
    }

    pub fn index_memory(&self) -> usize {
        self.0.tree.get().map_or(0, Bvh8::memory)
    }

    fn can_be_indexed(&self) -> bool {
        self.len() > FEW_MARKS && self.0.bounds.reach() <= MAX_COORDINATE
    }

    /// Visits each primitive that may touch `volume`: see [`Geometry::visit`](super::Geometry::visit).
    pub fn visit(&self, volume: &ConvexVolume, indexing: Indexing, visit: &mut Visit) -> ControlFlow<()> {
        let (list, level) = (&self.0.list, Level::new());
        if let Some(tree) = self.0.tree.get() {
            return tree.visit(volume, &mut |leaf, _| {
                let ids = tree.leaves[leaf.index()];
                let corners = ids.map(|id| list.corners(id as usize));
                dispatch!(level, simd => visit_block(simd, volume, &corners, leaf.lanes(), |lane| ids[lane], visit))
            });
        }
        if self.0.bounds.reach() > MAX_COORDINATE {
            return (0..list.len())
                .try_for_each(|mark| visit(mark as u32, &list.corners(mark).map(Vec3::of), Overlap::Partial));
        }
        self.note_scan(indexing);
        dispatch!(level, simd => scan(simd, list, volume, visit))
    }

    fn note_scan(&self, indexing: Indexing) {
        if !self.can_be_indexed() {
            return;
        }
        let count = self.len();
        self.0.tree.note_scan(indexing, count, count, || {
            // The build holds the buffers and not the geometry, so that dropping the geometry cancels it.
            let list = self.0.list.clone();
            Bvh8::over_sliced(count, move |mark| list.item(mark))
        });
    }
}

/// Tests the primitives eight at a time, in order.
#[inline(always)]
fn scan<S: Simd, const N: usize>(simd: S, list: &List<N>, volume: &ConvexVolume, visit: &mut Visit) -> ControlFlow<()> {
    let in_order = if matches!(list.indices, Indices::None) { list.positions.offsets() } else { &[] };
    let (blocks, count) = (in_order.as_chunks::<N>().0.as_chunks::<WIDTH>().0, list.len());
    for (block, corners) in blocks.iter().enumerate() {
        visit_block(simd, volume, corners, u32::MAX, |lane| (block * WIDTH + lane) as u32, visit)?;
    }
    for first in (blocks.len() * WIDTH..count).step_by(WIDTH) {
        let corners = std::array::from_fn(|lane| list.corners((first + lane).min(count - 1)));
        visit_block(simd, volume, &corners, (1 << WIDTH.min(count - first)) - 1, |lane| (first + lane) as u32, visit)?;
    }
    ControlFlow::Continue(())
}

#[inline(always)]
fn visit_block<S: Simd, const N: usize>(
    simd: S,
    volume: &ConvexVolume,
    corners: &[[[f32; 3]; N]; WIDTH],
    lanes: u32,
    id: impl Fn(usize) -> u32,
    visit: &mut Visit,
) -> ControlFlow<()> {
    let mut by_corner = [[[0.0; WIDTH]; 3]; N];
    for (corner, [x, y, z]) in by_corner.iter_mut().enumerate() {
        let axis = |axis: usize| std::array::from_fn(|lane| corners[lane][corner][axis]);
        (*x, *y, *z) = (axis(0), axis(1), axis(2));
    }
    let (touching, inside) = volume.classify_spans(simd, std::array::from_fn::<_, N, _>(|at| by_corner[at].each_ref()));
    for lane in set_bits(touching & lanes) {
        let overlap = if inside >> lane & 1 == 1 { Overlap::Inside } else { Overlap::Partial };
        visit(id(lane), &corners[lane].map(Vec3::of), overlap)?;
    }
    ControlFlow::Continue(())
}

fn require_size(size: f64, what: &'static str) -> Result<()> {
    require(size >= 0.0 && size.is_finite(), what, "is negative or not finite", size)
}
