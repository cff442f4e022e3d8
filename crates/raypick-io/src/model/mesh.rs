//! Geometry.

use std::sync::Arc;

use super::{Column, FeatureIds, Per};

/// The geometry of one object.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Its parts. For glTF these are the file's primitives, in order.
    pub parts: Vec<Part>,
}

impl Mesh {
    /// How many morph targets it has. Each part has them all, or none.
    pub fn morph_target_count(&self) -> usize {
        self.parts.iter().map(|part| part.morph_targets.len()).max().unwrap_or(0)
    }
}

/// What a part's indices make. Strips, fans and loops are unrolled into these lists on loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Three vertices each, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Two vertices each.
    Lines,
    /// One vertex each.
    Points,
}

impl Topology {
    /// How many vertices make one primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Primitives of one topology and one material: one draw call.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// What the indices make.
    pub topology: Topology,
    /// A vertex lies at `origin + position` in its node's space. It is zero unless the file holds
    /// doubles too far from zero for f32, and always zero for glTF. The parts of one mesh may differ in it.
    pub origin: [f64; 3],
    /// The vertices, about `origin`. They may be empty, and need not be finite.
    pub positions: Arc<Vec<[f32; 3]>>,
    /// [`Topology::corners`] indices for each primitive. With none, the vertices are taken in order.
    pub indices: Option<Arc<Vec<u32>>>,
    /// Vertex normals, as the file gives them. With none, or where one is zero, shade flat.
    pub normals: Option<Arc<Vec<[f32; 3]>>>,
    /// The sets of texture coordinates. In every format, (0, 0) is an image's top left corner.
    pub uv_sets: Vec<Arc<Vec<[f32; 2]>>>,
    /// Vertex colours, as linear RGBA, which multiply the material's.
    pub colors: Option<Arc<Vec<[f32; 4]>>>,
    /// For each triangle, the polygon of its object that it came from. With none in an OBJ or PLY
    /// file, every polygon of the object is a triangle.
    pub face_ids: Option<Arc<Vec<u32>>>,
    /// For each primitive, its number within its object, where materials or distance split the object into parts.
    pub primitive_ids: Option<Arc<Vec<u32>>>,
    /// For each vertex, its number in the file, where that differs; see [`vertex_in_file`](Self::vertex_in_file).
    pub vertex_ids: Option<Arc<Vec<u32>>>,
    /// The further values of its points or faces. The parts that distance splits an object into have the same columns.
    pub properties: Vec<Column>,
    /// Its glTF feature ids.
    pub feature_ids: Option<FeatureIds>,
    /// If its points are the centres of Gaussian splats, the rest of each splat.
    pub splats: Option<super::Splats>,
    /// The joints that move each vertex.
    pub influences: Option<Influences>,
    /// The morph targets.
    pub morph_targets: Vec<MorphTarget>,
    /// An index into [`Model::materials`](super::Model::materials); see
    /// [`Model::material_of`](super::Model::material_of).
    pub material: Option<usize>,
    /// How wide its points or lines are, in logical pixels. No file gives one; see
    /// [`drawn_size`](Self::drawn_size).
    pub size: Option<f64>,
}

impl Part {
    /// The width of points that have no [`size`](Self::size).
    pub const POINT_SIZE: f64 = 3.0;
    /// The width of lines that have no [`size`](Self::size).
    pub const LINE_WIDTH: f64 = 1.5;

    /// The width to draw its points or lines at, in logical pixels. A [`ModelScene`](crate::ModelScene) picks them so.
    pub fn drawn_size(&self) -> f64 {
        self.size.unwrap_or(if self.topology == Topology::Lines { Self::LINE_WIDTH } else { Self::POINT_SIZE })
    }

    /// How many triangles, segments or points it has.
    pub fn primitive_count(&self) -> usize {
        let corners = self.indices.as_ref().map_or(self.positions.len(), |indices| indices.len());
        corners / self.topology.corners()
    }

    /// The corners of one of its primitives, as indices into `positions`.
    #[inline]
    pub fn vertices_of(&self, primitive: u32) -> impl Iterator<Item = u32> + Clone {
        let corners = self.topology.corners();
        (primitive as usize * corners..).take(corners).map(|corner| numbered(&self.indices, corner as u32))
    }

    /// The file's number for one of its primitives, as [`Location::primitive`](crate::Location::primitive) has it.
    pub fn primitive_in_file(&self, primitive: u32) -> u32 {
        numbered(&self.primitive_ids, primitive)
    }

    /// The file's number for one of its vertices, from 0: within the glTF primitive or the 3MF object, or else within the
    /// whole file. Several vertices may have the same, as along a seam of a texture.
    pub fn vertex_in_file(&self, vertex: u32) -> u32 {
        numbered(&self.vertex_ids, vertex)
    }

    /// The name and value of each property of one of its points, or of the face that a triangle came from.
    pub fn properties_of(&self, primitive: u32) -> impl Iterator<Item = (&str, f64)> {
        let row = match self.topology {
            Topology::Lines => None,
            Topology::Triangles if self.face_ids.is_some() => Some((Per::Face, numbered(&self.face_ids, primitive))),
            Topology::Triangles => Some((Per::Face, self.primitive_in_file(primitive))),
            _ => Some((Per::Vertex, numbered(&self.indices, primitive))),
        };
        self.properties.iter().filter_map(move |column| {
            let (_, row) = row.filter(|&(per, _)| per == column.per)?;
            Some((column.name.as_str(), column.values.get(row as usize)?))
        })
    }
}

/// An entry of a list that is left out where it would only count up.
#[inline]
fn numbered(list: &Option<Arc<Vec<u32>>>, index: u32) -> u32 {
    list.as_ref().and_then(|list| list.get(index as usize).copied()).unwrap_or(index)
}

/// Joints and weights, `per_vertex` of each for every vertex.
#[derive(Clone, Debug)]
pub struct Influences {
    /// A multiple of four.
    pub per_vertex: usize,
    /// Indices into the [`Skin::joints`](super::Skin::joints) of the node that holds the mesh.
    pub joints: Arc<Vec<u16>>,
    /// Not negative; each vertex's sum to one.
    pub weights: Arc<Vec<f32>>,
}

/// Offsets that are scaled by a weight and added to the vertices, before any skinning.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// One offset for each position.
    pub positions: Arc<Vec<[f32; 3]>>,
    /// One offset for each normal.
    pub normals: Option<Arc<Vec<[f32; 3]>>>,
}
