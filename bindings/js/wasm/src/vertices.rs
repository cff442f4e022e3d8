//! The attributes of a geometry, which the shapes that are cut from it share.

use raypick::{Buffer, MorphTarget, Points, Skin};
use wasm_bindgen::prelude::*;

use crate::Result;

/// Joints for each vertex.
const INFLUENCES: usize = 4;

/// Weights that sum to 1 this nearly are taken to be normalised.
const WEIGHT_ROUNDING: f32 = 1e-5;

#[wasm_bindgen]
pub struct Vertices {
    pub(crate) positions: Buffer<[f32; 3]>,
    /// By channel.
    pub(crate) uvs: [Option<Buffer<[f32; 2]>>; 4],
    pub(crate) alphas: Option<Buffer<f32>>,
    pub(crate) skin: Option<Skin>,
    /// What the joints' matrices are multiplied by, if the weights do not sum to 1: see [`Self::set_skin`].
    pub(crate) joint_gain: Option<f64>,
    pub(crate) morph_targets: Vec<MorphTarget>,
}

#[wasm_bindgen]
impl Vertices {
    pub fn create(positions: Vec<f32>) -> Result<Vertices> {
        Ok(Self {
            positions: grouped(positions, "positions")?,
            uvs: Default::default(),
            alphas: None,
            skin: None,
            joint_gain: None,
            morph_targets: Vec::new(),
        })
    }

    pub fn set_positions(&mut self, positions: Vec<f32>) -> Result {
        self.positions = grouped(positions, "positions")?;
        Ok(())
    }

    pub fn set_uvs(&mut self, channel: usize, uvs: Vec<f32>) -> Result {
        let slot = self.uvs.get_mut(channel).ok_or_else(|| JsError::new("a texture's channel is not 0, 1, 2 or 3"))?;
        *slot = Some(grouped(uvs, "UVs")?);
        Ok(())
    }

    pub fn set_alphas(&mut self, alphas: Vec<f32>) {
        self.alphas = Some(alphas.into());
    }

    /// Four joints and weights for each vertex.
    ///
    /// A shader blends the weights as they are, while a [`Skin`] scales them to sum to 1. Where that matters, each vertex is
    /// topped up to the greatest sum by a joint 0 whose matrix is zero, and the other matrices are multiplied by that sum.
    pub fn set_skin(&mut self, joints: &[u32], weights: &[f32]) -> Result {
        let sums = || weights.chunks(INFLUENCES).map(|weights| weights.iter().sum::<f32>());
        let gain = sums().any(|sum| (sum - 1.0).abs() > WEIGHT_ROUNDING).then(|| sums().fold(1.0, f32::max));
        let vertices = joints.chunks(INFLUENCES).zip(weights.chunks(INFLUENCES)).zip(sums());
        self.skin = Some(Skin::from_vertices(vertices.map(|((joints, weights), sum)| {
            let shifted = joints.iter().map(move |joint| joint.saturating_add(gain.is_some().into()));
            shifted.zip(weights.iter().copied()).chain(gain.map(|gain| (0, gain - sum)))
        }))?);
        self.joint_gain = gain.map(f64::from);
        Ok(())
    }

    pub fn add_morph_target(&mut self, offsets: Vec<f32>) -> Result {
        self.morph_targets.push(MorphTarget::new(grouped::<3>(offsets, "morph offsets")?));
        Ok(())
    }

    /// The centre and the radius of a sphere around the positions that are finite.
    pub fn bounding_sphere(&self) -> Result<Vec<f64>> {
        let bounds = Points::new(self.positions.clone())?.bounds();
        let center = bounds.center();
        Ok(vec![center.x, center.y, center.z, 0.5 * bounds.size().length()])
    }
}

/// Takes numbers `N` at a time, with no copy.
fn grouped<const N: usize>(numbers: Vec<f32>, what: &str) -> Result<Buffer<[f32; N]>>
where
    [f32; N]: bytemuck::Pod,
{
    match bytemuck::try_cast_vec::<f32, [f32; N]>(numbers) {
        Ok(vectors) => Ok(vectors.into()),
        Err((_, numbers)) => Err(JsError::new(&format!("{} numbers do not make {what} of {N} each", numbers.len()))),
    }
}
