//! A heightfield's index: the lowest and the highest height over ever larger rectangles of cells.
//!
//! It is a tree with eight children to a node, like a mesh's. Only heights are stored, since the rest of a box follows from the
//! [layout](super::layout). Level 0 is not stored at all, but worked out from the heights when a query comes to it. So the
//! whole takes under a third of a byte a cell.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*, u32x8};

use super::grid::{Grid, Rectangle};
use super::layout::{LAYOUTS, Layout, NodeId, lanes_per_row, node_shifts};
use crate::bvh::{Child, Node, WIDTH, large_vec, prefetch};
use crate::math::Aabb;

/// The lowest heights of a node's children, and the highest. For a child that has none they are ∞ and -∞.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Ranges([[f32; WIDTH]; 2]);

const NO_RANGE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// The nodes of one level, row by row.
#[derive(Clone)]
struct Layer {
    nodes: Vec<Ranges>,
    per_row: usize,
    shifts: [u32; 2],
}

impl Layer {
    /// The place of the node that holds a cell.
    #[inline(always)]
    fn place(&self, [column, row]: [u32; 2]) -> usize {
        (row >> self.shifts[1]) as usize * self.per_row + (column >> self.shifts[0]) as usize
    }
}

#[derive(Clone)]
pub(super) struct Pyramid {
    /// From level 1 up to a single node.
    layers: Vec<Layer>,
    range: [f32; 2],
}

impl Pyramid {
    pub fn new(grid: &Grid) -> Self {
        let mut layers = Vec::<Layer>::new();
        while layers.last().is_none_or(|top| top.nodes.len() > 1) {
            let shifts = node_shifts(layers.len() + 1);
            let [per_row, rows] = [0, 1].map(|axis| grid.cells[axis].div_ceil(1 << shifts[axis]).max(1) as usize);
            let mut nodes = large_vec(per_row * rows);
            nodes.resize(per_row * rows, Ranges(NO_RANGE.map(|end| [end; WIDTH])));
            layers.push(Layer { nodes, per_row, shifts });
        }
        let mut pyramid = Self { layers, range: NO_RANGE };
        pyramid.refresh(grid, Rectangle::all(grid.cells));
        pyramid
    }

    /// Works out again the ranges over some cells, from the bottom up.
    pub fn refresh(&mut self, grid: &Grid, cells: Rectangle) {
        if cells.area() > 0 {
            dispatch!(Level::new(), simd => self.refresh_with(simd, grid, &cells));
        }
    }

    #[inline(always)]
    fn refresh_with<S: Simd>(&mut self, simd: S, grid: &Grid, cells: &Rectangle) {
        for level in 1..=self.layers.len() {
            let (below, [layer, ..]) = self.layers.split_at_mut(level - 1) else { unreachable!() };
            let ([across, down], per_row) = (node_shifts(level - 1), lanes_per_row(level));
            // These count the nodes of the level below.
            let last_row = (cells.rows.end - 1) >> down;
            for row in cells.rows.start >> down..=last_row {
                for column in cells.columns.start >> across..=(cells.columns.end - 1) >> across {
                    let first = [column << across, row << down];
                    if level == 1 && row < last_row && column % 2 == 0 {
                        // The next band of rows arrives meanwhile. Two nodes' heights fill a cache line.
                        (5..9).for_each(|down| prefetch(&grid.heights, grid.place([first[0], first[1] + down])));
                    }
                    let [lowest, highest] = whole_range(match below.last() {
                        Some(below) => load(simd, &below.nodes[below.place(first)]),
                        None if is_all_holes(grid, first) => NO_RANGE.map(|end| f32x8::splat(simd, end)),
                        None => leaf_ranges(simd, grid, first),
                    });
                    let (place, lane) =
                        (layer.place(first), (row * per_row + (column & (per_row - 1))) as usize % WIDTH);
                    let Ranges([low, high]) = &mut layer.nodes[place];
                    (low[lane], high[lane]) = (lowest, highest);
                }
            }
        }
        self.range = whole_range(load(simd, &self.layers[self.layers.len() - 1].nodes[0]));
    }

    /// The lowest height and the highest. They are ∞ and -∞ if there are none.
    pub fn range(&self) -> [f32; 2] {
        self.range
    }

    #[inline]
    pub fn bounds(&self, grid: &Grid) -> Aabb {
        let ([lowest, highest], [columns, rows]) = (self.range, grid.cells.map(|cells| cells as f32));
        let far = [columns * grid.spacing[0], highest, rows * grid.spacing[1]];
        if lowest <= highest { Aabb::new([0.0, lowest, 0.0], far) } else { Aabb::EMPTY }
    }

    pub fn memory(&self) -> usize {
        self.layers.iter().map(|layer| size_of::<Layer>() + size_of_val(&layer.nodes[..])).sum()
    }

    #[inline(always)]
    pub fn root(&self) -> NodeId {
        NodeId::new(self.layers.len(), [0, 0])
    }

    /// The lowest node that holds two cells, and so all those between them.
    #[inline(always)]
    pub fn node_over(&self, first: [u32; 2], last: [u32; 2]) -> NodeId {
        let corner = |cell: [u32; 2], level| {
            let [across, down] = node_shifts(level);
            [cell[0] >> across << across, cell[1] >> down << down]
        };
        let level = (0..self.layers.len()).find(|&level| corner(first, level) == corner(last, level));
        level.map_or(self.root(), |level| NodeId::new(level, corner(first, level)))
    }

    /// The boxes of a node's children.
    #[inline(always)]
    pub fn node<S: Simd>(&self, simd: S, grid: &Grid, id: NodeId) -> Node {
        let (level, first @ [column, row]) = (id.level(), id.first_cell());
        let ([low, high], first_child) = match self.layers.get(level.wrapping_sub(1)) {
            Some(layer) => (load(simd, &layer.nodes[layer.place(first)]), id.0 - 1),
            None => (leaf_ranges(simd, grid, first), Child::single(id.0 >> 3)),
        };
        let (Layout { firsts, size, steps }, [columns, rows]) = (&LAYOUTS[level], grid.cells.map(|cells| cells as f32));
        let (left, top) = (
            f32x8::load_array_ref(simd, &firsts[0]) + column as f32,
            f32x8::load_array_ref(simd, &firsts[1]) + row as f32,
        );
        let (right, bottom) = ((left + size[0]).min(columns), (top + size[1]).min(rows));
        // These are the products that give the vertices, so the boxes hold those exactly.
        let [across, down] = grid.spacing;
        let corners = [[left * across, low, top * down], [right * across, high, bottom * down]];
        let is_used = low.simd_le(high) & left.simd_lt(columns) & top.simd_lt(rows);
        Node::of_lanes(corners, is_used, (u32x8::load_array_ref(simd, steps) + first_child).to_array())
    }

    /// Starts loading what [`node`](Self::node) will read.
    #[inline(always)]
    pub fn prefetch(&self, grid: &Grid, id: NodeId) {
        match self.layers.get(id.level().wrapping_sub(1)) {
            Some(layer) => prefetch(&layer.nodes, layer.place(id.first_cell())),
            None => (0..5).for_each(|down| {
                let first = grid.place(id.first_cell()) + down * grid.row_len();
                prefetch(&grid.heights, first);
                prefetch(&grid.heights, first + 8);
            }),
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, Ranges([low, high]): &Ranges) -> [f32x8<S>; 2] {
    [f32x8::load_array_ref(simd, low), f32x8::load_array_ref(simd, high)]
}

#[inline(always)]
fn whole_range<S: Simd>([low, high]: [f32x8<S>; 2]) -> [f32; 2] {
    [low.reduce_min(), high.reduce_max()]
}

/// Whether the node of level 0 from a first cell has nothing but holes, so that no query need come to it.
#[inline(always)]
fn is_all_holes(grid: &Grid, [column, row]: [u32; 2]) -> bool {
    (row..row + 4).all(|row| grid.holes.run([column, row]) == u8::MAX)
}

/// The lowest and the highest heights of the leaves in the node of level 0 from a first cell.
#[inline(always)]
fn leaf_ranges<S: Simd>(simd: S, grid: &Grid, first: [u32; 2]) -> [f32x8<S>; 2] {
    grid.window::<9, 5, _>(
        first,
        #[inline(always)]
        |rows| {
            let ([top_low, top_high], [bottom_low, bottom_high]) =
                (column_ranges(simd, &rows[..3]), column_ranges(simd, &rows[2..]));
            // Each leaf has two of those columns.
            [
                top_low.unzip_low(bottom_low).min(top_low.unzip_high(bottom_low)),
                top_high.unzip_low(bottom_high).max(top_high.unzip_high(bottom_high)),
            ]
        },
    )
}

/// The lowest and the highest heights around each of the eight columns of cells between some rows of heights.
#[inline(always)]
fn column_ranges<S: Simd>(simd: S, rows: &[&[f32; 9]]) -> [f32x8<S>; 2] {
    let (mut low, mut high) = (f32x8::splat(simd, NO_RANGE[0]), f32x8::splat(simd, NO_RANGE[1]));
    for row in rows {
        for heights in [f32x8::from_slice(simd, &row[..8]), f32x8::from_slice(simd, &row[1..])] {
            // A comparison with NaN is false, so missing heights are left out.
            (low, high) = (heights.simd_lt(low).select(heights, low), heights.simd_gt(high).select(heights, high));
        }
    }
    [low, high]
}
