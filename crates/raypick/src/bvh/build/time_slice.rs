//! Long work in short slices.
//!
//! A build is an `async` function, so that the compiler writes its state machine. There is no executor: whoever polls
//! it gets one slice of work done.

use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The work in one slice. A unit is about the time that one triangle takes in a scan: a few nanoseconds.
pub(crate) const SLICE: usize = 1 << 15;

/// Counts a build's work, and pauses it after each slice.
#[derive(Default)]
pub(crate) struct TimeSlice {
    spent: usize,
}

impl TimeSlice {
    /// Runs sliced work to its end.
    pub fn run<T>(work: impl AsyncFnOnce(&mut Self) -> T) -> T {
        let mut time = Self::default();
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

    /// `0..len` in runs that are short enough to do without a pause.
    pub fn runs(&self, len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        (0..len).step_by(SLICE / 4).map(move |start| start..len.min(start + SLICE / 4))
    }
}

/// Does one slice of `work`.
pub(crate) fn poll<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}
