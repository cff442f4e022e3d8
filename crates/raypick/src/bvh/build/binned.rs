//! Where to split a set of boxes: the binned surface area heuristic.
//!
//! Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007. A large set is judged by a
//! sample, which finds nearly as good a split, so only the partition has to pass over all of it.

use fearless_simd::{Simd, f32x4, f32x8, i32x8, prelude::*};

use super::PrimRef;
use super::prim_ref::{Lanes, NO_BOX};
use crate::bvh::WIDTH;

const MAX_BINS: usize = 16;

/// The box around some items.
#[inline(always)]
pub(super) fn bounds_of<S: Simd>(simd: S, items: &[PrimRef]) -> PrimRef {
    let mut bounds = f32x8::load_array(simd, NO_BOX);
    for item in items {
        bounds = bounds.min(item.lanes(simd));
    }
    PrimRef(bounds.to_array())
}

/// The cheapest split that leaves items on both sides; `None` if the centres that it looked at coincide.
#[inline(always)]
pub(super) fn choose_split<S: Simd>(simd: S, items: &[PrimRef]) -> Option<Split> {
    // The sample grows with the root of the set. An odd stride does not fall in step with quads or rows.
    let stride = if items.len() < 256 { 1 } else { (items.len().isqrt() / 6) | 1 };
    let mut centers = f32x8::load_array(simd, NO_BOX);
    for item in items.iter().step_by(stride) {
        centers = centers.min(item.center(simd));
    }
    let mut bins = Bins::new(centers.as_array(), items.len());
    bins.add(simd, items, stride);
    bins.best_split(simd)
}

/// Equal slices of the centres' range on each axis, with the boxes that fall in each.
struct Bins {
    len: usize,
    low: Lanes,
    /// Bins per unit; zero on an axis with no extent.
    density: Lanes,
    boxes: [[Lanes; MAX_BINS]; 3],
    /// By bin, and then by axis.
    counts: [[f32; 4]; MAX_BINS],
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
    fn new(centers: &Lanes, items: usize) -> Self {
        let len = (4 + items / 8).min(MAX_BINS);
        let (mut low, mut density) = ([0.0; 8], [0.0; 8]);
        for axis in 0..3 {
            // Just short of `len`, so that the largest centre falls in the last bin.
            let per_unit = len as f32 * 0.9999 / -(centers[axis] + centers[axis + 4]);
            (low[axis], density[axis]) = (centers[axis], if per_unit.is_finite() { per_unit } else { 0.0 });
        }
        Self { len, low, density, boxes: [[NO_BOX; MAX_BINS]; 3], counts: [[0.0; 4]; MAX_BINS] }
    }

    /// Adds one in every `stride` items, to stand for them all.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, items: &[PrimRef], stride: usize) {
        let (low, density) = (f32x8::load_array(simd, self.low), f32x8::load_array(simd, self.density));
        for item in items.iter().step_by(stride) {
            let bins: i32x8<S> = ((item.center(simd) - low) * density).to_int();
            for axis in 0..3 {
                let bin = bins.as_array()[axis] as usize % MAX_BINS;
                let bounds = &mut self.boxes[axis][bin];
                f32x8::load_array_ref(simd, bounds).min(item.lanes(simd)).store_array(bounds);
                self.counts[bin][axis] += stride as f32;
            }
        }
    }

    /// Sweeps the three axes at once, one in each lane.
    #[inline(always)]
    fn best_split<S: Simd>(&self, simd: S) -> Option<Split> {
        let (mut right, mut right_costs) = (Side::new(simd), [f32x4::splat(simd, 0.0); MAX_BINS]);
        for bin in (1..self.len).rev() {
            right_costs[bin] = right.grow(self, bin);
        }
        let half = (right.counts + f32x4::load_array_ref(simd, &self.counts[0])) * 0.5;
        let (mut left, mut least, mut best) =
            (Side::new(simd), f32x4::splat(simd, f32::INFINITY), f32x4::splat(simd, 0.0));
        for (bin, &right_cost) in right_costs[..self.len].iter().enumerate().skip(1) {
            // The first and last bins hold the extreme centres. So a side is empty only on an axis with no extent, and
            // there its cost is not a number, which never wins.
            let total = left.grow(self, bin - 1) + right_cost;
            let wins = total.simd_lt(least) | total.simd_eq(least) & left.counts.simd_le(half);
            (least, best) = (wins.select(total, least), wins.select(f32x4::splat(simd, bin as f32), best));
        }
        let (least, best) = (least.to_array(), best.to_array());
        let axis = usize::from(least[1] < least[0]);
        let axis = if least[2] < least[axis] { 2 } else { axis };
        (best[axis] > 0.0).then_some(Split { axis, low: self.low[axis], density: self.density[axis], bins: best[axis] })
    }
}

/// The items on one side of a plane, for each axis.
struct Side<S: Simd> {
    simd: S,
    boxes: [f32x8<S>; 3],
    counts: f32x4<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, boxes: [f32x8::load_array(simd, NO_BOX); 3], counts: f32x4::splat(simd, 0.0) }
    }

    /// Takes in a bin, and returns its new cost on each axis.
    #[inline(always)]
    fn grow(&mut self, bins: &Bins, bin: usize) -> f32x4<S> {
        let mut sizes = [self.counts; 3];
        for (axis, size) in sizes.iter_mut().enumerate() {
            self.boxes[axis] = self.boxes[axis].min(f32x8::load_array_ref(self.simd, &bins.boxes[axis][bin]));
            let (min, negated_max) = self.boxes[axis].split();
            *size = min + negated_max;
        }
        self.counts += f32x4::load_array_ref(self.simd, &bins.counts[bin]);
        // From a box in each vector to a box in each lane.
        let ((outer_xy, outer_z), (inner_xy, inner_z)) = (sizes[0].interleave(sizes[2]), sizes[1].interleave(sizes[1]));
        let ((x, y), z) = (outer_xy.interleave(inner_xy), outer_z.zip_low(inner_z));
        // A leaf costs the same however full it is, so items are counted in whole leaves. Boxes in a line have no area,
        // but their leaves still cost.
        (x * y + (x + y) * z + f32::MIN_POSITIVE) * (self.counts * (1.0 / WIDTH as f32)).ceil()
    }
}

impl Split {
    /// Puts the items that go left first, and returns how many they are. It swaps every item, so that it needs no branch.
    #[inline(always)]
    pub fn partition(&self, items: &mut [PrimRef]) -> usize {
        let mut left = 0;
        for index in 0..items.len() {
            let goes_left = (items[index].center_on(self.axis) - self.low) * self.density < self.bins;
            items.swap(index, left);
            left += usize::from(goes_left);
        }
        left
    }
}
