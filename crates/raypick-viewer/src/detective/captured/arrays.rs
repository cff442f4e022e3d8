//! Copies of a capture's arrays, each made once.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

/// An array is known by its address, so it must outlive this. Otherwise a later one could be taken for it.
#[derive(Default)]
pub struct Arrays(HashMap<(usize, &'static str), Box<dyn Any>>);

impl Arrays {
    pub fn copy<T: Clone + 'static>(&mut self, array: &[T]) -> Arc<Vec<T>> {
        self.once(array, "copy", || array.to_vec())
    }

    /// An array that is made from another, for some purpose. Empty arrays may have one address whatever their type.
    pub fn once<S, T: 'static>(
        &mut self,
        source: &[S],
        purpose: &'static str,
        make: impl FnOnce() -> Vec<T>,
    ) -> Arc<Vec<T>> {
        let key = (source.as_ptr().addr(), purpose);
        self.0.get(&key).and_then(|known| known.downcast_ref().cloned()).unwrap_or_else(|| {
            let array = Arc::new(make());
            self.0.insert(key, Box::new(array.clone()));
            array
        })
    }
}
