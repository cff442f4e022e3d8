//! Whether triangles form closed surfaces: along each edge, as many run one way as the other.
//!
//! Each side of a triangle gets a digest that changes its sign with its direction, so those of a closed surface add up to
//! zero. That takes one pass and no memory, and an open surface passes by a chance of one in 2⁶⁴.

use std::num::Wrapping;

use super::List;
use crate::bvh::WIDTH;
use crate::geometry::{Block, Triangle};
use crate::math::{Place, edge_digest};
use crate::parallel;

/// Knowing it spares a point about as much work as looking at this many triangles.
const TRIANGLES_PER_POINT: usize = 64;

/// The leaves that a core takes at a time.
const GRAIN: usize = 256;

impl List<3> {
    /// Whether it has been found closed, with no face given in both windings.
    pub fn is_known_closed(&self) -> bool {
        self.tree().and_then(|tree| tree.is_closed.get()) == Some(&true)
    }

    /// Finds that out, if it is prepared and so many points pay for it.
    pub fn examine_edges_for(&self, points: usize) {
        let (Some(tree), Some((bvh, blocks))) = (self.tree(), self.prepared()) else { return };
        if tree.is_closed.get().is_none() && points.saturating_mul(TRIANGLES_PER_POINT) >= WIDTH * blocks.len() {
            let sums = parallel::tabulate(blocks.len(), GRAIN, |leaf| {
                sum_of_sides(&blocks[leaf], bvh.flags.get(leaf).copied().unwrap_or(0))
            });
            _ = tree.is_closed.set(sums.into_iter().sum::<Option<_>>() == Some(Wrapping(0)));
        }
    }
}

/// The sum of the digests of a leaf's sides. `None` if two triangles that have an area run the same way along an edge, as they
/// do all over a surface that is given in both windings. That one adds up to zero even where it has holes.
fn sum_of_sides(block: &Block<3>, without_area: u8) -> Option<Wrapping<u64>> {
    let (mut sum, mut sides) = (Wrapping(0), arrayvec::ArrayVec::<u64, { 3 * WIDTH }>::new());
    // A leaf's unused lanes repeat its first.
    for lane in (0..WIDTH).filter(|&lane| lane == 0 || block.primitives[lane] != block.primitives[0]) {
        let [a, b, c] = [0, 1, 2].map(|corner| Place::of((block, lane).corner(corner)).digest());
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let side = edge_digest(from, to).wrapping_mul(from.cmp(&to) as u64);
            sum += side;
            if without_area >> lane & 1 == 0 {
                (!sides.contains(&side)).then(|| sides.push(side))?;
            }
        }
    }
    Some(sum)
}
