//! Splats under a query, and the tree that they may earn. Its boxes hold their ellipsoids, and so their peaks and centres.

use std::sync::Arc;

use super::arrays::Arrays;
use super::{AnyCloud, Splats};
use crate::bvh::{ANYWHERE, AnyNodeTest, BUILD_COST, Bvh8, INSIDE, Indexing, Lazy, Node, Nodes, RayTest, STOP};
use crate::bvh::{Strided, TimeSlice, TraversalRay, WIDTH, large_vec, set_bits};
use crate::geometry::list::FEW_PRIMITIVES;
use crate::geometry::{AlphaSink, Block, Corners, Demand, HitSink, LocalCast, LocalHit, Positions};
use crate::geometry::{Primitives, Translucent, Traversal};
use crate::math::{Aabb, Vec3, lesser};

/// The work of scanning one splat, and of finding its box, in the units of a [`TimeSlice`].
const SCAN_COST: usize = 4;
const BOX_COST: usize = 48;

/// The tree is started by this many scans. Splats that move every frame get only a pick or two a version.
const SCANS_TO_EARN: usize = 3;

pub(super) struct Cloud {
    arrays: Arrays,
    bounds: Aabb,
    tree: Lazy<Tree>,
}

/// Over the sound splats.
struct Tree {
    bvh: Bvh8,
    /// For each leaf, the boxes of its splats, whose numbers are the children. They spare a ray most looks at the buffers.
    boxes: Vec<Node>,
}

impl Tree {
    async fn build(arrays: &Arrays, time: &mut TimeSlice) -> Self {
        let (view, count) = (arrays.view(), arrays.centers.len());
        // The builder asks for each box several times, and out of order.
        let mut items = large_vec(count);
        for first in (0..count).step_by(256) {
            time.spend(256 * BOX_COST).await;
            items.extend((first..count.min(first + 256)).map(|splat| view.prim_ref(splat)));
        }
        let bvh = Bvh8::build(count, &|splat| items[splat], &|_| 0, time).await;
        let set = |node: &mut Node, lane, splat: u32| {
            items[splat as usize].iter().map(|it| it.corners()).for_each(|[min, max]| node.set(lane, min, max, splat));
        };
        let mut boxes = bvh.with_item_boxes(set, time).await;
        boxes.drain(..bvh.nodes.len());
        Self { bvh, boxes }
    }
}

impl Cloud {
    pub fn new(arrays: Arrays) -> Self {
        Self { bounds: arrays.view().bounds(), arrays, tree: Lazy::default() }
    }

    /// Records that every splat was looked at, for want of a tree.
    fn note_scan(&self, indexing: Indexing) {
        // A build holds a clone and not the cloud itself, so that dropping the cloud cancels it.
        let start = || {
            let arrays = self.arrays.clone();
            async move { Tree::build(&arrays, &mut TimeSlice::default()).await }
        };
        if !self.is_indexed() {
            let cost = SCAN_COST * self.count();
            self.tree.note_scan(indexing, cost, SCANS_TO_EARN * cost, start);
        }
    }

    /// A splat's centre; one that is not sound has none that is finite.
    fn center(&self, splat: u32) -> [f32; 3] {
        let view = self.arrays.view();
        if view.is_sound(splat as usize) { view.centers[splat as usize] } else { [f32::NAN; 3] }
    }

    /// Offers up to eight.
    fn offer_block(&self, splats: [u32; WIDTH], len: usize, traversal: &mut Traversal) {
        traversal.block(&Block::gather(splats, |lane| [self.center(splats[lane])]), len, ANYWHERE);
    }
}

impl AnyCloud for Cloud {
    fn arrays(&self) -> &Arrays {
        &self.arrays
    }

    fn with_centers(&self, centers: Positions) -> Splats {
        Splats(Arc::new(Self::new(Arrays { centers, ..self.arrays.clone() })))
    }
}

impl Translucent for Cloud {
    fn peaks(&self, cast: &LocalCast, sink: &mut AlphaSink) -> usize {
        let (cast, view) = (cast.about(self.origin()), self.arrays.view());
        let Some(ray) = TraversalRay::new(cast.origin, cast.direction) else { return 0 };
        let mut meet = |splat: u32, end: f64| match view.peak(splat as usize, cast.origin, cast.direction) {
            Some(peak) if (cast.start..=end).contains(&peak.distance) => {
                let hit = LocalHit::on_shape(peak.distance, peak.normal, true);
                lesser(sink(&LocalHit { primitive: splat, is_numbered: true, ..hit }, peak.alpha), end)
            }
            _ => end,
        };
        let Some(Tree { bvh, boxes }) = self.tree.get() else {
            _ = (0..self.count() as u32).fold(cast.end, |end, splat| meet(splat, end));
            self.note_scan(cast.indexing);
            return self.count();
        };
        let (test, mut end, mut tested) = (RayTest::new(&ray, cast.start, 0.0, cast.listener), cast.end, 0);
        let mut bound = test.bound_for(end);
        test.traverse(Nodes::new(&bvh.nodes, Strided::of(boxes)), bound, &mut |leaf, _| {
            let boxes = &boxes[leaf.index()];
            let splats = || set_bits(test.test_boxes(boxes, bound).mask).map(|lane| boxes.children[lane]);
            let splats: arrayvec::ArrayVec<_, WIDTH> = splats().inspect(|&it| view.prefetch(it as usize)).collect();
            tested += splats.len();
            end = splats.into_iter().fold(end, |end, splat| meet(splat, end));
            bound = test.bound_for(end);
            bound
        });
        tested
    }
}

impl Primitives for Cloud {
    fn stored_bounds(&self) -> Aabb {
        self.bounds
    }

    fn count(&self) -> usize {
        self.arrays.centers.len()
    }

    fn corners(&self, splat: u32) -> Corners {
        [Vec3::of(self.center(splat))].into_iter().collect()
    }

    fn are_their_own_vertices(&self) -> bool {
        true
    }

    fn vertex_count(&self) -> usize {
        self.count()
    }

    fn origin(&self) -> Vec3 {
        self.arrays.centers.origin()
    }

    fn traverse(&self, traversal: &mut Traversal) {
        let (centers, count) = (self.arrays.centers.offsets(), self.count());
        let Some(Tree { bvh, .. }) = self.tree.get() else {
            self.note_scan(traversal.indexing);
            for first in (0..count).step_by(WIDTH) {
                let splats = std::array::from_fn(|lane| (first + lane).min(count - 1) as u32);
                self.offer_block(splats, WIDTH.min(count - first), traversal);
                if traversal.limit == STOP {
                    break;
                }
            }
            return;
        };
        let nodes = Nodes::new(&bvh.nodes, Strided::of(&bvh.leaves));
        let nodes = Nodes { wants_all: traversal.demand.is_for_all(), ..nodes };
        traversal.are_all_sound = true;
        traversal.test.traverse(nodes, traversal.bound, &mut |leaf, cost| {
            let splats = bvh.leaves[leaf.index()];
            match &mut traversal.demand {
                Demand::Numbers(take) if cost == INSIDE => take(bvh.ids(leaf)),
                _ => traversal.block(&Block::gather(splats, |lane| [centers[splats[lane] as usize]]), leaf.len(), cost),
            }
            traversal.bound
        });
    }

    fn offer(&self, splats: &[u32], traversal: &mut Traversal) {
        for run in splats.chunks(WIDTH) {
            self.offer_block(std::array::from_fn(|lane| run[lane.min(run.len() - 1)]), run.len(), traversal);
        }
    }

    /// They have no surface to cross, and so enclose nothing.
    fn intersect(&self, _cast: &LocalCast, _sink: &mut HitSink) -> usize {
        0
    }

    fn identity(&self) -> Option<usize> {
        Some(std::ptr::from_ref(self).addr())
    }

    fn prepare(&self, queries: Option<usize>) {
        let (count, price) = (self.count(), BUILD_COST + BOX_COST);
        let pays = |queries: usize| self.tree.charge(queries.saturating_mul(SCAN_COST * count)) / count >= price;
        if !self.is_indexed() && queries.is_none_or(pays) {
            self.tree.get_or_build(|| TimeSlice::run(async |time| Tree::build(&self.arrays, time).await));
        }
    }

    fn is_indexed(&self) -> bool {
        self.count() <= FEW_PRIMITIVES || self.tree.get().is_some()
    }

    fn index_memory(&self) -> usize {
        self.tree.get().map_or(0, |tree| tree.bvh.memory() + tree.boxes.capacity() * size_of::<Node>())
    }
}
