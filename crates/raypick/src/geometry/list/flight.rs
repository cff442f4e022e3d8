//! Many rays in [flight](Flight) through prepared triangles. Each may be in another list.

use fearless_simd::{Level, Simd, dispatch};

use super::List;
use crate::bvh::{Boarding, EdgeTest, FLIGHT, Flight, Queue, SlabTest, Strided, TraversalRay, set_bits};
use crate::geometry::{Block, ExactTest, LocalHit};
use crate::math::LocalRay;

#[derive(Clone, Copy, Default)]
struct Seat<'a> {
    slabs: SlabTest,
    edges: EdgeTest,
    blocks: &'a [Block<3>],
    ray: TraversalRay,
    range: [f64; 2],
}

/// Its methods must be inlined into a `dispatch!`.
pub(crate) struct TriangleFlight<'a> {
    flight: Flight<'a>,
    seats: [Seat<'a>; FLIGHT],
}

impl<'a> TriangleFlight<'a> {
    pub fn new() -> Self {
        Self { flight: Flight::new(), seats: [Seat::default(); FLIGHT] }
    }

    /// Starts the part of a ray between two distances. Returns `false`, having done nothing, unless the list is prepared.
    #[inline(always)]
    pub fn start(&mut self, seat: usize, list: &'a List<3>, ray: &LocalRay, range: [f64; 2]) -> bool {
        let (Some((tree, blocks)), Some(ray)) =
            (list.prepared(), TraversalRay::new(ray.origin - list.positions.origin(), ray.direction))
        else {
            return false;
        };
        self.flight.start(seat, ray.depth_after(range[1]), &tree.nodes, Strided::of(blocks));
        let (slabs, edges) = (SlabTest::new(&ray, range[0]), EdgeTest::new(&ray, list.reach));
        self.seats[seat] = Seat { slabs, edges, blocks, ray, range };
        true
    }

    /// Takes each ray a step. `sink` hears of a seat's hits in no set order, and returns the distance beyond which it
    /// wants no more.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, mut sink: impl FnMut(usize, &LocalHit) -> f64) {
        // Whether a leaf has candidates cannot be predicted, so those that do are set aside.
        let (mut candidates, mut close) = ([0; FLIGHT], Queue::EMPTY);
        for seat in self.flight.at_leaves.drain() {
            let (Seat { edges, blocks, .. }, leaf) = (&self.seats[seat], self.flight.leaf(seat));
            candidates[seat] = leaf.lanes() & edges.candidates(simd, &blocks[leaf.index()].corners);
            close.push_if(seat, candidates[seat] != 0);
            self.flight.resume(seat);
        }
        for seat in close {
            let Seat { blocks, ray, range, .. } = &mut self.seats[seat];
            let block = &blocks[self.flight.leaf(seat).index()];
            for lane in set_bits(candidates[seat]) {
                if let Some(hit) = ExactTest::beside(ray, *range).intersect(block.primitives[lane], &(block, lane)) {
                    let end = sink(seat, &hit);
                    if end < range[1] {
                        range[1] = end;
                        self.flight.tighten(simd, seat, ray.depth_after(end));
                    }
                }
            }
        }
        self.flight.step(
            simd,
            #[inline(always)]
            |seat, node, bound| self.seats[seat].slabs.boxes(simd, &node.planes, bound),
        );
    }

    /// The seats of the rays that have come to their end.
    #[inline(always)]
    pub fn take_landed(&mut self) -> Queue {
        self.flight.landed.drain()
    }
}

impl List<3> {
    /// Casts so many rays at a [prepared](Self::prepared) list, and at nothing else. `ray_at` gives each by its number, with its
    /// range. `sink` hears of each one's hits in no set order, and returns the distance beyond which it wants no more.
    ///
    /// Both closures must be `#[inline(always)]`.
    #[inline(always)]
    pub fn fly(
        &self,
        count: usize,
        ray_at: impl Fn(usize) -> Option<(LocalRay, [f64; 2])>,
        mut sink: impl FnMut(usize, &LocalHit) -> f64,
    ) {
        dispatch!(Level::new(), simd => {
            let (mut flight, mut boarding) = (TriangleFlight::new(), Boarding::new(count));
            while boarding.refill(flight.take_landed(), #[inline(always)] |seat, number| match ray_at(number) {
                Some((ray, range)) => flight.start(seat, self, &ray, range),
                None => false,
            }) {
                flight.step(simd, #[inline(always)] |seat, hit| sink(boarding.numbers[seat], hit));
            }
        });
    }
}
