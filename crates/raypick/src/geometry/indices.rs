//! Index buffers, and the unrolling of strips and fans.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::Buffer;
use crate::bvh::{large_vec, prefetch};
use crate::error::{Error, Result};

/// Which vertices make each primitive. A `Vec`, slice, array or `Arc` of integers converts into this, and so does a
/// `Vec` or slice of pairs or triples.
#[derive(Clone, Debug, Default)]
pub enum Indices {
    /// The vertices, in order.
    #[default]
    None,
    /// 16-bit indices.
    U16(Buffer<u16>),
    /// 32-bit indices.
    U32(Buffer<u32>),
}

impl Indices {
    /// How many indices there are, among `vertices` vertices.
    #[inline]
    pub(crate) fn len(&self, vertices: usize) -> usize {
        match self {
            Self::None => vertices,
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    /// The vertices of a primitive that has `N`.
    #[inline(always)]
    pub(crate) fn primitive<const N: usize>(&self, primitive: usize) -> [u32; N] {
        self.view().primitive(primitive)
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> IndexView<'_> {
        match self {
            Self::None => IndexView::None,
            Self::U16(indices) => IndexView::U16(indices),
            Self::U32(indices) => IndexView::U32(indices),
        }
    }

    /// Refuses an index that names no vertex.
    pub(crate) fn check(&self, vertices: usize) -> Result<()> {
        match self {
            Self::None => Ok(()),
            Self::U16(indices) => check_range(indices, vertices),
            Self::U32(indices) => check_range(indices, vertices),
        }
    }

    /// A list of the primitives of strips, where `corners(n)` gives the places in a strip of its `n`th primitive. The
    /// largest value of the index type starts a new strip, unless it names a vertex.
    pub(crate) fn unrolled<const N: usize>(&self, vertices: usize, corners: fn(usize) -> [usize; N]) -> Result<Self> {
        self.regrouped(vertices, |strip, list| {
            list.extend((0..strip.len().saturating_sub(N - 1)).flat_map(|n| corners(n).map(|place| strip[place])));
        })
    }

    /// The list to which `append` adds the primitives of each strip.
    pub(crate) fn regrouped(&self, vertices: usize, append: impl Fn(&[u32], &mut Vec<u32>)) -> Result<Self> {
        let restart =
            if matches!(self, Self::U16(_)) && vertices <= u16::MAX.into() { u16::MAX.into() } else { u32::MAX };
        let all: Vec<u32> = (0..self.len(vertices)).map(|place| self.primitive::<1>(place)[0]).collect();
        if let Some(position) = all.iter().position(|&index| index != restart && index as usize >= vertices) {
            return Err(Error::IndexOutOfRange { index: all[position] as usize, position, vertices });
        }
        let mut list = Vec::new();
        all.split(|&index| index == restart).for_each(|strip| append(strip, &mut list));
        list.shrink_to_fit();
        Ok(list.into())
    }
}

/// [`Indices`], borrowed.
#[derive(Clone, Copy)]
pub(crate) enum IndexView<'a> {
    None,
    U16(&'a [u16]),
    U32(&'a [u32]),
}

impl IndexView<'_> {
    /// Starts loading one index.
    #[inline(always)]
    pub fn prefetch(self, place: usize) {
        match self {
            Self::None => {}
            Self::U16(indices) => prefetch(indices, place),
            Self::U32(indices) => prefetch(indices, place),
        }
    }

    /// The vertices of a primitive that has `N`.
    #[inline(always)]
    pub fn primitive<const N: usize>(self, primitive: usize) -> [u32; N] {
        match self {
            Self::None => std::array::from_fn(|corner| (primitive * N + corner) as u32),
            Self::U16(indices) => {
                let vertices = &indices.as_chunks::<N>().0[primitive];
                std::array::from_fn(|corner| vertices[corner].into())
            }
            Self::U32(indices) => indices.as_chunks::<N>().0[primitive],
        }
    }
}

pub(crate) fn check_range<I: VertexIndex>(indices: &[I], vertices: usize) -> Result<()> {
    let largest =
        dispatch!(Level::new(), _simd => indices.iter().fold(0, |largest, index| index.to_u32().max(largest)));
    let outside = |index: u32| index as usize >= vertices;
    match outside(largest).then(|| indices.iter().position(|index| outside(index.to_u32()))).flatten() {
        Some(position) => {
            Err(Error::IndexOutOfRange { index: indices[position].to_u32() as usize, position, vertices })
        }
        None => Ok(()),
    }
}

/// An integer that names a vertex. `u16` and `u32` are kept as they are; `usize`, `i32` and `i64` are converted.
pub trait VertexIndex: Copy {
    /// The index; one that does not fit becomes one that no vertex has.
    fn to_u32(self) -> u32;

    /// A buffer of these as it is stored.
    fn store(indices: Buffer<Self>) -> Indices {
        Indices::U32(indices.iter().map(|index| index.to_u32()).collect())
    }
}

impl VertexIndex for u16 {
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self.into()
    }

    fn store(indices: Buffer<Self>) -> Indices {
        Indices::U16(indices)
    }
}

impl VertexIndex for u32 {
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self
    }

    fn store(indices: Buffer<Self>) -> Indices {
        Indices::U32(indices)
    }
}

impl VertexIndex for usize {
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self.try_into().unwrap_or(u32::MAX)
    }
}

impl VertexIndex for i32 {
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self.cast_unsigned()
    }
}

impl VertexIndex for i64 {
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self.try_into().unwrap_or(u32::MAX)
    }
}

impl<I: VertexIndex> From<Vec<I>> for Indices {
    fn from(indices: Vec<I>) -> Self {
        I::store(indices.into())
    }
}

impl<I: VertexIndex, const N: usize> From<Vec<[I; N]>> for Indices {
    fn from(primitives: Vec<[I; N]>) -> Self {
        primitives.into_flattened().into()
    }
}

impl<I: VertexIndex, const N: usize> From<&[[I; N]]> for Indices {
    fn from(primitives: &[[I; N]]) -> Self {
        primitives.as_flattened().into()
    }
}

impl<I: VertexIndex, const N: usize> From<&Vec<[I; N]>> for Indices {
    fn from(primitives: &Vec<[I; N]>) -> Self {
        primitives.as_flattened().into()
    }
}

impl<I: VertexIndex> From<&[I]> for Indices {
    fn from(indices: &[I]) -> Self {
        if size_of::<I>() < size_of::<u32>() {
            return I::store(indices.into());
        }
        // Converted as they are copied, in one pass.
        let mut copy = large_vec(indices.len());
        dispatch!(Level::new(), _simd => copy.extend(indices.iter().map(|index| index.to_u32())));
        Self::U32(copy.into())
    }
}

impl<I: VertexIndex> From<&Vec<I>> for Indices {
    fn from(indices: &Vec<I>) -> Self {
        indices.as_slice().into()
    }
}

impl<I: VertexIndex, const N: usize> From<[I; N]> for Indices {
    fn from(indices: [I; N]) -> Self {
        I::store(indices.into())
    }
}

impl<I: VertexIndex> From<Arc<Vec<I>>> for Indices {
    fn from(indices: Arc<Vec<I>>) -> Self {
        I::store(indices.into())
    }
}

impl<I: VertexIndex> From<Arc<[I]>> for Indices {
    fn from(indices: Arc<[I]>) -> Self {
        I::store(indices.into())
    }
}
