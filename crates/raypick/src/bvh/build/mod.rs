//! Building a tree: sort the items into [cells](cells), give each cell a [subtree](subtree), and put one over the cells.
//!
//! Scratch space is one cell's. The same passes serve a build that runs at once, on every core, and one that pauses every
//! so often. Both give the same tree.

mod binned;
mod cells;
mod prim_ref;
mod subtree;
mod time_slice;

pub(crate) use self::cells::{Cell, sort_into_cells};
pub(crate) use self::prim_ref::PrimRef;
use self::subtree::Builder;
pub(crate) use self::time_slice::TimeSlice;
pub(super) use self::time_slice::{SLICE, poll};
use super::{Bvh8, Child, Node, WIDTH, copy_large, large_vec, set_bits};
use crate::parallel;

/// No tree is deeper: it has one subtree over the cells and one in each.
pub(super) const MAX_DEPTH: usize = 2 * subtree::MAX_DEPTH + 1;

/// A cell's items and its subtree fit in a core's own cache, and take well under a millisecond to build.
const CELL_SIZE: usize = 4096;

/// The work of putting one item in a tree, in the units of a [`TimeSlice`].
pub(crate) const BUILD_COST: usize = 112;

/// Gives the [`flags`](Bvh8::flags) of a leaf with these ids.
pub(crate) type Flag<'f> = &'f (dyn Fn(&[u32; WIDTH]) -> u8 + Sync);

impl Bvh8 {
    /// Builds the tree over those of `len` items that have a box.
    pub async fn build(
        len: usize,
        item: &(impl Fn(usize) -> Option<PrimRef> + Sync),
        flag: Flag<'_>,
        time: &mut TimeSlice,
    ) -> Self {
        if len <= CELL_SIZE {
            time.spend(BUILD_COST * len).await;
            let mut tree = Self::of_few((0..len).filter_map(item).collect(), flag);
            tree.trim();
            return tree;
        }
        let cells = sort_into_cells(len, item, CELL_SIZE, time).await;
        let gather = |cell: &Cell, items: &mut Vec<PrimRef>| {
            items.reserve_exact(cell.members.len());
            items.extend(cell.members.iter().filter_map(|&number| item(number as usize)));
        };
        Self::of_cells(&cells, &gather, flag, time).await
    }

    /// Builds the tree now, on this core.
    fn of_few(mut items: Vec<PrimRef>, flag: Flag) -> Self {
        let mut tree = Self::default();
        if !items.is_empty() {
            Builder::default().append(&mut items, &mut tree, flag);
        }
        tree
    }

    async fn of_cells(
        cells: &[Cell],
        gather: &(dyn Fn(&Cell, &mut Vec<PrimRef>) + Sync),
        flag: Flag<'_>,
        time: &mut TimeSlice,
    ) -> Self {
        let mut top = nodes_over(cells.iter().map(|cell| cell.bounds), time).await;
        let items: usize = cells.iter().map(|cell| cell.members.len()).sum();
        let per_cell = items / cells.len().max(1);
        let start = |share: usize| {
            let mut tree = Self::default();
            // The only share has room for the top, and then need not be copied.
            let room = if share == cells.len() { top.len() } else { 0 };
            tree.reserve(share * (per_cell + 1) + WIDTH * WIDTH * room);
            tree.nodes.resize(room, Node::EMPTY);
            (tree, Vec::new(), Builder::default(), Vec::new())
        };
        let shares = time.fold((cells.len(), BUILD_COST * per_cell), start, |(tree, roots, builder, items), run| {
            for cell in &cells[run] {
                items.clear();
                gather(cell, items);
                tree.reserve(items.len());
                roots.push(builder.append(items, tree, flag));
            }
        });
        let (mut shares, roots): (Vec<_>, Vec<_>) = shares.await.into_iter().map(|it| (it.0, it.1)).unzip();
        let (mut tree, offsets) = match shares.len() {
            1 => (shares.remove(0), vec![[0, 0]]),
            _ => Self::joined(top.len(), &shares),
        };
        let roots =
            roots.iter().zip(offsets).flat_map(|(roots, [nodes, _])| roots.iter().map(move |root| root + nodes));
        let roots: Vec<_> = roots.collect();
        for child in top.iter_mut().flat_map(|node| &mut node.children).filter(|child| **child != Node::NO_CHILD) {
            if let Child::Leaf(cell) = Child::unpack(*child) {
                *child = Child::Node(roots[cell.index()]).pack();
            }
        }
        tree.nodes[..top.len()].copy_from_slice(&top);
        tree.trim();
        tree
    }

    /// Several trees in one, after room for `top` nodes; and where the nodes and the leaves of each then start.
    fn joined(top: usize, shares: &[Self]) -> (Self, Vec<[usize; 2]>) {
        let mut end = [top, 0];
        let mut step = |share: &Self| {
            let start = end;
            end = [start[0] + share.nodes.len(), start[1] + share.leaves.len()];
            start
        };
        let offsets: Vec<_> = shares.iter().map(&mut step).collect();
        let room = vec![Node::EMPTY; top];
        let parts = shares.iter().zip(&offsets).map(|(share, &offsets)| (&share.nodes[..], offsets));
        let parts: Vec<_> = [(&room[..], [0, 0])].into_iter().chain(parts).collect();
        let nodes = parallel::concat(
            &parts,
            |(nodes, _)| nodes.len(),
            |&(nodes, offsets)| {
                nodes
                    .iter()
                    .map(move |node| Node { children: node.children.map(|it| Child::moved(it, offsets)), ..*node })
            },
        );
        let leaves = parallel::concat(shares, |share| share.leaves.len(), |share| share.leaves.iter().copied());
        let flags = shares.iter().map(|share| &share.flags[..]).collect::<Vec<_>>().concat();
        (Self { nodes, leaves, flags }, offsets)
    }

    /// Makes room for what this many more items mostly need. It grows by little, since it may be a large part of a process.
    fn reserve(&mut self, items: usize) {
        fn reserve<T: Copy>(list: &mut Vec<T>, more: usize) {
            if list.len() + more > list.capacity() {
                let mut grown = large_vec(list.len() + more.max(list.len() / 4));
                grown.extend_from_slice(list);
                *list = grown;
            }
        }
        reserve(&mut self.nodes, items / 28);
        reserve(&mut self.leaves, items * 2 / 13);
    }

    /// Gives back the room that it did not need, if that is worth a copy.
    fn trim(&mut self) {
        fn trim<T: Copy>(list: &mut Vec<T>) {
            if list.capacity() - list.len() > list.len() / 4 {
                *list = copy_large(list);
            }
        }
        if self.flags.iter().all(|&flags| flags == 0) {
            self.flags.clear();
        }
        trim(&mut self.nodes);
        trim(&mut self.leaves);
        trim(&mut self.flags);
    }

    /// The same tree with a box for each item: each leaf becomes a node, whose lanes `set` fills, given their ids. Those
    /// nodes come last, in the order of the leaves.
    pub async fn with_item_boxes(&self, set: impl Fn(&mut Node, usize, u32), time: &mut TimeSlice) -> Vec<Node> {
        let mut nodes = large_vec(self.nodes.len() + self.leaves.len());
        for node in &self.nodes {
            time.spend(2 * WIDTH).await;
            let children = node.children.map(|child| match Child::unpack(child) {
                Child::Leaf(leaf) if child != Node::NO_CHILD => Child::Node(self.nodes.len() + leaf.index()).pack(),
                _ => child,
            });
            nodes.push(Node { children, ..*node });
        }
        for ids in &self.leaves {
            time.spend(4 * WIDTH).await;
            let mut node = Node::EMPTY;
            // A leaf's unused places repeat its first id.
            let used = (1..WIDTH).fold(1, |used, lane| used | u32::from(ids[lane] != ids[0]) << lane);
            set_bits(used).for_each(|lane| set(&mut node, lane, ids[lane]));
            nodes.push(node);
        }
        nodes
    }
}

/// A tree over a few boxes, whose leaves are their single numbers.
pub(crate) async fn nodes_over(boxes: impl Iterator<Item = PrimRef>, time: &mut TimeSlice) -> Vec<Node> {
    let boxes: Vec<_> = boxes.zip(0..).map(|(bounds, id)| bounds.with_id(id)).collect();
    time.spend(BUILD_COST * boxes.len()).await;
    let set = |node: &mut Node, lane, id: u32| {
        let [min, max] = boxes[id as usize].corners();
        node.set(lane, min, max, Child::single(id));
    };
    Bvh8::of_few(boxes.clone(), &|_| 0).with_item_boxes(set, time).await
}
