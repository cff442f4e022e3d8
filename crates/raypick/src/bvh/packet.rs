//! The traversal of sixteen neighbouring rays, one in each lane, which meet the boxes one at a time.
//!
//! Each ray is tested by just the arithmetic of its own [`RayTest`](super::RayTest), so the same margins hold.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x16, prelude::*};

use super::build::MAX_DEPTH;
use super::{Bvh8, Child, LeafRef, Node, TraversalRay, WIDTH, prefetch, set_bits};

/// The rays in a packet.
pub(crate) const PACKET: usize = 16;

/// What a packet does with the leaves that it reaches.
pub(crate) trait PacketVisitor {
    /// Tests a leaf's items against one ray, and returns the depth beyond which that ray wants nothing any more.
    fn leaf(&mut self, leaf: LeafRef, ray: usize, limit: f32) -> f32;

    /// Hints that a leaf is about to be visited.
    fn prefetch(&self, leaf: LeafRef);
}

/// Rays that all enter and leave boxes through the same planes: see [`TraversalRay::runs_beside`].
pub(crate) struct Packet {
    entry: [usize; 3],
    exit: [usize; 3],
    gain: [[f32; PACKET]; 3],
    entry_shift: [[f32; PACKET]; 2],
    exit_shift: [[f32; PACKET]; 2],
    start: [f32; PACKET],
    limit: [f32; PACKET],
}

impl Packet {
    /// Each ray comes with the distances at which it starts and ends.
    #[inline(always)]
    pub fn new(rays: &[(TraversalRay, [f64; 2]); PACKET]) -> Self {
        let ([entry, exit], zero) = (rays[0].0.planes(), [0.0; PACKET]);
        let (mut gain, mut entry_shift, mut exit_shift) = ([zero; 3], [zero; 2], [zero; 2]);
        let (mut start, mut limit) = (zero, zero);
        for (ray, (line, range)) in rays.iter().enumerate() {
            for i in 0..2 {
                [gain[i][ray], entry_shift[i][ray], exit_shift[i][ray]] = line.gain_and_shifts(i);
            }
            (gain[2][ray], start[ray], limit[ray]) =
                (line.forward(), line.depth_before(range[0]), line.depth_after(range[1]));
        }
        Self { entry, exit, gain, entry_shift, exit_shift, start, limit }
    }

    /// The rays that may meet one of a node's boxes, and the depth at which each enters it.
    #[inline(always)]
    fn intersect<S: Simd>(&self, simd: S, node: &Node, lane: usize) -> (u32, f32x16<S>) {
        let (mut enter, mut leave) =
            (f32x16::load_array_ref(simd, &self.start), f32x16::load_array_ref(simd, &self.limit));
        for i in 0..3 {
            let gain = f32x16::load_array_ref(simd, &self.gain[i]);
            let (entry, exit) = (node.planes[self.entry[i].min(5)][lane], node.planes[self.exit[i].min(5)][lane]);
            if i < 2 {
                enter = enter.max(gain.mul_add(entry, f32x16::load_array_ref(simd, &self.entry_shift[i])));
                leave = leave.min(gain.mul_add(exit, f32x16::load_array_ref(simd, &self.exit_shift[i])));
            } else {
                (enter, leave) = (enter.max(gain * entry), leave.min(gain * exit));
            }
        }
        (enter.simd_le(leave).to_bitmask() as u32, enter)
    }
}

/// A lane of a node, and the depth at which one of the rays enters it.
#[derive(Clone, Copy)]
struct Pending<'a> {
    node: &'a Node,
    lane: u32,
    depth: f32,
}

impl Bvh8 {
    /// Visits each leaf once for each ray that may meet its box, roughly nearest first.
    #[inline(always)]
    pub fn traverse_packet<S: Simd>(&self, simd: S, mut packet: Packet, visitor: &mut impl PacketVisitor) {
        let mut stack = ArrayVec::<Pending, { MAX_DEPTH * WIDTH }>::new();
        let Some(mut node) = self.nodes.first() else { return };
        loop {
            // All eight first, with no branch between them.
            let (mut lanes, mut depths) = (0, [0.0; WIDTH]);
            for (lane, depth) in depths.iter_mut().enumerate() {
                let (met, enter) = packet.intersect(simd, node, lane);
                lanes |= u32::from(met != 0) << lane;
                *depth = enter.as_array()[met.trailing_zeros() as usize % PACKET];
            }
            let bottom = stack.len();
            for lane in set_bits(lanes) {
                match Child::unpack(node.children[lane]) {
                    Child::Node(index) => prefetch(&self.nodes, index),
                    Child::Leaf(leaf) => visitor.prefetch(leaf),
                }
                let mut carried = Pending { node, lane: lane as u32, depth: depths[lane] };
                for stacked in stack[bottom..].iter_mut() {
                    if stacked.depth < carried.depth {
                        std::mem::swap(stacked, &mut carried);
                    }
                }
                stack.push(carried);
            }
            node = loop {
                let Some(Pending { node, lane, .. }) = stack.pop() else { return };
                // Asked again, since hits may have brought the limits in.
                let (mut met, _) = packet.intersect(simd, node, lane as usize % WIDTH);
                match Child::unpack(node.children[lane as usize % WIDTH]) {
                    Child::Node(index) if met != 0 => break &self.nodes[index],
                    Child::Node(_) => {}
                    Child::Leaf(leaf) => {
                        while met != 0 {
                            let ray = met.trailing_zeros() as usize % PACKET;
                            packet.limit[ray] = visitor.leaf(leaf, ray, packet.limit[ray]);
                            met &= met - 1;
                        }
                    }
                }
            };
        }
    }
}
