//! A model's materials and their images, each written once.

use std::collections::HashMap;
use std::fs;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder as _};
use serde_json::json;

use super::container::Glb;
use crate::{
    AlphaMode, Filter, ImageDecoder, ImageSource, Material, Model, Part, Pixels, Pose, Texture, Wrap, printable,
};

pub(super) struct Materials<'a> {
    model: &'a Model,
    pose: &'a Pose,
    decoder: ImageDecoder<'a>,
    /// By the model's index, and by whether the part has coordinates for the texture.
    materials: HashMap<(Option<usize>, bool), usize>,
    images: HashMap<usize, Option<usize>>,
    pub(super) left_out: Vec<String>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(model: &'a Model, pose: &'a Pose) -> Self {
        let (materials, images, left_out) = Default::default();
        Self { model, pose, decoder: ImageDecoder::new(model), materials, images, left_out }
    }

    /// The index of a part's material in `glb`. Its texture is read at the first set of coordinates, untransformed.
    pub(super) fn of(&mut self, part: &Part, glb: &mut Glb) -> usize {
        let material =
            self.pose.own_material(self.model, part).cloned().unwrap_or_else(|| self.model.material_of(part));
        let texture = material.texture.filter(|texture| texture.uv_set < part.uv_sets.len());
        let key = (part.material, texture.is_some());
        if let Some(&index) = self.materials.get(&key) {
            return index;
        }
        let texture = texture.and_then(|texture| self.texture(texture, glb));
        *self.materials.entry(key).or_insert(add_material(&material, texture, glb))
    }

    fn texture(&mut self, texture: Texture, glb: &mut Glb) -> Option<usize> {
        if !self.images.contains_key(&texture.image) {
            let written = self.image(texture.image, glb);
            let note = |why| self.left_out.push(printable(&format!("a texture is left out: {why}")));
            self.images.insert(texture.image, written.map_err(note).ok());
        }
        let source = self.images[&texture.image]?;
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::ClampToEdge => 33071,
            Wrap::MirroredRepeat => 33648,
            Wrap::Repeat => 10497,
        });
        let filter = match texture.filter {
            Filter::Nearest => 9728,
            Filter::Linear => 9729,
        };
        let sampler = glb.add("samplers", json!({"magFilter": filter, "wrapS": wrap_s, "wrapT": wrap_t}));
        Some(glb.add("textures", json!({"source": source, "sampler": sampler})))
    }

    /// The two kinds that every glTF reader knows are copied, once they are seen to decode. Any other becomes a PNG.
    fn image(&mut self, index: usize, glb: &mut Glb) -> Result<usize, Box<dyn std::error::Error>> {
        let Pixels { width, height, rgba } = self.decoder.decode(index)?;
        let source = &self.model.images[index].source;
        let (kind, bytes) = match (source.media_type().filter(|kind| [PNG, JPEG].contains(kind)), source) {
            (Some(kind), ImageSource::Bytes(bytes)) => (kind, bytes.to_vec()),
            (Some(kind), ImageSource::File(file)) => (kind, fs::read(file)?),
            _ => {
                let mut png = Vec::new();
                PngEncoder::new(&mut png).write_image(&rgba, width, height, ExtendedColorType::Rgba8)?;
                (PNG, png)
            }
        };
        let view = glb.add_view(bytes);
        Ok(glb.add("images", json!({"bufferView": view, "mimeType": kind})))
    }
}

const PNG: &str = "image/png";
const JPEG: &str = "image/jpeg";

fn add_material(material: &Material, texture: Option<usize>, glb: &mut Glb) -> usize {
    let mut written = json!({
        "name": material.name,
        "doubleSided": material.double_sided,
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_color.map(|channel| channel.clamp(0.0, 1.0)),
            "metallicFactor": material.metallic.clamp(0.0, 1.0),
            "roughnessFactor": material.roughness.clamp(0.0, 1.0),
        },
    });
    if let Some(texture) = texture {
        written["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
    }
    match material.alpha_mode {
        AlphaMode::Opaque => {}
        AlphaMode::Blend => written["alphaMode"] = "BLEND".into(),
        AlphaMode::Mask { cutoff } => (written["alphaMode"], written["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
    }
    if material.unlit {
        glb.extend(&mut written, "KHR_materials_unlit", json!({}));
    }
    glb.add("materials", written)
}
