//! A rig's index: its triangles grouped by main joint, then clustered by rest position, with bounds at each level.

use std::ops::Range;

use super::Binding;
use super::bounds_builder::BoundsBuilder;
use super::pool::{append, prefetch_all, slice};
use super::skinned_bounds::{SkinnedBounds, Terms};
use crate::bvh::{Bvh8, Child, LeafRef, PrimRef, TimeSlice, WIDTH};

/// It holds for every pose.
pub(super) struct Clusters {
    pub groups: Vec<Group>,
    /// The groups' roots come first, in the same order.
    pub clusters: Vec<Cluster>,
    pub triangles: Vec<Member>,
    /// Each smallest cluster's distinct vertices, so that none is skinned twice in it.
    pub vertices: Vec<u32>,
    /// In the order of the clusters, so that siblings' terms lie together.
    pub terms: Terms,
}

/// The triangles that one joint moves most.
pub(super) struct Group {
    pub main: u16,
    /// The other joints that move any of them. Empty if no cluster in the group has a stray weight.
    pub others: Vec<u16>,
}

pub(super) struct Cluster {
    pub bounds: SkinnedBounds,
    pub contents: Contents,
}

/// A triangle of a cluster.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub triangle: u32,
    /// Places among the cluster's vertices.
    pub corners: [u8; 3],
}

/// Up to [`WIDTH`] clusters or triangles.
pub(super) enum Contents {
    Clusters(Range<u32>),
    Triangles { members: Range<u32>, vertices: Range<u32> },
}

impl Clusters {
    pub async fn build(binding: &Binding, time: &mut TimeSlice) -> Self {
        let members = group_by_main_joint(binding, time).await;
        let mut builder = Builder {
            binding,
            bounds_builder: BoundsBuilder::new(binding),
            clusters: Vec::new(),
            triangles: Vec::with_capacity(binding.mesh.triangle_count()),
            cluster_vertices: Vec::new(),
            vertices: Vec::new(),
            last_set: vec![0; binding.mesh.positions().len()],
            sets: 0,
            has_strays: false,
        };
        builder.clusters.resize_with(members.len(), || None);
        let mut groups = Vec::with_capacity(members.len());
        for (root, (main, items)) in members.into_iter().enumerate() {
            let tree = Bvh8::build(items.len(), &|place| Some(items[place]), &|_| 0, time).await;
            builder.clusters[root] = Some(builder.cluster(&tree, Child::Node(0), main, time).await);
            builder.vertices.clear();
            let has_strays = std::mem::take(&mut builder.has_strays);
            groups.push(Group {
                main,
                others: if has_strays { builder.bounds_builder.joints.clone() } else { Vec::new() },
            });
        }
        let Builder { bounds_builder, triangles, cluster_vertices: mut vertices, clusters: built, .. } = builder;
        let (mut clusters, mut terms) = (Vec::with_capacity(built.len()), Terms::sized_like(&bounds_builder.terms));
        for mut cluster in built.into_iter().flatten() {
            time.spend(8).await;
            terms.adopt(&mut cluster.bounds, &bounds_builder.terms);
            clusters.push(cluster);
        }
        vertices.shrink_to_fit();
        Self { groups, clusters, triangles, vertices, terms }
    }

    /// A cluster as the child of a node.
    #[inline(always)]
    pub fn child(&self, cluster: usize) -> Child {
        match &self.clusters[cluster].contents {
            Contents::Clusters(_) => Child::Node(cluster),
            Contents::Triangles { members, .. } => Child::Leaf(LeafRef::new(cluster, members.len())),
        }
    }

    /// Starts loading what a cluster holds.
    #[inline(always)]
    pub fn prefetch(&self, cluster: usize) {
        match &self.clusters[cluster].contents {
            Contents::Clusters(children) => prefetch_all(slice(&self.clusters, children)),
            Contents::Triangles { members, vertices } => {
                prefetch_all(slice(&self.triangles, members));
                prefetch_all(slice(&self.vertices, vertices));
            }
        }
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        let groups: usize = self.groups.iter().map(|group| size_of::<Group>() + size_of_val(&group.others[..])).sum();
        let leaves = size_of_val(&self.triangles[..]) + size_of_val(&self.vertices[..]);
        groups + size_of_val(&self.clusters[..]) + leaves + self.terms.memory()
    }
}

/// The rest boxes of the finite triangles, after the joint with the most weight at any of their corners.
async fn group_by_main_joint(binding: &Binding, time: &mut TimeSlice) -> Vec<(u16, Vec<PrimRef>)> {
    let mut members = vec![Vec::new(); binding.joint_bounds.len()];
    for run in time.runs(binding.mesh.triangle_count()) {
        time.spend(4 * run.len()).await;
        for triangle in run {
            let vertices = binding.vertices(triangle);
            let [a, b, c] = vertices.map(|vertex| binding.influences(vertex)[0]);
            let main = [b, c].into_iter().fold(a, |most, other| if other.weight > most.weight { other } else { most });
            let corners = vertices.map(|vertex| binding.rest(vertex).into());
            members[usize::from(main.joint)].extend(PrimRef::around(corners, triangle as u32));
        }
    }
    (0..=u16::MAX).zip(members).filter(|(_, items)| !items.is_empty()).collect()
}

struct Builder<'a> {
    binding: &'a Binding,
    bounds_builder: BoundsBuilder<'a>,
    /// Siblings' places are reserved together, and filled one by one.
    clusters: Vec<Option<Cluster>>,
    triangles: Vec<Member>,
    cluster_vertices: Vec<u32>,
    /// A stack of vertex sets: each finished cluster leaves its own on top, for its parent.
    vertices: Vec<u32>,
    /// For each vertex, the last set that it was seen in.
    last_set: Vec<u32>,
    sets: u32,
    has_strays: bool,
}

impl Builder<'_> {
    /// The cluster for one part of a group's tree.
    async fn cluster(&mut self, tree: &Bvh8, part: Child, main: u16, time: &mut TimeSlice) -> Cluster {
        let first_vertex = self.vertices.len();
        let contents = match part {
            Child::Leaf(leaf) => self.leaf(tree.ids(leaf)),
            Child::Node(index) => {
                let node = &tree.nodes[index];
                let lanes = (0..WIDTH).filter(|&lane| node.is_used(lane));
                let places = self.clusters.len()..self.clusters.len() + lanes.clone().count();
                self.clusters.resize_with(places.end, || None);
                for (place, lane) in places.clone().zip(lanes) {
                    let child = Box::pin(self.cluster(tree, Child::unpack(node.children[lane]), main, time));
                    self.clusters[place] = Some(child.await);
                }
                self.drop_repeats(first_vertex, time).await;
                Contents::Clusters(places.start as u32..places.end as u32)
            }
        };
        let bounds = self.bounds_builder.skinned_bounds(&self.vertices[first_vertex..], main, time).await;
        self.has_strays |= bounds.stray_weight > 0.0;
        Cluster { bounds, contents }
    }

    fn leaf(&mut self, triangles: &[u32]) -> Contents {
        let (first_member, first_vertex) = (self.triangles.len() as u32, self.vertices.len());
        for &triangle in triangles {
            let corners = self.binding.vertices(triangle as usize).map(|vertex| {
                let count = self.vertices.len() - first_vertex;
                let place = self.vertices[first_vertex..].iter().position(|&known| known == vertex);
                self.vertices.extend(place.is_none().then_some(vertex));
                place.unwrap_or(count) as u8
            });
            self.triangles.push(Member { triangle, corners });
        }
        let vertices = append(&mut self.cluster_vertices, &self.vertices[first_vertex..]);
        Contents::Triangles { members: first_member..self.triangles.len() as u32, vertices }
    }

    /// Makes one set of the vertices from `first` on.
    async fn drop_repeats(&mut self, first: usize, time: &mut TimeSlice) {
        self.sets += 1;
        let mut end = first;
        for run in time.runs(self.vertices.len() - first) {
            time.spend(run.len()).await;
            for place in run {
                let vertex = self.vertices[first + place];
                self.vertices[end] = vertex;
                end += usize::from(std::mem::replace(&mut self.last_set[vertex as usize], self.sets) != self.sets);
            }
        }
        self.vertices.truncate(end);
    }
}
