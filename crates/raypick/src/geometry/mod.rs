//! What a ray or a region touches, in an object's own space.
//!
//! Geometry reports every hit and judges none: sides, cut-outs and ties belong to the query. Each kind implements the
//! [`interface`], and this file alone tells which kind is which.

mod borrowed;
mod buffer;
mod cutout;
mod heightfield;
mod indices;
mod interface;
mod list;
mod local_hit;
mod mesh;
mod positions;
mod screen;
mod shape;
mod skinned;
mod splats;
mod surface_hit;
#[cfg(test)]
mod toy;
mod traversal;
mod triangle;

pub use borrowed::BorrowedMesh;
pub use buffer::{Buffer, IntoVectors};
pub use cutout::{AlphaMask, Cutout, TextureFilter, Wrap};
pub use heightfield::{Diagonal, Heightfield};
pub(crate) use indices::check_range;
pub use indices::{Indices, VertexIndex};
pub(crate) use interface::{Analytic, Billboards, Corners, Form, Primitives, Rim, ScreenPadding, Surface, Translucent};
pub(crate) use list::{List, TriangleFlight};
pub(crate) use local_hit::{AlphaSink, HitSink, LocalCast, LocalHit, OnTriangle};
pub use mesh::{Mesh, VertexLayout};
pub use positions::{IntoPositions, Positions};
pub use screen::{Lines, PointHit, Points, SegmentHit, SpriteHit, SpriteSize, Sprites};
#[cfg(feature = "serde")]
pub(crate) use shape::each_crossing;
pub use shape::{BoxContents, CustomHit, CustomShape, Shape};
pub(crate) use shape::{Patch, halves, quad_corners};
pub use skinned::{Influence, MorphTarget, Pose, PosedMesh, Rig, Skin};
pub use splats::{SplatHit, Splats};
pub use surface_hit::{Detail, SurfaceHit, TriangleHit};
pub(crate) use traversal::{Block, Demand, Traversal, Visit, is_sound};
pub(crate) use triangle::{ExactTest, Triangle, has_area};

use std::sync::Arc;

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
    /// Terrain, from a grid of heights.
    Heightfield(Heightfield),
    /// Gaussian splats.
    Splats(Splats),
    /// A kind that exists only to show how little a new one needs.
    #[cfg(test)]
    Toy(toy::Staircase),
}

impl Geometry {
    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        self.primitives().stored_bounds().translated(self.primitives().origin())
    }

    #[inline]
    pub(crate) fn primitives(&self) -> &dyn Primitives {
        match self {
            Self::Mesh(mesh) => mesh.triangles(),
            Self::Posed(posed) => posed,
            Self::Shape(shape) => shape,
            Self::Lines(lines) => &*lines.list,
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => &*points.list,
            Self::Heightfield(field) => field.primitives(),
            Self::Splats(splats) => splats.translucent(),
            #[cfg(test)]
            Self::Toy(toy) => toy,
        }
    }

    #[inline]
    pub(crate) fn form(&self) -> Form<'_> {
        match self {
            Self::Shape(shape) => shape.form(),
            Self::Lines(lines) => Form::Strokes { half_width: 0.5 * lines.width(), is_square: false },
            Self::Points(points) => Form::Strokes { half_width: 0.5 * points.size(), is_square: true },
            Self::Sprites(sprites) => Form::Billboards(sprites),
            Self::Splats(_) => Form::Splats,
            _ => Form::Triangles,
        }
    }

    /// What rays ask of it, if its form is [`Form::Splats`].
    #[inline(always)]
    pub(crate) fn translucent(&self) -> Option<&dyn Translucent> {
        if let Self::Splats(splats) = self { Some(splats.translucent()) } else { None }
    }

    /// Its triangles, if they are stored and have a ray loop of their own.
    #[inline(always)]
    pub(crate) fn stored_triangles(&self) -> Option<&List<3>> {
        match self {
            Self::Mesh(mesh) => Some(mesh.triangles()),
            Self::Posed(posed) => posed.prepared().map(Mesh::triangles),
            _ => None,
        }
    }

    /// The mesh that holds its UVs, vertex alphas and face ids. Its positions are at rest, whatever the pose.
    pub(crate) fn attributes(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Posed(posed) => Some(posed.rig().mesh()),
            _ => None,
        }
    }

    /// Whether its hits have texture coordinates that a cut-out's mask can be read at.
    pub(crate) fn has_uvs(&self) -> bool {
        matches!(self, Self::Sprites(_) | Self::Heightfield(_)) || self.attributes().and_then(Mesh::uvs).is_some()
    }

    /// Those at a point of one of its triangles.
    pub(crate) fn uv(&self, triangle: u32, weights: [f64; 3]) -> Option<[f64; 2]> {
        match self {
            Self::Heightfield(field) => Some(field.uv(triangle, weights)),
            _ => self.attributes().and_then(|mesh| Some(mesh.interpolate(mesh.uvs()?, triangle, weights))),
        }
    }

    /// The details of one of its hits, which is at a world point.
    #[inline(always)]
    pub(crate) fn describe(&self, local: &LocalHit, world_from_local: &Affine, point: Vec3) -> Detail {
        match self {
            Self::Mesh(mesh) => mesh.describe(local, world_from_local),
            Self::Posed(posed) => posed.describe(local, world_from_local),
            Self::Heightfield(field) => field.describe(local),
            Self::Shape(shape) => shape.describe(local, world_from_local, point),
            Self::Splats(_) => Detail::Splat(SplatHit { index: local.primitive }),
            _ => local.plain_detail(),
        }
    }

    /// How many vertices it has, if some of them can be moved alone.
    pub(crate) fn movable_vertices(&self) -> Option<usize> {
        match self {
            Self::Shape(_) | Self::Heightfield(_) | Self::Splats(_) => None,
            _ => Some(self.attributes().map_or(self.primitives(), |mesh| mesh.triangles()).vertex_count()),
        }
    }

    /// Moves some of those, which all exist. If nothing shares them, this takes time only for what it touches.
    pub(crate) fn move_vertices(&mut self, moves: &[(u32, Vec3)]) {
        match self {
            Self::Lines(lines) => Arc::make_mut(&mut lines.list).move_vertices(moves),
            Self::Points(points) | Self::Sprites(Sprites { points, .. }) => {
                Arc::make_mut(&mut points.list).move_vertices(moves)
            }
            _ => self.edit_mesh(|mesh| mesh.move_vertices(moves)),
        }
    }

    /// Changes the mesh that holds its [`attributes`](Self::attributes), but not the number of its vertices.
    pub(crate) fn edit_mesh(&mut self, edit: impl FnOnce(&mut Mesh)) {
        match self {
            Self::Mesh(mesh) => edit(mesh),
            Self::Posed(posed) => *posed = PosedMesh::new(posed.rig().edited(edit), posed.pose().clone()),
            _ => {}
        }
    }

    /// Changes it, if it is a heightfield.
    pub(crate) fn edit_heightfield(&mut self, edit: impl FnOnce(&mut Heightfield)) {
        if let Self::Heightfield(field) = self {
            edit(field);
        }
    }

    /// Takes the vertices and the index of another of its kind, or with `None` lets go of those that it has. It keeps what is
    /// its own: its pose, its drawn size or its anchor.
    pub(crate) fn share(&mut self, other: Option<&Self>) {
        match (self, other) {
            (Self::Mesh(mesh), Some(Self::Mesh(other))) => *mesh = other.clone(),
            (Self::Posed(posed), Some(Self::Posed(other))) => {
                *posed = PosedMesh::new(other.rig().clone(), posed.pose().clone())
            }
            (Self::Lines(lines), Some(Self::Lines(other))) => lines.list = other.list.clone(),
            (
                Self::Points(points) | Self::Sprites(Sprites { points, .. }),
                Some(Self::Points(other) | Self::Sprites(Sprites { points: other, .. })),
            ) => points.list = other.list.clone(),
            (Self::Heightfield(field), Some(Self::Heightfield(other))) => *field = other.clone(),
            (Self::Splats(splats), Some(Self::Splats(other))) => *splats = other.clone(),
            (Self::Heightfield(field), _) => *field = Heightfield::empty(),
            (Self::Mesh(mesh), _) => *mesh = Mesh::empty(),
            (Self::Lines(lines), _) => lines.list = Arc::default(),
            (Self::Points(points) | Self::Sprites(Sprites { points, .. }), _) => points.list = Arc::default(),
            _ => {}
        }
    }

    /// Refuses values that no constructor could.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Shape(shape) => shape.check(),
            Self::Lines(lines) => lines.check(),
            Self::Points(points) => points.check(),
            Self::Sprites(sprites) => sprites.check(),
            _ => Ok(()),
        }
    }

    /// As [`Primitives::identity`], but telling the poses of one rig apart.
    pub(crate) fn posed_identity(&self) -> Option<usize> {
        if let Self::Posed(posed) = self { Some(posed.pose_identity()) } else { self.primitives().identity() }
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
