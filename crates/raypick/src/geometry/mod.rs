//! What a ray or a region touches, in an object's own space.
//!
//! Geometry reports every crossing and judges none: sides, cut-outs and ties belong to the query.

mod borrowed;
mod buffer;
mod crossing;
mod cutout;
mod indices;
mod mesh;
mod positions;
mod rig;
mod scan;
mod shape;
mod surface_hit;
mod triangle;
mod triangle_block;

pub use borrowed::BorrowedMesh;
pub use buffer::Buffer;
pub(crate) use crossing::{Crossing, LocalCast, Receiver, Work};
pub use cutout::{AlphaMask, Cutout, TextureFilter, Wrap};
pub use indices::{Indices, VertexIndex};
pub use mesh::Mesh;
pub use positions::{IntoPositions, Positions};
pub use rig::{Influence, MorphTarget, Pose, PosedMesh, Rig, Skin};
pub use shape::{CustomShape, Shape};
pub use surface_hit::{Detail, SurfaceHit, TriangleHit};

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
}

impl Geometry {
    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Posed(posed) => posed.bounds(),
            Self::Shape(shape) => shape.bounds(),
        }
    }

    /// The point that its stored coordinates are measured from.
    pub(crate) fn origin(&self) -> Vec3 {
        match self {
            Self::Mesh(mesh) => mesh.positions().origin(),
            Self::Posed(posed) => posed.origin(),
            Self::Shape(_) => Vec3::ZERO,
        }
    }

    /// Refuses values that no constructor could.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Mesh(_) | Self::Posed(_) => Ok(()),
            Self::Shape(shape) => shape.check(),
        }
    }

    /// Tells `receiver` of each place where the ray crosses its surface, in no set order.
    #[inline]
    pub(crate) fn trace(&self, cast: &LocalCast, receiver: &mut dyn Receiver) {
        match self {
            Self::Mesh(mesh) => mesh.trace(cast, receiver),
            Self::Posed(posed) => posed.trace(cast, receiver),
            Self::Shape(shape) => shape.trace(cast, receiver),
        }
    }

    /// The details of one of its crossings.
    #[inline]
    pub(crate) fn describe(&self, crossing: &Crossing, world_from_local: &Affine) -> Detail {
        match self {
            Self::Mesh(mesh) => mesh.describe(crossing, world_from_local),
            Self::Posed(posed) => posed.describe(crossing, world_from_local),
            Self::Shape(_) => crossing.plain_detail(),
        }
    }

    /// The mesh that holds its UVs, vertex alphas and face ids. Its positions are at rest, whatever the pose.
    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Posed(posed) => Some(posed.rig().mesh()),
            Self::Shape(_) => None,
        }
    }

    /// A number that is the same for all who share its vertices and its index, if it has any.
    pub(crate) fn identity(&self) -> Option<usize> {
        match self {
            Self::Mesh(mesh) => Some(mesh.identity()),
            Self::Posed(posed) => Some(posed.rig().identity()),
            Self::Shape(_) => None,
        }
    }

    /// Builds its fastest index now.
    pub(crate) fn prepare(&self) {
        match self {
            Self::Mesh(mesh) => mesh.prepare(),
            Self::Posed(posed) => posed.rig().prepare(),
            Self::Shape(_) => {}
        }
    }

    /// The bytes that its index holds now.
    pub(crate) fn index_memory(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.index_memory(),
            Self::Posed(posed) => posed.rig().index_memory(),
            Self::Shape(_) => 0,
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
