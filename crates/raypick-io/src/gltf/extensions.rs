//! Which extensions a file may use: those that are implemented, and those that no pick depends on.

use super::schema::Root;
use crate::source::Context;
use crate::text::quoted;
use crate::{Error, Place};

const IMPLEMENTED: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_features",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// These move no vertex and cut no hole. Materials are named one by one, because some do: `KHR_materials_displacement`
/// moves the surface, and the shaders of `KHR_techniques_webgl` may do anything.
const HARMLESS: &[&str] = &[
    // Shading.
    "ADOBE_materials_clearcoat_specular",
    "ADOBE_materials_clearcoat_tint",
    "ADOBE_materials_thin_transparency",
    "CESIUM_primitive_outline",
    "EXT_materials_bump",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    // Other materials to choose from. Until one is chosen, a primitive has its own.
    "KHR_materials_variants",
    // Kinds of image. A material that needs one for its holes is refused when it is read.
    "EXT_texture_astc",
    "EXT_texture_avif",
    "MSFT_texture_dds",
    // Metadata.
    "EXT_instance_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// How the names of lights start.
const LIGHTS: [&str; 2] = ["EXT_lights_", "KHR_lights_"];

fn is_known(name: &str) -> bool {
    IMPLEMENTED.contains(&name) || HARMLESS.contains(&name) || LIGHTS.iter().any(|start| name.starts_with(start))
}

/// Refuses an unknown extension that is required, and warns of each one that is optional.
pub(super) fn check(root: &Root, context: &mut Context) -> Result<(), Error> {
    if let Some(name) = root.extensions_required.iter().find(|name| !is_known(name)) {
        let cause = format!("the required extension {} is not supported", quoted(name));
        return Err(Place::Item("extensionsRequired".into()).error(cause));
    }
    for name in root.extensions_used.iter().filter(|name| !is_known(name)) {
        context.warn(format!("the optional extension {} is not supported, and is ignored", quoted(name)));
    }
    Ok(())
}
