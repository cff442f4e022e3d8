//! Fitting a tree's boxes to a few vertices that have moved.
//!
//! Nothing records which leaves use a vertex. Their boxes all held it where it was, so a search for that point finds them.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};

use super::{Child, LeafRef, Node, PrimRef, WIDTH, prefetch, set_bits};

/// The boxes of a tree that hold some points.
pub(crate) struct Touched {
    /// Level by level, so that many are on their way from memory at once. Each comes after its parent.
    boxes: Vec<TouchedBox>,
    /// The points that each box holds, by their places in the caller's list.
    points: Vec<u32>,
}

struct TouchedBox {
    node: u32,
    lane: u8,
    child: u32,
    points: Range<u32>,
}

impl Touched {
    pub fn find(nodes: &[Node], points: &[[f32; 3]]) -> Self {
        let mut touched =
            Self { boxes: Vec::with_capacity(8 * points.len()), points: (0..points.len() as u32).collect() };
        let (mut next, mut head, mut masks) = (nodes.first().map(|_| (0, 0..points.len())), 0, Vec::new());
        dispatch!(Level::new(), simd => while let Some((index, held)) = next.take() {
            let (node, mut lanes) = (&nodes[index], 0);
            let [min, max] = node.corner_lanes(simd);
            masks.clear();
            for &point in &touched.points[held] {
                let mut holds = mask32x8::splat(simd, true);
                for (axis, &at) in points[point as usize].iter().enumerate() {
                    holds &= min[axis].simd_le(f32x8::splat(simd, at)) & max[axis].simd_ge(f32x8::splat(simd, at));
                }
                masks.push((point, holds.to_bitmask() as u32));
                lanes |= holds.to_bitmask() as u32;
            }
            for lane in set_bits(lanes) {
                let (first, child) = (touched.points.len(), node.children[lane]);
                // Writing them all and keeping some takes no branch.
                touched.points.resize(first + masks.len(), 0);
                let end = masks.iter().fold(first, |end, &(point, mask)| {
                    touched.points[end] = point;
                    end + (mask >> lane & 1) as usize
                });
                touched.points.truncate(end);
                touched.boxes.push(TouchedBox { node: index as u32, lane: lane as u8, child, points: first as u32..end as u32 });
                prefetch(nodes, if Child::is_leaf(child) { index } else { child as usize });
            }
            while let Some(TouchedBox { child, points, .. }) = touched.boxes.get(head).filter(|_| next.is_none()) {
                (next, head) = ((!Child::is_leaf(*child)).then_some((*child as usize, points.start as usize..points.end as usize)), head + 1);
            }
        });
        touched
    }

    /// The leaves, each with the points that its box holds.
    pub fn leaves(&self) -> impl Iterator<Item = (LeafRef, &[u32])> {
        self.boxes.iter().filter_map(|TouchedBox { child, points, .. }| match Child::unpack(*child) {
            Child::Leaf(leaf) => Some((leaf, &self.points[points.start as usize..points.end as usize])),
            Child::Node(_) => None,
        })
    }

    /// Gives those leaves new boxes, in the same order, and fits the boxes above them. Returns what that adds to the
    /// [`total_area`].
    pub fn refit(&self, nodes: &mut [Node], leaves: &[PrimRef]) -> f64 {
        let (mut leaves, mut growth) = (leaves.iter().rev().copied(), 0.0);
        dispatch!(Level::new(), simd => for &TouchedBox { node, lane, child, .. } in self.boxes.iter().rev() {
            let [min, max] = match Child::unpack(child) {
                Child::Leaf(_) => leaves.next().expect("each leaf has a box").corners(),
                Child::Node(below) => {
                    let [[a, b, c], [x, y, z]] = nodes[below].corner_lanes(simd);
                    [[a.reduce_min(), b.reduce_min(), c.reduce_min()], [x.reduce_max(), y.reduce_max(), z.reduce_max()]]
                }
            };
            let (node, lane) = (&mut nodes[node as usize], usize::from(lane) % WIDTH);
            growth -= area(node, lane);
            node.set(lane, min, max, child);
            growth += area(node, lane);
        });
        growth
    }
}

/// The surface area of all of a tree's boxes, which is what it costs a ray.
pub(crate) fn total_area(nodes: &[Node]) -> f64 {
    nodes.iter().flat_map(|node| (0..WIDTH).filter(|&lane| node.is_used(lane)).map(|lane| area(node, lane))).sum()
}

#[inline(always)]
fn area(node: &Node, lane: usize) -> f64 {
    let [min, max] = node.corners(lane);
    let [x, y, z] = [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
    (x * y + (x + y) * z).into()
}
