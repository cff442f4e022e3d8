//! Splats as `KHR_gaussian_splatting`.

use glam::Vec4;
use serde_json::{Value, json};

use super::container::Glb;
use crate::geometry::srgb_from_linear;
use crate::gltf::splats::EXTENSION;
use crate::{Model, Part, Splats};

/// Writes an attribute, given its name, its type and its numbers, and gives its accessor.
pub(super) type Attribute<'a> = dyn FnMut(&str, &str, &mut dyn Iterator<Item = f32>) -> usize + 'a;

/// Writes what the vertices that are `used` need to be splats, if the part has any.
pub(super) fn write_attributes(part: &Part, used: &[usize], attribute: &mut Attribute) {
    let Some(Splats { scales, rotations, opacities, .. }) = &part.splats else { return };
    let unit = |splat: usize| Vec4::from(rotations[splat]).normalize_or(Vec4::W).to_array();
    let harmonic = |splat: usize| {
        let [channels @ .., _] = part.colors.as_ref().map_or([1.0; 4], |colors| colors[splat]);
        channels.map(|channel| Splats::harmonic_from_color(srgb_from_linear(channel)) as f32)
    };
    let (name, splats) = (|name: &str| format!("{EXTENSION}:{name}"), || used.iter().copied());
    attribute(&name("SCALE"), "VEC3", &mut splats().flat_map(|splat| scales[splat]));
    attribute(&name("ROTATION"), "VEC4", &mut splats().flat_map(unit));
    attribute(&name("OPACITY"), "SCALAR", &mut splats().map(|splat| opacities[splat]));
    attribute(&name("SH_DEGREE_0_COEF_0"), "VEC3", &mut splats().flat_map(harmonic));
}

pub(super) fn primitive(attributes: Value, glb: &mut Glb) -> Value {
    let mut primitive = json!({"attributes": attributes, "mode": 0});
    glb.extend(&mut primitive, EXTENSION, json!({"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}));
    primitive
}

/// What a save cannot keep of a model's splats.
pub(super) fn left_out(model: &Model) -> Option<String> {
    let mut splats = model.meshes.iter().flat_map(|mesh| &mesh.parts).filter_map(|part| part.splats.as_ref());
    splats.any(|splats| splats.has_harmonics).then(|| {
        "the splats' spherical harmonics are left out, so their colours no longer vary with the direction of view"
            .into()
    })
}
