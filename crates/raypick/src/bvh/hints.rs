//! Hints to the memory system, and vectors that several cores fill. This is the library's only `unsafe` code.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Where `items[index]` is, or would be.
#[inline(always)]
fn address_of<T>(items: &[T], index: usize) -> *const u8 {
    items.as_ptr().wrapping_add(index).cast()
}

/// Starts loading `items[index]` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_bytes(address_of(items, index), size_of::<T>());
}

/// Starts loading `bytes` bytes into the cache. Any address will do.
#[inline(always)]
pub(crate) fn prefetch_bytes(start: *const u8, bytes: usize) {
    for line in 0..bytes.div_ceil(64) {
        prefetch_line(start.wrapping_add(64 * line));
    }
}

/// For a pass through a long array, which has come to `part`: starts loading as much again, a page further on. The
/// processor's own prefetching stops at the end of each page.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(part: &[T]) {
    prefetch_bytes(address_of(part, 0).wrapping_add(4096), size_of_val(part));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor reads, whatever its address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(_address: *const u8) {}

/// An empty vector with room for `capacity` items, on huge pages where the system has them. They take far fewer faults
/// to fill, and far fewer address translations to walk.
pub(crate) fn large_vec<T>(capacity: usize) -> Vec<T> {
    let mut items = Vec::<T>::with_capacity(capacity);
    advise_huge_pages(items.spare_capacity_mut());
    items
}

/// A copy in a [`large_vec`].
pub(crate) fn copy_large<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = large_vec(items.len());
    copy.extend_from_slice(items);
    copy
}

/// Adds an item to a vector that stays on huge pages as it grows.
#[inline]
pub(crate) fn push_large<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        let mut grown = large_vec((2 * items.len()).max(1));
        grown.append(items);
        *items = grown;
    }
    items.push(item);
}

/// A part of a vector that has no items yet.
pub(crate) struct Blank<'v, T> {
    places: &'v mut [MaybeUninit<T>],
    /// How many places of the whole vector have been filled.
    filled: &'v AtomicUsize,
}

impl<T> Blank<'_, T> {
    #[inline]
    pub fn fill(self, items: impl Iterator<Item = T>) {
        let count = self.places.iter_mut().zip(items).map(|(place, item)| _ = place.write(item)).count();
        self.filled.fetch_add(count, Ordering::Release);
    }
}

/// A [`large_vec`] whose parts have these lengths, and may be filled in any order. Panics unless `fill` fills them all.
pub(crate) fn filled_in_parts<T>(lens: &[usize], fill: impl FnOnce(Vec<Blank<T>>)) -> Vec<T> {
    let len = lens.iter().sum();
    let (mut items, filled) = (large_vec(len), &AtomicUsize::new(0));
    let mut rest = &mut items.spare_capacity_mut()[..len];
    fill(lens.iter().filter_map(|&len| Some(Blank { places: rest.split_off_mut(..len)?, filled })).collect());
    assert_eq!(filled.load(Ordering::Acquire), len, "a part has too few items");
    // SAFETY: the blanks share no place, each is filled at most once, and the count shows that none was left out.
    unsafe { items.set_len(len) };
    items
}

#[cfg(target_os = "linux")]
fn advise_huge_pages<T>(memory: &mut [T]) {
    use std::ffi::{c_int, c_void};
    unsafe extern "C" {
        fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
    }
    const MADV_HUGEPAGE: c_int = 14;
    const HUGE_PAGE: usize = 2 << 20;

    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range is whole pages inside `memory`, and this advice changes no contents. A refusal is harmless.
        unsafe { madvise(start.wrapping_add(skipped).cast(), bytes, MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages<T>(_memory: &mut [T]) {}
