//! A heightfield's vertices and triangles, worked out from their numbers.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*, u32x8};

use super::Diagonal;
use super::diagonal::CornerSteps;
use super::holes::Holes;
use crate::bvh::WIDTH;
use crate::error::{Result, require};
use crate::geometry::{Block, Buffer};

/// Some vertices or cells.
#[derive(Clone)]
pub(crate) struct Rectangle {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

impl Rectangle {
    pub fn all([columns, rows]: [u32; 2]) -> Self {
        Self { columns: 0..columns, rows: 0..rows }
    }

    /// Refuses one that sticks out of a grid of the size `whole`.
    pub fn within(whole: [u32; 2], corner: [u32; 2], size: [u32; 2], what: &'static str) -> Result<Self> {
        let [columns, rows] = [0, 1].map(|axis| corner[axis]..corner[axis].saturating_add(size[axis]));
        let described = format_args!("{size:?} from {corner:?}, in {whole:?}");
        require(columns.end <= whole[0] && rows.end <= whole[1], what, "sticks out of the heightfield", described)?;
        Ok(Self { columns, rows })
    }

    pub fn area(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Each of its rows, with that row's part of some values that fill it.
    pub fn rows_of<'v, T>(&self, values: &'v [T]) -> impl Iterator<Item = (usize, &'v [T])> + use<'v, T> {
        (self.rows.start as usize..).zip(values.chunks_exact(self.columns.len().max(1)))
    }
}

#[derive(Clone)]
pub(super) struct Grid {
    pub heights: Buffer<f32>,
    /// How many columns and rows of cells there are. There is one more of heights each way.
    pub cells: [u32; 2],
    pub spacing: [f32; 2],
    pub diagonal: Diagonal,
    pub holes: Holes,
}

impl Grid {
    /// The number of a vertex.
    #[inline(always)]
    pub fn place(&self, [column, row]: [u32; 2]) -> usize {
        row as usize * self.row_len() + column as usize
    }

    #[inline(always)]
    pub fn row_len(&self) -> usize {
        self.cells[0] as usize + 1
    }

    #[inline]
    pub fn position(&self, vertex @ [column, row]: [u32; 2]) -> [f32; 3] {
        [column as f32 * self.spacing[0], self.heights[self.place(vertex)], row as f32 * self.spacing[1]]
    }

    /// The texture coordinates at a column and a row, which need not be whole.
    #[inline]
    pub fn uv(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [column / f64::from(self.cells[0]), row / f64::from(self.cells[1])]
    }

    #[inline]
    pub fn cell_of(&self, triangle: u32) -> [u32; 2] {
        [triangle / 2 % self.cells[0], triangle / 2 / self.cells[0]]
    }

    /// Where a triangle's corners are in the grid.
    #[inline]
    pub fn columns_and_rows(&self, triangle: u32) -> CornerSteps {
        let cell = self.cell_of(triangle);
        self.diagonal.corners(cell, triangle % 2).map(|[across, down]| [cell[0] + across, cell[1] + down])
    }

    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        self.columns_and_rows(triangle).map(|vertex| self.place(vertex) as u32)
    }

    /// Those of a hole are NaN.
    #[inline]
    pub fn corners(&self, triangle: u32) -> [[f32; 3]; 3] {
        if self.holes.has(self.cell_of(triangle)) {
            return [[f32::NAN; 3]; 3];
        }
        self.columns_and_rows(triangle).map(|vertex| self.position(vertex))
    }

    pub fn set_heights(&mut self, vertices: &Rectangle, heights: &[f32]) {
        let (row_len, all) = (self.row_len(), self.heights.make_mut());
        for (row, heights) in vertices.rows_of(heights) {
            all[row * row_len + vertices.columns.start as usize..][..heights.len()].copy_from_slice(heights);
        }
    }

    /// The cells that have one of some vertices as a corner.
    pub fn cells_around(&self, vertices: &Rectangle) -> Rectangle {
        let around = |run: &Range<u32>, cells: u32| run.start.saturating_sub(1)..run.end.min(cells);
        Rectangle { columns: around(&vertices.columns, self.cells[0]), rows: around(&vertices.rows, self.cells[1]) }
    }

    /// Gives `read` the heights of `COLUMNS` by `ROWS` vertices from a first one. Those beyond the grid are NaN.
    #[inline(always)]
    pub fn window<const COLUMNS: usize, const ROWS: usize, T>(
        &self,
        first @ [column, row]: [u32; 2],
        read: impl FnOnce([&[f32; COLUMNS]; ROWS]) -> T,
    ) -> T {
        let (padded, mut rows);
        if column + COLUMNS as u32 - 1 <= self.cells[0] && row + ROWS as u32 - 1 <= self.cells[1] {
            let heights = &self.heights[self.place(first)..];
            rows = [&[f32::NAN; COLUMNS]; ROWS];
            for (down, row) in rows.iter_mut().enumerate() {
                *row = &heights[down * self.row_len()..][..COLUMNS].as_chunks().0[0];
            }
        } else {
            padded = self.window_at_edge(first);
            rows = padded.each_ref();
        }
        read(rows)
    }

    #[cold]
    fn window_at_edge<const COLUMNS: usize, const ROWS: usize>(&self, first: [u32; 2]) -> [[f32; COLUMNS]; ROWS] {
        let mut window = [[f32::NAN; COLUMNS]; ROWS];
        let len = COLUMNS.min(self.row_len().saturating_sub(first[0] as usize));
        for (heights, row) in window.iter_mut().zip(first[1]..=self.cells[1]).filter(|_| len > 0) {
            heights[..len].copy_from_slice(&self.heights[self.place([first[0], row])..][..len]);
        }
        window
    }

    /// The eight triangles of a leaf, which is two cells by two from an even column and row; and a bit for each that is there
    /// to be hit.
    #[inline(always)]
    pub fn leaf<S: Simd>(&self, simd: S, first @ [column, row]: [u32; 2]) -> (Block<3>, u32) {
        // For each lane, the heights at the four corners of its cell.
        let [top_left, top_right, bottom_left, bottom_right] = self.window::<3, 3, _>(
            first,
            #[inline(always)]
            |[a, b, c]| {
                [
                    f32x8::load_array(simd, [a[0], a[0], a[1], a[1], b[0], b[0], b[1], b[1]]),
                    f32x8::load_array(simd, [a[1], a[1], a[2], a[2], b[1], b[1], b[2], b[2]]),
                    f32x8::load_array(simd, [b[0], b[0], b[1], b[1], c[0], c[0], c[1], c[1]]),
                    f32x8::load_array(simd, [b[1], b[1], b[2], b[2], c[1], c[1], c[2], c[2]]),
                ]
            },
        );
        let (cell_columns, cell_rows) = (
            f32x8::load_array(simd, [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]) + column as f32,
            f32x8::load_array(simd, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]) + row as f32,
        );
        let (mut corners, mut is_there) = ([[[0.0; WIDTH]; 3]; 3], mask32x8::splat(simd, true));
        for (corner, [across, down]) in corners.iter_mut().zip(&LEAF_STEPS[self.diagonal as usize]) {
            let (across, down) = (f32x8::load_array_ref(simd, across), f32x8::load_array_ref(simd, down));
            let (is_right, is_bottom) = (across.simd_gt(0.0), down.simd_gt(0.0));
            let y = is_bottom.select(is_right.select(bottom_right, bottom_left), is_right.select(top_right, top_left));
            let (x, z) = ((cell_columns + across) * self.spacing[0], (cell_rows + down) * self.spacing[1]);
            *corner = [x.to_array(), y.to_array(), z.to_array()];
            is_there &= !y.is_nan();
        }
        let (top, row_len) = (2 * (row * self.cells[0] + column), 2 * self.cells[0]);
        let numbers = u32x8::load_array(simd, [0, 1, 2, 3, row_len, row_len + 1, row_len + 2, row_len + 3]) + top;
        // The two bits of a row's cells become the four of its triangles.
        let in_holes = |row| [0b0000, 0b0011, 0b1100, 0b1111][usize::from(self.holes.run([column, row]) & 3)];
        let lanes = is_there.to_bitmask() as u32 & !(in_holes(row) | in_holes(row + 1) << 4);
        (Block { corners, primitives: numbers.to_array() }, lanes)
    }
}

/// [`Diagonal::corners`] for the lanes of a leaf: by diagonal, by corner, and then the steps across and the steps down.
static LEAF_STEPS: [[[[f32; WIDTH]; 2]; 3]; 4] = {
    let (mut steps, mut entry) = ([[[[0.0; WIDTH]; 2]; 3]; 4], 0);
    while entry < 4 * 3 * WIDTH {
        let (diagonal, corner, lane) = (Diagonal::ALL[entry / (3 * WIDTH)], entry / WIDTH % 3, entry % WIDTH);
        let [across, down] = diagonal.corners([lane as u32 / 2 % 2, lane as u32 / 4], lane as u32 % 2)[corner];
        steps[diagonal as usize][corner][0][lane] = across as f32;
        steps[diagonal as usize][corner][1][lane] = down as f32;
        entry += 1;
    }
    steps
};
