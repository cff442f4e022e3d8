//! Many short lists in one array.

use std::ops::Range;

use crate::bvh::prefetch;

/// Adds a list, and returns its place.
pub(super) fn append<T: Copy>(pool: &mut Vec<T>, list: &[T]) -> Range<u32> {
    let start = pool.len() as u32;
    pool.extend_from_slice(list);
    start..pool.len() as u32
}

/// The list at a place.
#[inline(always)]
pub(super) fn slice<'a, T>(pool: &'a [T], place: &Range<u32>) -> &'a [T] {
    &pool[place.start as usize..place.end as usize]
}

/// Starts loading a list into the cache. A pick comes once a frame, and finds little of the rig there.
#[inline(always)]
pub(super) fn prefetch_all<T>(list: &[T]) {
    for index in (0..list.len()).step_by((64 / size_of::<T>()).max(1)) {
        prefetch(list, index);
    }
    prefetch(list, list.len().saturating_sub(1));
}
