//! Long work in short slices.
//!
//! A build is an `async` function, so that the compiler writes its state machine. There is no executor: whoever polls
//! it gets one slice of work done.

use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use crate::parallel;

/// The work in one slice. A unit is about the time that one triangle takes in a scan: under a nanosecond.
pub(crate) const SLICE: usize = 1 << 15;

/// Counts a build's work, and pauses it after each slice.
#[derive(Default)]
pub(crate) struct TimeSlice {
    spent: usize,
    /// Whether someone waits for all of the work, which may then take every core.
    is_awaited: bool,
}

impl TimeSlice {
    /// Runs sliced work to its end, on every core.
    pub fn run<T>(work: impl AsyncFnOnce(&mut Self) -> T) -> T {
        let mut time = Self { spent: 0, is_awaited: true };
        let mut work = pin!(work(&mut time));
        loop {
            if let Poll::Ready(result) = poll(work.as_mut()) {
                return result;
            }
        }
    }

    /// Announces work, first pausing if the slice is used up.
    pub async fn spend(&mut self, units: usize) {
        if self.spent >= SLICE {
            self.spent = 0;
            let mut paused = false;
            std::future::poll_fn(
                |_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending },
            )
            .await;
        }
        self.spent += units;
    }

    /// Does `len` steps that each cost so many units, in one share or in several. `start` begins a share of some length, and
    /// `add` does a run of its steps. The shares come back in order, and there is at least one.
    pub async fn fold<S: Send>(
        &mut self,
        (len, cost): (usize, usize),
        start: impl Fn(usize) -> S + Sync,
        add: impl Fn(&mut S, Range<usize>) + Sync,
    ) -> Vec<S> {
        // With several shares to a core, none waits long for the last.
        let most = if self.is_awaited { len.min(len.saturating_mul(cost) / (2 * SLICE)) } else { 1 };
        if most > 1 && parallel::threads() > 1 {
            let shares = most.min(4 * parallel::threads());
            return parallel::tabulate(shares, 1, |share| {
                let [first, end] = [share, share + 1].map(|share| (len as u64 * share as u64 / shares as u64) as usize);
                let mut share = start(end - first);
                add(&mut share, first..end);
                share
            });
        }
        let (mut share, steps) = (start(len), (SLICE / 4).div_ceil(cost.max(1)));
        for run in (0..len).step_by(steps).map(|first| first..len.min(first + steps)) {
            self.spend(cost * run.len()).await;
            add(&mut share, run);
        }
        vec![share]
    }

    /// `0..len` in runs that are short enough to do without a pause.
    pub fn runs(&self, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        (0..len).step_by(SLICE / 4).map(move |start| start..len.min(start + SLICE / 4))
    }
}

/// Does one slice of `work`.
pub(crate) fn poll<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}
