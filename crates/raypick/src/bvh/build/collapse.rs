//! From a binary tree to the eight-wide one with the least total surface area.
//!
//! The dynamic programme is from Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs", 2017.

use arrayvec::ArrayVec;

use super::prim_ref::{Lanes, corners, half_area};
use super::{PrimRef, TimeSlice};
use crate::bvh::{Bvh8, Child, LeafRef, Node, WIDTH, large_vec};
use crate::math::lesser;

/// A subtree over a run of the sorted items.
pub(super) struct Binary {
    bounds: Lanes,
    /// `costs[n - 1]` is the least area of the wide nodes within, if it may take up to `n` lanes of its parent.
    costs: [f32; WIDTH - 1],
    items: u32,
    leaves: u32,
    halves: Option<Box<[Binary; 2]>>,
}

impl Binary {
    pub fn leaf(bounds: Lanes, items: usize) -> Self {
        Self { bounds, costs: [0.0; WIDTH - 1], items: items as u32, leaves: 1, halves: None }
    }

    pub fn join(left: Self, right: Self) -> Self {
        let bounds = std::array::from_fn(|lane| lesser(left.bounds[lane], right.bounds[lane]));
        // The cheapest way to share each number of lanes between the halves.
        let mut shared = [f32::INFINITY; 2 * WIDTH];
        for (index, left_cost) in left.costs.iter().enumerate() {
            for (least, right_cost) in shared[index + 2..].iter_mut().zip(right.costs) {
                *least = lesser(*least, left_cost + right_cost);
            }
        }
        let as_node = half_area(&bounds) + shared[WIDTH];
        let costs = std::array::from_fn(|index| lesser(as_node, shared[index + 1]));
        let (items, leaves) = (left.items + right.items, left.leaves + right.leaves);
        Self { bounds, costs, items, leaves, halves: Some(Box::new([left, right])) }
    }

    /// Lists the subtrees that fill up to `lanes` lanes with this one's halves, each with its first item.
    fn spread(mut self, first: usize, lanes: usize, into: &mut ArrayVec<(Self, usize), WIDTH>) {
        let Some(halves) = self.halves.take() else { return into.push((self, first)) };
        let [left, right] = *halves;
        // Among equal costs, as when boxes have no area, the share that follows the halves' sizes fills the node.
        let fair = lanes * left.leaves as usize / self.leaves as usize;
        let key = |share: usize| (left.costs[share - 1] + right.costs[lanes - share - 1], share.abs_diff(fair));
        let share = (2..lanes).fold(1, |best, share| if key(share) < key(best) { share } else { best });
        let second = first + left.items as usize;
        for (half, first, lanes) in [(left, first, share), (right, second, lanes - share)] {
            if lanes > 1 && (half.costs[lanes - 1] < half.costs[0] || half.costs[0] == 0.0) {
                half.spread(first, lanes, into);
            } else {
                into.push((half, first));
            }
        }
    }
}

/// Lays the tree out depth first, with each node's children side by side.
pub(super) async fn collapse(root: Binary, items: &[PrimRef], time: &mut TimeSlice) -> Bvh8 {
    if items.is_empty() {
        return Bvh8::default();
    }
    let leaves = root.leaves as usize;
    let mut tree = Bvh8 { nodes: large_vec(leaves / 4 + 1), leaves: large_vec(leaves) };
    tree.nodes.push(Node::EMPTY);
    let mut pending = vec![(root, 0, 0)];
    while let Some((subtree, first, index)) = pending.pop() {
        time.spend(128).await;
        let mut children = ArrayVec::new();
        subtree.spread(first, WIDTH, &mut children);
        for (lane, (child, first)) in children.into_iter().enumerate() {
            let (min, max) = corners(&child.bounds);
            let link = if child.halves.is_some() {
                pending.push((child, first, tree.nodes.len()));
                tree.nodes.push(Node::EMPTY);
                Child::Node(tree.nodes.len() - 1)
            } else {
                let run = &items[first..][..child.items as usize];
                tree.leaves.push(std::array::from_fn(|place| run.get(place).unwrap_or(&run[0]).id()));
                Child::Leaf(LeafRef::new(tree.leaves.len() - 1, run.len()))
            };
            tree.nodes[index].set(lane, min, max, link.pack());
        }
    }
    // Their number is known only now.
    let mut nodes = large_vec(tree.nodes.len());
    for run in time.runs(tree.nodes.len()) {
        time.spend(16 * run.len()).await;
        nodes.extend_from_slice(&tree.nodes[run]);
    }
    Bvh8 { nodes, ..tree }
}
