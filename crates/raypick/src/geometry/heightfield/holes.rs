//! The cells that a heightfield leaves out.

use super::grid::Rectangle;
use crate::geometry::Buffer;

/// A bit for each cell, set for a hole. A row starts a new byte, and a byte's lowest bit is its first cell.
#[derive(Clone, Default)]
pub(super) struct Holes {
    /// There are none until the first hole is made.
    bits: Option<Buffer<u8>>,
    row_bytes: usize,
}

impl Holes {
    /// The bits of a cell and of those after it in its byte. Beyond the last row they are zero.
    #[inline(always)]
    pub fn run(&self, [column, row]: [u32; 2]) -> u8 {
        let place = (row as usize).saturating_mul(self.row_bytes).saturating_add(column as usize / 8);
        self.bits.as_ref().and_then(|bits| bits.get(place)).map_or(0, |byte| byte >> (column % 8))
    }

    #[inline]
    pub fn has(&self, cell: [u32; 2]) -> bool {
        self.run(cell) & 1 == 1
    }

    /// Sets a rectangle of a grid of so many cells.
    pub fn set(&mut self, [columns, rows]: [u32; 2], cells: &Rectangle, holes: &[bool]) {
        if self.bits.is_none() && !holes.contains(&true) {
            return;
        }
        self.row_bytes = columns.div_ceil(8) as usize;
        let bits = self.bits.get_or_insert_with(|| vec![0; self.row_bytes * rows as usize].into()).make_mut();
        for (row, holes) in cells.rows_of(holes) {
            for (column, &is_hole) in cells.columns.clone().zip(holes) {
                let byte = &mut bits[row * self.row_bytes + column as usize / 8];
                *byte = *byte & !(1 << (column % 8)) | u8::from(is_hole) << (column % 8);
            }
        }
    }

    pub fn bits(&self) -> Option<&[u8]> {
        self.bits.as_deref()
    }

    #[cfg(feature = "serde")]
    pub fn from_bits([columns, rows]: [u32; 2], bits: Buffer<u8>) -> crate::Result<Self> {
        let row_bytes = columns.div_ceil(8) as usize;
        crate::error::require_length(bits.len(), row_bytes * rows as usize, "bytes of holes")?;
        Ok(Self { bits: Some(bits), row_bytes })
    }
}
