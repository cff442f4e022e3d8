//! A rig's index: its triangles grouped by main joint, then clustered by rest position, with an envelope at each level.

use std::ops::Range;

use super::Binding;
use super::envelope::{Envelope, Terms};
use super::survey::Surveyor;
use crate::bvh::{Child, Item, Pace, Tree, WIDTH};

/// It holds for every pose.
pub(super) struct Clusters {
    pub groups: Vec<Group>,
    /// The groups' roots come first, in the same order.
    pub clusters: Vec<Cluster>,
    pub triangles: Vec<u32>,
    pub terms: Terms,
}

/// The triangles that one joint moves most.
pub(super) struct Group {
    pub main: u16,
    /// The other joints that move any of them. Empty if no envelope in the group has a stray weight.
    pub others: Vec<u16>,
}

pub(super) struct Cluster {
    pub envelope: Envelope,
    pub contents: Contents,
}

/// Up to [`WIDTH`] of either.
pub(super) enum Contents {
    Clusters(Range<u32>),
    Triangles(Range<u32>),
}

impl Clusters {
    pub async fn build(binding: &Binding, pace: &mut Pace) -> Self {
        let members = group_by_main_joint(binding, pace).await;
        let mut builder = Builder {
            binding,
            surveyor: Surveyor::new(binding),
            clusters: Vec::new(),
            triangles: Vec::with_capacity(binding.mesh.triangle_count()),
            vertices: Vec::new(),
            marks: vec![0; binding.mesh.positions().len()],
            sets: 0,
            has_strays: false,
        };
        builder.clusters.resize_with(members.len(), || None);
        let mut groups = Vec::with_capacity(members.len());
        for (root, (main, items)) in members.into_iter().enumerate() {
            let tree = Tree::build_paced(items, pace).await;
            builder.clusters[root] = Some(builder.cluster(&tree, Child::Node(0), main, pace).await);
            builder.vertices.clear();
            let has_strays = std::mem::take(&mut builder.has_strays);
            groups.push(Group { main, others: if has_strays { builder.surveyor.joints.clone() } else { Vec::new() } });
        }
        let (mut clusters, mut terms) =
            (Vec::from_iter(builder.clusters.into_iter().flatten()), builder.surveyor.terms);
        clusters.shrink_to_fit();
        terms.shrink_to_fit();
        Self { groups, clusters, triangles: builder.triangles, terms }
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        let groups: usize = self.groups.iter().map(|group| size_of::<Group>() + size_of_val(&group.others[..])).sum();
        groups + size_of_val(&self.clusters[..]) + size_of_val(&self.triangles[..]) + self.terms.memory()
    }
}

/// The rest boxes of the finite triangles, after the joint with the most weight at any of their corners.
async fn group_by_main_joint(binding: &Binding, pace: &mut Pace) -> Vec<(u16, Vec<Item>)> {
    let mut members = vec![Vec::new(); binding.joint_bounds.len()];
    for run in pace.runs(binding.mesh.triangle_count()) {
        pace.spend(4 * run.len()).await;
        for triangle in run {
            let vertices = binding.vertices(triangle);
            let [a, b, c] = vertices.map(|vertex| binding.influences(vertex)[0]);
            let main = [b, c].into_iter().fold(a, |most, other| if other.weight > most.weight { other } else { most });
            let corners = vertices.map(|vertex| binding.rest(vertex).into());
            members[usize::from(main.joint)].extend(Item::around(corners, triangle as u32));
        }
    }
    (0..=u16::MAX).zip(members).filter(|(_, items)| !items.is_empty()).collect()
}

struct Builder<'a> {
    binding: &'a Binding,
    surveyor: Surveyor<'a>,
    /// Siblings' places are reserved together, and filled one by one.
    clusters: Vec<Option<Cluster>>,
    triangles: Vec<u32>,
    /// A stack of vertex sets: each finished cluster leaves its own on top, for its parent.
    vertices: Vec<u32>,
    /// For each vertex, the last set that it was seen in.
    marks: Vec<u32>,
    sets: u32,
    has_strays: bool,
}

impl Builder<'_> {
    /// The cluster for one part of a group's tree.
    async fn cluster(&mut self, tree: &Tree, part: Child, main: u16, pace: &mut Pace) -> Cluster {
        let first_vertex = self.vertices.len();
        let contents = match part {
            Child::Leaf(leaf) => {
                let (first, triangles) = (self.triangles.len() as u32, tree.ids(leaf));
                self.triangles.extend(triangles);
                self.vertices.extend(triangles.iter().flat_map(|&triangle| self.binding.vertices(triangle as usize)));
                Contents::Triangles(first..self.triangles.len() as u32)
            }
            Child::Node(index) => {
                let node = &tree.nodes[index];
                let lanes = (0..WIDTH).filter(|&lane| node.is_used(lane));
                let places = self.clusters.len()..self.clusters.len() + lanes.clone().count();
                self.clusters.resize_with(places.end, || None);
                for (place, lane) in places.clone().zip(lanes) {
                    let child = Box::pin(self.cluster(tree, Child::unpack(node.children[lane]), main, pace));
                    self.clusters[place] = Some(child.await);
                }
                Contents::Clusters(places.start as u32..places.end as u32)
            }
        };
        self.drop_repeats(first_vertex, pace).await;
        let envelope = self.surveyor.envelope(&self.vertices[first_vertex..], main, pace).await;
        self.has_strays |= envelope.stray_weight > 0.0;
        Cluster { envelope, contents }
    }

    /// Makes one set of the vertices from `first` on.
    async fn drop_repeats(&mut self, first: usize, pace: &mut Pace) {
        self.sets += 1;
        let mut end = first;
        for run in pace.runs(self.vertices.len() - first) {
            pace.spend(run.len()).await;
            for place in run {
                let vertex = self.vertices[first + place];
                self.vertices[end] = vertex;
                end += usize::from(std::mem::replace(&mut self.marks[vertex as usize], self.sets) != self.sets);
            }
        }
        self.vertices.truncate(end);
    }
}
