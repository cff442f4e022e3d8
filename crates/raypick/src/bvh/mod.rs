//! An eight-wide tree over boxes. It knows nothing of triangles or scenes.
//!
//! Everything here is in `f32`, and only ever rejects: a box is skipped only if the `f64` test of its contents could
//! not have accepted them. The margins that ensure it are derived in [`probe`].

mod binned;
mod build;
mod collapse;
mod convex_volume;
mod hints;
mod lazy;
mod node;
mod packet;
mod prim_ref;
mod ray;
mod time_slice;
mod traverse;
mod worker;

#[cfg(test)]
mod tests;

pub(crate) use convex_volume::{ConvexVolume, Overlap};
pub use lazy::Indexing;
pub(crate) use lazy::Lazy;
pub(crate) use node::{Child, LeafRef, MAX_COORDINATE, Node, PADDING, WIDTH, set_bits};
pub(crate) use packet::{PACKET, Packet, PacketVisitor};
pub(crate) use prim_ref::PrimRef;
pub(crate) use ray::{SlabTest, TraversalRay};
pub(crate) use time_slice::TimeSlice;
pub(crate) use traverse::RayVisitor;

pub(crate) use self::hints::{address_of, large_vec, prefetch, prefetch_ahead, prefetch_bytes};

/// A bounding volume hierarchy. Its leaves hold up to eight item ids; a user that wants more in a leaf keeps a
/// parallel array, indexed by [`LeafRef::index`].
#[derive(Debug, Default)]
pub(crate) struct Bvh8 {
    /// The root comes first. There is none in a tree of no items.
    pub nodes: Vec<Node>,
    /// Unused places repeat the leaf's first id.
    pub leaves: Vec<[u32; WIDTH]>,
}

impl Bvh8 {
    /// The ids in a leaf.
    #[inline]
    pub fn ids(&self, leaf: LeafRef) -> &[u32] {
        &self.leaves[leaf.index()][..leaf.len()]
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.leaves.capacity() * size_of::<[u32; WIDTH]>()
    }
}
