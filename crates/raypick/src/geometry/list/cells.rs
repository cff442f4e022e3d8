//! A list's first index: its primitives sorted into cells, with a tree over those. It costs a few scans to make, and a query
//! then scans only the cells that it meets.

use super::edit::Moved;
use super::view::View;
use crate::bvh::{Node, Nodes, PrimRef, Strided, TimeSlice, Touched, large_vec, nodes_over, sort_into_cells};
use crate::geometry::Traversal;

/// A list this short gets its tree about as soon as it could get cells.
pub(super) const FEWEST_IN_CELLS: usize = 4096;

/// About how many primitives a cell holds at most. A ray meets a few cells, which must be a small share of the whole.
pub(super) fn cell_size(count: usize) -> usize {
    (count / 1536).clamp(48, 768)
}

#[derive(Clone)]
pub(super) struct Cells {
    /// Each of their leaves is one cell.
    nodes: Vec<Node>,
    bounds: Vec<PrimRef>,
    /// The finite primitives, cell by cell, and where those of each cell start.
    members: Vec<u32>,
    starts: Vec<u32>,
}

impl Cells {
    pub async fn build<const N: usize>(view: View<'_, N>, count: usize, time: &mut TimeSlice) -> Self {
        let cells = sort_into_cells(count, &move |primitive| view.prim_ref(primitive), cell_size(count), time).await;
        let bounds: Vec<_> = cells.iter().map(|cell| cell.bounds).collect();
        let (mut members, mut starts) = (large_vec(count), vec![0]);
        for cell in cells {
            time.spend(cell.members.len() / 2).await;
            members.extend(cell.members);
            starts.push(members.len() as u32);
        }
        Self { nodes: nodes_over(bounds.iter().copied(), time).await, bounds, members, starts }
    }

    pub fn traverse<const N: usize>(&self, view: View<N>, traversal: &mut Traversal) {
        let nodes =
            Nodes { wants_all: traversal.demand.is_for_all(), ..Nodes::new(&self.nodes, Strided::of(&self.starts)) };
        traversal.test.traverse(nodes, traversal.bound, &mut |cell, cost| {
            let [start, end] = [0, 1].map(|next| self.starts[cell.index() + next] as usize);
            view.offer(&self.members[start..end], cost, traversal);
            traversal.bound
        });
    }

    /// Grows each cell that may use a vertex to where that is now. Cells that have grown large soon earn the list its tree.
    pub fn follow(&mut self, offsets: &[[f32; 3]], moved: &[Moved]) {
        let touched = Touched::find(&self.nodes, &moved.iter().map(|it| it.from).collect::<Vec<_>>());
        let grown = touched.leaves().map(|(cell, held)| {
            let now = |&place: &u32| PrimRef::around([offsets[moved[place as usize].vertex as usize]], 0);
            let bounds = &mut self.bounds[cell.index()];
            held.iter().filter_map(now).for_each(|point| bounds.grow(&point));
            *bounds
        });
        touched.refit(&mut self.nodes, &grown.collect::<Vec<_>>());
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        let numbers = self.members.capacity() + self.starts.capacity();
        size_of_val(&self.nodes[..]) + size_of_val(&self.bounds[..]) + numbers * size_of::<u32>()
    }
}
