//! An index that appears once it has earned its cost, with no query waiting for it.

use std::fmt;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::task::Poll;

use super::build::{SLICE, poll};
use super::worker;
use crate::process::process_id;

/// Who builds the indexes of geometry that keeps being asked. Answers never depend on it; only their speed does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Indexing {
    /// One worker thread, which starts on demand and ends when idle. Where there are no threads, as on the web, this
    /// acts as [`Slices`](Self::Slices).
    #[default]
    Background,
    /// No thread: a query that has to scan also does a slice of the build, about twice as long as its scan.
    Slices,
    /// Only [`Scene::prepare`](crate::Scene::prepare) and [`Mesh::prepare`](crate::Mesh::prepare) build.
    Manual,
}

/// A tree is started once its items have been scanned this many times over. Geometry that changes every frame gets
/// only a pick or two a version, and so never starts one.
pub(crate) const SCANS_TO_EARN: usize = 8;

/// A query does one slice of a build for each of so many primitives that it scans. In wasm a build is much slower beside a
/// scan, and holds up the page's one thread.
const SCANNED_PER_SLICE: usize = if cfg!(target_family = "wasm") { 2 * SLICE } else { SLICE / 2 };

type Build<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// An index of one version of some items. Dropping it cancels its build, without waiting.
pub(crate) struct Lazy<T> {
    index: Arc<OnceLock<T>>,
    scanned: AtomicUsize,
    /// The process that started the build, or zero. A forked child has to start its own.
    started_by: AtomicU32,
    /// The build, while it is the queries that advance it.
    sliced: Mutex<Option<Build<T>>>,
}

impl<T: Send + Sync + 'static> Lazy<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.index.get()
    }

    /// The index, built now if it has to be. Threads that race each build one, so that none ever waits on a lock
    /// from inside a thread pool.
    pub fn get_or_build(&self, build: impl FnOnce() -> T) -> &T {
        self.get().unwrap_or_else(|| {
            let built = build();
            if let Ok(mut sliced) = self.sliced.try_lock() {
                *sliced = None;
            }
            self.index.get_or_init(|| built)
        })
    }

    /// Records a scan that cost `cost`, and starts or advances the build once scans have cost `price` in
    /// all. `start` is called at most once in a process.
    #[inline]
    pub fn note_scan<F>(&self, indexing: Indexing, cost: usize, price: usize, start: impl FnOnce() -> F)
    where
        F: Future<Output = T> + Send + 'static,
    {
        if indexing == Indexing::Manual {
            return;
        }
        if !self.has_started() && self.charge(cost) < price {
            return;
        }
        let own = process_id();
        if self.started_by.swap(own, Relaxed) == own {
            self.advance(cost);
        } else {
            self.start(indexing, price, Box::pin(start()));
        }
    }

    /// Records a cost, and returns all that has been recorded.
    #[inline]
    pub fn charge(&self, cost: usize) -> usize {
        let add = |so_far: usize| so_far.saturating_add(cost);
        add(self.scanned.fetch_update(Relaxed, Relaxed, |so_far| Some(add(so_far))).unwrap_or_default())
    }

    pub(super) fn has_started(&self) -> bool {
        self.started_by.load(Relaxed) != 0
    }

    /// Forgets some of the scans recorded, because edits have made an index worth less.
    #[inline]
    pub fn forgive(&self, cost: usize) {
        // Edits never run beside queries, so nothing is lost between the load and the store.
        self.scanned.store(self.scanned.load(Relaxed).saturating_sub(cost), Relaxed);
    }

    #[cold]
    fn start(&self, indexing: Indexing, price: usize, mut build: Build<T>) {
        if indexing == Indexing::Background
            && let Some(queue) = worker::queue()
        {
            let index = Arc::downgrade(&self.index);
            return queue.push(price, move || {
                let Some(index) = index.upgrade().filter(|index| index.get().is_none()) else { return Poll::Ready(()) };
                poll(build.as_mut()).map(|built| _ = index.set(built))
            });
        }
        if let Ok(mut sliced) = self.sliced.lock() {
            *sliced = Some(build);
        }
    }

    fn advance(&self, cost: usize) {
        // A query on another thread may be doing a slice; this one then does none.
        let Ok(mut sliced) = self.sliced.try_lock() else { return };
        let Some(build) = sliced.as_mut() else { return };
        for _ in 0..=cost / SCANNED_PER_SLICE {
            if let Poll::Ready(built) = poll(build.as_mut()) {
                _ = self.index.set(built);
                *sliced = None;
                return;
            }
        }
    }
}

impl<T: Clone> Lazy<T> {
    /// The index, copied first if a clone shares it.
    pub(super) fn get_mut(&mut self) -> Option<&mut T> {
        self.index.get()?;
        Arc::make_mut(&mut self.index).get_mut()
    }

    pub(super) fn into_inner(self) -> Option<T> {
        Arc::unwrap_or_clone(self.index).into_inner()
    }
}

/// A clone shares the index if that is built, and otherwise has to earn its own.
impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        let index = if self.index.get().is_some() { self.index.clone() } else { Arc::default() };
        Self { index, scanned: 0.into(), started_by: 0.into(), sliced: Mutex::new(None) }
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { index: Arc::default(), scanned: 0.into(), started_by: 0.into(), sliced: Mutex::new(None) }
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.index.get().is_some() { "built" } else { "not built" })
    }
}
