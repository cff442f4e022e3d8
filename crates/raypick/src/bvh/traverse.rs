//! The traversal kernel: cheapest box first, pruned by a bound that the visitor may tighten.
//!
//! What a cost means is up to the [node test](super::NodeTest). For a ray it is the depth at which the ray enters the box,
//! and for a closest point the squared distance to it.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::build::MAX_DEPTH;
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
    /// It is surely all inside.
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
    pub mask: u32,
    pub costs: [f32; WIDTH],
}

/// A tree whose nodes are stored, or are worked out as the traversal reaches them.
pub(crate) trait Hierarchy {
    fn node(&mut self, index: usize) -> &Node;

    /// Starts loading a packed child.
    fn prefetch(&self, child: u32);

    /// Where to go on once the stack is empty.
    fn next_root(&mut self) -> Option<Child> {
        None
    }
}

/// A child with its cost.
#[derive(Clone, Copy)]
struct Pending {
    child: u32,
    cost: f32,
}

type Stack = ArrayVec<Pending, { MAX_DEPTH * WIDTH }>;

/// Visits each leaf below `root` that costs no more than the bound. `visit` hears of a leaf, its cost and the bound, and
/// returns the new bound. The last one is returned.
///
/// Both closures must be `#[inline(always)]`, or they lose their instruction set.
#[inline(always)]
pub(crate) fn traverse(
    mut tree: impl Hierarchy,
    (root, cost): (Child, f32),
    mut bound: f32,
    test: impl Fn(&Node, f32) -> Lanes,
    mut visit: impl FnMut(LeafRef, f32, f32) -> f32,
) -> f32 {
    let (mut stack, mut current) = (Stack::new(), Pending { child: root.pack(), cost });
    loop {
        match Child::unpack(current.child) {
            Child::Leaf(leaf) => bound = visit(leaf, current.cost, bound),
            Child::Node(index) if current.cost == INSIDE => {
                let children = tree.node(index).children;
                for child in children.into_iter().rev().filter(|&child| child != Node::EMPTY.children[0]) {
                    stack.push(Pending { child, cost: INSIDE });
                }
            }
            Child::Node(index) => {
                let node = tree.node(index);
                let (lanes, children) = (test(node, bound), node.children);
                if lanes.mask != 0 {
                    current = descend(&tree, &children, &lanes, &mut stack);
                    continue;
                }
            }
        }
        current = loop {
            match stack.pop() {
                Some(pending) if pending.cost <= bound => break pending,
                Some(_) => {}
                None => match tree.next_root().filter(|_| bound >= ANYWHERE) {
                    Some(root) => break Pending { child: root.pack(), cost },
                    None => return bound,
                },
            }
        };
    }
}

/// Returns the cheapest of the children that passed, and stacks the others with the dearest at the bottom.
#[inline(always)]
fn descend(tree: &impl Hierarchy, children: &[u32; WIDTH], lanes: &Lanes, stack: &mut Stack) -> Pending {
    let mut others = set_bits(lanes.mask);
    let mut next = || {
        let lane = others.next()?;
        tree.prefetch(children[lane]);
        Some(Pending { child: children[lane], cost: lanes.costs[lane] })
    };
    // A ray nearly always meets one, two or three children, and each has a straight path.
    let Some(first) = next() else { unreachable!() };
    let Some(second) = next() else { return first };
    let (near, far) = in_order(first, second);
    let Some(third) = next() else {
        stack.push(far);
        return near;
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
    near
}

/// The cheaper of two, and the dearer. Which it is cannot be predicted, so there is no branch.
#[inline(always)]
fn in_order(a: Pending, b: Pending) -> (Pending, Pending) {
    let (swap, bits) = (b.cost < a.cost, |it: Pending| u64::from(it.cost.to_bits()) << 32 | u64::from(it.child));
    let pending = |bits: u64| Pending { child: bits as u32, cost: f32::from_bits((bits >> 32) as u32) };
    (pending(select_unpredictable(swap, bits(b), bits(a))), pending(select_unpredictable(swap, bits(a), bits(b))))
}

/// Where the items of an array lie, for prefetching only.
#[derive(Clone, Copy)]
pub(crate) struct Strided(*const u8, usize);

impl Strided {
    #[inline(always)]
    pub fn of<T>(items: &[T]) -> Self {
        Self(items.as_ptr().cast(), size_of::<T>())
    }

    #[inline(always)]
    fn at(self, index: usize) -> *const u8 {
        self.0.wrapping_add(index * self.1)
    }
}

/// Stored nodes, of which the first is the root. There must be one.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub nodes: &'a [Node],
    /// What a visitor will read of a leaf, in one array or two.
    pub leaves: (Strided, Option<Strided>),
    /// In a flat list every node is a root, and this is the last that was visited.
    pub last_root: Option<usize>,
}

impl<'a> Nodes<'a> {
    #[inline(always)]
    pub fn new(nodes: &'a [Node], leaves: Strided) -> Self {
        Self { nodes, leaves: (leaves, None), last_root: None }
    }
}

impl Hierarchy for Nodes<'_> {
    #[inline(always)]
    fn node(&mut self, index: usize) -> &Node {
        &self.nodes[index]
    }

    /// There is no branch on the child's kind, so as many bytes of a leaf are loaded as of a node.
    #[inline(always)]
    fn prefetch(&self, child: u32) {
        let (node, leaf) = (Strided::of(self.nodes).at(child as usize), LeafRef::index_in(child));
        prefetch_bytes(
            select_unpredictable(Child::is_leaf(child), self.leaves.0.at(leaf), node),
            size_of::<Node>() + 64,
        );
        if let Some(more) = self.leaves.1.filter(|_| Child::is_leaf(child)) {
            prefetch_bytes(more.at(leaf), 192);
        }
    }

    #[inline(always)]
    fn next_root(&mut self) -> Option<Child> {
        let root = self.last_root? + 1;
        prefetch_ahead(self.nodes.get(root..=root)?);
        self.last_root = Some(root);
        Some(Child::Node(root))
    }
}
