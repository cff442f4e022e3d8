//! State that belongs to one process. A forked child inherits its parent's memory, but none of its threads.

use std::sync::OnceLock;

/// The number of this process. It is never zero.
pub(crate) fn process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}

/// A value that each forked child makes afresh. The parent's is never touched there, since a thread that the child does
/// not have may hold its locks.
pub(crate) struct PerProcess<T>(OnceLock<Box<(u32, T, Self)>>);

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// This process's value. `make` is told whether an ancestor had one.
    pub fn get_or_init(&self, make: impl Fn(bool) -> T) -> &T {
        let (own, mut link, mut is_forked) = (process_id(), self, false);
        loop {
            let (owner, value, next) = &**link.0.get_or_init(|| Box::new((own, make(is_forked), Self::new())));
            if *owner == own {
                return value;
            }
            (link, is_forked) = (next, true);
        }
    }
}
