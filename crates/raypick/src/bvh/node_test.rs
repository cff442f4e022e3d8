//! What a query tells the traversal: which boxes may matter to it, and what they cost.

use fearless_simd::{Level, Simd, dispatch};

use super::{ANYWHERE, Child, CornerLanes, Lanes, LeafRef, Node, Nodes, Order, STOP, traverse, traverse_all};
use crate::math::Affine;

/// A query, set up in the space of some boxes. It may pass too much, and never too little. Its SIMD methods must be
/// `#[inline(always)]`.
pub(crate) trait NodeTest {
    /// Tests a node's boxes. Those that cost more than `bound` must fail.
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes;

    /// Tests eight points, segments or triangles. Any that are not finite may pass.
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes;

    /// A cost that nothing within the query's own limit exceeds.
    fn bound(&self, limit: f64) -> f32;

    #[inline(always)]
    fn order(&self) -> Order {
        Order::DepthFirst
    }
}

/// A [`NodeTest`] of any type. Each method picks the instruction set, so the kernel is compiled once for each test, and
/// not for each visitor or kind of geometry.
pub(crate) trait AnyNodeTest {
    fn traverse(&self, tree: Nodes, bound: f32, visit: &mut dyn FnMut(LeafRef, f32) -> f32) -> f32;
    fn test_boxes(&self, node: &Node, bound: f32) -> Lanes;
    fn test_primitives(&self, corners: &[CornerLanes], bound: f32) -> Lanes;
    fn bound_for(&self, limit: f64) -> f32;
    fn search_order(&self) -> Order;
}

impl<T: NodeTest> AnyNodeTest for T {
    fn traverse(&self, tree: Nodes, bound: f32, visit: &mut dyn FnMut(LeafRef, f32) -> f32) -> f32 {
        if tree.nodes.is_empty() || bound < ANYWHERE {
            return bound;
        } else if tree.wants_all {
            dispatch!(Level::new(), simd => traverse_all(
            simd,
                            tree,
                            bound,
                            #[inline(always)]
                            |node, bound| self.boxes(simd, node, bound),
                            #[inline(always)]
                            |leaf, cost| _ = visit(leaf, cost),
                        ));
            return bound;
        }
        dispatch!(Level::new(), simd => traverse(
        simd,
                    tree,
                    (Child::Node(0), ANYWHERE),
                    (bound, self.order()),
                    #[inline(always)]
                    |node, bound| self.boxes(simd, node, bound),
                    #[inline(always)]
                    |leaf, cost, _| visit(leaf, cost),
                ))
    }

    fn test_boxes(&self, node: &Node, bound: f32) -> Lanes {
        dispatch!(Level::new(), simd => self.boxes(simd, node, bound))
    }

    fn test_primitives(&self, corners: &[CornerLanes], bound: f32) -> Lanes {
        dispatch!(Level::new(), simd => self.primitives(simd, corners, bound))
    }

    fn bound_for(&self, limit: f64) -> f32 {
        if limit == STOP { f32::NEG_INFINITY } else { self.bound(limit) }
    }

    fn search_order(&self) -> Order {
        self.order()
    }
}

/// A query in world space, which can set up its node test in the space of the top level or of any object.
pub(crate) trait SpatialTest {
    /// Calls `run` with the test, unless nothing in that space can matter. No primitive there has a coordinate larger than
    /// `reach`.
    fn in_space(&self, world_from_space: &Affine, reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest));
}
