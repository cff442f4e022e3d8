//! Triangle meshes.

mod attributes;
mod interleaved;

use std::fmt;
use std::sync::Arc;

use self::attributes::{Attributes, NO_NORMAL};
pub use self::interleaved::VertexLayout;
use super::list::{List, MAX_PRIMITIVES};
use super::{Indices, IntoPositions, Positions, Primitives};
use crate::error::{Result, require};
use crate::math::{Aabb, Vec3};

/// Triangles. A mesh takes your buffers and builds nothing; an index appears by itself once picks have earned it.
///
/// Clones are cheap, and share the buffers and the index: insert one mesh many times to make instances. Triangles with
/// no area or with a vertex that is not finite are allowed, and never hit.
///
/// ```
/// use raypick::{Indices, Mesh};
///
/// let corners = vec![[0.0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let square = Mesh::new(&corners, [0, 1, 2, 0, 2, 3])?;
/// let same_square = Mesh::fan(corners, Indices::None)?.with_face_ids([7, 7])?;
/// assert_eq!(square.triangle(1), same_square.triangle(1));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(Arc<MeshData>);

#[derive(Clone, Default)]
struct MeshData {
    triangles: List<3>,
    attributes: Attributes,
}

impl Mesh {
    /// A list: every three indices make a triangle, counter-clockwise from its front.
    pub fn new<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Self::checked(positions.into_positions(), indices.into())
    }

    /// A triangle strip. The largest value of the index type starts a new strip.
    pub fn strip<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Self::unrolled(positions.into_positions(), &indices.into(), |n| [n, n + 1 + n % 2, n + 2 - n % 2])
    }

    /// A triangle fan. The largest value of the index type starts a new fan.
    pub fn fan<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Self::unrolled(positions.into_positions(), &indices.into(), |n| [0, n + 1, n + 2])
    }

    fn unrolled(positions: Positions, indices: &Indices, corners: fn(usize) -> [usize; 3]) -> Result<Self> {
        let indices = indices.unrolled(positions.len(), corners)?;
        Self::checked(positions, indices)
    }

    fn checked(positions: Positions, indices: Indices) -> Result<Self> {
        check_corner_count(indices.len(positions.len()))?;
        Ok(Self(Arc::new(MeshData { triangles: List::new(positions, indices)?, attributes: Attributes::default() })))
    }

    /// The same triangles, with as many vertices in new places. It keeps every attribute but the normals, which were
    /// those of the old shape. To change a mesh that is in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        let triangles = self.0.triangles.with_positions(positions.into_positions())?;
        Ok(Self(Arc::new(MeshData { triangles, attributes: self.0.attributes.without_normals() })))
    }

    /// The vertices.
    #[inline]
    pub fn positions(&self) -> &Positions {
        &self.0.triangles.positions
    }

    /// The indices, as a list.
    pub fn indices(&self) -> &Indices {
        &self.0.triangles.indices
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.0.triangles.count()
    }

    /// The numbers of a triangle's vertices.
    pub fn triangle_vertices(&self, triangle: usize) -> Option<[u32; 3]> {
        (triangle < self.triangle_count()).then(|| self.indices().primitive(triangle))
    }

    /// A triangle's corners, in the mesh's own space.
    pub fn triangle(&self, triangle: usize) -> Option<[Vec3; 3]> {
        self.0.triangles.get(triangle)
    }

    /// A box around its finite vertices, in its own space.
    pub fn bounds(&self) -> Aabb {
        self.0.triangles.bounds()
    }

    /// Builds the fastest index now, on every core. Call it before casting many rays one by one; a pointer does not
    /// need it, and batches do it by themselves.
    pub fn prepare(&self) {
        self.0.triangles.prepare(None);
    }

    /// Whether picks have stopped scanning it: it has an index, or is too small to need one.
    pub fn is_indexed(&self) -> bool {
        self.0.triangles.is_indexed()
    }

    /// The bytes that its index holds now, beyond your own buffers.
    pub fn index_memory(&self) -> usize {
        self.0.triangles.index_memory()
    }

    pub(crate) fn empty() -> Self {
        Self(Arc::default())
    }

    /// Moves some vertices, which all exist and lose their normals.
    pub(crate) fn move_vertices(&mut self, moves: &[(u32, Vec3)]) {
        Arc::make_mut(&mut self.0).triangles.move_vertices(moves);
        if self.normals().is_some() {
            self.set_normals_at(moves.iter().map(|&(vertex, _)| (vertex, NO_NORMAL)));
        }
    }

    #[inline(always)]
    pub(crate) fn triangles(&self) -> &List<3> {
        &self.0.triangles
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles, {} vertices)", self.triangle_count(), self.positions().len())
    }
}

pub(super) fn check_corner_count(corners: usize) -> Result<()> {
    let what = "the number of corners in a triangle list";
    require(corners.is_multiple_of(3), what, "is not a multiple of 3", corners)?;
    require(corners / 3 <= MAX_PRIMITIVES, what, "is more than a mesh's limit of 2^28 triangles", corners)
}
