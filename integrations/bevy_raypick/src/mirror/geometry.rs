//! A mesh asset as raypick's geometry.

use bevy_asset::RenderAssetUsages;
use bevy_mesh::morph::MorphAttributes;
use bevy_mesh::{Mesh, PrimitiveTopology, VertexAttributeValues};
use raypick::{Geometry, Indices, MorphTarget, Rig, Skin, VertexIndex};

use super::MeshProblem;

/// A copy of the mesh; a rig at rest if it has joints or morph targets.
pub fn geometry(asset: &Mesh) -> Result<Geometry, MeshProblem> {
    // Such a mesh keeps its data until its first frame. Taking it then would work for some entities and not for others.
    if asset.asset_usage == RenderAssetUsages::RENDER_WORLD {
        return Err(MeshProblem::NoCpuData);
    }
    let mesh = triangles(asset)?;
    let vertices = mesh.positions().len();
    let (skin, targets) = (skin(asset, vertices)?, morph_targets(asset, vertices)?);
    if skin.is_none() && targets.is_empty() {
        return Ok(mesh.into());
    }
    let rig = skin.into_iter().try_fold(Rig::new(mesh), Rig::with_skin)?;
    Ok(rig.with_morph_targets(targets)?.into())
}

fn triangles(asset: &Mesh) -> Result<raypick::Mesh, MeshProblem> {
    let positions = asset.try_attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3().ok_or(MeshProblem::NoPositions)?;
    // The GPU leaves out a list's last, unfinished triangle.
    let topology = asset.primitive_topology();
    let group = if topology == PrimitiveTopology::TriangleList { 3 } else { 1 };
    let (positions, indices) = match asset.try_indices_option()? {
        Some(bevy_mesh::Indices::U16(indices)) => (positions, whole_indices(indices, group)),
        Some(bevy_mesh::Indices::U32(indices)) => (positions, whole_indices(indices, group)),
        None => (whole(positions, group), Indices::None),
    };
    let mut mesh = match topology {
        PrimitiveTopology::TriangleList => raypick::Mesh::new(positions, indices)?,
        PrimitiveTopology::TriangleStrip => raypick::Mesh::strip(positions, indices)?,
        _ => return Err(MeshProblem::NoTriangles),
    };
    if let Some(VertexAttributeValues::Float32x3(normals)) = asset.try_attribute_option(Mesh::ATTRIBUTE_NORMAL)? {
        mesh = mesh.with_normals(first(normals, positions.len()))?;
    }
    if let Some(VertexAttributeValues::Float32x2(uvs)) = asset.try_attribute_option(Mesh::ATTRIBUTE_UV_0)? {
        mesh = mesh.with_uvs(first(uvs, positions.len()))?;
    }
    Ok(mesh)
}

fn skin(asset: &Mesh, vertices: usize) -> Result<Option<Skin>, MeshProblem> {
    let joints = asset.try_attribute_option(Mesh::ATTRIBUTE_JOINT_INDEX)?;
    let weights = asset.try_attribute_option(Mesh::ATTRIBUTE_JOINT_WEIGHT)?;
    let (Some(VertexAttributeValues::Uint16x4(joints)), Some(VertexAttributeValues::Float32x4(weights))) =
        (joints, weights)
    else {
        return Ok(None);
    };
    Ok(Some(Skin::new(4, first(joints, vertices).as_flattened(), first(weights, vertices).as_flattened())?))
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
fn first<T>(items: &[T], count: usize) -> &[T] {
    &items[..count.min(items.len())]
}
