//! Which cells each node of a heightfield's [pyramid](super::pyramid) stands for.
//!
//! A node's eight children lie four by two on even levels, and two by four on odd ones:
//!
//! | Level | A node's cells | Its children |
//! | --- | --- | --- |
//! | 0 | 8 by 4 | Leaves of 2 by 2 cells, which have eight triangles |
//! | 1 | 16 by 16 | Nodes of level 0 |
//! | 2 | 64 by 32 | Nodes of level 1, and so on |

use crate::bvh::{LeafRef, WIDTH};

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
    pub const fn new(level: usize, [column, row]: [u32; 2]) -> Self {
        Self(row << 16 | column << 2 | level as u32)
    }

    #[inline(always)]
    pub fn level(self) -> usize {
        self.0 as usize % 16
    }

    #[inline(always)]
    pub fn first_cell(self) -> [u32; 2] {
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
pub(super) const fn node_shifts(level: usize) -> [u32; 2] {
    let (pairs, odd) = (level as u32 / 2, level as u32 % 2);
    [3 + 3 * pairs + odd, 2 + 3 * pairs + 2 * odd]
}

/// Where the children of a node of one level lie in it.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The first column and row of each, and the columns and rows that each has.
    pub firsts: [[f32; WIDTH]; 2],
    pub size: [f32; 2],
    /// What each adds to a [`NodeId`].
    pub steps: [u32; WIDTH],
}

pub(super) static LAYOUTS: [Layout; LEVELS] = {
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
pub(super) const fn lanes_per_row(level: usize) -> u32 {
    if level.is_multiple_of(2) { 4 } else { 2 }
}
