//! The caller's arrays, kept without a copy.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::bvh::copy_large;

/// An array that clones share. A `Vec` moves in, an `Arc` is shared, and a slice is copied.
#[derive(Clone)]
pub struct Buffer<T>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Vec(Arc<Vec<T>>),
    Slice(Arc<[T]>),
}

impl<T: Clone> Buffer<T> {
    /// The items, copied first if anyone shares them.
    pub(crate) fn make_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Vec(items) => &mut Arc::make_mut(items)[..],
            Storage::Slice(items) => Arc::make_mut(items),
        }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Vec(items) => items,
            Storage::Slice(items) => items,
        }
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(items: Vec<T>) -> Self {
        Arc::new(items).into()
    }
}

impl<T> From<Arc<Vec<T>>> for Buffer<T> {
    fn from(items: Arc<Vec<T>>) -> Self {
        Self(Storage::Vec(items))
    }
}

impl<T> From<Arc<[T]>> for Buffer<T> {
    fn from(items: Arc<[T]>) -> Self {
        Self(Storage::Slice(items))
    }
}

impl<T: Clone> From<&[T]> for Buffer<T> {
    fn from(items: &[T]) -> Self {
        copy_large(items).into()
    }
}

impl<T, const N: usize> From<[T; N]> for Buffer<T> {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<T> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

/// A vector of `N` `f32`s for each vertex, such as its normal or its UV: a `Vec`, slice or array of anything that converts
/// into `[f32; N]`, or shared `[f32; N]`s.
pub trait IntoVectors<const N: usize> {
    /// The vectors as they are stored.
    fn into_vectors(self) -> Buffer<[f32; N]>;
}

impl<const N: usize, T: Into<[f32; N]>> IntoVectors<N> for Vec<T> {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        self.into_iter().map(T::into).collect()
    }
}

impl<const N: usize, T: Into<[f32; N]> + Clone> IntoVectors<N> for &[T] {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        copy_large(self).into_vectors()
    }
}

impl<const N: usize, T: Into<[f32; N]> + Clone> IntoVectors<N> for &Vec<T> {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        self[..].into_vectors()
    }
}

impl<const N: usize, T: Into<[f32; N]>, const COUNT: usize> IntoVectors<N> for [T; COUNT] {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        Vec::from(self).into_vectors()
    }
}

impl<const N: usize> IntoVectors<N> for Buffer<[f32; N]> {
    fn into_vectors(self) -> Self {
        self
    }
}

impl<const N: usize> IntoVectors<N> for Arc<Vec<[f32; N]>> {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        self.into()
    }
}

impl<const N: usize> IntoVectors<N> for Arc<[[f32; N]]> {
    fn into_vectors(self) -> Buffer<[f32; N]> {
        self.into()
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} items]", self.len())
    }
}
