//! What a ray or a region touches, in an object's own space.
//!
//! Geometry reports every crossing and judges none: sides, cut-outs and ties belong to the query.

mod borrowed;
mod buffer;
mod cutout;
mod index_ranges;
mod indices;
mod local_hit;
mod mesh;
mod positions;
mod scan;
mod screen;
mod shape;
mod skinned;
mod surface_hit;
mod triangle;
mod triangle_block;
mod visit;

pub use borrowed::BorrowedMesh;
pub use buffer::{Buffer, IntoVectors};
pub use cutout::{AlphaMask, Cutout, TextureFilter, Wrap};
pub use indices::{Indices, VertexIndex};
pub(crate) use local_hit::{HitSink, LocalCast, LocalHit, OnTriangle, Work};
pub use mesh::Mesh;
pub(crate) use mesh::has_area;
pub use positions::{IntoPositions, Positions};
pub(crate) use screen::ScreenPadding;
pub use screen::{Lines, PointHit, Points, SegmentHit, SpriteHit, SpriteSize, Sprites};
pub use shape::{CustomShape, Shape};
pub(crate) use shape::{Patch, halves, quad_corners};
pub use skinned::{Influence, MorphTarget, Pose, PosedMesh, Rig, Skin};
pub use surface_hit::{Detail, SurfaceHit, TriangleHit};
pub(crate) use visit::{Visit, trace_among};

use crate::Result;
use crate::math::{Aabb, Affine, Vec3};

/// What an object is made of. Each kind converts into this, and into an [`Object`](crate::Object).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// Triangles.
    Mesh(Mesh),
    /// Triangles that joints and morph targets have moved.
    Posed(PosedMesh),
    /// An exact shape.
    Shape(Shape),
    /// Segments.
    Lines(Lines),
    /// Points.
    Points(Points),
    /// Rectangles that face the camera.
    Sprites(Sprites),
}

impl Geometry {
    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Posed(posed) => posed.bounds(),
            Self::Shape(shape) => shape.bounds(),
            Self::Lines(lines) => lines.marks.bounds(),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => points.marks.bounds(),
        }
    }

    /// The point that its stored coordinates are measured from.
    pub(crate) fn origin(&self) -> Vec3 {
        match self {
            Self::Mesh(mesh) => mesh.positions().origin(),
            Self::Posed(posed) => posed.origin(),
            Self::Shape(_) => Vec3::ZERO,
            Self::Lines(lines) => lines.marks.positions().origin(),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => points.marks.positions().origin(),
        }
    }

    /// Refuses values that no constructor could.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Mesh(_) | Self::Posed(_) => Ok(()),
            Self::Shape(shape) => shape.check(),
            Self::Lines(lines) => lines.check(),
            Self::Points(points) => points.check(),
            Self::Sprites(sprites) => sprites.check(),
        }
    }

    /// Tells `receiver` of each place where the ray crosses its surface, in no set order.
    #[inline]
    pub(crate) fn trace(&self, cast: &LocalCast, sink: &mut dyn HitSink) {
        match self {
            Self::Mesh(mesh) => mesh.trace(cast, sink),
            Self::Posed(posed) => posed.trace(cast, sink),
            Self::Shape(shape) => shape.trace(cast, sink),
            Self::Lines(_) | Self::Points(_) | Self::Sprites(_) => {}
        }
    }

    /// The details of one of its crossings.
    #[inline(always)]
    pub(crate) fn describe(&self, crossing: &LocalHit, world_from_local: &Affine) -> Detail {
        match self {
            Self::Mesh(mesh) => mesh.describe(crossing, world_from_local),
            Self::Posed(posed) => posed.describe(crossing, world_from_local),
            _ => crossing.plain_detail(),
        }
    }

    /// The mesh that holds its UVs, vertex alphas and face ids. Its positions are at rest, whatever the pose.
    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Posed(posed) => Some(posed.rig().mesh()),
            _ => None,
        }
    }

    /// A number that is the same for all who share its vertices and its index, if it has any.
    pub(crate) fn identity(&self) -> Option<usize> {
        match self {
            Self::Mesh(mesh) => Some(mesh.identity()),
            Self::Posed(posed) => Some(posed.rig().identity()),
            Self::Shape(_) => None,
            Self::Lines(lines) => Some(lines.marks.identity()),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => Some(points.marks.identity()),
        }
    }

    /// How far beyond its vertices it is drawn, if it is lines, points or sprites.
    #[inline]
    pub(crate) fn padding(&self) -> Option<ScreenPadding> {
        match self {
            Self::Lines(lines) => Some(ScreenPadding { pixels: 0.5 * lines.width(), world: 0.0 }),
            Self::Points(points) => Some(ScreenPadding { pixels: 0.5 * points.size(), world: 0.0 }),
            Self::Sprites(sprites) => Some(sprites.padding()),
            _ => None,
        }
    }

    /// Builds its fastest index now.
    pub(crate) fn prepare(&self) {
        match self {
            Self::Mesh(mesh) => mesh.prepare(),
            Self::Posed(posed) => posed.rig().prepare(),
            Self::Shape(_) => {}
            Self::Lines(lines) => lines.marks.prepare(),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => points.marks.prepare(),
        }
    }

    /// As [`identity`](Self::identity), but telling the poses of one rig apart.
    pub(crate) fn posed_identity(&self) -> Option<usize> {
        if let Self::Posed(posed) = self { Some(posed.identity()) } else { self.identity() }
    }

    /// Builds the index that suits this many rays.
    pub(crate) fn prepare_for(&self, rays: usize) {
        if let Self::Posed(posed) = self { posed.prepare_for(rays) } else { self.prepare() }
    }

    /// The bytes that its index holds now.
    pub(crate) fn index_memory(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.index_memory(),
            Self::Posed(posed) => posed.rig().index_memory(),
            Self::Shape(_) => 0,
            Self::Lines(lines) => lines.marks.index_memory(),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => points.marks.index_memory(),
        }
    }
}

impl From<Mesh> for Geometry {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<PosedMesh> for Geometry {
    fn from(posed: PosedMesh) -> Self {
        Self::Posed(posed)
    }
}

impl From<Rig> for Geometry {
    fn from(rig: Rig) -> Self {
        Self::Posed(rig.into())
    }
}

impl From<Shape> for Geometry {
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}
