//! A heightfield's index: the lowest and the highest height over ever larger rectangles of cells.
//!
//! It is a tree with eight children to a node, like a mesh's. Only heights are stored, since the rest of a box follows from
//! where it is. A node's children lie four by two on even levels and two by four on odd ones:
//!
//! | Level | A node's cells | Its children |
//! | --- | --- | --- |
//! | 0 | 8 by 4 | Leaves of 2 by 2, whose ranges are worked out from the heights when a query comes to them |
//! | 1 | 16 by 16 | Nodes of level 0. This level takes a quarter of a byte a cell |
//! | 2 | 64 by 32 | Nodes of level 1, and so on |

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*, u32x8};

use super::grid::{Grid, Rectangle};
use crate::bvh::{Child, LeafRef, Node, WIDTH, large_vec, prefetch, prefetch_bytes};
use crate::math::Aabb;

/// The most cells each way. A [`NodeId`] has no room for more.
pub(super) const MAX_CELLS: u32 = 1 << 15;

/// The top one of these holds [`MAX_CELLS`] each way.
const LEVELS: usize = 10;

/// A node's level and its first cell, packed as the traversal wants a child. The column is a multiple of 8, which leaves
/// room for the level. A leaf's first cell is packed in the same way.
#[derive(Clone, Copy)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    #[inline(always)]
    const fn new(level: usize, [column, row]: [u32; 2]) -> Self {
        Self(row << 16 | column << 2 | level as u32)
    }

    #[inline(always)]
    fn level(self) -> usize {
        self.0 as usize % 16
    }

    #[inline(always)]
    fn first_cell(self) -> [u32; 2] {
        [(self.0 & 0x1_fff0) >> 2, self.0 >> 16 & !1]
    }
}

/// The first cell of a leaf.
#[inline(always)]
pub(super) fn first_cell_of(leaf: LeafRef) -> [u32; 2] {
    [(leaf.index() as u32 & 0x3fff) << 1, (leaf.index() as u32 >> 14) << 1]
}

/// A node of some level is 2 to these powers in columns and in rows.
#[inline(always)]
const fn node_shifts(level: usize) -> [u32; 2] {
    let (pairs, odd) = (level as u32 / 2, level as u32 % 2);
    [3 + 3 * pairs + odd, 2 + 3 * pairs + 2 * odd]
}

/// Where the children of a node of one level lie in it.
#[derive(Clone, Copy)]
struct Layout {
    /// The first column and row of each, and the columns and rows that each has.
    firsts: [[f32; WIDTH]; 2],
    size: [f32; 2],
    /// What each adds to a [`NodeId`].
    steps: [u32; WIDTH],
}

static LAYOUTS: [Layout; LEVELS] = {
    let (mut layouts, mut entry) =
        ([Layout { firsts: [[0.0; WIDTH]; 2], size: [0.0; 2], steps: [0; WIDTH] }; LEVELS], 0);
    while entry < LEVELS * WIDTH {
        let (level, lane) = (entry / WIDTH, entry % WIDTH);
        let ([across, down], per_row) =
            (if level == 0 { [1, 1] } else { node_shifts(level - 1) }, lanes_per_row(level));
        let first = [(lane as u32 % per_row) << across, (lane as u32 / per_row) << down];
        let layout = &mut layouts[level];
        (layout.firsts[0][lane], layout.firsts[1][lane]) = (first[0] as f32, first[1] as f32);
        (layout.size, layout.steps[lane]) = ([(1 << across) as f32, (1 << down) as f32], NodeId::new(0, first).0);
        entry += 1;
    }
    layouts
};

#[inline(always)]
const fn lanes_per_row(level: usize) -> u32 {
    if level.is_multiple_of(2) { 4 } else { 2 }
}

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
            for row in cells.rows.start >> down..=(cells.rows.end - 1) >> down {
                for column in cells.columns.start >> across..=(cells.columns.end - 1) >> across {
                    let first = [column << across, row << down];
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
                let first = grid.heights.as_ptr().wrapping_add(grid.place(id.first_cell()) + down * grid.row_len());
                prefetch_bytes(first.cast(), 1);
                prefetch_bytes(first.wrapping_add(8).cast(), 1);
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
