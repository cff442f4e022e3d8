//! A part's material, as the shaders read it.

use raypick_io::{AlphaMode, Material, Pose, Texture};

use super::pack::Source;

/// A model that names no colour gets this one, since pure white shows little shape.
const CLAY: [f32; 4] = [0.56, 0.59, 0.65, 1.0];

const KEEPS_COLOR: u32 = 128;

/// `Look` in `geometry.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Look {
    color: [f32; 4],
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    flags: u32,
    influences: u32,
    morph_targets: u32,
    uv_transform: [[f32; 2]; 3],
    pub size: f32,
    padding: [u32; 3],
}

impl Look {
    /// Has its points ignore any ramp of colours.
    pub fn keep_color(&mut self) {
        self.flags |= KEEPS_COLOR;
    }

    pub fn new(source: &Source<'_>, material: &Material) -> Self {
        let cutoff = cutoff(material);
        let is_bare = material.base_color == [1.0; 4] && source.texture.is_none() && source.part.colors.is_none();
        let is_bare = is_bare && !material.unlit && material.name.is_empty();
        Self {
            color: if is_bare { CLAY } else { material.base_color },
            metallic: material.metallic.clamp(0.0, 1.0),
            roughness: material.roughness.clamp(0.0, 1.0),
            cutoff: cutoff.unwrap_or(0.0),
            flags: crate::render::bits([
                source.part.normals.is_some(),
                source.texture.is_some(),
                source.part.colors.is_some(),
                material.double_sided,
                material.unlit,
                cutoff.is_some(),
                material.alpha_mode == AlphaMode::Blend,
            ]),
            influences: source.influences() as u32,
            morph_targets: source.part.morph_targets.len() as u32,
            uv_transform: uv_transform(material),
            size: source.part.drawn_size() as f32,
            padding: [0; 3],
        }
    }
}

/// The look of each part, with the index of its material, which a pose may change.
#[derive(Default)]
pub struct Looks(pub Vec<(Look, Option<usize>)>);

impl Looks {
    pub fn in_pose(&self, pose: &Pose) -> Vec<Look> {
        let posed = self.0.iter().map(|&(look, material)| {
            material.and_then(|index| pose.materials.get(&index)).map_or(look, |material| Look {
                color: material.base_color,
                cutoff: cutoff(material).unwrap_or(0.0),
                uv_transform: uv_transform(material),
                ..look
            })
        });
        posed.collect()
    }
}

fn cutoff(material: &Material) -> Option<f32> {
    match material.alpha_mode {
        AlphaMode::Mask { cutoff } => Some(cutoff),
        AlphaMode::Opaque | AlphaMode::Blend => None,
    }
}

fn uv_transform(material: &Material) -> [[f32; 2]; 3] {
    material.texture.unwrap_or(Texture::new(0)).uv_transform
}
