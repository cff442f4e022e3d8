//! How far the scene's lines, points and sprites are drawn beyond their boxes. A search for them widens by that much.

use std::collections::BTreeMap;

use crate::geometry::{Geometry, ScreenPadding};

#[derive(Default)]
pub(crate) struct Paddings {
    /// How many objects have each size, in pixels and in world units. The bits of a size sort as the size does.
    sizes: [BTreeMap<u64, usize>; 2],
    billboards: usize,
    strokes: usize,
}

impl Paddings {
    /// Whether the scene has no lines, points or sprites.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.sizes[0].is_empty()
    }

    pub fn has_strokes(&self) -> bool {
        self.strokes > 0
    }

    /// How many objects are lines or points.
    pub fn strokes(&self) -> usize {
        self.strokes
    }

    pub fn has_billboards(&self) -> bool {
        self.billboards > 0
    }

    pub fn widest(&self) -> ScreenPadding {
        let largest = |sizes: &BTreeMap<u64, usize>| sizes.keys().next_back().map_or(0.0, |&bits| f64::from_bits(bits));
        ScreenPadding { pixels: largest(&self.sizes[0]), world: largest(&self.sizes[1]) }
    }

    /// Counts an object in, with a `change` of 1, or out, with -1.
    pub(super) fn count(&mut self, geometry: &Geometry, change: isize) {
        let Some(ScreenPadding { pixels, world }) = geometry.form().padding() else { return };
        for (sizes, size) in self.sizes.iter_mut().zip([pixels, world]) {
            let count = sizes.remove(&size.abs().to_bits()).unwrap_or(0).wrapping_add_signed(change);
            sizes.extend((count > 0).then_some((size.abs().to_bits(), count)));
        }
        let count = if geometry.form().is_strokes() { &mut self.strokes } else { &mut self.billboards };
        *count = count.wrapping_add_signed(change);
    }
}
