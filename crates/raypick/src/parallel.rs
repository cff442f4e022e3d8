//! Work on every core, or on one without the `parallel` feature.

use crate::bvh::large_vec;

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
        results.par_extend((0..len).into_par_iter().with_min_len(grain).map(f));
        return results;
    }
    let _ = grain;
    results.extend((0..len).map(f));
    results
}
