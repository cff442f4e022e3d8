//! One ray at the caller's own buffers, with no scene.

use super::list::{IndexRanges, scan};
use super::mesh::check_corner_count;
use super::triangle::TriangleIntersector;
use super::{SurfaceHit, VertexIndex};
use crate::error::Result;
use crate::math::{IntoMatrix, Ray, Scalar};

/// A triangle list in your own buffers. Nothing is copied or built, so nothing can go stale.
///
/// ```
/// use raypick::{BorrowedMesh, Matrix4, Ray};
///
/// struct Vertex { position: [f32; 3], color: u32 }
/// let vertices = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|position| Vertex { position, color: 0 });
///
/// let mesh = BorrowedMesh::interleaved(&vertices, |vertex| vertex.position).with_indices(&[0u16, 1, 2]);
/// let ray = Ray::new([0.25, 0.25, 0.0], [0.0, 0.0, -1.0])?;
/// let hit = mesh.cast(&ray, Matrix4::from_translation([0.0, 0.0, -4.0]))?.unwrap();
/// assert_eq!(hit.distance, 4.0);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct BorrowedMesh<'a, V, F, I = u32> {
    vertices: &'a [V],
    position: F,
    indices: Option<&'a [I]>,
}

impl<'a, V: Copy> BorrowedMesh<'a, V, ()> {
    /// Positions that make a triangle of every three.
    pub fn new(positions: &'a [V]) -> BorrowedMesh<'a, V, impl Fn(&V) -> V + Copy> {
        BorrowedMesh::interleaved(positions, |&position| position)
    }
}

impl<'a, V, P, F: Fn(&V) -> P> BorrowedMesh<'a, V, F> {
    /// Vertices of your own type, and how to read a position from one.
    pub fn interleaved(vertices: &'a [V], position: F) -> Self {
        Self { vertices, position, indices: None }
    }

    /// Makes a triangle of every three indices instead.
    pub fn with_indices<I: VertexIndex>(self, indices: &'a [I]) -> BorrowedMesh<'a, V, F, I> {
        BorrowedMesh { vertices: self.vertices, position: self.position, indices: Some(indices) }
    }
}

impl<V, P, F: Fn(&V) -> P, I: VertexIndex> BorrowedMesh<'_, V, F, I> {
    /// The nearest hit of a world ray. An index out of range or a bad matrix is an error.
    pub fn cast<S: Scalar, M>(&self, ray: &Ray, world_from_local: impl IntoMatrix<M>) -> Result<Option<SurfaceHit>>
    where
        P: Into<[S; 3]>,
    {
        check_corner_count(self.indices.map_or(self.vertices.len(), <[I]>::len))?;
        let ranges = IndexRanges::of(self.indices.unwrap_or_default(), self.vertices.len())?;
        SurfaceHit::nearest(ray, world_from_local.into_matrix(), |cast, sink| {
            let position = |vertex: &V| (self.position)(vertex).into();
            scan(cast, self.vertices, position, self.indices, &ranges, &mut TriangleIntersector::new(cast, sink));
        })
    }
}
