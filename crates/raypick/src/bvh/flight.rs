//! The traversal of many rays at once, each on a way of its own. It serves points in the same way.
//!
//! One ray waits for memory at each node, and mispredicts where it goes next. Here each ray takes one step with no branch,
//! asks for what it needs next, and joins the queue for that kind of step. By its next turn, that has arrived.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, i32x8, prelude::*};

use super::frontier::{DONE, LANE_BITS, keys, last_key};
use super::{Child, Lanes, LeafRef, Node, Strided, WIDTH, prefetch_bytes};

/// The rays in flight. Each has a *seat*, which is a number below this.
pub(crate) const FLIGHT: usize = 64;

/// A set of seats.
#[derive(Clone, Copy)]
pub(crate) struct Queue(u64);

impl Queue {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn push_if(&mut self, seat: usize, joins: bool) {
        self.0 |= u64::from(joins) << seat;
    }

    /// Its seats, which leave it empty.
    #[inline(always)]
    pub fn drain(&mut self) -> Self {
        std::mem::replace(self, Self::EMPTY)
    }
}

impl Iterator for Queue {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let seat = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % FLIGHT)?;
        self.0 &= self.0 - 1;
        Some(seat)
    }
}

/// One ray's way through one tree.
#[derive(Clone, Copy)]
struct Walk<'t> {
    bound: f32,
    nodes: &'t [Node],
    leaves: Strided,
    /// The packed child that it stands at.
    child: u32,
    /// The place of the top of its stack.
    top: usize,
}

/// The children of one node that wait for their turn, with their keys.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Waiting {
    keys: [i32; WIDTH],
    children: [u32; WIDTH],
}

/// The bottom of each stack, which is before every bound and leads to the end.
const BOTTOM: Waiting =
    Waiting { keys: [i32::MIN, i32::MIN + 1, DONE, DONE, DONE, DONE, DONE, DONE], children: [Node::NO_CHILD; WIDTH] };

/// Its methods must be inlined into a `dispatch!`.
pub(crate) struct Flight<'t> {
    walks: [Walk<'t>; FLIGHT],
    /// The stacks of all the seats, a level at a time.
    stacks: Vec<Waiting>,
    at_nodes: Queue,
    /// Those that are done with their node or leaf.
    moving: Queue,
    /// Those that wait at a leaf, until they are [resumed](Self::resume); and those that have come to their end.
    pub at_leaves: Queue,
    pub landed: Queue,
}

impl<'t> Flight<'t> {
    pub fn new() -> Self {
        let walk = Walk { bound: 0.0, nodes: &[], leaves: Strided::of::<u8>(&[]), child: 0, top: 0 };
        let empty = Queue::EMPTY;
        Self {
            walks: [walk; FLIGHT],
            stacks: vec![BOTTOM; 8 * FLIGHT],
            at_nodes: empty,
            moving: empty,
            at_leaves: empty,
            landed: empty,
        }
    }

    /// Puts a ray at the root of a tree, which must have one. `leaves` is what will be read of those.
    #[inline(always)]
    pub fn start(&mut self, seat: usize, bound: f32, nodes: &'t [Node], leaves: Strided) {
        self.walks[seat] = Walk { bound, nodes, leaves, child: 0, top: seat };
        self.stacks[seat].keys = BOTTOM.keys;
        self.at_nodes.push_if(seat, true);
        prefetch_bytes(nodes.as_ptr().cast(), size_of::<Node>());
    }

    /// Takes each ray that stands at a node, or has been resumed, one step further. `test` is given its seat, its node and
    /// its bound.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, test: impl Fn(usize, &Node, f32) -> Lanes) {
        let (tested, mut highest) = (self.at_nodes.drain(), 0);
        let (walks, stacks) = (&mut self.walks, &mut self.stacks[..]);
        for seat in tested {
            let walk = &mut walks[seat];
            let (node, above) = (&walk.nodes[walk.child as usize], walk.top + FLIGHT);
            let lanes = test(seat, node, walk.bound);
            stacks[above] = Waiting { keys: keys(simd, &lanes).to_array(), children: node.children };
            (walk.top, highest) = (select_unpredictable(lanes.mask != 0, above, walk.top), highest.max(above));
        }
        // Each goes on to the nearest child of its latest node that has one left.
        let (moving, mut leaves, mut landed) = (Queue(tested.0 | self.moving.drain().0), Queue::EMPTY, Queue::EMPTY);
        for seat in moving {
            let walk = &mut walks[seat];
            let waiting = &mut stacks[walk.top];
            let keys = i32x8::load_array_ref(simd, &waiting.keys);
            let least = keys.reduce_min();
            let is_last = (keys.simd_eq(DONE).to_bitmask() as u8).count_ones() == WIDTH as u32 - 1;
            let lane = (least & LANE_BITS) as usize;
            let child = waiting.children[lane];
            (waiting.keys[lane], walk.top, walk.child) = (DONE, walk.top - FLIGHT * usize::from(is_last), child);

            let (is_leaf, has_landed) = (Child::is_leaf(child), child == Node::NO_CHILD);
            // An address that nothing is mapped to is slow to prefetch, so one that has landed asks for the first leaf.
            let leaf = walk.leaves.at(select_unpredictable(has_landed, 0, LeafRef::index_in(child)));
            prefetch_bytes(
                select_unpredictable(is_leaf, leaf, Strided::of(walk.nodes).at(child as usize)),
                size_of::<Node>() + 64,
            );
            leaves.push_if(seat, is_leaf);
            landed.push_if(seat, has_landed);
        }
        self.at_nodes = Queue(moving.0 & !leaves.0);
        self.at_leaves.0 |= leaves.0 & !landed.0;
        self.landed.0 |= landed.0;
        if highest + FLIGHT >= self.stacks.len() {
            self.stacks.resize(self.stacks.len() + 4 * FLIGHT, BOTTOM);
        }
    }

    /// The leaf that a ray waits at.
    #[inline(always)]
    pub fn leaf(&self, seat: usize) -> LeafRef {
        LeafRef::from_bits(self.walks[seat].child)
    }

    #[inline(always)]
    pub fn bound(&self, seat: usize) -> f32 {
        self.walks[seat].bound
    }

    /// Drops all that costs more than a bound from the way of a ray that waits at a leaf.
    #[inline(always)]
    pub fn tighten<S: Simd>(&mut self, simd: S, seat: usize, bound: f32) {
        let (walk, last, mut kept) = (&mut self.walks[seat], last_key(bound), seat);
        for place in (seat + FLIGHT..=walk.top).step_by(FLIGHT) {
            let Waiting { keys, children } = self.stacks[place];
            let keys = i32x8::load_array(simd, keys);
            let stays = keys.simd_le(last);
            self.stacks[kept + FLIGHT] =
                Waiting { keys: stays.select(keys, i32x8::splat(simd, DONE)).to_array(), children };
            kept += FLIGHT * usize::from(stays.any_true());
        }
        (walk.bound, walk.top) = (bound, kept);
    }

    /// Sends a ray on from its leaf.
    #[inline(always)]
    pub fn resume(&mut self, seat: usize) {
        self.moving.push_if(seat, true);
    }
}

/// Gives the seats of a flight to so many queries in turn.
pub(crate) struct Boarding {
    waiting: std::ops::Range<usize>,
    free: Queue,
    /// The number of the query in each seat.
    pub numbers: [usize; FLIGHT],
}

impl Boarding {
    pub fn new(count: usize) -> Self {
        Self { waiting: 0..count, free: Queue::FULL, numbers: [0; FLIGHT] }
    }

    /// Frees the seats of those that have landed, and offers each free one to `start`, with a query's number, until it says that
    /// the query has taken it. Returns whether any is in flight.
    #[inline(always)]
    pub fn refill(&mut self, landed: Queue, mut start: impl FnMut(usize, usize) -> bool) -> bool {
        self.free.0 |= landed.0;
        while let Some(seat) = { self.free }.next()
            && let Some(number) = self.waiting.next()
        {
            self.numbers[seat] = number;
            if start(seat, number) {
                self.free.next();
            }
        }
        self.free.0 != Queue::FULL.0
    }
}
