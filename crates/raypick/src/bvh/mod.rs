//! A bounding volume hierarchy, eight wide, and the one traversal that every query runs on it.
//!
//! Everything here is in `f32`, and only ever rejects: a box is skipped only if the `f64` test of its contents could
//! not have accepted them. The margins that ensure it are derived beside each node test.

mod build;
mod convex_volume;
mod edge_test;
mod editable;
mod flight;
mod frontier;
mod hints;
mod lazy;
mod node;
mod node_test;
mod packet;
mod ray;
mod refit;
mod sphere;
mod traverse;
mod vectors;
mod worker;

#[cfg(test)]
mod tests;

pub(crate) use self::build::{BUILD_COST, PrimRef, TimeSlice, nodes_over, sort_into_cells};
pub(crate) use self::convex_volume::{ConvexRegion, Wanted};
pub(crate) use self::edge_test::EdgeTest;
pub(crate) use self::editable::Editable;
pub(crate) use self::flight::{Boarding, FLIGHT, Flight, Queue};
pub(crate) use self::frontier::Order;
pub(crate) use self::hints::{
    copy_large, filled_in_parts, large_vec, prefetch, prefetch_ahead, prefetch_bytes, push_large,
};
pub use self::lazy::Indexing;
pub(crate) use self::lazy::{Lazy, SCANS_TO_EARN};
pub(crate) use self::node::{Child, CornerLanes, LeafRef, MAX_COORDINATE, Node, PADDING, WIDTH, set_bits};
pub(crate) use self::node_test::{AnyNodeTest, NodeTest, SpatialTest};
pub(crate) use self::packet::{PACKET, Packet, RayLanes};
pub(crate) use self::ray::{BoxListener, RayTest, SlabTest, TraversalRay, WorldRay};
pub(crate) use self::refit::{Touched, total_area};
pub(crate) use self::sphere::{SphereQuery, SphereRole, SphereTest};
pub(crate) use self::traverse::{
    ANYWHERE, GO_ON, Hierarchy, INSIDE, Lanes, Nodes, Overlap, STOP, Strided, traverse, traverse_all,
};
pub(crate) use self::vectors::{Vectors, bounds_of_corners, center_and_half, three_corners};

/// A bounding volume hierarchy. Its leaves hold up to eight item ids; a user that wants more in a leaf keeps a
/// parallel array, indexed by [`LeafRef::index`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh8 {
    /// The root comes first. There is none in a tree of no items.
    pub nodes: Vec<Node>,
    /// Unused places repeat the leaf's first id.
    pub leaves: Vec<[u32; WIDTH]>,
    /// A byte for each leaf, which means what its user says. There are none if all would be zero.
    pub flags: Vec<u8>,
}

impl Bvh8 {
    /// The ids in a leaf.
    #[inline]
    pub fn ids(&self, leaf: LeafRef) -> &[u32] {
        &self.leaves[leaf.index()][..leaf.len()]
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.leaves.capacity() * size_of::<[u32; WIDTH]>()
            + self.flags.capacity()
    }
}
