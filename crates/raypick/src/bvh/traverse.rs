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

/// Visits the same leaves level by level, for a visitor that wants them all. Several are then on their way from memory at
/// once, where [`traverse`] would wait for each in turn.
#[inline(always)]
pub(crate) fn traverse_all(
    mut tree: impl Hierarchy,
    bound: f32,
    test: impl Fn(&Node, f32) -> Lanes,
    mut visit: impl FnMut(LeafRef, f32),
) {
    const AHEAD: usize = 16;
    let (mut queue, mut head, mut fetched) = (Vec::with_capacity(128), 0, 1);
    queue.push(Pending { child: Child::Node(0).pack(), cost: ANYWHERE });
    while let Some(&Pending { child, cost }) = queue.get(head) {
        head += 1;
        match Child::unpack(child) {
            Child::Leaf(leaf) => visit(leaf, cost),
            Child::Node(index) => {
                let node = tree.node(index);
                let pending = |lane: usize, cost| Pending { child: node.children[lane], cost };
                if cost == INSIDE {
                    queue.extend(
                        (0..WIDTH).map(|it| pending(it, cost)).filter(|it| it.child != Node::EMPTY.children[0]),
                    );
                } else {
                    let lanes = test(node, bound);
                    queue.extend(set_bits(lanes.mask).map(|lane| pending(lane, lanes.costs[lane])));
                }
            }
        }
        if head == queue.len() {
            queue.extend(tree.next_root().map(|root| Pending { child: root.pack(), cost: ANYWHERE }));
        }
        while fetched < queue.len().min(head + AHEAD) {
            tree.prefetch(queue[fetched].child);
            fetched += 1;
        }
    }
}

/// Returns the cheapest of the children that passed, and stacks the others with the dearest at the bottom.
#[inline(always)]
fn descend(tree: &impl Hierarchy, children: &[u32; WIDTH], lanes: &Lanes, stack: &mut Stack) -> Pending {
    let pending = |lane: usize| Pending { child: children[lane], cost: lanes.costs[lane] };
    let mut passed = set_bits(lanes.mask);
    let mut next = || passed.next().map(pending).inspect(|it| tree.prefetch(it.child));
    // A ray nearly always meets one, two or three children, and each has a straight path.
    if lanes.mask.count_ones() <= 3 {
        let Some(first) = next() else { unreachable!() };
        let Some(second) = next() else { return first };
        let (near, far) = in_order(first, second);
        let Some(third) = next() else {
            stack.push(far);
            return near;
        };
        let (near, other) = in_order(near, third);
        let (middle, far) = in_order(other, far);
        stack.push(far);
        stack.push(middle);
        return near;
    }
    passed.for_each(|lane| tree.prefetch(children[lane]));
    // Each key is a cost as an integer of the same order, with the lane in its last bits so that no two are equal.
    let keys: [i32; WIDTH] = std::array::from_fn(|lane| {
        let bits = lanes.costs[lane].to_bits() as i32;
        if lanes.mask >> lane & 1 == 1 { (bits ^ (bits >> 31 & i32::MAX)) & !7 | lane as i32 } else { i32::MAX }
    });
    let mut sorted = [pending(0); WIDTH];
    for lane in (0..WIDTH).rev() {
        sorted[keys.iter().map(|&key| usize::from(key < keys[lane])).sum::<usize>() % WIDTH] = pending(lane);
    }
    let sorted = &sorted[..lanes.mask.count_ones() as usize];
    stack.extend(sorted[1..].iter().rev().copied());
    sorted[0]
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

    /// Any index will do, even one whose offset overflows a 32-bit address.
    #[inline(always)]
    fn at(self, index: usize) -> *const u8 {
        self.0.wrapping_add(index.wrapping_mul(self.1))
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
    /// Whether the visitor wants every leaf, in any order, and never tightens the bound.
    pub wants_all: bool,
}

impl<'a> Nodes<'a> {
    #[inline(always)]
    pub fn new(nodes: &'a [Node], leaves: Strided) -> Self {
        Self { nodes, leaves: (leaves, None), last_root: None, wants_all: false }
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
