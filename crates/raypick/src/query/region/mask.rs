//! Which small squares of the window lie wholly inside a closed path, and which wholly outside it.

use std::ops::Range;

use super::convex::{self, Bounds, Spot, lerp};
use crate::math::sides_of;
use crate::tolerance::SAME_PIXEL;

/// There are no more squares than this each way, and they are no smaller than a pixel.
const MOST_SQUARES: f64 = 1024.0;

pub(super) struct Mask {
    corner: Spot,
    per_pixel: f64,
    size: [usize; 2],
    /// A bit for each square, row by row: whether the path comes near it, and whether it winds around its middle.
    words: usize,
    crossed: Vec<u64>,
    inside: Vec<u64>,
}

impl Mask {
    pub fn new(path: &[Spot], bounds: Bounds) -> Self {
        let [corner, end] = convex::grown(bounds, 1.0);
        let per_pixel = (MOST_SQUARES / (end[0] - corner[0]).max(end[1] - corner[1])).min(1.0);
        let size = [0, 1].map(|axis| ((end[axis] - corner[axis]) * per_pixel) as usize + 1);
        let words = size[0].div_ceil(64);
        let (mut crossed, mut inside, mut crossings) = (vec![0; words * size[1]], vec![0; words * size[1]], Vec::new());
        for side in sides_of(path) {
            let side @ [from, to] = side.map(|spot| [0, 1].map(|axis| (spot[axis] - corner[axis]) * per_pixel));
            let x_at = |y: f64, level| {
                lerp(side, if from[1] == to[1] { level } else { ((y - from[1]) / (to[1] - from[1])).clamp(0.0, 1.0) })
                    [0]
            };
            for row in squares(from[1], to[1], size[1]) {
                let (top, middle) = (row as f64 - SAME_PIXEL, row as f64 + 0.5);
                fill(
                    &mut crossed[row * words..],
                    squares(x_at(top, 0.0), x_at(top + 1.0 + 2.0 * SAME_PIXEL, 1.0), size[0]),
                );
                if (from[1] <= middle) != (to[1] <= middle) {
                    crossings.push((
                        row,
                        (x_at(middle, 0.0) as usize).min(size[0]),
                        if from[1] < to[1] { 1 } else { -1 },
                    ));
                }
            }
        }
        crossings.sort_unstable();
        // The windings of each row come back to zero at its end.
        let mut winding = 0;
        for pair in crossings.windows(2) {
            winding += pair[0].2;
            if winding != 0 {
                fill(&mut inside[pair[0].0 * words..], pair[0].1..pair[1].1);
            }
        }
        Self { corner, per_pixel, size, words, crossed, inside }
    }

    /// Whether a box is inside, if the path does not come near it.
    #[inline]
    pub fn holds(&self, [min, max]: Bounds) -> Option<bool> {
        let along = |axis: usize| {
            let place = |at: f64| (((at - self.corner[axis]) * self.per_pixel) as usize).min(self.size[axis] - 1);
            place(min[axis])..place(max[axis]) + 1
        };
        let (columns, rows) = (along(0), along(1));
        let is_crossed =
            |row: usize| bits(columns.clone()).any(|(word, bits)| self.crossed[row * self.words + word] & bits != 0);
        let is_inside = self.inside[rows.start * self.words + columns.start / 64] >> (columns.start % 64) & 1 == 1;
        (!rows.into_iter().any(is_crossed)).then_some(is_inside)
    }
}

/// The squares that lie between two positions on one axis, or next to them.
fn squares(one: f64, other: f64, count: usize) -> Range<usize> {
    (one.min(other) - SAME_PIXEL) as usize..((one.max(other) + SAME_PIXEL) as usize + 1).min(count)
}

/// The words that hold some columns, each with their bits.
#[inline]
fn bits(columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (columns.start / 64..columns.end.div_ceil(64)).map(move |word| {
        let below =
            |column: usize| 1u64.checked_shl(column.saturating_sub(64 * word) as u32).map_or(u64::MAX, |bit| bit - 1);
        (word, below(columns.end) & !below(columns.start))
    })
}

fn fill(row: &mut [u64], columns: Range<usize>) {
    bits(columns).for_each(|(word, bits)| row[word] |= bits);
}
