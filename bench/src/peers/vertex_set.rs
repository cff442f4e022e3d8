//! Listing each vertex of some triangles once.

use glam::Vec3A;

use crate::brushes::Brush;
use crate::meshes::Arrays;

/// For each vertex, the last query that tested it. It is kept between queries, and never needs clearing.
pub struct VertexSet<'a> {
    mesh: &'a Arrays,
    tested_by: Vec<u32>,
    query: u32,
}

impl<'a> VertexSet<'a> {
    pub fn new(mesh: &'a Arrays) -> Self {
        Self { mesh, tested_by: vec![0; mesh.positions.len()], query: 0 }
    }

    /// Starts a query. The result takes a triangle, and adds its new vertices that are in the brush to `found`.
    pub fn gather(&mut self, brush: &impl Brush, found: &mut Vec<u32>) -> impl FnMut(u32) {
        self.query += 1;
        move |triangle| {
            for vertex in self.mesh.triangles()[triangle as usize] {
                let is_new = std::mem::replace(&mut self.tested_by[vertex as usize], self.query) != self.query;
                if is_new && brush.contains(Vec3A::from(self.mesh.positions[vertex as usize]) - brush.center()) {
                    found.push(vertex);
                }
            }
        }
    }
}
