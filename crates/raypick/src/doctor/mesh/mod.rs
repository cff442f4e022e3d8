//! Faults in a mesh that make picks surprising.

mod edges;

use std::fmt;

use self::edges::Edges;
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
    /// The triangles that are wound against the normals of their own vertices.
    pub against_normals: Vec<u32>,
    /// The triangles that lie on a neighbour: copies, and parts of polygons that were split wrongly.
    pub overlapping: Vec<u32>,
    /// The triangles at a crack or a T-junction, where a ray can slip through.
    pub cracked: Vec<u32>,
    /// The vertices that no triangle uses. They do no harm, but may show that indices are wrong.
    pub unused_vertices: Vec<u32>,
    /// How many edges have only one triangle.
    pub open_edges: usize,
    /// Whether every edge has an even number of triangles, so that the mesh encloses a volume.
    pub closed: bool,
    /// Whether it is closed, and its counter-clockwise faces point inward.
    pub inside_out: bool,
}

impl MeshReport {
    /// Whether nothing is wrong. An open mesh is healthy.
    pub fn is_healthy(&self) -> bool {
        self.faults().iter().all(|(triangles, _)| triangles.is_empty()) && !self.inside_out
    }

    fn faults(&self) -> [(&[u32], &'static str); 6] {
        [
            (&self.flipped, "wound against the rest"),
            (&self.against_normals, "wound against the vertex normals"),
            (
                &self.overlapping,
                "overlapping a neighbour, as when a polygon is split wrongly or a triangle is repeated",
            ),
            (&self.cracked, "at a crack or a T-junction"),
            (&self.degenerate, "with no area"),
            (&self.non_finite, "with a vertex that is not finite"),
        ]
    }
}

/// Checks a mesh for broken or overlapping triangles, cracks, mixed winding, and being inside out. Vertices are matched by
/// position, so the loose triangles of an STL file are checked like any others.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let tetrahedron = raypick::Mesh::new(corners, [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2])?;
/// assert!(raypick::doctor::check_mesh(&tetrahedron).inside_out);
/// # Ok::<(), raypick::Error>(())
/// ```
pub fn check_mesh(mesh: &Mesh) -> MeshReport {
    let edges = Edges::of(mesh);
    MeshReport {
        against_normals: against_normals(mesh),
        overlapping: edges.overlapping(),
        cracked: edges.cracked(),
        unused_vertices: unused_vertices(mesh),
        open_edges: edges.open_count(),
        ..Survey::of(mesh).finish(|| edges.flipped())
    }
}

/// Whether a closed mesh is inside out; `None` if it is open.
pub(crate) fn is_inside_out(mesh: &Mesh) -> Option<bool> {
    let survey = Survey::of(mesh);
    survey.report.closed.then(|| survey.finish(|| Edges::of(mesh).flipped()).inside_out)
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

    fn finish(self, flipped: impl FnOnce() -> Vec<u32>) -> MeshReport {
        let Self { mut report, mut volumes, is_balanced } = self;
        if !is_balanced {
            report.flipped = flipped();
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

/// The triangles whose counter-clockwise side is opposite to the normals at their corners.
fn against_normals(mesh: &Mesh) -> Vec<u32> {
    let is_against = |triangle: usize| {
        let (normals, [a, b, c]) = (mesh.normals()?, mesh.triangle(triangle)?);
        let normals = mesh.triangle_vertices(triangle)?.map(|vertex| Vec3::of(normals[vertex as usize]));
        Some(normals.iter().all(|normal| normal.dot((b - a).cross(c - a)) < 0.0))
    };
    (0..mesh.triangle_count() as u32).filter(|&triangle| is_against(triangle as usize) == Some(true)).collect()
}

fn unused_vertices(mesh: &Mesh) -> Vec<u32> {
    let mut is_used = vec![false; mesh.positions().len()];
    let corners = (0..mesh.triangle_count()).filter_map(|triangle| mesh.triangle_vertices(triangle)).flatten();
    corners.for_each(|vertex| is_used[vertex as usize] = true);
    (0..is_used.len() as u32).filter(|&vertex| !is_used[vertex as usize]).collect()
}

impl fmt::Display for MeshReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = self.faults().into_iter().filter_map(|(triangles, fault)| match triangles {
            [] => None,
            [only] => Some(format!("has a triangle {fault}, number {only}")),
            [first, ..] => Some(format!("has {} triangles {fault}, from number {first} on", triangles.len())),
        });
        let faults: Vec<_> =
            self.inside_out.then(|| "is wound inside out".to_owned()).into_iter().chain(counted).collect();
        match (faults.is_empty(), self.closed) {
            (true, true) => f.write_str("The mesh is sound and closed.")?,
            (true, false) => f.write_str("The mesh is sound, and open.")?,
            (false, _) => write!(f, "The mesh {}.", faults.join("; it "))?,
        }
        if self.open_edges > 0 {
            write!(
                f,
                " {} of its edges have only one triangle: they are its rim, or those of holes.",
                self.open_edges
            )?;
        }
        match self.unused_vertices.as_slice() {
            [] => Ok(()),
            [only] => write!(f, " No triangle uses vertex {only}."),
            all @ [first, ..] => write!(f, " No triangle uses {} of its vertices, from number {first} on.", all.len()),
        }
    }
}
