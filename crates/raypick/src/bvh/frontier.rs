//! The boxes that have passed a traversal's test, and wait for their turn.
//!
//! Nothing is sorted. A node's children wait together, since the bound has mostly ruled them all out by their turn.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use super::build::MAX_DEPTH;
use super::{Lanes, WIDTH};

/// Which of the waiting boxes goes next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// The cheapest child of the latest node. That suits a ray, whose boxes come one behind another.
    DepthFirst,
    /// The cheapest of all, which takes longer to find. That suits a point, which has boxes on every side.
    BestFirst,
}

/// Once the children of this many nodes wait, a traversal goes depth first, so that it needs only so much room.
const BREADTH: usize = 32;

/// The key of a lane that does not wait.
pub(super) const DONE: i32 = i32::MAX;

pub(super) const LANE_BITS: i32 = WIDTH as i32 - 1;

/// Turns the bits of a cost into an integer of the same order, and back.
#[inline(always)]
fn flipped(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// A cost, a little rounded down, as an integer whose last bits are free for a lane.
#[inline(always)]
fn key(cost: f32) -> i32 {
    flipped(cost.to_bits() as i32) & !LANE_BITS
}

/// The greatest key of a box that costs no more than `bound`.
#[inline(always)]
pub(super) fn last_key(bound: f32) -> i32 {
    // Adding zero turns -0 into 0.
    key(bound + 0.0) | LANE_BITS
}

/// The [`key`] of each box that has passed, with its lane.
#[inline(always)]
pub(super) fn keys<S: Simd>(simd: S, lanes: &Lanes) -> i32x8<S> {
    let bits: i32x8<S> = f32x8::load_array_ref(simd, &lanes.costs).bitcast();
    let keys = (bits ^ (bits >> 31 & i32::MAX)) & !LANE_BITS | i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    mask32x8::from_bitmask(simd, lanes.mask.into()).select(keys, i32x8::splat(simd, DONE))
}

/// Some children of one node.
#[derive(Clone, Copy)]
pub(super) struct Siblings<S: Simd> {
    /// The [`key`] of each with its lane, and the least of those.
    keys: i32x8<S>,
    least: i32,
    pub children: [u32; WIDTH],
}

impl<S: Simd> Siblings<S> {
    #[inline(always)]
    pub fn new(simd: S, children: [u32; WIDTH], lanes: &Lanes) -> Self {
        let keys = keys(simd, lanes);
        Self { keys, least: keys.reduce_min(), children }
    }

    #[inline(always)]
    pub fn only(simd: S, child: u32, cost: f32) -> Self {
        Self { keys: i32x8::splat(simd, DONE), least: key(cost), children: [child; WIDTH] }
    }

    #[inline(always)]
    pub fn cheapest_lane(&self) -> usize {
        (self.least & LANE_BITS) as usize
    }

    #[inline(always)]
    pub fn cheapest(&self) -> u32 {
        self.children[self.cheapest_lane()]
    }

    /// Removes the cheapest, and returns it with its cost.
    #[inline(always)]
    pub fn take(&mut self) -> (u32, f32) {
        let taken = (self.cheapest(), f32::from_bits(flipped(self.least & !LANE_BITS) as u32));
        self.keys = self.keys.simd_eq(self.least).select(i32x8::splat(self.keys.simd, DONE), self.keys);
        self.least = self.keys.reduce_min();
        taken
    }
}

pub(super) struct Frontier<S: Simd>(ArrayVec<Siblings<S>, { BREADTH + MAX_DEPTH + 2 }>);

impl<S: Simd> Frontier<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, siblings: Siblings<S>) {
        self.0.push(siblings);
    }

    /// Whether something else should go before a leaf of this cost.
    #[inline(always)]
    pub fn has_cheaper(&self, order: Order, cost: f32) -> bool {
        order == Order::BestFirst && self.0.len() < BREADTH && self.cheapest().0 < key(cost)
    }

    /// The least key, and whose it is.
    #[inline(always)]
    fn cheapest(&self) -> (i32, usize) {
        let both =
            self.0.iter().zip(0..).fold(i64::MAX, |least, (it, place)| least.min(i64::from(it.least) << 32 | place));
        ((both >> 32) as i32, both as u32 as usize)
    }

    /// The next child that costs no more than `bound`, with its cost; and one that is likely to follow it.
    #[inline(always)]
    pub fn take(&mut self, order: Order, bound: f32) -> Option<((u32, f32), u32)> {
        let last_key = last_key(bound);
        let place = if order == Order::BestFirst && self.0.len() <= BREADTH {
            let (least, place) = self.cheapest();
            if least > last_key {
                self.0.clear();
                return None;
            }
            place
        } else {
            while self.0.last()?.least > last_key {
                self.0.pop();
            }
            self.0.len() - 1
        };
        let siblings = &mut self.0[place];
        let (taken, has_more) = (siblings.take(), siblings.least <= last_key);
        let next = select_unpredictable(has_more, siblings.cheapest(), taken.0);
        if order == Order::BestFirst && !has_more {
            self.0.swap_remove(place);
        }
        Some((taken, next))
    }
}
