//! Triangle meshes.

mod attributes;
mod index;
mod leaves;
mod nearest;
mod packet;
mod trace;
mod triangles;
mod visit;

use std::fmt;
use std::sync::Arc;

use self::attributes::Attributes;
use self::index::MeshIndex;
pub(crate) use self::triangles::{Triangles, has_area};
use super::index_ranges::IndexRanges;
use super::{Indices, IntoPositions, Positions};
use crate::error::{Result, require, require_length};
use crate::math::{Aabb, Vec3};

/// The most triangles in one mesh.
const MAX_TRIANGLES: usize = 1 << 28;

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

#[derive(Clone)]
struct MeshData {
    triangles: Triangles,
    ranges: IndexRanges,
    /// Around the stored offsets.
    bounds: Aabb,
    /// The largest coordinate of `bounds`.
    reach: f64,
    index: MeshIndex,
    attributes: Attributes,
}

impl Mesh {
    /// A list: every three indices make a triangle, counter-clockwise from its front.
    pub fn new<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Self::checked(Triangles { positions: positions.into_positions(), indices: indices.into() })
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
        Self::checked(Triangles { indices: indices.unrolled(positions.len(), corners)?, positions })
    }

    fn checked(triangles: Triangles) -> Result<Self> {
        check_corner_count(triangles.indices.len(triangles.positions.len()))?;
        let ranges = match &triangles.indices {
            Indices::None => IndexRanges::default(),
            Indices::U16(indices) => IndexRanges::of(indices, triangles.positions.len())?,
            Indices::U32(indices) => IndexRanges::of(indices, triangles.positions.len())?,
        };
        Ok(Self::assemble(triangles, ranges, Attributes::default()))
    }

    fn assemble(triangles: Triangles, ranges: IndexRanges, attributes: Attributes) -> Self {
        let bounds = triangles.bounds();
        Self(Arc::new(MeshData {
            triangles,
            ranges,
            bounds,
            reach: bounds.reach(),
            index: MeshIndex::default(),
            attributes,
        }))
    }

    /// The same triangles, with as many vertices in new places. It keeps every attribute but the normals, which were
    /// those of the old shape. To change a mesh that is in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        let positions = positions.into_positions();
        require_length(positions.len(), self.positions().len(), "positions")?;
        let triangles = Triangles { positions, indices: self.indices().clone() };
        Ok(Self::assemble(triangles, self.0.ranges.clone(), self.0.attributes.without_normals()))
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
        self.0.triangles.len()
    }

    /// The numbers of a triangle's vertices.
    pub fn triangle_vertices(&self, triangle: usize) -> Option<[u32; 3]> {
        (triangle < self.triangle_count()).then(|| self.indices().primitive(triangle))
    }

    /// A triangle's corners, in the mesh's own space.
    pub fn triangle(&self, triangle: usize) -> Option<[Vec3; 3]> {
        let corners = (triangle < self.triangle_count()).then(|| self.0.triangles.corners(triangle))?;
        Some(corners.map(|corner| self.positions().origin() + Vec3::of(corner)))
    }

    /// A box around its finite vertices, in its own space.
    pub fn bounds(&self) -> Aabb {
        self.0.bounds.translated(self.positions().origin())
    }

    pub(crate) fn triangles(&self) -> &Triangles {
        &self.0.triangles
    }

    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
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
    require(corners / 3 <= MAX_TRIANGLES, what, "is more than a mesh's limit of 2^28 triangles", corners)
}
