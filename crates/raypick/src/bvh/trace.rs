//! A ray's walk through the tree, nearest box first.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, prelude::*};

use super::build::MAX_DEPTH;
use super::{Child, LeafRef, Node, SlabTest, Tree, WIDTH, prefetch, set_bits};

/// What a walk does with the tree's contents. Implementations must be `#[inline(always)]`, or they lose their SIMD.
pub(crate) trait RayVisitor {
    /// Tests a leaf's items, and returns the depth beyond which nothing is wanted any more.
    fn leaf(&mut self, leaf: LeafRef, limit: f32) -> f32;

    /// Hints that a leaf is about to be visited.
    fn prefetch(&self, leaf: LeafRef);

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

impl Tree {
    /// Visits each leaf whose box the ray may meet before depth `limit`. Returns the limit that the visitor ended with.
    #[inline(always)]
    pub fn trace<S: Simd>(&self, slabs: &SlabTest<S>, mut limit: f32, visitor: &mut impl RayVisitor) -> f32 {
        if self.nodes.is_empty() {
            return limit;
        }
        let mut stack = ArrayVec::<Pending, { MAX_DEPTH * WIDTH }>::new();
        let mut current = Child::Node(0).pack();
        loop {
            match Child::unpack(current) {
                Child::Leaf(leaf) => limit = visitor.leaf(leaf, limit),
                Child::Node(index) => {
                    let node = &self.nodes[index];
                    let (met, depths) = slabs.meet(node, limit);
                    visitor.node(node, met);
                    if met != 0 {
                        current = self.descend(node, met, depths.as_array(), &mut stack, visitor);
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
        &self,
        node: &Node,
        met: u32,
        depths: &[f32; WIDTH],
        stack: &mut ArrayVec<Pending, N>,
        visitor: &impl RayVisitor,
    ) -> u32 {
        let first = met.trailing_zeros() as usize % WIDTH;
        let mut nearest = Pending { child: node.children[first], depth: depths[first] };
        self.prefetch(nearest.child, visitor);
        let bottom = stack.len();
        for lane in set_bits(met & (met - 1)) {
            let mut other = Pending { child: node.children[lane], depth: depths[lane] };
            self.prefetch(other.child, visitor);
            if other.depth < nearest.depth {
                std::mem::swap(&mut other, &mut nearest);
            }
            let mut place = stack.len();
            stack.push(other);
            while place > bottom && stack[place - 1].depth < other.depth {
                stack.swap(place - 1, place);
                place -= 1;
            }
        }
        nearest.child
    }

    #[inline(always)]
    fn prefetch(&self, child: u32, visitor: &impl RayVisitor) {
        match Child::unpack(child) {
            Child::Node(index) => prefetch(&self.nodes, index),
            Child::Leaf(leaf) => visitor.prefetch(leaf),
        }
    }
}
