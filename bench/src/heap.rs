//! Counting what Rust's allocator hands out, so that raypick's own account is not relied on.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

/// Bytes in use, and the most that there have been.
pub struct Gauge {
    now: AtomicIsize,
    peak: AtomicIsize,
}

impl Gauge {
    pub const fn new() -> Self {
        Self { now: AtomicIsize::new(0), peak: AtomicIsize::new(0) }
    }

    pub fn add(&self, bytes: isize) {
        self.peak.fetch_max(self.now.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    /// The bytes that `make` leaves in use while its result lives, and the most that it had.
    pub fn measure<T>(&self, make: impl FnOnce() -> T) -> [f64; 2] {
        let before = self.now.load(Relaxed);
        self.peak.store(before, Relaxed);
        let _made = make();
        [&self.now, &self.peak].map(|bytes| (bytes.load(Relaxed) - before) as f64)
    }
}

static HEAP: Gauge = Gauge::new();

/// Counting would slow the rows that are timed.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);

/// [`Gauge::measure`], for the allocations of every thread.
pub fn measure<T>(make: impl FnOnce() -> T) -> [f64; 2] {
    IS_COUNTING.store(true, Relaxed);
    let bytes = HEAP.measure(make);
    IS_COUNTING.store(false, Relaxed);
    bytes
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        HEAP.add(bytes);
    }
}

// SAFETY: each call is passed on as it came.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(old, layout) }
    }
}
