//! Building a tree: split top down into a binary tree, then collapse that to eight wide.
//!
//! The same passes serve a build that runs at once, on every core, and one that pauses every so often. Both give the
//! same tree.

use fearless_simd::{Level, Simd, dispatch};

use super::binned::{Bins, grow, grow_centers};
use super::collapse::{Binary, collapse};
use super::item::NO_BOX;
use super::{Item, Pace, Tree, WIDTH};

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
}

fn split_in_parallel(items: &mut [Item], depth: usize) -> Binary {
    #[cfg(feature = "parallel")]
    if items.len() > SMALL {
        let middle = dispatch!(Level::new(), simd => divide(simd, items, depth));
        let (left, right) = items.split_at_mut(middle);
        let halves = rayon::join(|| split_in_parallel(left, depth + 1), || split_in_parallel(right, depth + 1));
        return Binary::join(halves.0, halves.1);
    }
    split(Level::new(), items, depth)
}

fn split(level: Level, items: &mut [Item], depth: usize) -> Binary {
    if items.len() <= WIDTH {
        let mut bounds = NO_BOX;
        dispatch!(level, simd => grow(simd, &mut bounds, items));
        return Binary::leaf(bounds, items.len());
    }
    let middle = dispatch!(level, simd => divide(simd, items, depth));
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

/// Sorts the items into two sets that are not empty, and returns the size of the first.
#[inline(always)]
fn divide<S: Simd>(simd: S, items: &mut [Item], depth: usize) -> usize {
    let mut centers = NO_BOX;
    grow_centers(simd, &mut centers, items);
    let mut bins = Bins::new(&centers, items.len());
    bins.add(simd, items);
    match bins.best_split(simd) {
        Some(split) if depth < MAX_HEURISTIC_DEPTH => split.partition(items, 0, 0),
        _ => middle(items.len()),
    }
}

/// [`divide`], in runs.
async fn divide_paced(items: &mut [Item], depth: usize, pace: &mut Pace) -> usize {
    let (level, mut centers) = (Level::new(), NO_BOX);
    for run in pace.runs(items.len()) {
        pace.spend(run.len() / 4).await;
        dispatch!(level, simd => grow_centers(simd, &mut centers, &items[run]));
    }
    let mut bins = Box::new(Bins::new(&centers, items.len()));
    for run in pace.runs(items.len()) {
        pace.spend(run.len()).await;
        dispatch!(level, simd => bins.add(simd, &items[run]));
    }
    let Some(split) = dispatch!(level, simd => bins.best_split(simd)).filter(|_| depth < MAX_HEURISTIC_DEPTH) else {
        return middle(items.len());
    };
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
