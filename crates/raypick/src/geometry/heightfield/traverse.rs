//! A query through a heightfield. The kernel descends its pyramid, whose nodes are made as they are reached.

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::Field;
use super::layout::{NodeId, first_cell_of};
use crate::bvh::{ANYWHERE, Child, Hierarchy, Node, NodeTest, Order, PADDING, RayTest, TraversalRay, WIDTH};
use crate::bvh::{set_bits, traverse};
use crate::geometry::{Block, Corners, ExactTest, HitSink, LocalCast, Primitives, Traversal};
use crate::math::{Aabb, Vec3, greater, lesser};

impl Primitives for Field {
    #[inline]
    fn stored_bounds(&self) -> Aabb {
        self.pyramid.bounds(&self.grid)
    }

    fn count(&self) -> usize {
        2 * self.grid.cells[0] as usize * self.grid.cells[1] as usize
    }

    fn corners(&self, triangle: u32) -> Corners {
        self.grid.corners(triangle).map(Vec3::of).into()
    }

    fn vertices(&self, triangle: u32) -> ArrayVec<u32, 3> {
        self.grid.vertices(triangle).into()
    }

    fn vertex_count(&self) -> usize {
        self.grid.heights.len()
    }

    fn traverse(&self, traversal: &mut Traversal) {
        // Only triangles that are there are offered, and seen from above each has half the area of its cell.
        traversal.are_all_sound = true;
        let test = traversal.test;
        dispatch!(Level::new(), simd => traverse(
            simd,
            Descent::new(simd, self),
            (Child::Node(self.pyramid.root().0 as usize), ANYWHERE),
            (traversal.bound, test.search_order()),
            #[inline(always)]
            |node, bound| test.test_boxes(node, bound),
            #[inline(always)]
            |leaf, cost, _| {
                let (block, lanes) = self.grid.leaf(simd, first_cell_of(leaf));
                match lanes.count_ones() as usize {
                    0 => {}
                    WIDTH => traversal.block(&block, WIDTH, cost),
                    len => traversal.block(&packed(&block, lanes), len, cost),
                }
                traversal.bound
            },
        ));
    }

    /// Nearly every query is a ray, so the kernel is compiled once more for it, with the tests inlined.
    fn intersect(&self, cast: &LocalCast, sink: &mut HitSink) -> usize {
        dispatch!(Level::new(), simd => self.intersect_with(simd, cast, sink))
    }

    fn identity(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self).addr())
    }

    fn index_memory(&self) -> usize {
        self.pyramid.memory() + self.grid.holes.bits().map_or(0, <[u8]>::len)
    }
}

impl Field {
    #[inline(always)]
    fn intersect_with<S: Simd>(&self, simd: S, cast: &LocalCast, sink: &mut HitSink) -> usize {
        let Some(ray) = &TraversalRay::new(cast.origin, cast.direction) else { return 0 };
        let reach = self.stored_bounds().reach();
        let test = RayTest::new(ray, cast.start, reach, cast.listener);
        let (mut exact, mut tested) = (ExactTest::beside(ray, [cast.start, cast.end]), 0);
        traverse(
            simd,
            Descent::new(simd, self),
            (Child::Node(self.first_node(ray, reach).0 as usize), ANYWHERE),
            (ray.depth_after(cast.end), Order::DepthFirst),
            #[inline(always)]
            |node, bound| test.boxes(simd, node, bound),
            #[inline(always)]
            |leaf, _, mut bound| {
                let (block, lanes) = self.grid.leaf(simd, first_cell_of(leaf));
                tested += lanes.count_ones() as usize;
                for lane in set_bits(lanes & test.edges.candidates(simd, &block.corners)) {
                    if let Some(hit) = exact.intersect(block.primitives[lane], &(&block, lane)) {
                        exact.end = exact.end.min(sink(&hit));
                        bound = if exact.end < cast.start { f32::NEG_INFINITY } else { ray.depth_after(exact.end) };
                    }
                }
                bound
            },
        );
        tested
    }

    /// The lowest node that holds all that a ray may hit. A steep ray passes over few cells between the highest height and the
    /// lowest, and so skips most levels.
    #[inline(always)]
    fn first_node(&self, ray: &TraversalRay, reach: f64) -> NodeId {
        if ray.axes[2] != 1 {
            return self.pyramid.root();
        }
        // The margins are those of the slab test: the ray's own, and a box's padding for the rounding of the vertices.
        let (margin, mut first, mut last) = (ray.widest_margin() + PADDING * reach, [0; 2], [0; 2]);
        let [lowest, highest] = self.pyramid.range().map(f64::from);
        for i in 0..2 {
            // The ray's lesser axes are x and z, in either order.
            let axis = usize::from(ray.axes[i] != 0);
            let (from, to) = (ray.offset[i] + ray.slope[i] * lowest, ray.offset[i] + ray.slope[i] * highest);
            let cell = |at: f64| ((at / f64::from(self.grid.spacing[axis])) as u32).min(self.grid.cells[axis] - 1);
            (first[axis], last[axis]) = (cell(lesser(from, to) - margin), cell(greater(from, to) + margin));
        }
        self.pyramid.node_over(first, last)
    }
}

/// A block with some of its lanes moved to the front. The last of them fills the rest.
#[cold]
fn packed(block: &Block<3>, lanes: u32) -> Block<3> {
    let lanes: ArrayVec<usize, WIDTH> = set_bits(lanes).collect();
    let from = |lane: usize| lanes[lane.min(lanes.len() - 1)];
    Block::gather(std::array::from_fn(|lane| block.primitives[from(lane)]), |lane| {
        block.corners.each_ref().map(|corner| corner.each_ref().map(|axis| axis[from(lane)]))
    })
}

/// The pyramid, with room for the node that the traversal is at.
struct Descent<'a, S> {
    simd: S,
    field: &'a Field,
    node: Node,
}

impl<'a, S: Simd> Descent<'a, S> {
    #[inline(always)]
    fn new(simd: S, field: &'a Field) -> Self {
        Self { simd, field, node: Node::EMPTY }
    }
}

impl<S: Simd> Hierarchy for Descent<'_, S> {
    #[inline(always)]
    fn node(&mut self, index: usize) -> &Node {
        self.node = self.field.pyramid.node(self.simd, &self.field.grid, NodeId(index as u32));
        &self.node
    }

    /// A leaf's heights have just been read for its box.
    #[inline(always)]
    fn prefetch(&self, child: u32) {
        if let Child::Node(index) = Child::unpack(child) {
            self.field.pyramid.prefetch(&self.field.grid, NodeId(index as u32));
        }
    }
}
