//! `KHR_gaussian_splatting`, and its drafts, in which the attributes had other names and `COLOR_0` held the opacity.

use std::sync::Arc;

use super::buffers::Data;
use super::schema::{Primitive, Splatting};
use super::vertices::Source;
use crate::geometry::linear_from_srgb;
use crate::{Part, Splats, Topology};

pub(super) const EXTENSION: &str = "KHR_gaussian_splatting";

/// Makes splats of a primitive's points.
pub(super) fn of_points(
    points: Part,
    primitive: &Primitive,
    splatting: &Splatting,
    data: &mut Data,
) -> Result<Part, String> {
    let centers = primitive.attributes.get("POSITION").and_then(|index| data.root.accessors.get(index.0));
    if points.topology != Topology::Points {
        return Err("Gaussian splats must have the mode POINTS".into());
    } else if splatting.extensions.is_some() && centers.is_some_and(|centers| centers.buffer_view.is_none()) {
        return Err("its Gaussian splats are compressed, which is not supported: export them plain, or as PLY".into());
    }
    data.budget.spend(points.positions.len(), size_of::<[f32; 5]>())?;
    let source = &mut Source::new(primitive, None, data);
    // The others must be as many.
    source.attribute::<3>("POSITION")?;
    let missing = |name: &str| format!("Gaussian splats need the attribute {EXTENSION}:{name}");
    let scales = attribute(source, "SCALE")?.ok_or_else(|| missing("SCALE"))?;
    let rotations = attribute(source, "ROTATION")?.ok_or_else(|| missing("ROTATION"))?;
    let opacities: Vec<_> = match (attribute::<1>(source, "OPACITY")?, &points.colors) {
        (Some(opacities), _) => opacities.as_flattened().to_vec(),
        (None, Some(colors)) => colors.iter().map(|color| color[3]).collect(),
        (None, None) => return Err(missing("OPACITY")),
    };
    if let Some(scale) = scales.as_flattened().iter().find(|&&scale| scale < 0.0) {
        return Err(format!("a splat has the scale {scale}, but in glTF a scale is a length and not its logarithm"));
    } else if let Some(opacity) = opacities.iter().find(|&&opacity| (opacity - 0.5).abs() > 0.5) {
        return Err(format!(
            "a splat has the opacity {opacity}, but in glTF an opacity is from 0 to 1 and not a logit"
        ));
    }

    let is_linear = splatting.color_space.as_deref() == Some("lin_rec709_display");
    let color = |channels: [f64; 3]| {
        let [red, green, blue] =
            channels.map(|it| if is_linear { it.clamp(0.0, 1.0) as f32 } else { linear_from_srgb(it) });
        [red, green, blue, 1.0]
    };
    let colors = match attribute::<3>(source, "SH_DEGREE_0_COEF_0")? {
        Some(terms) => {
            Some(terms.iter().map(|it| color(it.map(|term| Splats::color_from_harmonic(term.into())))).collect())
        }
        None => (points.colors.as_ref())
            .map(|colors| colors.iter().map(|&[channels @ .., _]| color(channels.map(f64::from))).collect()),
    };
    let has_harmonics = primitive.attributes.keys().any(|name| name.ends_with("SH_DEGREE_1_COEF_0"));
    let splats = Splats { scales, rotations, opacities: Arc::new(opacities), has_harmonics };
    let part = Part { colors: colors.map(Arc::new), splats: Some(splats), material: None, ..points };
    data.budget.spend(part.indices.as_ref().map_or(0, |indices| indices.len()), part.bytes_per_vertex())?;
    Ok(part.unindexed())
}

fn attribute<const N: usize>(source: &mut Source, name: &str) -> Result<Option<Arc<Vec<[f32; N]>>>, String> {
    match source.attribute(&format!("{EXTENSION}:{name}"))? {
        None => source.attribute(&format!("_{name}")),
        found => Ok(found),
    }
}
