//! A tree over the objects' boxes as they stood at one point of the log, and the building of the next.

use std::sync::Arc;

use crate::bvh::{Bvh8, Child, Lazy, LeafRef, Node, PrimRef, TimeSlice, WIDTH, large_vec};

/// A tree whose leaves are single slots. It never changes, so the next one can be built from it on another thread.
#[derive(Default)]
pub(super) struct Settled {
    pub nodes: Vec<Node>,
    first_block: usize,
}

impl Settled {
    /// The lowest nodes, which hold the slots' own boxes.
    pub fn blocks(&self) -> &[Node] {
        &self.nodes[self.first_block..]
    }
}

/// A slot as the child of a node.
#[inline(always)]
pub(super) fn as_child(slot: u32) -> u32 {
    Child::Leaf(LeafRef::new(slot as usize, 1)).pack()
}

#[derive(Default)]
pub(super) struct Generation {
    pub settled: Arc<Settled>,
    /// The first place in the log that the tree does not reflect. It starts a node.
    pub log_start: u64,
    pub next: Lazy<Arc<Generation>>,
}

/// All that the next generation is built from.
pub(super) struct Snapshot {
    pub settled: Arc<Settled>,
    pub log: Vec<Node>,
    pub log_end: u64,
    pub slots: usize,
}

impl Snapshot {
    /// Builds the next generation on every core.
    pub fn build(self) -> Arc<Generation> {
        TimeSlice::run(async |time| {
            let items = self.items(time).await;
            self.finish(Bvh8::build(items), time).await
        })
    }

    /// Builds the next generation in slices.
    pub async fn build_sliced(self) -> Arc<Generation> {
        let time = &mut TimeSlice::default();
        let items = self.items(time).await;
        self.finish(Bvh8::build_sliced(items, time).await, time).await
    }

    /// The log's nodes, then the old tree's. An item's id counts lanes through them.
    fn source(&self, index: usize) -> &Node {
        self.log.get(index).unwrap_or_else(|| &self.settled.blocks()[index - self.log.len()])
    }

    /// The log's boxes, and those of the old tree whose objects are not in the log.
    async fn items(&self, time: &mut TimeSlice) -> Vec<PrimRef> {
        let (mut logged, mut items) = (vec![false; self.slots], Vec::with_capacity(self.slots));
        for index in 0..self.log.len() + self.settled.blocks().len() {
            time.spend(2 * WIDTH).await;
            let (node, in_log) = (self.source(index), index < self.log.len());
            for (lane, &child) in node.children.iter().enumerate() {
                let Some(logged) = logged.get_mut(LeafRef::index_in(child)) else { continue };
                if node.is_used(lane) && (in_log || !*logged) {
                    let [min, max] = node.corners(lane);
                    items.push(PrimRef::new(min, max, (index * WIDTH + lane) as u32));
                }
                *logged |= in_log;
            }
        }
        items
    }

    async fn finish(&self, tree: Bvh8, time: &mut TimeSlice) -> Arc<Generation> {
        let (first_block, mut nodes) = (tree.nodes.len(), large_vec(tree.nodes.len() + tree.leaves.len()));
        for node in &tree.nodes {
            time.spend(2 * WIDTH).await;
            let children = node.children.map(|child| match Child::unpack(child) {
                Child::Leaf(leaf) if child != Node::EMPTY.children[0] => Child::Node(first_block + leaf.index()).pack(),
                _ => child,
            });
            nodes.push(Node { children, ..*node });
        }
        for ids in &tree.leaves {
            time.spend(4 * WIDTH).await;
            let mut block = Node::EMPTY;
            // A leaf's unused places repeat its first id.
            for (lane, &id) in ids.iter().enumerate().filter(|&(lane, &id)| lane == 0 || id != ids[0]) {
                block.copy_lane(lane, self.source(id as usize / WIDTH), id as usize % WIDTH);
            }
            nodes.push(block);
        }
        let settled = Arc::new(Settled { nodes, first_block });
        Arc::new(Generation { settled, log_start: self.log_end, next: Lazy::default() })
    }
}
