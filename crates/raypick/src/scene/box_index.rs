//! Boxes that change: a tree for those that stand still, and a log, scanned with SIMD, for those that have moved.
//!
//! An edit writes one lane of the log, and that overrides whatever the tree holds for the object. Once scans of the log
//! have cost more than edits would waste, a new tree takes the log in. No query or edit waits for that.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::generation::{Generation, Snapshot};
use super::placement::Bounds;
use crate::bvh::{
    AnyNodeTest, Child, Indexing, Node, Nodes, Overlap, SCANS_TO_EARN, Strided, TimeSlice, WIDTH, prefetch,
};

/// How to traverse an index. None of it changes what is found; the last two are those of [`Nodes`].
#[derive(Clone, Copy)]
pub(super) struct Hints {
    pub indexing: Indexing,
    pub leaves: (Strided, Option<Strided>),
    pub wants_all: bool,
}

/// A log of this many nodes is quicker to scan than any tree.
const SHORT_LOG: usize = 4;

/// An edit cancels the scanning of this many boxes, so that a scene in which most things move earns no tree.
const EDIT_COST: usize = 2;

const LANES: u64 = WIDTH as u64;

#[derive(Default)]
pub(super) struct BoxIndex {
    /// The generation that the last edit saw. Newer ones hang from it.
    generation: Arc<Generation>,
    /// Boxes with their slots as children; an empty box for an object that is gone. Places in the log are counted from
    /// the first that was ever written, and `log[0]` starts at the generation's `log_start`.
    log: Vec<Node>,
    log_end: u64,
    /// A build has copied the log up to here, so an edit must not overwrite it.
    frozen: AtomicU64,
    /// For each slot, one more than its latest place in the log.
    places: Vec<u64>,
    /// The objects that no box can hold.
    endless: BTreeSet<u32>,
}

/// The newest tree, and the part of the log that it does not reflect.
pub(super) struct View<'a> {
    generation: &'a Generation,
    pub log: &'a [Node],
    places: &'a [u64],
}

impl<'a> View<'a> {
    pub fn tree(&self) -> &'a [Node] {
        &self.generation.settled.nodes
    }

    /// Whether the tree's box for a slot still counts. The log overrides it.
    #[inline]
    pub fn is_in_tree(&self, slot: usize) -> bool {
        self.log.is_empty() || self.places[slot] <= self.generation.log_start
    }
}

impl BoxIndex {
    /// Gives a slot a box, or takes it out.
    #[inline(always)]
    pub fn write(&mut self, slot: u32, bounds: Bounds) {
        if matches!(bounds, Bounds::Nowhere) && self.places.get(slot as usize).is_none_or(|&after| after == 0) {
            return;
        }
        if self.generation.next.get().is_some() {
            self.adopt_newest();
        }
        self.generation.next.forgive(EDIT_COST);
        let place = match self.places.get(slot as usize) {
            Some(&after) if after > *self.frozen.get_mut() => after - 1,
            _ => self.append(slot),
        };
        debug_assert!(place >= *self.frozen.get_mut(), "an edit overwrites a box that a build has copied");
        debug_assert!(place < self.log_end && self.places[slot as usize] == place + 1, "the log has lost a slot");
        debug_assert_eq!(self.generation.log_start / LANES + self.log.len() as u64, self.log_end.div_ceil(LANES));
        let place = place - self.generation.log_start;
        let (node, lane) = (&mut self.log[(place / LANES) as usize], (place % LANES) as usize);
        match bounds {
            Bounds::Within(min, max) => node.set_padded(lane, min, max, Child::single(slot)),
            Bounds::Nowhere | Bounds::Anywhere => blank(node, lane, slot),
        }
        if matches!(bounds, Bounds::Anywhere) {
            self.endless.insert(slot);
        } else if !self.endless.is_empty() {
            self.endless.remove(&slot);
        }
    }

    /// Starts loading what an edit of a slot reads first.
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.places, slot as usize);
    }

    /// A new place in the log, for an object that has none which an edit may overwrite.
    fn append(&mut self, slot: u32) -> u64 {
        let (start, frozen) = (self.generation.log_start, *self.frozen.get_mut());
        if self.places.len() <= slot as usize {
            self.places.resize(slot as usize + 1, 0);
        }
        let after = &mut self.places[slot as usize];
        if let Some(old) = after.checked_sub(start + 1) {
            blank(&mut self.log[(old / LANES) as usize], (old % LANES) as usize, slot);
        }
        let place = self.log_end.max(frozen);
        if place.is_multiple_of(LANES) {
            self.log.push(Node::EMPTY);
        }
        (self.log_end, *after) = (place + 1, place + 1);
        place
    }

    #[cold]
    fn adopt_newest(&mut self) {
        while let Some(next) = self.generation.next.get().cloned() {
            self.log.drain(..((next.log_start - self.generation.log_start) / LANES) as usize);
            self.generation = next;
        }
        self.log.shrink_to(2 * self.log.len());
    }

    /// Whether no object was ever put here.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        let mut generation = &*self.generation;
        while let Some(next) = generation.next.get() {
            generation = next;
        }
        let log = &self.log[((generation.log_start - self.generation.log_start) / LANES) as usize..];
        View { generation, log, places: &self.places }
    }

    /// Visits each slot whose box the test passes, cheapest first in the tree and then in the log. `visit` returns the new
    /// limit, and so does this. `leaves` is what `visit` will read.
    pub fn traverse(
        &self,
        test: &dyn AnyNodeTest,
        mut limit: f64,
        Hints { indexing, leaves, wants_all }: Hints,
        visit: &mut dyn FnMut(u32, Overlap, f64) -> f64,
    ) -> f64 {
        let view @ View { generation, log, .. } = &self.view();
        let mut bound = test.bound_for(limit);
        for (nodes, is_log) in [(view.tree(), false), (log, true)] {
            test.traverse(
                Nodes { nodes, leaves, inside: leaves.0, last_root: is_log.then_some(0), wants_all },
                bound,
                &mut |leaf, cost| {
                    if is_log || view.is_in_tree(leaf.index()) {
                        let new = visit(leaf.index() as u32, Overlap::of(cost), limit);
                        if new < limit {
                            (limit, bound) = (new, test.bound_for(new));
                        }
                    }
                    bound
                },
            );
        }
        if log.len() > SHORT_LOG {
            let size = (log.len() + generation.settled.blocks().len()) * WIDTH;
            generation.next.note_scan(indexing, log.len() * WIDTH, SCANS_TO_EARN * size, || {
                let snapshot = self.snapshot(view);
                async move { snapshot.build(&mut TimeSlice::default()).await }
            });
        }
        limit
    }

    /// The slots that no box can hold.
    pub fn endless(&self) -> impl Iterator<Item = u32> {
        self.endless.iter().copied()
    }

    /// Whether this many more scans would cost more than a tree.
    pub fn is_worth_preparing(&self, scans: usize) -> bool {
        /// A box takes about as long to put in a tree as to scan this often.
        const BUILD_COST: usize = 128;
        let View { generation, log, .. } = self.view();
        scans.saturating_mul(log.len()) > BUILD_COST * (log.len() + generation.settled.blocks().len())
    }

    /// Takes the log into the tree now.
    pub fn prepare(&self) {
        // A build that was already under way may finish first, with less of the log in it.
        loop {
            let view = self.view();
            if view.log.len() <= SHORT_LOG {
                return;
            }
            view.generation.next.get_or_build(|| TimeSlice::run(async |time| self.snapshot(&view).build(time).await));
        }
    }

    fn snapshot(&self, view: &View) -> Snapshot {
        let log_end = self.log_end.next_multiple_of(LANES);
        self.frozen.fetch_max(log_end, Relaxed);
        Snapshot { settled: view.generation.settled.clone(), log: view.log.to_vec(), log_end, slots: self.places.len() }
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        let settled = &self.view().generation.settled;
        (self.log.capacity() + settled.nodes.capacity()) * size_of::<Node>() + self.places.capacity() * size_of::<u64>()
    }
}

fn blank(node: &mut Node, lane: usize, slot: u32) {
    node.copy_lane(lane, &Node::EMPTY, 0);
    node.children[lane] = Child::single(slot);
}
