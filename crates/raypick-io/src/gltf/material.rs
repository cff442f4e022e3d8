//! Materials, with their base colour textures.

use super::buffers::{Data, data_uri};
use super::schema::{self, Int, Surface, TextureInfo};
use super::{each, item};
use crate::model::UvTransform;
use crate::source::Context;
use crate::text::quoted;
use crate::{AlphaMode, Error, Filter, Image, ImageSource, Material, Texture, Wrap};

const FORMATS: &str = "PNG, JPEG, WebP or KTX2";

pub(super) fn read(data: &mut Data, context: &mut Context) -> Result<(), Error> {
    let root = data.root;
    context.model.materials = each("materials", &root.materials, |_, source| material(source, data, context))?;
    let uris = root.images.iter().filter_map(|image| image.uri.as_ref());
    uris.filter(|uri| !uri.starts_with("data:")).for_each(|uri| context.unread_image_file(uri));
    Ok(())
}

fn material(source: &schema::Material, data: &mut Data, context: &mut Context) -> Result<Material, String> {
    let Surface { color, texture: info, metallic_factor, roughness_factor, glossiness_factor } = source.surface();
    let (metallic, roughness) = match source.extensions.specular_glossiness {
        Some(_) => (0.0, 1.0 - glossiness_factor.unwrap_or(1.0)),
        None => (metallic_factor.unwrap_or(1.0), roughness_factor.unwrap_or(1.0)),
    };
    let alpha_mode = match source.alpha_mode.as_deref() {
        None | Some("OPAQUE") => AlphaMode::Opaque,
        Some("MASK") => AlphaMode::mask(source.alpha_cutoff.unwrap_or(0.5)),
        Some("BLEND") => AlphaMode::Blend,
        Some(other) => return Err(format!("{} is not an alpha mode", quoted(other))),
    };
    Ok(Material {
        name: source.name.clone().unwrap_or_default(),
        base_color: color.unwrap_or([1.0; 4]).map(|channel| channel.clamp(0.0, 1.0)),
        texture: info.as_ref().map(|info| texture(info, alpha_mode, data, context)).transpose()?.flatten(),
        alpha_mode,
        double_sided: source.double_sided,
        metallic,
        roughness,
        unlit: source.extensions.unlit.is_some(),
    })
}

/// Nothing, with a warning, if its image cannot be had.
pub(super) fn texture(
    info: &TextureInfo,
    alpha_mode: AlphaMode,
    data: &mut Data,
    context: &mut Context,
) -> Result<Option<Texture>, String> {
    let root = data.root;
    let texture = item("textures", &root.textures, info.index)?;
    let schema::TextureExtensions { webp, basis, others } = &texture.extensions;
    let Some(source) = texture.source.or(webp.as_ref().or(basis.as_ref()).map(|x| x.source)) else {
        // Without its holes, a surface would take picks that belong to what is behind it.
        if let Some(name) = others.keys().next().filter(|_| alpha_mode != AlphaMode::Opaque) {
            return Err(format!("its alpha needs {}, which is not supported; use {FORMATS}", quoted(name)));
        }
        context.warn(format!("textures[{}] is left out: it is not {FORMATS}", info.index.0));
        return Ok(None);
    };
    let image = data.once("image", source, |data| image(source, data, context))?;
    let default = schema::Sampler::default();
    let sampler = texture.sampler.map_or(Ok(&default), |x| item("samplers", &root.samplers, x))?;

    let schema::TextureTransform { offset, rotation, scale, tex_coord } = info.extensions.transform;
    Ok(image.map(|image| Texture {
        image,
        uv_set: tex_coord.unwrap_or(info.tex_coord).0,
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|Int(code)| match code {
            33071 => Wrap::ClampToEdge,
            33648 => Wrap::MirroredRepeat,
            _ => Wrap::Repeat,
        }),
        filter: if sampler.mag_filter == Int(9728) { Filter::Nearest } else { Filter::Linear },
        uv_transform: UvTransform { offset, rotation, scale: scale.unwrap_or([1.0; 2]) }.columns(),
    }))
}

fn image(index: Int, data: &mut Data, context: &mut Context) -> Result<Option<usize>, String> {
    let image = item("images", &data.root.images, index)?;
    let name = image.name.clone().unwrap_or_else(|| format!("images[{}]", index.0));
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => {
            let bytes = data.view(view)?;
            data.budget.spend(bytes.len(), 1)?;
            Ok(bytes[..].into())
        }
        (Some(uri), None) => match data_uri(uri) {
            Some(bytes) => bytes.map(Into::into),
            None => return Ok(context.image_file(uri)),
        },
        (None, None) => Err("it has no data".into()),
    };
    let warning = |why| format!("texture {} is left out: {why}", quoted(&name));
    let Ok(bytes) = bytes.map_err(|why| context.warn(warning(why))) else { return Ok(None) };
    context.model.images.push(Image { name, source: ImageSource::Bytes(bytes) });
    Ok(Some(context.model.images.len() - 1))
}
