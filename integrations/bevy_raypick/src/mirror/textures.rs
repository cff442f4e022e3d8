//! The alpha channels of the textures that materials test.

use std::collections::{HashMap, HashSet};

use bevy_asset::{AssetId, Assets, RenderAssetUsages};
use bevy_color::ColorToComponents;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_image::{Image, ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use raypick::{AlphaMask, Cutout, TextureFilter, Wrap};
use wgpu_types::{TextureFormat, TextureUsages};

use super::problem::{TextureProblem, UnreadableTexture};
use crate::material::{AlphaTest, PickMaterial, alpha_of};

#[derive(Resource)]
pub struct Textures {
    /// That of the `ImagePlugin`.
    pub default_sampler: ImageSamplerDescriptor,
    /// By image, and by whether it is read as premultiplied. One that is opaque all over has no mask.
    masks: HashMap<(AssetId<Image>, bool), Result<Option<AlphaMask>, TextureProblem>>,
    users: EntityHashMap<AssetId<Image>>,
    /// The images that have had users, and those whose problems have been reported.
    used: HashSet<AssetId<Image>>,
    reported: HashSet<AssetId<Image>>,
}

impl Default for Textures {
    fn default() -> Self {
        let (masks, users, used, reported) = Default::default();
        Self { default_sampler: ImageSamplerDescriptor::linear(), masks, users, used, reported }
    }
}

impl Textures {
    /// Adds a material's texture to its alpha test, for one entity. A texture that cannot be read counts as opaque.
    pub fn apply(
        &mut self,
        (entity, material): (Entity, &PickMaterial),
        cutout: &mut Cutout,
        images: Option<&Assets<Image>>,
    ) -> Result<(), UnreadableTexture> {
        let Some(id) = material.texture else { return Ok(()) };
        self.users.insert(entity, id);
        self.used.insert(id);
        let Some(image) = images.and_then(|images| images.get(id)) else { return Ok(()) };
        let is_premultiplied = material.alpha_test == AlphaTest::Premultiplied;
        let mask = self.masks.entry((id, is_premultiplied)).or_insert_with(|| read_mask(image, is_premultiplied));
        cutout.mask = mask.clone().map_err(|problem| UnreadableTexture { entity, image: id, problem })?;

        let sampler = match &image.sampler {
            ImageSampler::Default => &self.default_sampler,
            ImageSampler::Descriptor(own) => own,
        };
        cutout.wrap = [sampler.address_mode_u, sampler.address_mode_v].map(|mode| match mode {
            ImageAddressMode::Repeat => Wrap::Repeat,
            ImageAddressMode::MirrorRepeat => Wrap::MirroredRepeat,
            ImageAddressMode::ClampToEdge | ImageAddressMode::ClampToBorder => Wrap::ClampToEdge,
        });
        cutout.filter = match sampler.mag_filter {
            ImageFilterMode::Nearest => TextureFilter::Nearest,
            ImageFilterMode::Linear => TextureFilter::Linear,
        };
        cutout.uv_transform = material.uv_transform.to_cols_array_2d();
        Ok(())
    }

    pub fn forget_user(&mut self, entity: Entity) {
        self.users.remove(&entity);
    }

    /// Forgets what was read of some images that have changed, come or gone, and gives the entities that used them.
    pub fn drop_masks(&mut self, images: impl Iterator<Item = AssetId<Image>>) -> Vec<Entity> {
        let dropped: HashSet<_> = images.filter(|image| self.used.remove(image)).collect();
        if dropped.is_empty() {
            return Vec::new();
        }
        self.masks.retain(|(image, _), _| !dropped.contains(image));
        self.users.iter().filter(|(_, image)| dropped.contains(image)).map(|(&entity, _)| entity).collect()
    }

    /// Whether this is the first time that an image has had a problem.
    pub fn is_news(&mut self, image: AssetId<Image>) -> bool {
        self.reported.insert(image)
    }
}

/// The first mip level's alphas, unless they are all 1.
fn read_mask(image: &Image, is_premultiplied: bool) -> Result<Option<AlphaMask>, TextureProblem> {
    let ([width, height], format) = (image.size().to_array(), image.texture_descriptor.format);
    if image.texture_descriptor.usage.intersects(TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING) {
        return Err(TextureProblem::WrittenByGpu);
    }
    // An image for the render world alone keeps its data until its first frame.
    let data = image.data.as_ref().filter(|_| image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD));
    let texels = data.ok_or(TextureProblem::NoCpuData)?.as_chunks().0.iter().take(width as usize * height as usize);
    let alphas: Vec<u8> = match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => {
            texels.map(|&texel| alpha_of(texel, is_premultiplied)).collect()
        }
        _ => {
            let colors = (0..height).flat_map(|y| (0..width).map(move |x| image.get_color_at(x, y).ok()));
            let alphas = colors.map(|color| Some(alpha_of(color?.to_linear().to_f32_array(), is_premultiplied)));
            let bytes = alphas.map(|alpha| Some((255.0 * alpha?).round() as u8));
            bytes.collect::<Option<_>>().ok_or(TextureProblem::Format(format))?
        }
    };
    if alphas.iter().all(|&alpha| alpha == u8::MAX) {
        return Ok(None);
    }
    AlphaMask::new(width, height, alphas).map(Some).map_err(|_| TextureProblem::NoCpuData)
}
