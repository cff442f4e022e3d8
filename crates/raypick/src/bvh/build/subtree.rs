//! The tree over a few thousand items: split top down into a binary tree, then collapse that to the eight-wide one with
//! the least total surface area.
//!
//! The dynamic programme is from Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs", 2017.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::binned::{bounds_of, choose_split};
use super::{Flag, PrimRef};
use crate::bvh::{Bvh8, Child, LeafRef, Node, WIDTH};
use crate::math::lesser;

/// Below this depth sets are halved as they lie, since the heuristic alone can peel off one item a level.
const MAX_HEURISTIC_DEPTH: usize = 28;
/// No subtree is deeper: halving takes any number of cells to a leaf within 20 levels.
pub(super) const MAX_DEPTH: usize = MAX_HEURISTIC_DEPTH + 20;

/// A node of the binary tree, over a run of the sorted items. Its halves come before it: the second just before.
#[derive(Clone, Copy)]
struct Binary {
    bounds: PrimRef,
    /// `costs[n - 1]` is the least area of the wide nodes within, if it may take up to `n` lanes of its parent.
    costs: [f32; WIDTH],
    first: u32,
    items: u32,
    leaves: u32,
}

/// Scratch space, which serves one subtree after another.
#[derive(Default)]
pub(super) struct Builder {
    binary: Vec<Binary>,
    /// Binary nodes that have yet to become wide ones, each with its place in the tree.
    pending: Vec<(usize, usize)>,
}

impl Builder {
    /// Adds a subtree over some items to a tree, and returns the place of its root. It is laid out depth first, with each
    /// node's children side by side.
    pub fn append(&mut self, items: &mut [PrimRef], tree: &mut Bvh8, flag: Flag) -> usize {
        self.binary.clear();
        self.split(Level::new(), items, 0, 0);
        let root = tree.nodes.len();
        tree.nodes.push(Node::EMPTY);
        self.pending.push((self.binary.len() - 1, root));
        while let Some((subtree, index)) = self.pending.pop() {
            let mut children = ArrayVec::new();
            self.spread(subtree, WIDTH, &mut children);
            for (lane, place) in children.into_iter().enumerate() {
                let child = &self.binary[place];
                let link = if child.leaves > 1 {
                    self.pending.push((place, tree.nodes.len()));
                    tree.nodes.push(Node::EMPTY);
                    Child::Node(tree.nodes.len() - 1)
                } else {
                    let run = &items[child.first as usize..][..child.items as usize];
                    let ids = std::array::from_fn(|lane| run[if lane < run.len() { lane } else { 0 }].id());
                    tree.flags.push(flag(&ids));
                    tree.leaves.push(ids);
                    Child::Leaf(LeafRef::new(tree.leaves.len() - 1, run.len()))
                };
                let [min, max] = child.bounds.corners();
                tree.nodes[index].set(lane, min, max, link.pack());
            }
        }
        root
    }

    /// Adds the binary tree over some items, of which `first` came before.
    fn split(&mut self, level: Level, items: &mut [PrimRef], first: usize, depth: usize) {
        if items.len() <= WIDTH {
            let (bounds, first, items) =
                (dispatch!(level, simd => bounds_of(simd, items)), first as u32, items.len() as u32);
            return self.binary.push(Binary { bounds, costs: [0.0; WIDTH], first, items, leaves: 1 });
        }
        let middle = dispatch!(level, simd => match choose_split(simd, items) {
            Some(split) if depth < MAX_HEURISTIC_DEPTH => split.partition(items),
            _ => (items.len() / 2).next_multiple_of(WIDTH),
        });
        let (left, right) = items.split_at_mut(middle);
        self.split(level, left, first, depth + 1);
        let left = self.binary.len() - 1;
        self.split(level, right, first + middle, depth + 1);
        self.binary.push(join(&self.binary[left], &self.binary[self.binary.len() - 1]));
    }

    /// Lists the binary nodes that fill up to `lanes` lanes with this one's halves.
    fn spread(&self, place: usize, lanes: usize, into: &mut ArrayVec<usize, WIDTH>) {
        let whole = &self.binary[place];
        if whole.leaves == 1 {
            return into.push(place);
        }
        let right = &self.binary[place - 1];
        let places = [place - 2 * right.leaves as usize, place - 1];
        let left = &self.binary[places[0]];
        // Among equal costs, as when boxes have no area, the share that follows the halves' sizes fills the node.
        let fair = lanes as u32 * left.leaves / whole.leaves;
        let key = |share: usize| {
            let cost = left.costs[share - 1] + right.costs[lanes - share - 1];
            u64::from(cost.to_bits()) << 32 | u64::from((share as u32).abs_diff(fair)) << 8 | share as u64
        };
        let share = (1..lanes).map(key).min().map_or(1, |key| key as u8 as usize);
        for (half, place, lanes) in [(left, places[0], share), (right, places[1], lanes - share)] {
            if lanes > 1 && half.leaves > 1 && (half.costs[lanes - 1] < half.costs[0] || half.costs[0] == 0.0) {
                self.spread(place, lanes, into);
            } else {
                into.push(place);
            }
        }
    }
}

#[inline]
fn join(left: &Binary, right: &Binary) -> Binary {
    let mut bounds = left.bounds;
    bounds.grow(&right.bounds);
    // The cheapest way to share each number of lanes between the halves: `shared[n - 1]` is for `n` of them.
    let (mut shared, mut padded) = ([f32::INFINITY; WIDTH], [f32::INFINITY; 2 * WIDTH]);
    padded[WIDTH..].copy_from_slice(&right.costs);
    for (index, left_cost) in left.costs[..WIDTH - 1].iter().enumerate() {
        shared = std::array::from_fn(|total| lesser(shared[total], left_cost + padded[WIDTH - 1 - index + total]));
    }
    let as_node = bounds.half_area() + shared[WIDTH - 1];
    let costs = shared.map(|shared| lesser(as_node, shared));
    Binary { bounds, costs, first: left.first, items: left.items + right.items, leaves: left.leaves + right.leaves }
}
