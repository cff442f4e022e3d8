//! New heights and holes for a rectangle. Each edit is checked first, so that one that is refused changes nothing.

use std::sync::Arc;

use super::grid::Rectangle;
use super::{Field, Heightfield};
use crate::bvh::MAX_COORDINATE;
use crate::error::{Error, Result, require_length};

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
