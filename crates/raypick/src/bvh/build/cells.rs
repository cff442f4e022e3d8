//! Sorting items into cells along a Morton curve, in one pass.
//!
//! A sample of the items says how to cut the curve so that the cells are about equally full. Each item then goes to the
//! cell of its centre, and grows that cell's box. A cell that turns out crowded is sorted again, on a grid of its own.

use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use super::prim_ref::PrimRef;
use super::time_slice::TimeSlice;

/// The sample has this many items for each full cell, but no more than one in so many.
const SAMPLES_PER_CELL: usize = 12;
const LEAST_STRIDE: usize = 8;

/// The most bits of a place on the curve, in all and for one axis.
const MAX_BITS: u32 = 18;
const MAX_AXIS_BITS: u32 = 10;
const AXIS_STEPS: usize = 1 << MAX_AXIS_BITS;

/// A cell is crowded if it holds this many times what was asked for.
const CROWDED: usize = 3;

/// After this many sorts, a crowded cell is cut up as its items lie. They may all be in one place.
const MAX_SORTS: usize = 4;

/// The work of sorting one item, in the units of a [`TimeSlice`].
const SORT_COST: usize = 9;

/// Some items that lie close together, by their numbers in rising order.
pub(crate) struct Cell {
    pub bounds: PrimRef,
    pub members: Vec<u32>,
}

/// Sorts those of `len` items that have a box into cells of up to about `size`. None is empty.
pub(crate) async fn sort_into_cells(
    len: usize,
    item: &(impl Fn(usize) -> Option<PrimRef> + Sync),
    size: usize,
    time: &mut TimeSlice,
) -> Vec<Cell> {
    let (mut cells, mut crowded) = (Vec::new(), vec![(None::<Vec<u32>>, 0)]);
    while let Some((members, sorts)) = crowded.pop() {
        let len = members.as_ref().map_or(len, Vec::len);
        let number = |place: usize| members.as_ref().map_or(place as u32, |members| members[place]);
        let sample = |place| item(number(place) as usize);
        let grid = if len > size && sorts < MAX_SORTS { Grid::sampled(len, &sample, size) } else { None };
        let count = grid.as_ref().map_or(len.div_ceil(size), |grid| grid.cells);
        let empty =
            |share: usize| Cell { bounds: PrimRef::EMPTY, members: Vec::with_capacity(3 * share / (2 * count).max(1)) };
        let shares = time.fold(
            (len, SORT_COST),
            |share| std::iter::repeat_with(|| empty(share)).take(count).collect::<Vec<_>>(),
            |cells, run| match (&members, &grid) {
                (None, Some(grid)) => dispatch!(Level::new(), _simd => fill(cells, run.start as u32..run.end as u32, item, #[inline(always)] |item| grid.cell_of(item))),
                (_, Some(grid)) => fill(cells, run.map(number), item, |item| grid.cell_of(item)),
                (_, None) => run.for_each(|place| fill(&mut cells[place / size..], [number(place)].into_iter(), item, |_| 0)),
            },
        );
        for mut cell in joined(shares.await).into_iter().filter(|cell| !cell.members.is_empty()) {
            if cell.members.len() > CROWDED * size {
                crowded.push((Some(cell.members), sorts + 1));
            } else {
                cell.members.shrink_to_fit();
                cells.push(cell);
            }
        }
    }
    cells
}

/// Adds some items to their cells.
#[inline(always)]
fn fill(
    cells: &mut [Cell],
    mut numbers: impl Iterator<Item = u32>,
    item: &impl Fn(usize) -> Option<PrimRef>,
    cell_of: impl Fn(&PrimRef) -> usize,
) {
    // A cell is known only after a long chain of steps. In a loop of its own, no write to the cells waits for that.
    let mut batch = [(PrimRef::EMPTY, 0, 0); 32];
    loop {
        let mut len = 0;
        for number in numbers.by_ref() {
            let Some(item) = item(number as usize) else { continue };
            (batch[len], len) = ((item, cell_of(&item), number), len + 1);
            if len == batch.len() {
                break;
            }
        }
        for (item, cell, number) in &batch[..len] {
            cells[*cell].bounds.grow(item);
            cells[*cell].members.push(*number);
        }
        if len < batch.len() {
            return;
        }
    }
}

/// Puts together the cells that several cores have filled.
fn joined(mut shares: Vec<Vec<Cell>>) -> Vec<Cell> {
    if shares.len() <= 1 {
        return shares.pop().unwrap_or_default();
    }
    crate::parallel::tabulate(shares[0].len(), 16, |cell| {
        let (parts, mut bounds) = (shares.iter().map(|cells| &cells[cell]), PrimRef::EMPTY);
        parts.clone().for_each(|part| bounds.grow(&part.bounds));
        Cell { bounds, members: parts.map(|part| &part.members[..]).collect::<Vec<_>>().concat() }
    })
}

/// A grid around the centres of a sample. What lies outside belongs to its border.
struct Grid {
    low: Vec3A,
    steps_per_unit: Vec3A,
    last_step: Vec3A,
    /// For each axis, the bits that a step along it gives to a place on the curve.
    bits: [[u32; AXIS_STEPS]; 3],
    /// The cell of each place.
    table: Vec<u32>,
    cells: usize,
}

impl Grid {
    /// `None` if the sample has no extent.
    fn sampled(len: usize, item: &dyn Fn(usize) -> Option<PrimRef>, size: usize) -> Option<Box<Self>> {
        let stride = (size / SAMPLES_PER_CELL).max(LEAST_STRIDE);
        // Each is taken from another part of its stride, so that they do not fall in step with rows.
        let jitter =
            |sample: usize| (((sample as u32).wrapping_mul(0x9e37_79b9) as u64 * stride as u64) >> 32) as usize;
        let sample: Vec<_> = (0..len / stride)
            .filter_map(|sample| Some(item(sample * stride + jitter(sample))?.doubled_center()))
            .collect();
        let (low, high) = sample.iter().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        // A surface fills few of a grid's places: about as many as two of its three axes could number.
        let bits = (3 * (len / size).ilog2() / 2 + 3).min(MAX_BITS);
        let mut grid = low.cmplt(high).any().then(|| Self::over(low, high, bits))?;

        // First the table counts the sample that lies before each place.
        for &center in &sample {
            let place = grid.place_of(center);
            grid.table[place] += 1;
        }
        let mut total = 0;
        grid.table.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        cut(&mut grid.table, total, (size / stride) as u32, &mut grid.cells);
        Some(grid)
    }

    /// Each bit halves the axis whose steps are then the longest, so a flat mesh spends none on its thickness.
    fn over(low: Vec3A, high: Vec3A, bits: u32) -> Box<Self> {
        let (mut step, mut steps, mut axes) = (high - low, [1usize; 3], Vec::new());
        for _ in 0..bits {
            let open = (0..3).filter(|&axis| steps[axis] < AXIS_STEPS && step[axis] > 0.0);
            let Some(axis) = open.max_by(|&a, &b| step[a].total_cmp(&step[b])) else { break };
            (step[axis], steps[axis]) = (0.5 * step[axis], 2 * steps[axis]);
            axes.push(axis);
        }
        let mut grid = Box::new(Self {
            low,
            steps_per_unit: step.max(Vec3A::splat(f32::MIN_POSITIVE)).recip(),
            last_step: Vec3A::from(steps.map(|steps| (steps - 1) as f32)),
            bits: [[0; AXIS_STEPS]; 3],
            table: vec![0; 1 << axes.len()],
            cells: 0,
        });
        let mut filled = [1; 3];
        for (bit, axis) in axes.into_iter().rev().enumerate() {
            let (lower, upper) = grid.bits[axis].split_at_mut(filled[axis]);
            upper.iter_mut().zip(lower).for_each(|(upper, lower)| *upper = *lower | 1 << bit);
            filled[axis] *= 2;
        }
        grid
    }

    #[inline(always)]
    fn place_of(&self, center: Vec3A) -> usize {
        /// Adding this rounds a small number to a whole one, which then stands in the lowest bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        let steps = ((center - self.low) * self.steps_per_unit - 0.5).max(Vec3A::ZERO).min(self.last_step) + ROUNDER;
        let bits = |axis: usize| self.bits[axis][steps[axis].to_bits() as usize % AXIS_STEPS];
        (bits(0) | bits(1) | bits(2)) as usize
    }

    #[inline(always)]
    fn cell_of(&self, item: &PrimRef) -> usize {
        self.table[self.place_of(item.doubled_center())] as usize
    }
}

/// Turns a part of the table from counts into cells. `end` is the count just past it, and `most` that of a cell.
fn cut(table: &mut [u32], end: u32, most: u32, cells: &mut usize) {
    if table.len() == 1 || end - table[0] <= most {
        table.fill(*cells as u32);
        *cells += 1;
    } else {
        let (lower, upper) = table.split_at_mut(table.len() / 2);
        cut(lower, upper[0], most, cells);
        cut(upper, end, most, cells);
    }
}
