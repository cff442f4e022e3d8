//! What a mesh may carry besides positions, and its value at a hit.

use std::sync::Arc;

use super::Mesh;
use crate::error::{Result, require_length};
use crate::geometry::{Buffer, Detail, IntoVectors, LocalHit, TriangleHit};
use crate::math::{Affine, Vec3};

/// The normal of a vertex that has none. No hit on its triangles has a smooth normal.
pub(super) const NO_NORMAL: [f32; 3] = [f32::NAN; 3];

#[derive(Clone, Default)]
pub(super) struct Attributes {
    normals: Option<Buffer<[f32; 3]>>,
    uvs: Option<Buffer<[f32; 2]>>,
    alphas: Option<Buffer<f32>>,
    face_ids: Option<Buffer<u32>>,
}

impl Attributes {
    pub fn without_normals(&self) -> Self {
        Self { normals: None, uvs: self.uvs.clone(), alphas: self.alphas.clone(), face_ids: self.face_ids.clone() }
    }
}

impl Mesh {
    /// Adds a normal for each vertex, which hits interpolate.
    pub fn with_normals(mut self, normals: impl IntoVectors<3>) -> Result<Self> {
        self.attributes_mut().normals = Some(sized(normals.into_vectors(), self.positions().len(), "normals")?);
        Ok(self)
    }

    /// Adds texture coordinates for each vertex, which hits interpolate and a [`Cutout`](crate::Cutout) reads.
    pub fn with_uvs(mut self, uvs: impl IntoVectors<2>) -> Result<Self> {
        self.attributes_mut().uvs = Some(sized(uvs.into_vectors(), self.positions().len(), "UVs")?);
        Ok(self)
    }

    /// Adds an alpha for each vertex, which multiplies that of a [`Cutout`](crate::Cutout).
    pub fn with_alphas(mut self, alphas: impl Into<Buffer<f32>>) -> Result<Self> {
        self.attributes_mut().alphas = Some(sized(alphas.into(), self.positions().len(), "vertex alphas")?);
        Ok(self)
    }

    /// Adds a number of your own for each triangle, such as its CAD face or polygon, which comes back in hits.
    pub fn with_face_ids(mut self, face_ids: impl Into<Buffer<u32>>) -> Result<Self> {
        self.attributes_mut().face_ids = Some(sized(face_ids.into(), self.triangle_count(), "face ids")?);
        Ok(self)
    }

    /// The vertex normals, if it has them. That of a vertex which has been [moved](crate::Scene::set_positions_at) is NaN, until
    /// it is given a new one.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        self.0.attributes.normals.as_deref()
    }

    /// The texture coordinates, if it has them.
    pub fn uvs(&self) -> Option<&[[f32; 2]]> {
        self.0.attributes.uvs.as_deref()
    }

    /// The vertex alphas, if it has them.
    pub fn alphas(&self) -> Option<&[f32]> {
        self.0.attributes.alphas.as_deref()
    }

    /// The face ids, if it has them.
    pub fn face_ids(&self) -> Option<&[u32]> {
        self.0.attributes.face_ids.as_deref()
    }

    /// Replaces all the normals. There is one for each vertex.
    pub(crate) fn set_normals(&mut self, normals: Buffer<[f32; 3]>) {
        self.attributes_mut().normals = Some(normals);
    }

    /// Replaces those of some vertices, which all exist.
    pub(crate) fn set_normals_at(&mut self, changes: impl Iterator<Item = (u32, [f32; 3])>) {
        let vertices = self.positions().len();
        let normals = self.attributes_mut().normals.get_or_insert_with(|| vec![NO_NORMAL; vertices].into()).make_mut();
        changes.for_each(|(vertex, normal)| normals[vertex as usize] = normal);
    }

    fn attributes_mut(&mut self) -> &mut Attributes {
        &mut Arc::make_mut(&mut self.0).attributes
    }

    /// A per-vertex value, at a point of a triangle.
    pub(crate) fn interpolate<const N: usize>(
        &self,
        values: &[[f32; N]],
        triangle: u32,
        weights: [f64; 3],
    ) -> [f64; N] {
        let [a, b, c] =
            self.indices().primitive(triangle as usize).map(|vertex| values[vertex as usize].map(f64::from));
        // In this form, a value that is the same at all three corners comes back exactly.
        std::array::from_fn(|i| a[i] + weights[1] * (b[i] - a[i]) + weights[2] * (c[i] - a[i]))
    }

    #[inline(always)]
    pub(crate) fn describe(&self, local: &LocalHit, world_from_local: &Affine) -> Detail {
        match (local.plain_detail(), &self.0.attributes) {
            (plain, Attributes { normals: None, uvs: None, face_ids: None, .. }) => plain,
            (Detail::Triangle(plain), _) => self.with_attributes(plain.index, plain.barycentric, world_from_local),
            (plain, _) => plain,
        }
    }

    fn with_attributes(&self, index: u32, barycentric: [f64; 3], world_from_local: &Affine) -> Detail {
        let normal = self.normals().map(|normals| Vec3::of(self.interpolate(normals, index, barycentric)));
        Detail::Triangle(TriangleHit {
            face: self.face_ids().map(|ids| ids[index as usize]),
            smooth_normal: normal.and_then(|normal| world_from_local.normal(normal).normalized()),
            uv: self.uvs().map(|uvs| self.interpolate(uvs, index, barycentric)),
            ..TriangleHit::new(index, barycentric)
        })
    }
}

fn sized<T>(buffer: Buffer<T>, expected: usize, what: &'static str) -> Result<Buffer<T>> {
    require_length(buffer.len(), expected, what).map(|()| buffer)
}
