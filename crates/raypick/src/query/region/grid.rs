//! The pixels of a region, as a grid of cells.

use std::ops::Range;

use super::convex::{Bounds, Spot};
use crate::camera::{Pixel, Viewport};

/// A region of more pixels than this, across or down, is sampled more sparsely.
const MAX_SAMPLES: f64 = 16384.0;

/// A column and a row.
pub(crate) type Cell = [usize; 2];

/// Some columns and some rows.
pub(crate) type Cells = [Range<usize>; 2];

/// The pixel centres in a window. Spots are in logical pixels.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    axes: [Axis; 2],
    scale: f64,
    pub size: [usize; 2],
}

/// A centre is `start + step · cell` of the picture's pixels from its corner.
#[derive(Clone, Copy)]
struct Axis {
    start: f64,
    step: f64,
    /// The picture's corner and the size of its pixels, in physical pixels, and how many it has.
    corner: f64,
    pitch: f64,
    resolution: f64,
}

impl Grid {
    /// Some of a picture's own pixels.
    pub fn of_pixels(viewport: &Viewport, first: [u32; 2], size: [u32; 2]) -> Self {
        let axes = [0, 1].map(|axis| {
            let (corner, resolution) = (viewport.corner()[axis], f64::from(viewport.resolution()[axis]));
            Axis {
                start: f64::from(first[axis]) + 0.5,
                step: 1.0,
                corner,
                pitch: viewport.size()[axis] / resolution,
                resolution,
            }
        });
        Self { axes, scale: viewport.scale(), size: size.map(|count| count as usize) }
    }

    /// The width and height of one of the picture's pixels.
    pub fn pitch(viewport: &Viewport) -> [f64; 2] {
        [0, 1].map(|axis| viewport.size()[axis] / f64::from(viewport.resolution()[axis]) / viewport.scale())
    }

    /// The part of the window that the picture covers.
    pub fn picture(viewport: &Viewport) -> Bounds {
        [-1.0, 1.0].map(|side| viewport.logical(viewport.pixel_at([side; 2])))
    }

    /// It may have no cells.
    pub fn new(viewport: &Viewport, [min, max]: Bounds) -> Self {
        let mut grid = Self::of_pixels(viewport, [0; 2], [0; 2]);
        for axis in 0..2 {
            let first = grid.cell_at(axis, min[axis]).ceil();
            let count = grid.cell_at(axis, max[axis]).floor() - first + 1.0;
            let step = (count / MAX_SAMPLES).ceil().max(1.0);
            (grid.axes[axis], grid.size[axis]) =
                (Axis { start: first + 0.5, step, ..grid.axes[axis] }, (count / step).ceil() as usize);
        }
        grid
    }

    /// The same, but a window that is too narrow to hold a pixel's centre is sampled along its middle.
    pub fn at_least_one(viewport: &Viewport, window @ [min, max]: Bounds) -> Self {
        let mut grid = Self::new(viewport, window);
        for axis in 0..2 {
            if grid.size[axis] == 0 {
                grid.axes[axis].start += grid.cell_at(axis, 0.5 * (min[axis] + max[axis]));
                grid.size[axis] = 1;
            }
        }
        grid
    }

    /// The middles of `count` by `count` equal parts of a window, whatever its pixels.
    pub fn even([min, max]: Bounds, count: usize) -> Self {
        let resolution = count as f64;
        let axes = [0, 1].map(|axis| Axis {
            start: 0.5,
            step: 1.0,
            corner: min[axis],
            pitch: (max[axis] - min[axis]) / resolution,
            resolution,
        });
        Self { axes, scale: 1.0, size: [count; 2] }
    }

    /// Some of its cells.
    pub fn part(&self, cells: &Cells) -> Self {
        let axes = [0, 1].map(|axis| Axis {
            start: self.axes[axis].start + self.axes[axis].step * cells[axis].start as f64,
            ..self.axes[axis]
        });
        Self { axes, size: [cells[0].len(), cells[1].len()], ..*self }
    }

    /// With up to `cells` more on each side, as far as the picture goes; and where its own cells are in that.
    pub fn grown(mut self, cells: usize) -> (Self, Cells) {
        let own = [0, 1].map(|axis| {
            let (Axis { start, step, resolution, .. }, size) = (&mut self.axes[axis], self.size[axis]);
            let [before, after] = [*start / *step, (*resolution - *start) / *step + 1.0 - size as f64]
                .map(|room| cells.min(room as usize));
            (*start, self.size[axis]) = (*start - *step * before as f64, before + size + after);
            before..before + size
        });
        (self, own)
    }

    #[inline]
    pub fn pixel(&self, [column, row]: Cell) -> Pixel {
        let along =
            |Axis { start, step, corner, pitch, .. }, cell: usize| corner + (start + step * cell as f64) * pitch;
        Pixel::Physical([along(self.axes[0], column), along(self.axes[1], row)])
    }

    #[inline]
    pub fn center(&self, cell: Cell) -> Spot {
        let (Pixel::Physical([x, y]) | Pixel::Logical([x, y])) = self.pixel(cell);
        [x / self.scale, y / self.scale]
    }

    pub fn centers(self) -> impl Iterator<Item = Spot> {
        (0..self.size[1]).flat_map(move |row| (0..self.size[0]).map(move |column| self.center([column, row])))
    }

    /// A box around its centres.
    pub fn bounds(&self) -> Bounds {
        [self.center([0, 0]), self.center(self.size.map(|count| count.saturating_sub(1)))]
    }

    /// How far apart its centres are, across and down.
    #[inline]
    pub fn spacing(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.axes[axis].step * self.axes[axis].pitch / self.scale)
    }

    /// The most cells that fit in a length.
    pub fn cells_in(&self, length: f64) -> f64 {
        length / self.spacing()[0].min(self.spacing()[1])
    }

    /// Where a position is on one axis, in cells from the first centre.
    #[inline]
    pub fn cell_at(&self, axis: usize, position: f64) -> f64 {
        let Axis { start, step, corner, pitch, .. } = self.axes[axis];
        ((position * self.scale - corner) / pitch - start) / step
    }

    /// The cells whose centres are in a box.
    #[inline]
    pub fn within(&self, [min, max]: Bounds) -> Cells {
        let along = |axis: usize| {
            let (from, to) = (self.cell_at(axis, min[axis]), self.cell_at(axis, max[axis]));
            ceil(from).min(self.size[axis])..((to + 1.0) as usize).min(self.size[axis])
        };
        [along(0), along(1)]
    }

    /// The fewest cells whose centres surround a box, or are the nearest to it. It must have some.
    #[inline]
    pub fn around(&self, [min, max]: Bounds) -> Cells {
        let along = |axis: usize| {
            let (from, to, last) = (self.cell_at(axis, min[axis]), self.cell_at(axis, max[axis]), self.size[axis] - 1);
            (from as usize).min(last)..ceil(to).min(last) + 1
        };
        [along(0), along(1)]
    }
}

/// Rounds up to a count, with no call to the maths library.
#[inline(always)]
fn ceil(value: f64) -> usize {
    (value as usize).saturating_add(usize::from((value as usize as f64) < value))
}
