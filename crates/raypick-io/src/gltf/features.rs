//! `EXT_mesh_features`. Of a primitive's sets of ids, the first is read.

use super::material;
use super::schema::{FeatureTexture, Int, Primitive};
use super::vertices::Source;
use crate::source::Context;
use crate::{AlphaMode, FeatureIds, FeatureSource};

/// `vertices` is how many the primitive has.
pub(super) fn read(
    primitive: &Primitive,
    vertices: usize,
    attributes: &mut Source,
    context: &mut Context,
) -> Result<Option<FeatureIds>, String> {
    let Some(set) = primitive.extensions.features.feature_ids.first() else { return Ok(None) };
    let source = match (set.attribute, &set.texture) {
        (Some(Int(number)), _) => {
            let name = format!("_FEATURE_ID_{number}");
            let ids = attributes.attribute(&name)?.ok_or_else(|| format!("{name} is missing"))?;
            if ids.len() != vertices {
                return Err(format!("{name} has {} elements, for {vertices} vertices", ids.len()));
            }
            FeatureSource::Attribute(ids)
        }
        (None, Some(FeatureTexture { info, channels })) => {
            let channels = channels.as_deref().unwrap_or(&[Int(0)]);
            if !(1..=4).contains(&channels.len()) || channels.iter().any(|&Int(channel)| channel > 3) {
                return Err("a feature id texture needs one to four channels, each from 0 to 3".into());
            }
            let Some(texture) = material::texture(info, AlphaMode::Opaque, attributes.data, context)? else {
                return Ok(None);
            };
            FeatureSource::Texture { texture, channels: channels.iter().map(|&Int(channel)| channel as u8).collect() }
        }
        (None, None) if set.feature_count.is_some() => FeatureSource::Implicit,
        (None, None) => return Err("a set of feature ids has no featureCount".into()),
    };
    Ok(Some(FeatureIds { source, null: set.null_feature_id.and_then(|Int(id)| id.try_into().ok()) }))
}
