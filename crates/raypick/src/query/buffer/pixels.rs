//! A depth buffer whose depths are intervals, so that it knows when it cannot tell which of two fragments wins.

use fearless_simd::{Simd, f32x16, prelude::*};

/// Rows are read this many pixels at a time, and the buffers are longer by as much.
pub(super) const RUN: usize = 16;

/// What is drawn at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::query) struct Winner {
    pub slot: u32,
    /// [`NONE`] on a shape or a cap.
    pub primitive: u32,
}

/// No object, or no primitive.
pub(super) const NONE: u32 = u32::MAX;

impl Winner {
    pub fn number(self) -> Option<u32> {
        (self.primitive != NONE).then_some(self.primitive)
    }
}

/// Something that may win a pixel, from no nearer than a depth.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub pixel: u32,
    pub near: f32,
    pub fragment: Winner,
}

/// Its vectors are empty until something is drawn.
#[derive(Default)]
pub(super) struct Pixels {
    /// The leader's depth lies between these, with room for all that could tie with it. So nothing behind `far` can win.
    pub near: Vec<f32>,
    pub far: Vec<f32>,
    pub slots: Vec<u32>,
    pub primitives: Vec<u32>,
    /// Fragments that did not clearly lose when they came.
    pub rivals: Vec<Rival>,
}

impl Pixels {
    #[inline]
    pub fn allocate(&mut self, count: usize) {
        if self.far.is_empty() {
            (self.near, self.far) = (vec![f32::INFINITY; count + RUN], vec![f32::INFINITY; count + RUN]);
            (self.slots, self.primitives) = (vec![NONE; count + RUN], vec![NONE; count + RUN]);
        }
    }

    #[inline]
    pub fn winner(&self, pixel: usize) -> Option<Winner> {
        let slot = *self.slots.get(pixel).filter(|&&slot| slot != NONE)?;
        Some(Winner { slot, primitive: self.primitives[pixel] })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&mut self, pixel: usize, [near, far]: [f32; 2], Winner { slot, primitive }: Winner) {
        (self.near[pixel], self.far[pixel], self.slots[pixel], self.primitives[pixel]) = (near, far, slot, primitive);
    }

    pub fn clear(&mut self, pixel: usize) {
        self.set(pixel, [f32::INFINITY; 2], Winner { slot: NONE, primitive: NONE });
    }

    /// Adds a fragment that surely counts.
    #[inline(never)]
    pub fn insert(&mut self, pixel: usize, depths @ [near, far]: [f32; 2], fragment: Winner) {
        if near > self.far[pixel] {
            return;
        }
        let Some(leader) = self.winner(pixel).filter(|_| far >= self.near[pixel]) else {
            return self.set(pixel, depths, fragment);
        };
        let mut rival = Rival { pixel: pixel as u32, near, fragment };
        if far < self.far[pixel] {
            rival = Rival { near: self.near[pixel], fragment: leader, ..rival };
            self.set(pixel, depths, fragment);
        }
        self.rivals.push(rival);
    }

    /// Takes the rivals that are still in the running, in the order of their pixels.
    pub fn take_rivals(&mut self) -> Vec<Rival> {
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.retain(|rival| rival.near <= self.far[rival.pixel as usize]);
        rivals.sort_unstable_by_key(|rival| (rival.pixel, rival.fragment));
        rivals
    }

    /// Whether something at a depth could win any pixel of a rectangle, given by its first pixel and its size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_open<S: Simd>(
        &self,
        simd: S,
        stride: usize,
        first: usize,
        [width, height]: [usize; 2],
        depth: f32,
    ) -> bool {
        if self.far.is_empty() {
            return true;
        }
        for start in (0..height).map(|row| first + row * stride) {
            let mut column = 0;
            while column < width {
                let far = f32x16::from_slice(simd, &self.far[start + column..][..RUN]);
                if far.simd_ge(depth).to_bitmask() & ((1 << (width - column).min(RUN)) - 1) != 0 {
                    return true;
                }
                column += RUN;
            }
        }
        false
    }
}
