//! The hierarchy as a flat list, in which all that lies under a node comes right after it.

use std::collections::BTreeSet;
use std::ops::Range;

use raypick_io::Model;

/// The objects, and the nodes above them. Joints, cameras and other nodes that lead to no object are left out.
#[derive(Default)]
pub struct Tree {
    pub entries: Vec<Entry>,
    /// For each node of the model, its place among the entries.
    places: Vec<Option<usize>>,
}

pub struct Entry {
    pub node: usize,
    pub depth: usize,
    pub parent: Option<usize>,
    /// The places of this entry and of all under it.
    pub branch: Range<usize>,
    pub is_folded: bool,
}

/// For each place, how many of the entries before it are in some set.
#[derive(Default)]
pub struct Tally(Vec<usize>);

impl Tree {
    pub fn new(model: &Model) -> Self {
        let order = model.scene_nodes();
        let mut is_listed = vec![false; model.nodes.len()];
        for &node in order.iter().rev() {
            let own = &model.nodes[node];
            is_listed[node] = own.mesh.is_some() || own.children.iter().any(|&child| is_listed[child]);
        }
        let mut tree = Self { entries: Vec::new(), places: vec![None; model.nodes.len()] };
        for (place, node) in order.into_iter().filter(|&node| is_listed[node]).enumerate() {
            let parent = model.nodes[node].parent.and_then(|parent| tree.places[parent]);
            let depth = parent.map_or(0, |parent| tree.entries[parent].depth + 1);
            tree.places[node] = Some(place);
            tree.entries.push(Entry { node, depth, parent, branch: place..place + 1, is_folded: false });
        }
        for place in (0..tree.entries.len()).rev() {
            let (parent, end) = (tree.entries[place].parent, tree.entries[place].branch.end);
            if let Some(parent) = parent {
                tree.entries[parent].branch.end = tree.entries[parent].branch.end.max(end);
            }
        }
        tree
    }

    pub fn place_of(&self, node: usize) -> Option<usize> {
        *self.places.get(node)?
    }

    /// The places that no folded entry covers.
    pub fn unfolded(&self) -> Vec<usize> {
        let next = |&place: &usize| {
            let entry = &self.entries[place];
            Some(if entry.is_folded { entry.branch.end } else { place + 1 }).filter(|&next| next < self.entries.len())
        };
        std::iter::successors((!self.entries.is_empty()).then_some(0), next).collect()
    }

    /// Unfolds all that is above an entry, and says whether any of it was folded.
    pub fn unfold_to(&mut self, mut place: usize) -> bool {
        let mut was_folded = false;
        while let Some(parent) = self.entries[place].parent {
            was_folded |= std::mem::take(&mut self.entries[parent].is_folded);
            place = parent;
        }
        was_folded
    }

    /// The objects at some places.
    pub fn objects(&self, model: &Model, places: Range<usize>) -> BTreeSet<usize> {
        self.entries[places].iter().map(|entry| entry.node).filter(|&node| model.nodes[node].mesh.is_some()).collect()
    }

    pub fn tally<'a>(&self, nodes: impl IntoIterator<Item = &'a usize>) -> Tally {
        let mut counts = vec![0; self.entries.len() + 1];
        nodes.into_iter().filter_map(|&node| self.place_of(node)).for_each(|place| counts[place + 1] = 1);
        (1..counts.len()).for_each(|place| counts[place] += counts[place - 1]);
        Tally(counts)
    }
}

impl Tally {
    pub fn within(&self, places: &Range<usize>) -> usize {
        self.0[places.end] - self.0[places.start]
    }
}
