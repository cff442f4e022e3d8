//! From a hit to its glTF feature id.

use std::collections::HashMap;

use raypick::Hit;

use super::ModelScene;
use crate::{FeatureSource, ImageDecoder, Model, Part, Pixels, Texture, Wrap};

/// The decoded images of a model's feature id textures. One that cannot be decoded adds a warning.
pub(super) fn decode_images(model: &Model, warnings: &mut Vec<String>) -> HashMap<usize, Option<Pixels>> {
    let (mut decoder, mut images) = (ImageDecoder::new(model), HashMap::new());
    for ids in model.meshes.iter().flat_map(|mesh| &mesh.parts).filter_map(|part| part.feature_ids.as_ref()) {
        if let FeatureSource::Texture { texture, .. } = ids.source {
            let warn = |error| warnings.push(format!("feature ids are left out: {error}"));
            images.entry(texture.image).or_insert_with(|| decoder.decode(texture.image).map_err(warn).ok());
        }
    }
    images
}

impl ModelScene {
    /// The id that `EXT_mesh_features` gives the place of a hit: that of the nearest corner, or of the nearest texel.
    pub fn feature(&self, model: &Model, hit: &Hit) -> Option<u32> {
        let part = self.part_of(model, hit)?;
        let pixels = match part.feature_ids.as_ref()?.source {
            FeatureSource::Texture { texture, .. } => self.feature_images.get(&texture.image)?.as_ref(),
            _ => None,
        };
        part.feature_at(hit.primitive()?, hit.corner_weights(), pixels)
    }
}

impl Part {
    /// [`ModelScene::feature`], at the place on a primitive that has these [weights](Hit::corner_weights). `pixels` is
    /// the decoded image, if the ids are in a texture.
    pub fn feature_at(&self, primitive: u32, weights: [f64; 3], pixels: Option<&Pixels>) -> Option<u32> {
        let (ids, corners) = (self.feature_ids.as_ref()?, self.vertices_of(primitive).zip(weights));
        let (nearest, _) = corners.clone().reduce(|best, corner| if corner.1 > best.1 { corner } else { best })?;
        let id = match &ids.source {
            FeatureSource::Implicit => self.vertex_in_file(nearest),
            FeatureSource::Attribute(ids) => {
                let [id] = *ids.get(self.vertex_in_file(nearest) as usize)?;
                (id >= 0.0).then_some(id as u32)?
            }
            FeatureSource::Texture { texture, channels } => {
                let texel = texel(pixels?, texture, self, corners)?;
                channels.iter().rev().try_fold(0, |id, &at| Some(id << 8 | u32::from(*texel.get(usize::from(at))?)))?
            }
        };
        Some(id).filter(|&id| Some(id) != ids.null)
    }
}

/// The texel under the point that these vertices and weights make.
fn texel(
    pixels: &Pixels,
    texture: &Texture,
    part: &Part,
    corners: impl Iterator<Item = (u32, f64)>,
) -> Option<[u8; 4]> {
    let (uvs, [along_u, along_v, offset]) = (part.uv_sets.get(texture.uv_set)?, texture.uv_transform);
    let mut at = offset.map(f64::from);
    for (vertex, weight) in corners {
        let [u, v] = uvs.get(vertex as usize)?.map(f64::from);
        at = [0, 1].map(|axis| at[axis] + weight * (u * f64::from(along_u[axis]) + v * f64::from(along_v[axis])));
    }
    let [column, row] = [(0, pixels.width), (1, pixels.height)].map(|(axis, side)| {
        let share = match texture.wrap[axis] {
            Wrap::Repeat => at[axis].rem_euclid(1.0),
            Wrap::MirroredRepeat => 1.0 - (at[axis].rem_euclid(2.0) - 1.0).abs(),
            Wrap::ClampToEdge => at[axis],
        };
        ((share * f64::from(side)) as u32).min(side.saturating_sub(1)) as usize
    });
    pixels.rgba.as_chunks().0.get(row * pixels.width as usize + column).copied()
}
