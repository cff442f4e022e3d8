//! A tree over the objects' boxes as they stood at one point of the log, and the building of the next.

use std::sync::Arc;

use crate::bvh::{Bvh8, Lazy, LeafRef, Node, PrimRef, TimeSlice, WIDTH};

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
    pub async fn build(self, time: &mut TimeSlice) -> Arc<Generation> {
        let live = self.live_lanes(time).await;
        let item = |id: usize| {
            let [min, max] = self.source(id / WIDTH).corners(id % WIDTH);
            (live[id / WIDTH] >> (id % WIDTH) & 1 == 1).then(|| PrimRef::new(min, max, id as u32))
        };
        let tree = Bvh8::build(live.len() * WIDTH, &item, &|_| 0, time).await;
        let copy = |node: &mut Node, lane, id: u32| {
            node.copy_lane(lane, self.source(id as usize / WIDTH), id as usize % WIDTH)
        };
        let settled =
            Arc::new(Settled { nodes: tree.with_item_boxes(copy, time).await, first_block: tree.nodes.len() });
        Arc::new(Generation { settled, log_start: self.log_end, next: Lazy::default() })
    }

    /// The log's nodes, then the old tree's. An item's id counts lanes through them.
    fn source(&self, index: usize) -> &Node {
        self.log.get(index).unwrap_or_else(|| &self.settled.blocks()[index - self.log.len()])
    }

    /// For each of those nodes, a bit for each box of the log, and for each of the old tree whose object is not in the log.
    async fn live_lanes(&self, time: &mut TimeSlice) -> Vec<u8> {
        let (mut logged, mut live) = (vec![false; self.slots], vec![0; self.log.len() + self.settled.blocks().len()]);
        for (index, live) in live.iter_mut().enumerate() {
            time.spend(2 * WIDTH).await;
            let (node, in_log) = (self.source(index), index < self.log.len());
            for (lane, &child) in node.children.iter().enumerate() {
                let Some(logged) = logged.get_mut(LeafRef::index_in(child)) else { continue };
                *live |= u8::from(node.is_used(lane) && (in_log || !*logged)) << lane;
                *logged |= in_log;
            }
        }
        live
    }
}
