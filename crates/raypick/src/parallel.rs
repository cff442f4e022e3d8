//! Work on every core, or on one without the `parallel` feature.

/// Maps `items` in order, handing a core at least `grain` of them at a time.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], grain: usize, f: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(feature = "parallel")]
    if items.len() > grain {
        use rayon::prelude::*;
        return items.par_iter().with_min_len(grain).map(f).collect();
    }
    let _ = grain;
    items.iter().map(f).collect()
}
