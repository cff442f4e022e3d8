//! Sets of points and faces.

use std::collections::BTreeMap;
use std::sync::Arc;

use raypick::Handle;
use raypick_io::{Part, Topology};

use super::extent::{self, Census};
use super::{Combine, Document};

/// For a node and one of its parts, the numbers of some of that part's primitives: in rising order, and never none.
/// Clones share the lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitives(BTreeMap<[usize; 2], Arc<Vec<u32>>>);

impl Primitives {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], &[u32])> {
        self.0.iter().map(|(&part, numbers)| (part, numbers.as_slice()))
    }

    /// Combines some primitives of one part with those that it holds.
    pub fn combine(&mut self, part: [usize; 2], numbers: &[u32], combine: Combine) {
        let held = self.0.remove(&part).unwrap_or_default();
        let end = held.last().max(numbers.last()).map_or(0, |&last| last + 1);
        let mut is_in = flags(&held, end as usize);
        for &number in numbers {
            let flag = &mut is_in[number as usize];
            *flag = if combine == Combine::Toggle { !*flag } else { combine != Combine::Subtract };
        }
        let numbers: Vec<_> = (0..end).filter(|&number| is_in[number as usize]).collect();
        if !numbers.is_empty() {
            self.0.insert(part, Arc::new(numbers));
        }
    }

    pub fn combine_all(&mut self, other: &Self, combine: Combine) {
        if combine == Combine::Replace {
            return self.clone_from(other);
        }
        other.iter().for_each(|(part, numbers)| self.combine(part, numbers, combine));
    }
}

impl Document {
    /// The selected points and faces.
    pub(crate) fn selected_primitives(&self) -> &Primitives {
        &self.selected_primitives
    }

    pub(crate) fn hidden_primitives(&self) -> &Primitives {
        &self.markup.hidden_primitives
    }

    /// Selects the points and triangles that a query found, and the rest of each triangle's polygon.
    pub(crate) fn select_found<'a>(&mut self, found: impl Iterator<Item = (Handle, &'a [u32])>, combine: Combine) {
        let mut chosen = Primitives::default();
        for (object, numbers) in found {
            let Some(piece) = self.placed.piece(object) else { continue };
            let part = &self.model.parts_of(piece.node)[piece.part];
            if part.topology != Topology::Lines {
                chosen.combine([piece.node, piece.part], &whole_polygons(part, numbers), Combine::Add);
            }
        }
        // Objects and their primitives are not selected together, so that a key that hides is never a surprise.
        self.select([], Combine::Replace);
        self.select_primitives(&chosen, combine);
    }

    /// Selects the points and faces that are shown and not selected, in place of those that are.
    pub(crate) fn invert_primitives(&mut self) {
        let mut all = Primitives::default();
        for node in self.shown().filter(|node| !self.pose.unselectable.contains(node)) {
            let parts = self.model.parts_of(node).iter().enumerate();
            for (index, part) in parts.filter(|(_, part)| part.topology != Topology::Lines) {
                all.combine([node, index], &Vec::from_iter(0..part.primitive_count() as u32), Combine::Add);
            }
        }
        all.combine_all(self.hidden_primitives(), Combine::Subtract);
        all.combine_all(&self.selected_primitives, Combine::Subtract);
        self.select_primitives(&all, Combine::Replace);
    }

    pub(crate) fn select_primitives(&mut self, chosen: &Primitives, combine: Combine) {
        let before = self.selected_primitives.clone();
        self.selected_primitives.combine_all(chosen, combine);
        if self.selected_primitives != before {
            self.upload_again();
        }
    }

    /// How many of a set there are of each kind.
    pub(crate) fn census_of(&self, set: &Primitives) -> Census {
        extent::census(set.iter().map(|([node, part], numbers)| (&self.model.parts_of(node)[part], numbers.len())))
    }
}

/// For each number below `count`, whether it is one of these.
fn flags(numbers: &[u32], count: usize) -> Vec<bool> {
    let mut flags = vec![false; count];
    numbers.iter().for_each(|&number| flags[number as usize] = true);
    flags
}

fn whole_polygons(part: &Part, triangles: &[u32]) -> Vec<u32> {
    let Some(faces) = &part.face_ids else { return triangles.to_vec() };
    let touched: Vec<_> = triangles.iter().map(|&triangle| faces[triangle as usize]).collect();
    let is_touched = flags(&touched, faces.iter().max().map_or(0, |&last| last as usize + 1));
    (0..).zip(faces.iter()).filter(|&(_, &face)| is_touched[face as usize]).map(|(triangle, _)| triangle).collect()
}
