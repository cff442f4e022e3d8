//! A query through a posed mesh, by the fastest route that exists so far.
//!
//! Every route skins a vertex by the same steps, so all give the same bits.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use super::PosedMesh;
use super::clusters::{Clusters, Contents, Group};
use super::pool::slice;
use super::skinned_bounds::Span;
use super::skinning::Joint;
use crate::bvh::{Child, Hierarchy, Indexing, LeafRef, Node, Order, WIDTH, set_bits, traverse};
use crate::geometry::interface::intersect_triangles;
use crate::geometry::{Block, Corners, HitSink, List, LocalCast, Primitives, Traversal};
use crate::math::{Aabb, Vec3};

/// A query through clusters takes about as long as putting this many triangles in a tree.
const QUERY_COST: usize = 64;

/// How many groups that were met are put in order at a time.
const BATCH: usize = 32;

impl Primitives for PosedMesh {
    fn stored_bounds(&self) -> Aabb {
        self.skinning().bounds
    }

    fn count(&self) -> usize {
        self.rig().mesh().triangle_count()
    }

    fn corners(&self, triangle: u32) -> Corners {
        self.offsets(triangle as usize).map(Vec3::of).into()
    }

    fn vertices(&self, triangle: u32) -> ArrayVec<u32, 3> {
        self.binding().vertices(triangle as usize).into()
    }

    fn vertex_count(&self) -> usize {
        self.rig().mesh().positions().len()
    }

    fn origin(&self) -> Vec3 {
        self.skinning().origin
    }

    fn traverse(&self, traversal: &mut Traversal) {
        if let Some(triangles) = self.skinned_whole(traversal.indexing) {
            traversal.indexing = Indexing::Manual;
            triangles.traverse(traversal);
        } else if let Some(clusters) = self.rig().0.clusters.get() {
            self.traverse_clusters(clusters, traversal);
        } else {
            traversal.each_of(self);
        }
    }

    fn offer(&self, triangles: &[u32], traversal: &mut Traversal) {
        self.skinned().triangles().offer(triangles, traversal);
    }

    fn intersect(&self, cast: &LocalCast, sink: &mut HitSink) -> usize {
        match self.skinned_whole(cast.indexing) {
            Some(triangles) => triangles.intersect(&LocalCast { indexing: Indexing::Manual, ..*cast }, sink),
            None => intersect_triangles(self.origin(), self.stored_bounds(), cast, sink, &|it| self.traverse(it)),
        }
    }

    fn identity(&self) -> Option<usize> {
        Some(Arc::as_ptr(&self.rig().0).addr())
    }

    /// A tree for this one pose, if that is quicker than the rig's clusters.
    fn prepare(&self, queries: Option<usize>) {
        let pays = queries.is_some_and(|queries| queries.saturating_mul(QUERY_COST) >= self.count());
        if pays { self.prepare() } else { self.rig().prepare() }
    }

    fn is_indexed(&self) -> bool {
        self.rig().is_indexed() || self.prepared().is_some()
    }

    fn index_memory(&self) -> usize {
        self.rig().index_memory()
    }
}

impl PosedMesh {
    /// Every triangle in this pose, if they have a tree, or if there is no other way to them. Scans of those earn the rig
    /// its clusters, and not this one pose a tree.
    fn skinned_whole(&self, indexing: Indexing) -> Option<&List<3>> {
        let rig = self.rig();
        if let Some(mesh) = self.prepared() {
            Some(mesh.triangles())
        } else if rig.is_small() || rig.is_indexed() && self.skinning().is_moderate {
            None
        } else {
            rig.note_scan(indexing);
            Some(self.skinned().triangles())
        }
    }

    /// Each group of clusters is a tree. Their roots are tested eight at a time, and entered cheapest first.
    fn traverse_clusters(&self, clusters: &Clusters, traversal: &mut Traversal) {
        let (test, mut pending) = (traversal.test, ArrayVec::<(usize, f32), BATCH>::new());
        for first in (0..clusters.groups.len()).step_by(WIDTH) {
            let roots = first..clusters.groups.len().min(first + WIDTH);
            let node = self.node_of(clusters, roots.clone(), |root| self.group(clusters, root, false).bounds(root));
            let lanes = test.test_boxes(&node, traversal.bound);
            pending
                .extend(set_bits(lanes.mask & ((1 << roots.len()) - 1)).map(|lane| (first + lane, lanes.costs[lane])));
            if roots.end < clusters.groups.len() && pending.remaining_capacity() >= WIDTH {
                continue;
            }
            pending.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            for (root, cost) in pending.drain(..) {
                if cost <= traversal.bound {
                    let tree = ClusterTree { group: self.group(clusters, root, true), node: Node::EMPTY };
                    let boxes = |node: &Node, bound| test.test_boxes(node, bound);
                    dispatch!(Level::baseline(), simd => traverse(simd, tree, (clusters.child(root), cost), (traversal.bound, Order::DepthFirst), boxes, |leaf, cost, _| {
                        traversal.block(&self.skin(clusters, leaf), leaf.len(), cost);
                        traversal.bound
                    }));
                }
            }
        }
    }

    /// A loose `drift` costs no time by joints: whatever a stray joint is, it puts a vertex inside the whole mesh's box.
    #[inline(always)]
    fn group<'a>(&'a self, clusters: &'a Clusters, root: usize, is_tight: bool) -> PosedGroup<'a> {
        let (skinning, Group { main, others }) = (self.skinning(), &clusters.groups[root]);
        let (main, morphed) = (&skinning.joints[usize::from(*main)], self.morphed(clusters, root));
        let (mut min, mut max) = (Vec3A::ZERO, Vec3A::ZERO);
        if is_tight {
            for &joint in others {
                let Span { center, half } = skinning.joints[usize::from(joint)].minus(main).span(morphed);
                (min, max) = (min.min(center - half), max.max(center + half));
            }
        } else {
            let (Span { center, half }, whole) = (main.span(morphed), skinning.bounds);
            (min, max) = (
                min.min(whole.min.to::<Vec3A, _>() - center - half),
                max.max(whole.max.to::<Vec3A, _>() - center + half),
            );
        }
        PosedGroup { posed: self, clusters, main, drift: Span::between(min, max) }
    }

    #[inline(always)]
    fn morphed(&self, clusters: &Clusters, cluster: usize) -> Span {
        clusters.terms.morphed(&clusters.clusters[cluster].bounds, self.pose().morph_weights())
    }

    /// The boxes of up to eight clusters, in this pose.
    #[inline(always)]
    fn node_of(&self, clusters: &Clusters, run: Range<usize>, bounds: impl Fn(usize) -> Span) -> Node {
        clusters.terms.prefetch(&clusters.clusters[run.start].bounds, &clusters.clusters[run.end - 1].bounds);
        let mut node = Node::EMPTY;
        for (lane, cluster) in run.enumerate() {
            let Span { center, half } = bounds(cluster);
            let half = half + self.skinning().margin;
            node.set(lane, (center - half).into(), (center + half).into(), clusters.child(cluster).pack());
        }
        node
    }

    /// Skins each vertex of one of the smallest clusters once.
    fn skin(&self, clusters: &Clusters, leaf: LeafRef) -> Block<3> {
        let Contents::Triangles { members, vertices } = &clusters.clusters[leaf.index()].contents else {
            unreachable!()
        };
        let (members, vertices) = (slice(&clusters.triangles, members), slice(&clusters.vertices, vertices));
        let mut offsets = [[0.0; 3]; 3 * WIDTH];
        self.binding().prefetch(vertices, &self.skinning().morphs);
        for (offset, &vertex) in offsets.iter_mut().zip(vertices) {
            *offset = self.skinning().position(self.binding(), vertex);
        }
        let lanes = std::array::from_fn::<_, WIDTH, _>(|lane| members[lane.min(members.len() - 1)]);
        Block::gather(lanes.map(|member| member.triangle), |lane| {
            lanes[lane].corners.map(|at| offsets[usize::from(at)])
        })
    }
}

/// What the clusters of one group share in a pose.
#[derive(Clone, Copy)]
struct PosedGroup<'a> {
    posed: &'a PosedMesh,
    clusters: &'a Clusters,
    main: &'a Joint,
    /// A box around zero and every `(Mⱼ - M₀)v` in the group.
    drift: Span,
}

impl PosedGroup<'_> {
    #[inline(always)]
    fn bounds(self, cluster: usize) -> Span {
        let Self { posed, clusters, main, drift } = self;
        clusters.terms.posed(
            &clusters.clusters[cluster].bounds,
            posed.morphed(clusters, cluster),
            posed.skinning(),
            main,
            drift,
        )
    }
}

/// A group's clusters, whose boxes are worked out as the traversal reaches them.
struct ClusterTree<'a> {
    group: PosedGroup<'a>,
    node: Node,
}

impl Hierarchy for ClusterTree<'_> {
    fn node(&mut self, index: usize) -> &Node {
        let group @ PosedGroup { posed, clusters, .. } = self.group;
        let Contents::Clusters(run) = &clusters.clusters[index].contents else { unreachable!() };
        self.node = posed.node_of(clusters, run.start as usize..run.end as usize, |cluster| group.bounds(cluster));
        &self.node
    }

    fn prefetch(&self, child: u32) {
        self.group.clusters.prefetch(match Child::unpack(child) {
            Child::Node(index) => index,
            Child::Leaf(leaf) => leaf.index(),
        });
    }
}
