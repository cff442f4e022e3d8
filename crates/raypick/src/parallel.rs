//! Work on every core, or on one without the `parallel` feature.

use std::ops::{Range, RangeInclusive};

use crate::bvh::{filled_in_parts, large_vec};

/// Maps `items` in order, handing a core at least `grain` of them at a time.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], grain: usize, f: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    tabulate(items.len(), grain, |index| f(&items[index]))
}

/// [`map`], over `0..len`.
pub(crate) fn tabulate<U: Send>(len: usize, grain: usize, f: impl Fn(usize) -> U + Send + Sync) -> Vec<U> {
    let mut results = large_vec(len);
    #[cfg(feature = "parallel")]
    if len > grain {
        use rayon::prelude::*;
        in_pool(|| results.par_extend((0..len).into_par_iter().with_min_len(grain).map(f)));
        return results;
    }
    let _ = grain;
    results.extend((0..len).map(f));
    results
}

/// The items that each part gives, one part after another. Each must give as many as `len` says.
pub(crate) fn concat<'p, P: Sync, I: Iterator<Item: Send>>(
    parts: &'p [P],
    len: impl Fn(&P) -> usize,
    items: impl Fn(&'p P) -> I + Sync,
) -> Vec<I::Item> {
    filled_in_parts(&parts.iter().map(len).collect::<Vec<_>>(), |blanks| {
        #[cfg(feature = "parallel")]
        if parts.len() > 1 {
            use rayon::prelude::*;
            return in_pool(|| blanks.into_par_iter().zip(parts).for_each(|(blank, part)| blank.fill(items(part))));
        }
        blanks.into_iter().zip(parts).for_each(|(blank, part)| blank.fill(items(part)));
    })
}

/// Has `answer` fill in the answers to each run of `count` queries, in any order. Runs are as long as `lens` allows and as keeps
/// every core busy, and a multiple of the shortest.
pub(crate) fn in_runs<T: Send>(
    count: usize,
    lens: RangeInclusive<usize>,
    answer: impl Fn(Range<usize>, &mut [Option<T>]) + Sync,
) -> Vec<T> {
    let (shortest, longest) = lens.into_inner();
    let len = (count / (4 * threads())).next_multiple_of(shortest).clamp(shortest, longest);
    let runs: Vec<_> = (0..count).step_by(len).map(|first| first..count.min(first + len)).collect();
    concat(&runs, Range::len, |run| {
        let mut answers: Vec<_> = run.clone().map(|_| None).collect();
        answer(run.clone(), &mut answers);
        answers.into_iter().flatten()
    })
}

/// How many threads share such work.
pub(crate) fn threads() -> usize {
    #[cfg(feature = "parallel")]
    return in_pool(rayon::current_num_threads);
    #[cfg(not(feature = "parallel"))]
    1
}

/// Runs work that uses rayon: in the caller's pool or the global one, or in a new one in a forked child, where the
/// global pool has no threads.
#[cfg(feature = "parallel")]
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    use crate::process::PerProcess;
    static POOL: PerProcess<Option<rayon::ThreadPool>> = PerProcess::new();
    let start = || rayon::ThreadPoolBuilder::new().build().expect("a forked child can start threads");
    match POOL.get_or_init(|is_forked| is_forked.then(start)) {
        Some(pool) if rayon::current_thread_index().is_none() => pool.install(work),
        _ => work(),
    }
}
