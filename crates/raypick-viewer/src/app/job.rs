//! Work that is done off the UI thread.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::task::Poll;

/// A result on its way. Dropping this drops the result when it comes.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and wakes the window when it ends.
    pub fn start(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let context = context.clone();
        std::thread::spawn(move || {
            if let Ok(result) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
                sender.send(result).ok();
            }
            drop(sender);
            context.request_repaint();
        });
        Self(receiver)
    }

    /// Blocks until [`poll`](Self::poll) would be ready.
    pub fn wait(self) -> Option<T> {
        self.0.recv().ok()
    }

    /// The result once the work has ended: none if it panicked, which must not cost the user their scene.
    pub fn poll(&self) -> Poll<Option<T>> {
        match self.0.try_recv() {
            Ok(result) => Poll::Ready(Some(result)),
            Err(TryRecvError::Disconnected) => Poll::Ready(None),
            Err(TryRecvError::Empty) => Poll::Pending,
        }
    }
}
