//! The pixels of a region, as a grid of cells.

use std::ops::Range;

use super::convex::{Bounds, Spot};
use crate::camera::Viewport;

/// A region of more pixels than this, across or down, is sampled more sparsely.
const MAX_SAMPLES: f64 = 16384.0;

/// A column and a row.
pub(crate) type Cell = [usize; 2];

/// Some columns and some rows.
pub(crate) type Cells = [Range<usize>; 2];

/// The pixel centres in a window, in logical pixels.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    first: Spot,
    pitch: [f64; 2],
    pub size: [usize; 2],
}

impl Grid {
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
        let along = [0, 1].map(|axis| {
            let pitch = Self::pitch(viewport)[axis];
            let origin = viewport.corner()[axis] / viewport.scale() + 0.5 * pitch;
            let first = ((min[axis] - origin) / pitch).ceil();
            let count = ((max[axis] - origin) / pitch).floor() - first + 1.0;
            let skip = (count / MAX_SAMPLES).ceil().max(1.0);
            (origin + first * pitch, pitch * skip, (count / skip).ceil() as usize)
        });
        Self { first: along.map(|it| it.0), pitch: along.map(|it| it.1), size: along.map(|it| it.2) }
    }

    /// The same, but a window that is too narrow to hold a pixel's centre is sampled along its middle.
    pub fn at_least_one(viewport: &Viewport, window @ [min, max]: Bounds) -> Self {
        let mut grid = Self::new(viewport, window);
        for axis in 0..2 {
            if grid.size[axis] == 0 {
                (grid.first[axis], grid.size[axis]) = (0.5 * (min[axis] + max[axis]), 1);
            }
        }
        grid
    }

    /// The middles of `count` by `count` equal parts of a window, whatever its pixels.
    pub fn even([min, max]: Bounds, count: usize) -> Self {
        let pitch = [0, 1].map(|axis| (max[axis] - min[axis]) / count as f64);
        Self { first: [0, 1].map(|axis| min[axis] + 0.5 * pitch[axis]), pitch, size: [count; 2] }
    }

    #[inline]
    pub fn center(&self, [column, row]: Cell) -> Spot {
        [self.first[0] + column as f64 * self.pitch[0], self.first[1] + row as f64 * self.pitch[1]]
    }

    pub fn centers(self) -> impl Iterator<Item = Spot> {
        (0..self.size[1]).flat_map(move |row| (0..self.size[0]).map(move |column| self.center([column, row])))
    }

    /// The cells whose centres are in a box.
    pub fn within(&self, [min, max]: Bounds) -> Cells {
        [0, 1].map(|axis| {
            let [from, to] = [min[axis], max[axis]].map(|at| (at - self.first[axis]) / self.pitch[axis]);
            (from.ceil() as usize).min(self.size[axis])..((to.floor() + 1.0) as usize).min(self.size[axis])
        })
    }

    /// Visits, row by row, each cell that is in one of some rectangles and whose column and row are multiples of `stride`.
    pub fn sweep<'r>(&self, rectangles: impl Iterator<Item = &'r Cells>, stride: usize, mut visit: impl FnMut(Cell)) {
        let [width, height] = self.size.map(|count| count.div_ceil(stride));
        // The spans that begin or end at each row.
        let mut changes = vec![Vec::new(); height + 1];
        for rectangle in rectangles {
            let [columns, rows] =
                rectangle.clone().map(|cells| cells.start.div_ceil(stride)..cells.end.div_ceil(stride));
            if !columns.is_empty() && !rows.is_empty() {
                changes[rows.start].push((columns.clone(), 1));
                changes[rows.end].push((columns, -1));
            }
        }
        // How many more rectangles cover each cell of the row than cover its left neighbour.
        let (mut rises, mut open) = (vec![0i32; width + 1], 0);
        for (row, changes) in changes.into_iter().enumerate() {
            for (columns, change) in changes {
                rises[columns.start] += change;
                rises[columns.end] -= change;
                open += change;
            }
            let mut covering = 0;
            for (column, rise) in rises.iter().enumerate().take(if open > 0 { width } else { 0 }) {
                covering += rise;
                if covering > 0 {
                    visit([column * stride, row * stride]);
                }
            }
        }
    }
}
