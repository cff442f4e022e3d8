//! A tree over the objects' boxes as they stood at one point of the log, and the building of the next.

use std::sync::Arc;

use crate::bvh::{Bvh8, Lazy, Node, PrimRef, TimeSlice, WIDTH};

/// Boxes in a tree. It never changes, so the next one can be built from it on another thread.
#[derive(Default)]
pub(super) struct Settled {
    pub tree: Bvh8,
    /// The boxes of each leaf, with their objects' slots as children.
    pub blocks: Vec<Node>,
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
        self.log.get(index).unwrap_or_else(|| &self.settled.blocks[index - self.log.len()])
    }

    /// The log's boxes, and those of the old tree whose objects are not in the log.
    async fn items(&self, time: &mut TimeSlice) -> Vec<PrimRef> {
        let (mut logged, mut items) = (vec![false; self.slots], Vec::with_capacity(self.slots));
        for index in 0..self.log.len() + self.settled.blocks.len() {
            time.spend(2 * WIDTH).await;
            let (node, in_log) = (self.source(index), index < self.log.len());
            for (lane, &slot) in node.children.iter().enumerate() {
                let Some(logged) = logged.get_mut(slot as usize) else { continue };
                if node.is_used(lane) && (in_log || !*logged) {
                    let [min, max] = node.corners(lane);
                    items.push(PrimRef::new(min, max, (index * WIDTH + lane) as u32));
                }
                *logged |= in_log;
            }
        }
        items
    }

    async fn finish(&self, mut tree: Bvh8, time: &mut TimeSlice) -> Arc<Generation> {
        let mut blocks = Vec::with_capacity(tree.leaves.len());
        for ids in std::mem::take(&mut tree.leaves) {
            time.spend(4 * WIDTH).await;
            let mut block = Node::EMPTY;
            // A leaf's unused places repeat its first id.
            for (lane, &id) in ids.iter().enumerate().filter(|&(lane, &id)| lane == 0 || id != ids[0]) {
                block.copy_lane(lane, self.source(id as usize / WIDTH), id as usize % WIDTH);
            }
            blocks.push(block);
        }
        let settled = Arc::new(Settled { tree, blocks });
        Arc::new(Generation { settled, log_start: self.log_end, next: Lazy::default() })
    }
}
