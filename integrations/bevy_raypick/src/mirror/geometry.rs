//! A mesh asset as raypick's geometry.

use bevy_asset::RenderAssetUsages;
use bevy_mesh::morph::MorphAttributes;
use bevy_mesh::{Mesh, MeshVertexAttribute, PrimitiveTopology, UvChannel, VertexAttributeValues};
use raypick::{Geometry, Indices, Lines, MorphTarget, Points, Rig, VertexIndex};

use super::MeshProblem;
use super::weights::{self, Unnormalized};
use crate::material::{AlphaTest, PickMaterial, alpha_of};

/// How a material reads a mesh's attributes. Most meshes are only ever read in the default way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading {
    takes_second_uvs: bool,
    is_premultiplied: bool,
}

impl Reading {
    pub fn of(material: &PickMaterial) -> Self {
        let tests_texture = material.texture.is_some() && material.alpha_test != AlphaTest::Opaque;
        Self {
            takes_second_uvs: tests_texture && material.uv_channel == UvChannel::Uv1,
            is_premultiplied: material.alpha_test == AlphaTest::Premultiplied,
        }
    }
}

/// A copy of a mesh asset. Clones share it.
#[derive(Clone, Debug)]
pub struct MeshCopy {
    /// A rig at rest, if it has joints or morph targets.
    pub geometry: Geometry,
    /// The triangles with the first UVs, if the geometry has the second.
    pub with_first_uvs: Option<raypick::Mesh>,
    pub has_uvs: bool,
    pub has_alphas: bool,
    pub unnormalized: Option<Unnormalized>,
}

impl MeshCopy {
    pub fn new(asset: &Mesh, reading: Reading) -> Result<Self, MeshProblem> {
        // Such a mesh keeps its data until its first frame. Taking it then would work for some entities and not for others.
        if asset.asset_usage == RenderAssetUsages::RENDER_WORLD {
            return Err(MeshProblem::NoCpuData);
        }
        let bare = primitives(asset)?;
        let vertices = asset.try_attribute(Mesh::ATTRIBUTE_POSITION)?.len();
        let Geometry::Mesh(mut mesh) = bare else {
            if weights::skin(asset, vertices)?.is_some() || !morph_targets(asset, vertices)?.is_empty() {
                return Err(MeshProblem::NoTriangles);
            }
            let (with_first_uvs, unnormalized) = (None, None);
            return Ok(Self { geometry: bare, with_first_uvs, has_uvs: false, has_alphas: false, unnormalized });
        };

        let vertices = mesh.positions().len();
        if let Some(VertexAttributeValues::Float32x3(normals)) = asset.try_attribute_option(Mesh::ATTRIBUTE_NORMAL)? {
            mesh = mesh.with_normals(first(normals, vertices))?;
        }
        if let Some(VertexAttributeValues::Float32x4(colors)) = asset.try_attribute_option(Mesh::ATTRIBUTE_COLOR)? {
            let alphas = first(colors, vertices).iter().map(|&color| alpha_of(color, reading.is_premultiplied));
            if alphas.clone().any(|alpha| alpha != 1.0) {
                mesh = mesh.with_alphas(alphas.collect::<Vec<_>>())?;
            }
        }
        if let Some(uvs) = uvs(asset, Mesh::ATTRIBUTE_UV_0)? {
            mesh = mesh.with_uvs(first(uvs, vertices))?;
        }
        // Bevy reads the first UVs where a mesh has no second ones.
        let mut with_first_uvs = None;
        if let Some(uvs) = uvs(asset, Mesh::ATTRIBUTE_UV_1)?.filter(|_| reading.takes_second_uvs) {
            mesh = with_first_uvs.insert(mesh).clone().with_uvs(first(uvs, vertices))?;
        }

        let (has_uvs, has_alphas) = (mesh.uvs().is_some(), mesh.alphas().is_some());
        let ((skin, unnormalized), targets) =
            (weights::skin(asset, vertices)?.unzip(), morph_targets(asset, vertices)?);
        let geometry = if skin.is_none() && targets.is_empty() {
            mesh.into()
        } else {
            skin.into_iter().try_fold(Rig::new(mesh), Rig::with_skin)?.with_morph_targets(targets)?.into()
        };
        Ok(Self { geometry, with_first_uvs, has_uvs, has_alphas, unnormalized: unnormalized.flatten() })
    }
}

fn primitives(asset: &Mesh) -> Result<Geometry, MeshProblem> {
    let positions = asset.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or(MeshProblem::NoPositions)?;
    // The GPU leaves out a list's last, unfinished primitive.
    let topology = asset.primitive_topology();
    let group = match topology {
        PrimitiveTopology::TriangleList => 3,
        PrimitiveTopology::LineList => 2,
        _ => 1,
    };
    let (positions, indices) = match asset.try_indices_option()? {
        Some(bevy_mesh::Indices::U16(indices)) => (positions, whole_indices(indices, group)),
        Some(bevy_mesh::Indices::U32(indices)) => (positions, whole_indices(indices, group)),
        None => (whole(positions, group), Indices::None),
    };
    // Bevy draws lines and points one pixel wide.
    Ok(match topology {
        PrimitiveTopology::TriangleList => raypick::Mesh::new(positions, indices)?.into(),
        PrimitiveTopology::TriangleStrip => raypick::Mesh::strip(positions, indices)?.into(),
        PrimitiveTopology::LineList => Lines::new(positions, indices)?.with_width(1).into(),
        PrimitiveTopology::LineStrip => Lines::strip(positions, indices)?.with_width(1).into(),
        PrimitiveTopology::PointList => Points::indexed(positions, indices)?.with_size(1).into(),
    })
}

fn uvs(asset: &Mesh, channel: MeshVertexAttribute) -> Result<Option<&[[f32; 2]]>, MeshProblem> {
    Ok(match asset.try_attribute_option(channel)? {
        Some(VertexAttributeValues::Float32x2(uvs)) => Some(uvs),
        _ => None,
    })
}

/// Bevy stores all of one target's vertices, then all of the next one's.
fn morph_targets(asset: &Mesh, vertices: usize) -> Result<Vec<MorphTarget>, MeshProblem> {
    let target = |offsets: &[MorphAttributes]| {
        let offsets = first(offsets, vertices);
        let positions: Vec<_> = offsets.iter().map(|offset| offset.position.to_array()).collect();
        MorphTarget::new(positions)
            .with_normals(offsets.iter().map(|offset| offset.normal.to_array()).collect::<Vec<_>>())
    };
    let stride = asset.try_attribute(Mesh::ATTRIBUTE_POSITION)?.len().max(1);
    let all = asset.try_morph_targets().map_or(&[][..], Vec::as_slice);
    Ok(all.chunks_exact(stride).map(target).collect::<Result<_, _>>()?)
}

fn whole_indices<I: VertexIndex>(indices: &[I], group: usize) -> Indices {
    whole(indices, group).into()
}

fn whole<T>(items: &[T], group: usize) -> &[T] {
    first(items, items.len() - items.len() % group)
}

/// The first `count`, or all if there are fewer.
pub fn first<T>(items: &[T], count: usize) -> &[T] {
    &items[..count.min(items.len())]
}
