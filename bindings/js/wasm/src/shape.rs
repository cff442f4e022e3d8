//! Triangles, segments or points on some vertices.

use raypick::{Geometry, Indices, Lines, Matrix4, Mesh, Points, Pose, Rig};
use wasm_bindgen::prelude::*;

use crate::vertices::Vertices;
use crate::{Result, next_serial};

#[wasm_bindgen]
pub struct Shape {
    pub(crate) geometry: Geometry,
    pub(crate) serial: u64,
    joint_gain: Option<f64>,
}

#[wasm_bindgen]
impl Shape {
    /// Primitives of 1, 2 or 3 `corners`. Triangles take the UVs of one channel and the alphas only if asked to.
    pub fn create(
        corners: u8,
        vertices: &Vertices,
        indices: Option<Vec<u32>>,
        uv_channel: Option<usize>,
        has_alphas: bool,
    ) -> Result<Shape> {
        let (positions, indices) = (vertices.positions.clone(), indices.map_or(Indices::None, Indices::from));
        let geometry = match corners {
            1 => Points::indexed(positions, indices)?.into(),
            2 => Lines::new(positions, indices)?.into(),
            _ => {
                let mut mesh = Mesh::new(positions, indices)?;
                if let Some(uvs) = uv_channel.and_then(|channel| vertices.uvs.get(channel)?.clone()) {
                    mesh = mesh.with_uvs(uvs)?;
                }
                if let Some(alphas) = vertices.alphas.clone().filter(|_| has_alphas) {
                    mesh = mesh.with_alphas(alphas)?;
                }
                rigged(mesh, vertices)?
            }
        };
        Ok(Self { geometry, serial: next_serial(), joint_gain: vertices.joint_gain })
    }

    /// Takes the vertices' new positions, and keeps all else.
    pub fn follow(&mut self, vertices: &Vertices) -> Result {
        let positions = vertices.positions.clone();
        self.geometry = match &self.geometry {
            Geometry::Points(points) => points.with_positions(positions)?.into(),
            Geometry::Lines(lines) => lines.with_positions(positions)?.into(),
            Geometry::Mesh(mesh) => mesh.with_positions(positions)?.into(),
            Geometry::Posed(posed) => posed.rig().with_positions(positions)?.into(),
            other => other.clone(),
        };
        self.serial = next_serial();
        Ok(())
    }
}

impl Shape {
    /// From 16 numbers for each joint, column by column.
    pub(crate) fn pose(&self, joints: &[f64], morph_weights: &[f32]) -> raypick::Result<Pose> {
        let scaled = |columns: &[[f64; 4]; 4], gain: f64| {
            Matrix4::from_columns(columns.map(|[x, y, z, w]| [x * gain, y * gain, z * gain, w]))
        };
        let zero = self.joint_gain.filter(|_| !joints.is_empty()).map(|_| scaled(&Matrix4::IDENTITY.to_columns(), 0.0));
        let matrices = joints.as_chunks().0.as_chunks().0.iter();
        let matrices = matrices.map(|columns| scaled(columns, self.joint_gain.unwrap_or(1.0)));
        Pose::new(zero.into_iter().chain(matrices))?.with_morph_weights(morph_weights)
    }
}

fn rigged(mesh: Mesh, Vertices { skin, morph_targets, .. }: &Vertices) -> raypick::Result<Geometry> {
    let rig = match skin {
        None if morph_targets.is_empty() => return Ok(mesh.into()),
        None => Rig::new(mesh),
        Some(skin) => Rig::new(mesh).with_skin(skin.clone())?,
    };
    Ok(rig.with_morph_targets(morph_targets.iter().cloned())?.into())
}
