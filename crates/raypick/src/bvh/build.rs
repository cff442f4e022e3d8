//! Building a tree: split top down into a binary tree, then collapse that to eight wide.
//!
//! The same passes serve a build that runs at once, on every core, and one that pauses every so often. Both give the
//! same tree.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};

use super::binned::{Split, bounds_of, choose_split};
use super::collapse::{Binary, collapse};
use super::{Item, Pace, Tree, WIDTH, large_vec};
use crate::parallel;

/// Below this depth sets are halved as they lie, since the heuristic alone can peel off one item a level.
const MAX_HEURISTIC_DEPTH: usize = 40;
/// No tree is deeper: halving takes any number of items to a leaf within 32 levels.
pub(super) const MAX_DEPTH: usize = MAX_HEURISTIC_DEPTH + 32;

/// A set this small is built without a pause, and on one core.
const SMALL: usize = 2048;

impl Tree {
    /// Builds the tree now, on every core.
    pub fn build(mut items: Vec<Item>) -> Self {
        let binary = split_in_parallel(&mut items, 0);
        Pace::run(async |pace| collapse(binary, &items, pace).await)
    }

    /// Builds the tree on one thread, pausing as `pace` asks.
    pub async fn build_paced(mut items: Vec<Item>, pace: &mut Pace) -> Self {
        let binary = split_paced(&mut items, 0, pace).await;
        collapse(binary, &items, pace).await
    }

    /// [`build`](Self::build), over those of `len` things that have a box.
    pub fn over(len: usize, item: impl Fn(usize) -> Option<Item> + Sync) -> Self {
        let any_missing = AtomicBool::new(false);
        let mut items = parallel::tabulate(len, SMALL, |index| {
            item(index).unwrap_or_else(|| {
                any_missing.store(true, Relaxed);
                Item::new([0.0; 3], [0.0; 3], u32::MAX)
            })
        });
        if any_missing.into_inner() {
            items.retain(|item| item.id() != u32::MAX);
        }
        Self::build(items)
    }

    /// [`build_paced`](Self::build_paced), over those of `len` things that have a box.
    pub async fn over_paced(len: usize, item: impl Fn(usize) -> Option<Item>) -> Self {
        let (mut pace, mut items) = (Pace::default(), large_vec(len));
        for run in pace.runs(len) {
            pace.spend(2 * run.len()).await;
            items.extend(run.filter_map(&item));
        }
        Self::build_paced(items, &mut pace).await
    }
}

fn split_in_parallel(items: &mut [Item], depth: usize) -> Binary {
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

fn split(level: Level, items: &mut [Item], depth: usize) -> Binary {
    if items.len() <= WIDTH {
        return Binary::leaf(dispatch!(level, simd => bounds_of(simd, items)), items.len());
    }
    let middle = divide(level, items, depth);
    let (left, right) = items.split_at_mut(middle);
    Binary::join(split(level, left, depth + 1), split(level, right, depth + 1))
}

async fn split_paced(items: &mut [Item], depth: usize, pace: &mut Pace) -> Binary {
    if items.len() <= SMALL {
        pace.spend(items.len() * 16).await;
        return split(Level::new(), items, depth);
    }
    let middle = divide_paced(items, depth, pace).await;
    let (left, right) = items.split_at_mut(middle);
    let left = Box::pin(split_paced(left, depth + 1, pace)).await;
    Binary::join(left, Box::pin(split_paced(right, depth + 1, pace)).await)
}

fn split_for(level: Level, items: &[Item], depth: usize) -> Option<Split> {
    if depth < MAX_HEURISTIC_DEPTH { dispatch!(level, simd => choose_split(simd, items)) } else { None }
}

/// Sorts the items into two sets that are not empty, and returns the size of the first.
fn divide(level: Level, items: &mut [Item], depth: usize) -> usize {
    match split_for(level, items, depth) {
        Some(split) => dispatch!(level, _simd => split.partition(items, 0, 0)),
        None => middle(items.len()),
    }
}

/// [`divide`], in runs.
async fn divide_paced(items: &mut [Item], depth: usize, pace: &mut Pace) -> usize {
    let Some(split) = split_for(Level::new(), items, depth) else { return middle(items.len()) };
    let mut left = 0;
    for run in pace.runs(items.len()) {
        pace.spend(run.len() / 2).await;
        left = split.partition(&mut items[..run.end], left, run.start);
    }
    left
}

/// Half of `len`, in whole leaves.
fn middle(len: usize) -> usize {
    (len / 2).next_multiple_of(WIDTH)
}
