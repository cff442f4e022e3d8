//! A search through a rig's clusters. Their boxes are worked out for the pose as the search reaches them.

use std::ops::{ControlFlow, Range};

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::PosedMesh;
use super::clusters::{Clusters, Contents, Group, Member};
use super::pool::slice;
use super::skinned_bounds::Span;
use super::skinning::{Joint, Skinning};
use crate::bvh::{Node, WIDTH, set_bits};

/// How many clusters that were met are put in order at a time.
const BATCH: usize = 32;

/// What is being looked for.
pub(super) trait Search {
    /// The lanes whose boxes it may touch, and a depth for each. Lower depths are searched first.
    fn meet(&mut self, node: &Node) -> (u32, [f32; WIDTH]);

    /// Whether a box at this depth is still of interest.
    fn wants(&self, depth: f32) -> bool;

    /// Looks at up to [`WIDTH`] triangles, whose box was met at `depth`.
    fn triangles(&mut self, members: &[Member], vertices: &[u32], depth: f32) -> ControlFlow<()>;
}

pub(super) struct Walk<'a> {
    clusters: &'a Clusters,
    skinning: &'a Skinning,
    morph_weights: &'a [f32],
}

/// What the clusters of one group share.
#[derive(Clone, Copy)]
struct Within<'a> {
    main: &'a Joint,
    drift: Span,
}

impl<'a> Walk<'a> {
    pub fn new(posed: &'a PosedMesh, clusters: &'a Clusters) -> Self {
        Self { clusters, skinning: posed.skinning(), morph_weights: posed.pose().morph_weights() }
    }

    pub fn run<S: Search>(&self, search: &mut S) -> ControlFlow<()> {
        let groups = &self.clusters.groups;
        let main = |root: usize| &self.skinning.joints[usize::from(groups[root].main)];
        let [min, max]: [Vec3A; 2] = [self.skinning.bounds.min.to(), self.skinning.bounds.max.to()];
        let root_span = |root: usize| {
            // Whatever a stray joint is, it puts a vertex inside the whole mesh's box. That costs no time by joints.
            let morphed = self.morphed(root);
            let Span { center, half } = main(root).span(morphed);
            let drift = Span::between((min - center - half).min(Vec3A::ZERO), (max - center + half).max(Vec3A::ZERO));
            self.posed(root, morphed, Within { main: main(root), drift })
        };
        self.in_order(0..groups.len(), search, root_span, |root, depth, search| {
            let drift = self.drift(&groups[root], main(root), self.morphed(root));
            self.enter(root, depth, Within { main: main(root), drift }, search)
        })
    }

    /// A box around zero and every `(Mⱼ - M₀)v` in a group.
    fn drift(&self, group: &Group, main: &Joint, morphed: Span) -> Span {
        let (mut min, mut max) = (Vec3A::ZERO, Vec3A::ZERO);
        for &joint in &group.others {
            let Span { center, half } = self.skinning.joints[usize::from(joint)].minus(main).span(morphed);
            (min, max) = (min.min(center - half), max.max(center + half));
        }
        Span::between(min, max)
    }

    fn enter<S: Search>(&self, cluster: usize, depth: f32, within: Within, search: &mut S) -> ControlFlow<()> {
        match &self.clusters.clusters[cluster].contents {
            Contents::Triangles { members, vertices } => search.triangles(
                slice(&self.clusters.triangles, members),
                slice(&self.clusters.vertices, vertices),
                depth,
            ),
            Contents::Clusters(range) => self.in_order(
                range.start as usize..range.end as usize,
                search,
                |child| self.posed(child, self.morphed(child), within),
                |child, depth, search| self.enter(child, depth, within, search),
            ),
        }
    }

    /// Enters those of some clusters that the search meets, nearest first.
    #[inline(always)]
    fn in_order<S: Search>(
        &self,
        clusters: Range<usize>,
        search: &mut S,
        span: impl Fn(usize) -> Span,
        enter: impl Fn(usize, f32, &mut S) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut pending = ArrayVec::<(u32, f32), BATCH>::new();
        for first in clusters.clone().step_by(WIDTH) {
            let (mut node, end) = (Node::EMPTY, clusters.end.min(first + WIDTH));
            let skinned_bounds = |cluster: usize| &self.clusters.clusters[cluster].skinned_bounds;
            self.clusters.terms.prefetch(skinned_bounds(first), skinned_bounds(end - 1));
            for cluster in first..end {
                let Span { center, half } = span(cluster);
                let half = half + self.skinning.margin;
                node.set(cluster - first, (center - half).into(), (center + half).into(), cluster as u32);
            }
            let (met, depths) = search.meet(&node);
            for lane in set_bits(met & ((1 << (end - first)) - 1)) {
                self.clusters.prefetch(first + lane);
                pending.push((node.children[lane], depths[lane]));
            }
            if end == clusters.end || pending.remaining_capacity() < WIDTH {
                pending.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
                for (cluster, depth) in pending.drain(..) {
                    if search.wants(depth) {
                        enter(cluster as usize, depth, search)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn morphed(&self, cluster: usize) -> Span {
        self.clusters.terms.morphed(&self.clusters.clusters[cluster].skinned_bounds, self.morph_weights)
    }

    #[inline(always)]
    fn posed(&self, cluster: usize, morphed: Span, Within { main, drift }: Within) -> Span {
        self.clusters.terms.posed(&self.clusters.clusters[cluster].skinned_bounds, morphed, self.skinning, main, drift)
    }
}
