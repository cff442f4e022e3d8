//! A lazy index that outlives edits. One that is built takes each edit at once. One that is being built goes on with the
//! items as they were, and then takes the edits that it has missed. So a brush stroke cannot starve a build.

use std::sync::{Mutex, PoisonError};

use super::{Indexing, Lazy};

/// An index `T`, under edits `E`.
pub(crate) struct Editable<T, E> {
    current: Lazy<T>,
    /// A build that began before some edits.
    outdated: Mutex<Option<(Lazy<T>, Vec<E>)>>,
}

impl<T: Clone + Send + Sync + 'static, E: Copy> Editable<T, E> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.current.get()
    }

    /// As [`Lazy::get_or_build`].
    pub fn get_or_build(&self, build: impl FnOnce() -> T) -> &T {
        if let Ok(mut outdated) = self.outdated.try_lock() {
            *outdated = None;
        }
        self.current.get_or_build(build)
    }

    /// As [`Lazy::charge`].
    pub fn charge(&self, cost: usize) -> usize {
        self.current.charge(cost)
    }

    /// As [`Lazy::note_scan`]. `apply` brings an index up to date with some edits.
    #[inline]
    pub fn note_scan<F: Future<Output = T> + Send + 'static>(
        &self,
        (indexing, cost, price): (Indexing, usize, usize),
        start: impl FnOnce() -> F,
        apply: impl FnOnce(&mut T, &[E]),
    ) {
        // A query on another thread may be here. This one then counts for nothing.
        let Ok(mut outdated) = self.outdated.try_lock() else { return };
        let Some((build, _)) = &*outdated else { return self.current.note_scan(indexing, cost, price, start) };
        if build.get().is_none() {
            build.note_scan(indexing, cost, price, start);
        }
        if let Some((build, missed)) = outdated.take_if(|(build, _)| build.get().is_some())
            && let Some(mut index) = build.into_inner()
        {
            apply(&mut index, &missed);
            self.current.get_or_build(|| index);
        }
    }

    /// The index, for the caller to apply some edits to. If there is none yet, they are kept for a build that is under way;
    /// but one that has missed more than `most` is cancelled.
    pub fn edit(&mut self, edits: &[E], most: usize) -> Option<&mut T> {
        let outdated = self.outdated.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The worker may finish at any moment, so this is asked only once.
        if self.current.get().is_some() {
            *outdated = None;
            return self.current.get_mut();
        } else if self.current.has_started() {
            *outdated = Some((std::mem::take(&mut self.current), Vec::new()));
        }
        outdated.iter_mut().for_each(|(_, missed)| missed.extend(edits));
        outdated.take_if(|(_, missed)| missed.len() > most);
        None
    }
}

impl<T, E> Default for Editable<T, E> {
    fn default() -> Self {
        Self { current: Lazy::default(), outdated: Mutex::new(None) }
    }
}

/// As a [`Lazy`] is cloned.
impl<T, E> Clone for Editable<T, E> {
    fn clone(&self) -> Self {
        Self { current: self.current.clone(), outdated: Mutex::new(None) }
    }
}
