//! Building a tree: split top down into a binary tree, then collapse that to eight wide.
//!
//! The same passes serve a build that runs at once, on every core, and one that pauses every so often. Both give the
//! same tree.

mod binned;
mod collapse;
mod prim_ref;
mod time_slice;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};

use self::binned::{Split, bounds_of, choose_split};
use self::collapse::{Binary, collapse};
pub(crate) use self::prim_ref::PrimRef;
pub(crate) use self::time_slice::TimeSlice;
pub(super) use self::time_slice::{SLICE, poll};
use super::{Bvh8, WIDTH, large_vec};
use crate::parallel;

/// Below this depth sets are halved as they lie, since the heuristic alone can peel off one item a level.
const MAX_HEURISTIC_DEPTH: usize = 40;
/// No tree is deeper: halving takes any number of items to a leaf within 32 levels.
pub(super) const MAX_DEPTH: usize = MAX_HEURISTIC_DEPTH + 32;

/// A set this small is built without a pause, and on one core.
const SMALL: usize = 2048;

impl Bvh8 {
    /// Builds the tree now, on every core.
    pub fn build(mut items: Vec<PrimRef>) -> Self {
        let binary = split_in_parallel(&mut items, 0);
        TimeSlice::run(async |time| collapse(binary, &items, time).await)
    }

    /// Builds the tree on one thread, pausing as `time` asks.
    pub async fn build_sliced(mut items: Vec<PrimRef>, time: &mut TimeSlice) -> Self {
        let binary = split_sliced(&mut items, 0, time).await;
        collapse(binary, &items, time).await
    }

    /// [`build`](Self::build), over those of `len` things that have a box.
    pub fn over(len: usize, item: impl Fn(usize) -> Option<PrimRef> + Sync) -> Self {
        let any_missing = AtomicBool::new(false);
        let mut items = parallel::tabulate(len, SMALL, |index| {
            item(index).unwrap_or_else(|| {
                any_missing.store(true, Relaxed);
                PrimRef::new([0.0; 3], [0.0; 3], u32::MAX)
            })
        });
        if any_missing.into_inner() {
            items.retain(|item| item.id() != u32::MAX);
        }
        Self::build(items)
    }

    /// [`build_sliced`](Self::build_sliced), over those of `len` things that have a box.
    pub async fn over_sliced(len: usize, item: impl Fn(usize) -> Option<PrimRef>) -> Self {
        let (mut time, mut items) = (TimeSlice::default(), large_vec(len));
        for run in time.runs(len) {
            time.spend(2 * run.len()).await;
            items.extend(run.filter_map(&item));
        }
        Self::build_sliced(items, &mut time).await
    }
}

fn split_in_parallel(items: &mut [PrimRef], depth: usize) -> Binary {
    #[cfg(feature = "parallel")]
    if items.len() > SMALL {
        let middle = divide(Level::new(), items, depth);
        let (left, right) = items.split_at_mut(middle);
        let both = || rayon::join(|| split_in_parallel(left, depth + 1), || split_in_parallel(right, depth + 1));
        let halves = parallel::in_pool(both);
        return Binary::join(halves.0, halves.1);
    }
    split(Level::new(), items, depth)
}

fn split(level: Level, items: &mut [PrimRef], depth: usize) -> Binary {
    if items.len() <= WIDTH {
        return Binary::leaf(dispatch!(level, simd => bounds_of(simd, items)), items.len());
    }
    let middle = divide(level, items, depth);
    let (left, right) = items.split_at_mut(middle);
    Binary::join(split(level, left, depth + 1), split(level, right, depth + 1))
}

async fn split_sliced(items: &mut [PrimRef], depth: usize, time: &mut TimeSlice) -> Binary {
    if items.len() <= SMALL {
        time.spend(items.len() * 16).await;
        return split(Level::new(), items, depth);
    }
    let middle = divide_sliced(items, depth, time).await;
    let (left, right) = items.split_at_mut(middle);
    let left = Box::pin(split_sliced(left, depth + 1, time)).await;
    Binary::join(left, Box::pin(split_sliced(right, depth + 1, time)).await)
}

fn split_for(level: Level, items: &[PrimRef], depth: usize) -> Option<Split> {
    if depth < MAX_HEURISTIC_DEPTH { dispatch!(level, simd => choose_split(simd, items)) } else { None }
}

/// Sorts the items into two sets that are not empty, and returns the size of the first.
fn divide(level: Level, items: &mut [PrimRef], depth: usize) -> usize {
    match split_for(level, items, depth) {
        Some(split) => dispatch!(level, _simd => split.partition(items, 0, 0)),
        None => middle(items.len()),
    }
}

/// [`divide`], in runs.
async fn divide_sliced(items: &mut [PrimRef], depth: usize, time: &mut TimeSlice) -> usize {
    let Some(split) = split_for(Level::new(), items, depth) else { return middle(items.len()) };
    let mut left = 0;
    for run in time.runs(items.len()) {
        time.spend(run.len() / 2).await;
        left = split.partition(&mut items[..run.end], left, run.start);
    }
    left
}

/// Half of `len`, in whole leaves.
fn middle(len: usize) -> usize {
    (len / 2).next_multiple_of(WIDTH)
}
