//! New heights and holes for a rectangle. Each edit is checked first, so that one that is refused changes nothing.

use std::sync::Arc;

use super::grid::Rectangle;
use super::{Field, Heightfield};
use crate::bvh::MAX_COORDINATE;
use crate::error::{Error, Result, require_length};

/// The side, in vertices, of the tiles by which scattered edits are grouped.
const TILE: u32 = 32;

impl Heightfield {
    /// The rectangle that some new heights fill, unless they are refused.
    pub(crate) fn check_heights(&self, corner: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<Rectangle> {
        let vertices = Rectangle::within(self.size(), corner, size, "the rectangle of heights")?;
        require_length(heights.len(), vertices.area(), "heights")?;
        check_heights(heights).map(|()| vertices)
    }

    pub(crate) fn set_heights(&mut self, vertices: &Rectangle, heights: &[f32]) {
        let Field { grid, pyramid } = Arc::make_mut(&mut self.0);
        grid.set_heights(vertices, heights);
        pyramid.refresh(grid, grid.cells_around(vertices));
    }

    /// Refuses heights that are too large.
    pub(crate) fn check_values(heights: &[f32]) -> Result<()> {
        check_heights(heights)
    }

    /// The index is refreshed once for each tile of the grid that has some of the vertices, over the rectangle around them.
    pub(crate) fn set_heights_at(&mut self, vertices: &[u32], heights: &[f32]) {
        let Field { grid, pyramid } = Arc::make_mut(&mut self.0);
        let (row_len, all) = (grid.row_len() as u32, grid.heights.make_mut());
        vertices.iter().zip(heights).for_each(|(&vertex, &height)| all[vertex as usize] = height);

        let tile = |&[column, row]: &[u32; 2]| (row / TILE) << 16 | (column / TILE);
        let mut places: Vec<_> = vertices.iter().map(|vertex| [vertex % row_len, vertex / row_len]).collect();
        places.sort_unstable_by_key(tile);
        for places in places.chunk_by(|a, b| tile(a) == tile(b)) {
            let span = |axis: usize| {
                let ends = places.iter().fold([u32::MAX, 0], |[low, high], at| [low.min(at[axis]), high.max(at[axis])]);
                ends[0]..ends[1] + 1
            };
            pyramid.refresh(grid, grid.cells_around(&Rectangle { columns: span(0), rows: span(1) }));
        }
    }

    /// The rectangle of cells that some flags fill, unless they are refused.
    pub(crate) fn check_holes(&self, corner: [u32; 2], size: [u32; 2], holes: &[bool]) -> Result<Rectangle> {
        let cells = Rectangle::within(self.cells(), corner, size, "the rectangle of cells")?;
        require_length(holes.len(), cells.area(), "hole flags, one for each cell").map(|()| cells)
    }

    pub(crate) fn set_holes(&mut self, cells: &Rectangle, holes: &[bool]) {
        let Field { grid, pyramid } = Arc::make_mut(&mut self.0);
        grid.holes.set(grid.cells, cells, holes);
        pyramid.refresh(grid, cells.clone());
    }

    /// Its holes [as they are stored](super::holes::Holes), if it has ever had any.
    #[cfg(feature = "serde")]
    pub(crate) fn hole_bits(&self) -> Option<&[u8]> {
        self.0.grid.holes.bits()
    }

    #[cfg(feature = "serde")]
    pub(crate) fn with_hole_bits(mut self, bits: crate::Buffer<u8>) -> Result<Self> {
        let Field { grid, pyramid } = Arc::make_mut(&mut self.0);
        grid.holes = super::holes::Holes::from_bits(grid.cells, bits)?;
        pyramid.refresh(grid, Rectangle::all(grid.cells));
        Ok(self)
    }
}

/// Refuses heights that are too large for the tests of boxes.
pub(super) fn check_heights(heights: &[f32]) -> Result<()> {
    let is_too_large = |height: &&f32| height.abs() > MAX_COORDINATE as f32;
    // Counting has no branch, and so is several times quicker than searching.
    if heights.iter().filter(is_too_large).count() == 0 {
        return Ok(());
    }
    let height = heights.iter().find(is_too_large).copied().unwrap_or_default();
    Err(Error::invalid("a height", "is infinite or beyond 2^60 (use NaN for one that is missing)", height))
}
