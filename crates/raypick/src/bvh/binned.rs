//! Where to split a set of boxes: the binned surface area heuristic.
//!
//! Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007. Each pass can be fed its items in
//! several runs, so that a build can pause between them.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::item::{Lanes, NO_BOX, half_area};
use super::{Item, WIDTH};

const MAX_BINS: usize = 16;

/// Grows `bounds` to hold the items' boxes.
#[inline(always)]
pub(super) fn grow<S: Simd>(simd: S, bounds: &mut Lanes, items: &[Item]) {
    let mut grown = f32x8::load_array_ref(simd, bounds);
    for item in items {
        grown = grown.min(item.lanes(simd));
    }
    grown.store_array(bounds);
}

/// Grows `bounds` to hold the items' doubled centres.
#[inline(always)]
pub(super) fn grow_centers<S: Simd>(simd: S, bounds: &mut Lanes, items: &[Item]) {
    // Two running minimums, so that neither waits for the other.
    let mut grown = [f32x8::load_array_ref(simd, bounds); 2];
    let (pairs, rest) = items.as_chunks::<2>();
    for [first, second] in pairs {
        grown = [grown[0].min(first.center(simd)), grown[1].min(second.center(simd))];
    }
    for item in rest {
        grown[0] = grown[0].min(item.center(simd));
    }
    grown[0].min(grown[1]).store_array(bounds);
}

/// Equal slices of the centres' range on each axis, with the boxes that fall in each.
pub(super) struct Bins {
    len: usize,
    low: Lanes,
    /// Bins per unit; zero on an axis with no extent.
    density: Lanes,
    boxes: [[Lanes; MAX_BINS]; 3],
    counts: [[u32; MAX_BINS]; 3],
}

/// The items whose centres fall in the first `bins` bins of an axis go left.
#[derive(Clone, Copy)]
pub(super) struct Split {
    axis: usize,
    low: f32,
    density: f32,
    bins: f32,
}

impl Bins {
    #[inline(always)]
    pub fn new(centers: &Lanes, items: usize) -> Self {
        let len = (4 + items / 8).min(MAX_BINS);
        let (mut low, mut density) = ([0.0; 8], [0.0; 8]);
        for axis in 0..3 {
            // Just short of `len`, so that the largest centre falls in the last bin.
            let per_unit = len as f32 * 0.9999 / -(centers[axis] + centers[axis + 4]);
            (low[axis], density[axis]) = (centers[axis], if per_unit.is_finite() { per_unit } else { 0.0 });
        }
        Self { len, low, density, boxes: [[NO_BOX; MAX_BINS]; 3], counts: [[0; MAX_BINS]; 3] }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, items: &[Item]) {
        let (low, density) = (f32x8::load_array(simd, self.low), f32x8::load_array(simd, self.density));
        for item in items {
            let bins: i32x8<S> = ((item.center(simd) - low) * density).to_int();
            for axis in 0..3 {
                let bin = bins.as_array()[axis] as usize % MAX_BINS;
                let bounds = &mut self.boxes[axis][bin];
                f32x8::load_array_ref(simd, bounds).min(item.lanes(simd)).store_array(bounds);
                self.counts[axis][bin] += 1;
            }
        }
    }

    /// The cheapest split that leaves items on both sides; `None` if all centres coincide.
    #[inline(always)]
    pub fn best_split<S: Simd>(&self, simd: S) -> Option<Split> {
        // A leaf costs the same however full it is, so items are counted in whole leaves. Boxes in a line have no
        // area, but their leaves still cost.
        let cost =
            |bounds: &Lanes, count: u32| (half_area(bounds) + f32::MIN_POSITIVE) * count.div_ceil(WIDTH as u32) as f32;
        let (mut least, mut best) = (f32::INFINITY, None);
        for axis in (0..3).filter(|&axis| self.density[axis] != 0.0) {
            let mut right_costs = [0.0; MAX_BINS];
            let (mut bounds, mut count) = (f32x8::load_array(simd, NO_BOX), 0);
            for bin in (1..self.len).rev() {
                bounds = bounds.min(f32x8::load_array_ref(simd, &self.boxes[axis][bin]));
                count += self.counts[axis][bin];
                right_costs[bin] = cost(bounds.as_array(), count);
            }
            let half = (count + self.counts[axis][0]) / 2;
            (bounds, count) = (f32x8::load_array(simd, NO_BOX), 0);
            for (bin, right_cost) in right_costs[..self.len].iter().enumerate().skip(1) {
                bounds = bounds.min(f32x8::load_array_ref(simd, &self.boxes[axis][bin - 1]));
                count += self.counts[axis][bin - 1];
                // The first and last bins hold the extreme centres, so neither side is ever empty.
                let total = cost(bounds.as_array(), count) + right_cost;
                if total < least || (total == least && count <= half) {
                    (least, best) = (total, Some((axis, bin)));
                }
            }
        }
        best.map(|(axis, bins)| Split { axis, low: self.low[axis], density: self.density[axis], bins: bins as f32 })
    }
}

impl Split {
    /// Given that `items[..left]` go left and `items[left..from]` go right, sorts the rest likewise, and returns how
    /// many go left. It swaps every item, so that it needs no branch.
    #[inline(always)]
    pub fn partition(&self, items: &mut [Item], mut left: usize, from: usize) -> usize {
        for index in from..items.len() {
            let goes_left = (items[index].center_on(self.axis) - self.low) * self.density < self.bins;
            items.swap(index, left);
            left += usize::from(goes_left);
        }
        left
    }
}
