//! The traversal kernel: cheapest box first, pruned by a bound that the visitor may tighten.
//!
//! What a cost means is up to the [node test](super::NodeTest). For a ray it is the depth at which the ray enters the box,
//! and for a closest point the squared distance to it.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*, u32x8};

use super::frontier::{Frontier, Order, Siblings};
use super::{Child, LeafRef, Node, WIDTH, prefetch_ahead, prefetch_bytes, set_bits};

/// The limit that a visitor returns to hear of everything else, and the one with which it ends the traversal.
pub(crate) const GO_ON: f64 = f64::INFINITY;
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// The cost of a box that lies wholly inside a region. Nothing below it is tested.
pub(crate) const INSIDE: f32 = f32::MIN;

/// The cost of something that was not tested, which is below every real one.
pub(crate) const ANYWHERE: f32 = f32::MIN / 2.0;

/// How something lies to a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    /// It may touch the region.
    Partial,
    /// It is surely all inside, or it is a primitive that surely touches a region that asks no more.
    Inside,
}

impl Overlap {
    #[inline(always)]
    pub fn of(cost: f32) -> Self {
        if cost == INSIDE { Self::Inside } else { Self::Partial }
    }
}

/// The result of testing eight boxes or primitives: a bit for each that may matter, and the least that it can cost.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    /// If corners are wanted, the three bytes above the first say the same of each corner.
    pub mask: u32,
    pub costs: [f32; WIDTH],
}

/// A tree whose nodes are stored, or are worked out as the traversal reaches them.
pub(crate) trait Hierarchy {
    fn node(&mut self, index: usize) -> &Node;

    /// Starts loading a packed child.
    fn prefetch(&self, child: u32);

    /// The same for one that is [`INSIDE`].
    #[inline(always)]
    fn prefetch_inside(&self, child: u32) {
        self.prefetch(child);
    }

    /// Whether leaves should be loaded only when their turn is near.
    fn has_large_leaves(&self) -> bool {
        false
    }

    /// Where to go on once the stack is empty.
    fn next_root(&mut self) -> Option<Child> {
        None
    }
}

/// Visits each leaf below `root` that costs no more than the bound. `visit` hears of a leaf, its cost and the bound, and
/// returns the new bound. The last one is returned.
///
/// Both closures must be `#[inline(always)]`, or they lose their instruction set.
#[inline(always)]
pub(crate) fn traverse<S: Simd>(
    simd: S,
    mut tree: impl Hierarchy,
    (root, root_cost): (Child, f32),
    (mut bound, order): (f32, Order),
    test: impl Fn(&Node, f32) -> Lanes,
    mut visit: impl FnMut(LeafRef, f32, f32) -> f32,
) -> f32 {
    let (mut frontier, mut child, mut cost) = (Frontier::new(), root.pack(), root_cost);
    loop {
        match Child::unpack(child) {
            // While a leaf waits, its contents arrive from memory.
            Child::Leaf(_) if frontier.has_cheaper(order, cost) => frontier.push(Siblings::only(simd, child, cost)),
            Child::Leaf(leaf) => bound = visit(leaf, cost, bound),
            Child::Node(index) => {
                let node = tree.node(index);
                let lanes = test_unless_inside(simd, node, cost, bound, &test);
                if lanes.mask.is_power_of_two() {
                    let lane = lanes.mask.trailing_zeros() as usize % WIDTH;
                    (child, cost) = (node.children[lane], lanes.costs[lane]);
                    tree.prefetch(child);
                    continue;
                } else if lanes.mask != 0 {
                    let mut siblings = Siblings::new(simd, node.children, &lanes);
                    (child, cost) = (node.children[siblings.cheapest_lane()], siblings.take().1);
                    tree.prefetch(child);
                    tree.prefetch(siblings.cheapest());
                    if lanes.mask.count_ones() > 2 && !(Child::is_leaf(child) && tree.has_large_leaves()) {
                        set_bits(lanes.mask).for_each(|lane| tree.prefetch(siblings.children[lane]));
                    }
                    frontier.push(siblings);
                    continue;
                }
            }
        }
        (child, cost) = match frontier.take(order, bound) {
            Some((taken, next)) => {
                tree.prefetch(next);
                taken
            }
            None => match tree.next_root().filter(|_| bound >= ANYWHERE) {
                Some(root) => (root.pack(), root_cost),
                None => return bound,
            },
        };
    }
}

#[inline(always)]
fn test_unless_inside<S: Simd>(
    simd: S,
    node: &Node,
    cost: f32,
    bound: f32,
    test: &impl Fn(&Node, f32) -> Lanes,
) -> Lanes {
    if cost == INSIDE { Lanes { mask: node.used_lanes(simd), costs: [INSIDE; WIDTH] } } else { test(node, bound) }
}

/// Visits the same leaves level by level, for a visitor that wants them all. Several are then on their way from memory at
/// once, where [`traverse`] would wait for each in turn.
#[inline(always)]
pub(crate) fn traverse_all<S: Simd>(
    simd: S,
    mut tree: impl Hierarchy,
    bound: f32,
    test: impl Fn(&Node, f32) -> Lanes,
    mut visit: impl FnMut(LeafRef, f32),
) {
    const AHEAD: usize = 16;
    let (mut queue, mut head, mut fetched) = (Vec::with_capacity(128), 0, 0);
    let mut next = Some((Child::Node(0).pack(), ANYWHERE));
    while let Some((child, cost)) = next {
        match Child::unpack(child) {
            Child::Leaf(leaf) => visit(leaf, cost),
            Child::Node(index) => {
                let node = tree.node(index);
                let lanes = test_unless_inside(simd, node, cost, bound, &test);
                if head == queue.len() && lanes.mask.is_power_of_two() {
                    let lane = lanes.mask.trailing_zeros() as usize % WIDTH;
                    next = Some((node.children[lane], lanes.costs[lane])).inspect(|&(child, _)| tree.prefetch(child));
                    continue;
                }
                let passed = mask32x8::from_bitmask(simd, lanes.mask.into());
                let children = u32x8::load_array_ref(simd, &node.children).compress(passed).to_array();
                let costs = f32x8::load_array(simd, lanes.costs).compress(passed).to_array();
                // Adding all eight and dropping some takes no branch.
                let len = queue.len() + (lanes.mask as u8).count_ones() as usize;
                queue.extend(children.into_iter().zip(costs));
                queue.truncate(len);
            }
        }
        if head == queue.len() {
            queue.extend(tree.next_root().map(|root| (root.pack(), ANYWHERE)));
        }
        while fetched < queue.len().min(head + AHEAD) {
            let (child, cost) = queue[fetched];
            if cost == INSIDE {
                tree.prefetch_inside(child)
            } else {
                tree.prefetch(child)
            }
            fetched += 1;
        }
        (next, head) = (queue.get(head).copied(), head + 1);
    }
}

/// Where the items of an array lie, for prefetching only.
#[derive(Clone, Copy)]
pub(crate) struct Strided(*const u8, usize);

impl Strided {
    #[inline(always)]
    pub fn of<T>(items: &[T]) -> Self {
        Self(items.as_ptr().cast(), size_of::<T>())
    }

    /// Any index will do, even one whose offset overflows a 32-bit address.
    #[inline(always)]
    pub(super) fn at(self, index: usize) -> *const u8 {
        self.0.wrapping_add(index.wrapping_mul(self.1))
    }
}

/// Stored nodes, of which the first is the root. There must be one.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub nodes: &'a [Node],
    /// What a visitor will read of a leaf, in one array or two. Of two, it reads the start of each.
    pub leaves: (Strided, Option<Strided>),
    /// What it will read instead of a leaf that is [`INSIDE`], if it wants them all and reads one array.
    pub inside: Strided,
    /// In a flat list every node is a root, and this is the last that was visited.
    pub last_root: Option<usize>,
    /// Whether the visitor wants every leaf, in any order, and never tightens the bound.
    pub wants_all: bool,
}

impl<'a> Nodes<'a> {
    #[inline(always)]
    pub fn new(nodes: &'a [Node], leaves: Strided) -> Self {
        Self { nodes, leaves: (leaves, None), inside: leaves, last_root: None, wants_all: false }
    }
}

impl Hierarchy for Nodes<'_> {
    #[inline(always)]
    fn node(&mut self, index: usize) -> &Node {
        &self.nodes[index]
    }

    #[inline(always)]
    fn prefetch(&self, child: u32) {
        let ((leaves, more), leaf) = (self.leaves, LeafRef::index_in(child));
        let node = Strided::of(self.nodes).at(child as usize);
        if more.is_none() && !self.wants_all {
            // Which it is cannot be predicted, so as many bytes are loaded of either as the longest leaf has.
            prefetch_bytes(select_unpredictable(Child::is_leaf(child), leaves.at(leaf), node), size_of::<Node>() + 64);
        } else if !Child::is_leaf(child) {
            prefetch_bytes(node, size_of::<Node>());
        } else if let Some(more) = more {
            prefetch_bytes(leaves.at(leaf), 192);
            prefetch_bytes(more.at(leaf), 192);
        } else {
            prefetch_bytes(leaves.at(leaf), leaves.1);
        }
    }

    #[inline(always)]
    fn prefetch_inside(&self, child: u32) {
        Self { leaves: (self.inside, self.leaves.1), ..*self }.prefetch(child);
    }

    #[inline(always)]
    fn has_large_leaves(&self) -> bool {
        self.leaves.1.is_some()
    }

    #[inline(always)]
    fn next_root(&mut self) -> Option<Child> {
        let root = self.last_root? + 1;
        prefetch_ahead(self.nodes.get(root..=root)?);
        self.last_root = Some(root);
        Some(Child::Node(root))
    }
}
