//! Arrays as a capture holds them: little-endian, in base64, and once each however many objects share them.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Capture;
use super::error::{CaptureError, Result, at_most};
use crate::geometry::Buffer;

/// An element of a buffer.
pub(super) trait Element: Copy + 'static {
    fn write(self, bytes: &mut Vec<u8>);

    /// From exactly its own size in bytes.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Element for $number {
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|index| bytes[index]))
            }
        }
    )*};
}

numbers!(u8, u32, f32, f64);

impl<T: Element, const N: usize> Element for [T; N] {
    fn write(self, bytes: &mut Vec<u8>) {
        self.into_iter().for_each(|element| element.write(bytes));
    }

    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::read(&bytes[index * size_of::<T>()..][..size_of::<T>()]))
    }
}

/// Collects a file's buffers. The slices that it is given outlive it, so their addresses tell them apart.
#[derive(Default)]
pub(super) struct Packer<'a> {
    pub buffers: Vec<String>,
    known: HashMap<(usize, usize), usize>,
    size: usize,
    slices: std::marker::PhantomData<&'a ()>,
}

impl<'a> Packer<'a> {
    pub fn shared<T: Element>(&mut self, elements: &'a [T]) -> Result<usize> {
        self.shared_as(elements, |&element| element)
    }

    pub fn shared_as<T, U: Element>(&mut self, elements: &'a [T], convert: impl Fn(&T) -> U) -> Result<usize> {
        self.once(elements, |packer| packer.add(elements.iter().map(convert)))
    }

    /// A buffer that is made from something that objects may share.
    pub fn derived<S, T: Element>(&mut self, source: &'a S, make: impl FnOnce() -> Vec<T>) -> Result<usize> {
        self.once(std::slice::from_ref(source), |packer| packer.add(make().into_iter()))
    }

    fn once<T>(&mut self, source: &'a [T], add: impl FnOnce(&mut Self) -> Result<usize>) -> Result<usize> {
        let key = (source.as_ptr().addr(), size_of_val(source));
        if let Some(&index) = self.known.get(&key) {
            return Ok(index);
        }
        let index = add(self)?;
        self.known.insert(key, index);
        Ok(index)
    }

    pub fn add<T: Element>(&mut self, elements: impl ExactSizeIterator<Item = T>) -> Result<usize> {
        let length = elements.len().saturating_mul(size_of::<T>());
        self.size = self.size.saturating_add(length.div_ceil(3).saturating_mul(4));
        at_most(self.size, Capture::MAX_BYTES, "bytes")?;
        let mut bytes = Vec::with_capacity(length);
        elements.for_each(|element| element.write(&mut bytes));
        self.buffers.push(STANDARD.encode(bytes));
        Ok(self.buffers.len() - 1)
    }
}

/// Decodes a file's buffers, once each.
pub(super) struct Unpacker<'a> {
    buffers: &'a [String],
    decoded: HashMap<(usize, TypeId), Box<dyn Any>>,
}

impl<'a> Unpacker<'a> {
    pub fn new(buffers: &'a [String]) -> Self {
        Self { buffers, decoded: HashMap::new() }
    }

    pub fn get<T: Element>(&mut self, index: usize) -> Result<Buffer<T>> {
        let key = (index, TypeId::of::<T>());
        if let Some(buffer) = self.decoded.get(&key).and_then(|buffer| buffer.downcast_ref::<Buffer<T>>()) {
            return Ok(buffer.clone());
        }
        let damaged = |cause: &dyn std::fmt::Display| CaptureError::damaged(format!("buffers[{index}]: {cause}"));
        let text = self.buffers.get(index).ok_or_else(|| damaged(&"there is no such buffer"))?;
        let bytes = STANDARD.decode(text).map_err(|error| damaged(&format!("it is not base64: {error}")))?;
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Err(damaged(&format!("its {} bytes are not a multiple of {}", bytes.len(), size_of::<T>())));
        }
        let buffer: Buffer<T> = bytes.chunks_exact(size_of::<T>()).map(T::read).collect();
        self.decoded.insert(key, Box::new(buffer.clone()));
        Ok(buffer)
    }
}
