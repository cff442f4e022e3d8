//! The one background thread. It starts when there is an index to build, and ends when there is none.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use crate::process::PerProcess;

/// Does one slice of a build a call.
type Job = Box<dyn FnMut() -> Poll<()> + Send>;

#[derive(Default)]
struct State {
    /// By size and then by age: a small mesh does not wait behind a huge one.
    jobs: BTreeMap<(usize, u64), Job>,
    submitted: u64,
    running: bool,
}

static STATE: PerProcess<Mutex<State>> = PerProcess::new();

/// The worker's queue. The worker cannot end while this is held.
pub(super) struct Queue(MutexGuard<'static, State>);

impl Queue {
    pub fn push(mut self, size: usize, job: impl FnMut() -> Poll<()> + Send + 'static) {
        self.0.submitted += 1;
        let key = (size, self.0.submitted);
        self.0.jobs.insert(key, Box::new(job));
    }
}

/// The queue of a running worker; `None` where no thread can be started.
pub(super) fn queue() -> Option<Queue> {
    if cfg!(target_family = "wasm") {
        return None;
    }
    let mut state = lock();
    if !state.running {
        std::thread::Builder::new().name("raypick-index".into()).spawn(work).ok()?;
        state.running = true;
    }
    Some(Queue(state))
}

fn work() {
    loop {
        let mut state = lock();
        let Some((key, mut job)) = state.jobs.pop_first() else {
            state.running = false;
            return;
        };
        drop(state);
        // A build that panics is dropped. Its geometry goes on being scanned, and other builds carry on.
        if catch_unwind(AssertUnwindSafe(&mut job)).is_ok_and(|poll| poll.is_pending()) {
            lock().jobs.insert(key, job);
        }
    }
}

fn lock() -> MutexGuard<'static, State> {
    STATE.get_or_init(|_| Mutex::default()).lock().unwrap_or_else(PoisonError::into_inner)
}
