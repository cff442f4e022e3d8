//! Faults in a mesh that make picks surprising.

use std::collections::HashMap;
use std::fmt;

use crate::geometry::{Mesh, Primitives, has_area};
use crate::math::{Place, Vec3, edge_digest};

/// What [`check_mesh`] found. It prints as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshReport {
    /// The triangles with a vertex that is infinite or NaN. They are never hit.
    pub non_finite: Vec<u32>,
    /// The triangles with no area. They are never hit.
    pub degenerate: Vec<u32>,
    /// The triangles that are wound against most of those that they are connected to.
    pub flipped: Vec<u32>,
    /// Whether every edge has an even number of triangles, so that the mesh encloses a volume.
    pub closed: bool,
    /// Whether it is closed, and its counter-clockwise faces point inward.
    pub inside_out: bool,
}

impl MeshReport {
    /// Whether nothing is wrong. An open mesh is healthy.
    pub fn is_healthy(&self) -> bool {
        self.non_finite.is_empty() && self.degenerate.is_empty() && self.flipped.is_empty() && !self.inside_out
    }
}

/// Checks a mesh for broken triangles, mixed winding, and being inside out. Vertices are matched by position, so the
/// loose triangles of an STL file are checked like any others.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let tetrahedron = raypick::Mesh::new(corners, [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2])?;
/// assert!(raypick::doctor::check_mesh(&tetrahedron).inside_out);
/// # Ok::<(), raypick::Error>(())
/// ```
pub fn check_mesh(mesh: &Mesh) -> MeshReport {
    Survey::of(mesh).finish(mesh)
}

/// Whether a closed mesh is inside out; `None` if it is open.
pub(crate) fn is_inside_out(mesh: &Mesh) -> Option<bool> {
    let survey = Survey::of(mesh);
    survey.report.closed.then(|| survey.finish(mesh).inside_out)
}

/// What one pass over the triangles shows, with no search for their neighbours.
struct Survey {
    report: MeshReport,
    /// Six times the signed volume between each triangle and the mesh's middle.
    volumes: Vec<f64>,
    /// Whether each edge is run along as often in one direction as in the other, so that no triangle is flipped.
    is_balanced: bool,
}

impl Survey {
    fn of(mesh: &Mesh) -> Self {
        let (mut report, triangles) = (MeshReport::default(), mesh.triangles());
        let (mut volumes, middle) = (vec![0.0; triangles.count()], mesh.bounds().center() - mesh.positions().origin());
        // An edge's digest cancels in `parity` when it comes twice, and in `balance` when it comes once each way.
        let (mut parity, mut balance, mut has_edges) = (0, 0u64, false);
        for (triangle, volume) in (0..).zip(&mut volumes) {
            let corners @ [a, b, c] = triangles.offsets(triangle as usize).map(Vec3::of);
            if !(a + b + c).is_finite() {
                report.non_finite.push(triangle);
                continue;
            }
            if !has_area(corners) {
                report.degenerate.push(triangle);
            }
            *volume = (a - middle).dot((b - a).cross(c - a));
            for (from, to) in sides(corners.map(|corner| Place::of(corner).digest())) {
                let edge = edge_digest(from, to);
                balance = if from < to { balance.wrapping_add(edge) } else { balance.wrapping_sub(edge) };
                (parity, has_edges) = (parity ^ edge, true);
            }
        }
        report.closed = has_edges && parity == 0;
        Self { report, volumes, is_balanced: balance == 0 }
    }

    fn finish(self, mesh: &Mesh) -> MeshReport {
        let Self { mut report, mut volumes, is_balanced } = self;
        if !is_balanced {
            report.flipped = minorities(&neighbors(mesh));
            report.flipped.iter().for_each(|&triangle| volumes[triangle as usize] *= -1.0);
        }
        // A sheet with a face on each side is closed, and its volume is a rounded zero.
        report.inside_out =
            report.closed && volumes.iter().sum::<f64>() < -1e-9 * volumes.iter().map(|it| it.abs()).sum::<f64>();
        report
    }
}

/// The sides of a triangle with these corners. It has none if two of them are one.
fn sides<T: Copy + Eq>([a, b, c]: [T; 3]) -> impl Iterator<Item = (T, T)> {
    [(a, b), (b, c), (c, a)].into_iter().filter(move |_| a != b && b != c && c != a)
}

/// For each triangle, those that alone share an edge with it, and whether they are wound the other way.
fn neighbors(mesh: &Mesh) -> Vec<Vec<(u32, bool)>> {
    // Each edge's welded ends in order, its triangle, and whether that runs along it in this order.
    let (triangles, mut welded, mut edges) = (mesh.triangles(), HashMap::new(), Vec::new());
    for triangle in 0..triangles.count() as u32 {
        let corners = triangles.offsets(triangle as usize).map(Vec3::of);
        if corners.iter().all(|corner| corner.is_finite()) {
            let vertices = corners.map(|corner| {
                let next = welded.len() as u32;
                *welded.entry(Place::of(corner)).or_insert(next)
            });
            edges.extend(sides(vertices).map(|(from, to)| ([from.min(to), from.max(to)], triangle, from < to)));
        }
    }
    edges.sort_unstable();

    let mut neighbors = vec![Vec::new(); triangles.count()];
    for edge in edges.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, first, first_way), (_, second, second_way)] = edge {
            neighbors[first as usize].push((second, first_way == second_way));
            neighbors[second as usize].push((first, first_way == second_way));
        }
    }
    neighbors
}

/// In each connected piece, the triangles of the rarer winding. A neighbour comes with whether it is wound the other way.
fn minorities(neighbors: &[Vec<(u32, bool)>]) -> Vec<u32> {
    let (mut reached, mut flipped) = (vec![false; neighbors.len()], Vec::new());
    for seed in 0..neighbors.len() as u32 {
        let (mut pending, mut windings) = (vec![(seed, false)], [Vec::new(), Vec::new()]);
        while let Some((triangle, is_opposite)) = pending.pop() {
            if !std::mem::replace(&mut reached[triangle as usize], true) {
                windings[usize::from(is_opposite)].push(triangle);
                pending
                    .extend(neighbors[triangle as usize].iter().map(|&(next, differs)| (next, is_opposite != differs)));
            }
        }
        let [same, opposite] = windings;
        flipped.extend(if opposite.len() <= same.len() { opposite } else { same });
    }
    flipped.sort_unstable();
    flipped
}

impl fmt::Display for MeshReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [
            (&self.flipped, "wound against the rest"),
            (&self.degenerate, "with no area"),
            (&self.non_finite, "with a vertex that is not finite"),
        ];
        let counted = lists.iter().filter_map(|(triangles, fault)| match triangles.as_slice() {
            [] => None,
            [only] => Some(format!("has a triangle {fault}, number {only}")),
            [first, ..] => Some(format!("has {} triangles {fault}, from number {first} on", triangles.len())),
        });
        let faults: Vec<_> =
            self.inside_out.then(|| "is wound inside out".to_owned()).into_iter().chain(counted).collect();
        match (faults.is_empty(), self.closed) {
            (true, true) => f.write_str("The mesh is sound and closed."),
            (true, false) => f.write_str("The mesh is sound, and open."),
            (false, _) => write!(f, "The mesh {}.", faults.join("; it ")),
        }
    }
}
