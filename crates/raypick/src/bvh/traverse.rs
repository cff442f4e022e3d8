//! A ray's walk through the tree, nearest box first.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*};

use super::build::MAX_DEPTH;
use super::{Bvh8, Child, LeafRef, Node, SlabTest, WIDTH, address_of, prefetch_bytes, set_bits};

/// What a walk does with the tree's contents. Implementations must be `#[inline(always)]`, or they lose their SIMD.
pub(crate) trait RayVisitor {
    /// Tests a leaf's items, and returns the depth beyond which nothing is wanted any more.
    fn leaf(&mut self, leaf: LeafRef, limit: f32) -> f32;

    /// Where the contents of a leaf start, so that they can be loaded ahead of its visit.
    fn address(&self, leaf: usize) -> *const u8;

    /// Hears of each node, and of the lanes in it that the ray meets.
    #[inline(always)]
    fn node(&mut self, _node: &Node, _met: u32) {}
}

/// A child that the ray enters at `depth`.
#[derive(Clone, Copy)]
struct Pending {
    child: u32,
    depth: f32,
}

/// The nearer of two, and the farther. Which it is cannot be predicted, so there is no branch.
#[inline(always)]
fn in_order(a: Pending, b: Pending) -> (Pending, Pending) {
    let (swap, bits) = (b.depth < a.depth, |it: Pending| u64::from(it.depth.to_bits()) << 32 | u64::from(it.child));
    let pending = |bits: u64| Pending { child: bits as u32, depth: f32::from_bits((bits >> 32) as u32) };
    (pending(select_unpredictable(swap, bits(b), bits(a))), pending(select_unpredictable(swap, bits(a), bits(b))))
}

impl Bvh8 {
    /// Visits each leaf whose box the ray may meet before depth `limit`. Returns the limit that the visitor ended with.
    #[inline(always)]
    pub fn trace<S: Simd>(&self, slabs: &SlabTest<S>, mut limit: f32, visitor: &mut impl RayVisitor) -> f32 {
        let nodes = &self.nodes[..];
        if nodes.is_empty() {
            return limit;
        }
        let mut stack = ArrayVec::<Pending, { MAX_DEPTH * WIDTH }>::new();
        let mut current = Child::Node(0).pack();
        loop {
            match Child::unpack(current) {
                Child::Leaf(leaf) => limit = visitor.leaf(leaf, limit),
                Child::Node(index) => {
                    let node = &nodes[index];
                    let (met, depths) = slabs.meet(node, limit);
                    visitor.node(node, met);
                    if met != 0 {
                        current = Self::descend(nodes, node, met, depths.as_array(), &mut stack, visitor);
                        continue;
                    }
                }
            }
            current = loop {
                let Some(pending) = stack.pop() else { return limit };
                if pending.depth <= limit {
                    break pending.child;
                }
            };
        }
    }

    /// Returns the nearest of the children met, and stacks the others with the farthest at the bottom.
    #[inline(always)]
    fn descend<const N: usize>(
        nodes: &[Node],
        node: &Node,
        met: u32,
        depths: &[f32; WIDTH],
        stack: &mut ArrayVec<Pending, N>,
        visitor: &impl RayVisitor,
    ) -> u32 {
        let mut others = set_bits(met);
        let mut next = || {
            let lane = others.next()?;
            Self::prefetch(nodes, node.children[lane], visitor);
            Some(Pending { child: node.children[lane], depth: depths[lane] })
        };
        // One, two and three children are nearly all that happens, and each has a straight path.
        let Some(first) = next() else { unreachable!() };
        let Some(second) = next() else { return first.child };
        let (near, far) = in_order(first, second);
        let Some(third) = next() else {
            stack.push(far);
            return near.child;
        };
        let (mut near, other) = in_order(near, third);
        let (middle, far) = in_order(other, far);
        let bottom = stack.len();
        stack.push(far);
        stack.push(middle);
        while let Some(mut carried) = next() {
            for stacked in &mut stack[bottom..] {
                (carried, *stacked) = in_order(carried, *stacked);
            }
            (near, carried) = in_order(near, carried);
            stack.push(carried);
        }
        near.child
    }

    /// Starts loading a child, with no branch on its kind. The first lines of a leaf are as many as a node's.
    #[inline(always)]
    fn prefetch(nodes: &[Node], child: u32, visitor: &impl RayVisitor) {
        let (as_node, as_leaf) = (address_of(nodes, child as usize), visitor.address(LeafRef::index_in(child)));
        prefetch_bytes(select_unpredictable(Child::is_leaf(child), as_leaf, as_node), size_of::<Node>() + 64);
    }
}
