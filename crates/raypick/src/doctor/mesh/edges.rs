//! What a mesh's edges show: where it is open, cracked or laid over itself, and which triangles are wound the other way.

use std::collections::HashMap;

use super::sides;
use crate::geometry::{Indices, Lines, Mesh};
use crate::math::{Matrix4, Place, Vec3};
use crate::query::{Hit, Options};
use crate::scene::{Object, Scene};

/// One side of one triangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The numbers of its welded ends, the lower first.
    ends: [u32; 2],
    triangle: u32,
    /// Whether the triangle runs along it in that order.
    is_forward: bool,
    /// The triangle's third corner.
    apex: u32,
}

pub(super) struct Edges {
    welded: Vec<Vec3>,
    /// Sorted, so that the sides of one edge are together.
    sides: Vec<Side>,
    triangle_count: usize,
}

impl Edges {
    pub fn of(mesh: &Mesh) -> Self {
        let (triangles, mut numbers) = (mesh.triangles(), HashMap::new());
        let mut edges = Self { welded: Vec::new(), sides: Vec::new(), triangle_count: mesh.triangle_count() };
        for triangle in 0..edges.triangle_count as u32 {
            let corners = triangles.offsets(triangle as usize).map(Vec3::of);
            if corners.iter().all(|corner| corner.is_finite()) {
                let vertices @ [a, b, c] = corners.map(|corner| {
                    *numbers.entry(Place::of(corner)).or_insert_with(|| {
                        edges.welded.push(corner);
                        edges.welded.len() as u32 - 1
                    })
                });
                edges.sides.extend(sides(vertices).zip([c, a, b]).map(|((from, to), apex)| Side {
                    ends: [from.min(to), from.max(to)],
                    triangle,
                    is_forward: from < to,
                    apex,
                }));
            }
        }
        edges.sides.sort_unstable();
        edges
    }

    fn each(&self) -> impl Iterator<Item = &[Side]> {
        self.sides.chunk_by(|a, b| a.ends == b.ends)
    }

    fn open(&self) -> impl Iterator<Item = &Side> {
        self.each().filter(|edge| edge.len() == 1).flatten()
    }

    pub fn open_count(&self) -> usize {
        self.open().count()
    }

    fn ends(&self, side: &Side) -> [Vec3; 2] {
        side.ends.map(|end| self.welded[end as usize])
    }

    /// The unit vector from an edge into its triangle, square to the edge.
    fn inward(&self, side: &Side) -> Option<Vec3> {
        let [from, to] = self.ends(side);
        (to - from).cross(self.welded[side.apex as usize] - from).cross(to - from).normalized()
    }

    /// The triangles that lie on an earlier one, with which they share an edge. Two that face opposite ways are the
    /// sides of a sheet, unless the piece that they are in has an open edge.
    pub fn overlapping(&self) -> Vec<u32> {
        let mut is_in_open_piece = vec![false; self.triangle_count];
        self.open().for_each(|side| is_in_open_piece[side.triangle as usize] = true);
        for piece in self.pieces().map(|windings| windings.concat()) {
            let is_open = piece.iter().any(|&triangle| is_in_open_piece[triangle as usize]);
            piece.iter().for_each(|&triangle| is_in_open_piece[triangle as usize] = is_open);
        }
        let lies_on = |a: &Side, b: &Side| {
            let is_flat = self.inward(a).zip(self.inward(b)).is_some_and(|(a, b)| a.distance(b) < 1e-4);
            is_flat && (a.is_forward == b.is_forward || (a.apex != b.apex && is_in_open_piece[a.triangle as usize]))
        };
        // A few earlier sides are enough, and keep a pile of copies from taking quadratic time.
        let pairs =
            self.each().flat_map(|edge| (1..edge.len()).map(move |at| (&edge[at], &edge[at.saturating_sub(8)..at])));
        sorted(pairs.filter(|(side, earlier)| earlier.iter().any(|it| lies_on(side, it))).map(|it| it.0.triangle))
    }

    /// The triangles with an open edge that another open edge lies against, from its outer side.
    pub fn cracked(&self) -> Vec<u32> {
        /// The widest crack, as a share of the edge's length.
        const WIDTH: f64 = 0.02;
        let (open, mut scene) = (Vec::from_iter(self.open()), Scene::new());
        let lines = Lines::new(Vec::from_iter(open.iter().flat_map(|side| self.ends(side))), Indices::None);
        if lines.and_then(|lines| scene.insert(Object::new(lines), Matrix4::IDENTITY)).is_err() {
            return Vec::new();
        }
        let is_cracked = |side: &&&Side| {
            let ([from, to], Some(inward)) = (self.ends(side), self.inward(side)) else { return false };
            let faces_it = |hit: &Hit| {
                let other = hit.primitive().and_then(|index| self.inward(open[index as usize]));
                other.is_some_and(|other| other.dot(inward) < 0.5)
                    && (hit.point - from).dot(inward) <= 1e-6 * from.distance(to)
            };
            let query = scene.query(Options::new().with_filter(&faces_it));
            query.closest_point_within(from.lerp(to, 0.5), WIDTH * from.distance(to)).is_some()
        };
        sorted(open.iter().filter(is_cracked).map(|side| side.triangle))
    }

    /// In each connected piece, the triangles of the rarer winding.
    pub fn flipped(&self) -> Vec<u32> {
        sorted(self.pieces().flat_map(|[same, opposite]| if opposite.len() <= same.len() { opposite } else { same }))
    }

    /// The connected pieces, each as the triangles that are wound like its first and those that are not.
    fn pieces(&self) -> impl Iterator<Item = [Vec<u32>; 2]> {
        // For each triangle, those that alone share an edge with it, and whether they are wound the other way.
        let mut neighbors = vec![Vec::new(); self.triangle_count];
        for edge in self.each() {
            if let [first, second] = edge {
                let differs = first.is_forward == second.is_forward;
                neighbors[first.triangle as usize].push((second.triangle, differs));
                neighbors[second.triangle as usize].push((first.triangle, differs));
            }
        }
        let mut reached = vec![false; self.triangle_count];
        (0..self.triangle_count as u32).map(move |seed| {
            let (mut pending, mut windings) = (vec![(seed, false)], [Vec::new(), Vec::new()]);
            while let Some((triangle, is_opposite)) = pending.pop() {
                if !std::mem::replace(&mut reached[triangle as usize], true) {
                    windings[usize::from(is_opposite)].push(triangle);
                    let next = neighbors[triangle as usize].iter();
                    pending.extend(next.map(|&(next, differs)| (next, is_opposite != differs)));
                }
            }
            windings
        })
    }
}

fn sorted(triangles: impl Iterator<Item = u32>) -> Vec<u32> {
    std::collections::BTreeSet::from_iter(triangles).into_iter().collect()
}
