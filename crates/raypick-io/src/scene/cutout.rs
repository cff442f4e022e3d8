//! From a material's alpha to a cut-out.

use std::collections::HashMap;
use std::path::Path;

use raypick::{AlphaMask, Cutout};

use super::Outcome;
use crate::limits::Budget;
use crate::text::quoted;
use crate::texture::{Failure, OpacityKey};
use crate::{AlphaMode, Material, Model, Part};

/// Decodes each image once.
pub(super) struct Cutouts<'a> {
    model: &'a Model,
    masks: HashMap<usize, Option<AlphaMask>>,
    /// The first image that has each opacity map, which others pair with other colours.
    first_with: HashMap<(&'a Path, OpacityKey), usize>,
    budget: Budget,
    pub(super) warnings: Vec<String>,
}

impl<'a> Cutouts<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let budget = Budget::for_file(model.file_bytes);
        Self { model, masks: HashMap::new(), first_with: HashMap::new(), budget, warnings: Vec::new() }
    }

    pub(super) fn of(&mut self, part: &Part) -> Outcome<Option<Cutout>> {
        let Some(material) = self.model.own_material(part) else { return Ok(None) };
        let Some(mut cutout) = untextured(material) else { return Ok(None) };
        if let Some(texture) = material.texture.filter(|texture| texture.uv_set < part.uv_sets.len()) {
            cutout.mask = self.mask(texture.image)?;
            (cutout.wrap, cutout.filter, cutout.uv_transform) = (texture.wrap, texture.filter, texture.uv_transform);
        }
        Ok(Some(cutout))
    }

    fn mask(&mut self, index: usize) -> Outcome<Option<AlphaMask>> {
        let Some(image) = self.model.images.get(index) else { return Ok(None) };
        let map = image.source.opacity_map().map(|(file, reading)| (file, reading.key()));
        let index = map.map_or(index, |map| *self.first_with.entry(map).or_insert(index));
        if let Some(mask) = self.masks.get(&index) {
            return Ok(mask.clone());
        }
        let name = quoted(&image.name);
        let mask = match image.source.alpha_mask(&mut self.budget) {
            Ok(mask) => mask,
            Err(Failure::TooLarge(cause)) => return Err(format!("texture {name}: {cause}").into()),
            Err(Failure::Unreadable(cause)) => {
                self.warnings.push(crate::printable(&format!("texture {name} is left out: {cause}")));
                None
            }
        };
        self.masks.insert(index, mask.clone());
        Ok(mask)
    }
}

/// The part of a cut-out that a clip can change.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AlphaTest {
    cutoff: f64,
    factor: f64,
    uv_transform: [[f32; 2]; 3],
}

impl AlphaTest {
    pub(super) fn of(material: &Material) -> Option<Self> {
        let Cutout { cutoff, factor, uv_transform, .. } = untextured(material)?;
        Some(Self { cutoff, factor, uv_transform: material.texture.map_or(uv_transform, |it| it.uv_transform) })
    }

    pub(super) fn apply(self, cutout: &mut Cutout) {
        (cutout.cutoff, cutout.factor, cutout.uv_transform) = (self.cutoff, self.factor, self.uv_transform);
    }
}

/// Whether a material's own alpha leaves nothing of it.
pub(super) fn is_clear(material: &Material) -> bool {
    untextured(material).is_some_and(|cutout| cutout.factor < cutout.cutoff)
}

fn untextured(material: &Material) -> Option<Cutout> {
    let cutout = match material.alpha_mode {
        AlphaMode::Opaque => return None,
        AlphaMode::Mask { cutoff } => Cutout::below(cutoff),
        AlphaMode::Blend => Cutout::transparent(),
    };
    Some(cutout.with_factor(material.base_color[3]))
}
