//! Gaussian splats, as their trainers write them: a vertex for each, with logarithms for scales and a logit for opacity.

use std::sync::Arc;

use super::header::Element;
use super::packed::{self, Chunk};
use super::rows::Rows;
use crate::geometry::{linear_from_srgb, recentre};
use crate::limits::room_for;
use crate::{Error, Part, Place, Splats};

/// One splat, in the terms of [`Splats`] but with an sRGB colour.
pub(super) struct Splat {
    pub(super) center: [f64; 3],
    pub(super) scales: [f64; 3],
    /// As PLY has it: w, x, y, z.
    pub(super) rotation: [f64; 4],
    pub(super) opacity: f64,
    pub(super) color: [f64; 3],
}

/// Whether a cloud's vertices are splats.
pub(super) fn are_in(vertex: &Element) -> bool {
    let has = |name| vertex.scalar(&[name]).is_some();
    // More than three scales mark the anchors of a neural model, which only its network can turn into splats.
    has(packed::POSITION) || has("scale_0") && has("rot_0") && !has("scale_3")
}

/// A part with the splats of the `vertex` element, which is among `elements`. Packed ones need their `chunks`.
pub(super) fn read(rows: &mut Rows, vertex: &Element, elements: &[Element], chunks: &[Chunk]) -> Result<Part, Error> {
    let refuse = |cause: String| Place::Line(vertex.line).error(cause);
    let (mut centers, mut colors) = (room_for(vertex.count).map_err(refuse)?, room_for(vertex.count).map_err(refuse)?);
    let (mut scales, mut rotations) =
        (room_for(vertex.count).map_err(refuse)?, room_for(vertex.count).map_err(refuse)?);
    let mut opacities = room_for(vertex.count).map_err(refuse)?;
    let add = |splat: Splat| {
        let ([w, x, y, z], [red, green, blue]) = (splat.rotation, splat.color.map(linear_from_srgb));
        centers.push(splat.center);
        scales.push(splat.scales.map(|scale| scale as f32));
        rotations.push([x, y, z, w].map(|part| part as f32));
        opacities.push(splat.opacity as f32);
        colors.push([red, green, blue, 1.0]);
    };
    if vertex.scalar(&[packed::POSITION]).is_some() {
        packed::read(rows, vertex, chunks, add)?;
    } else {
        read_plain(rows, vertex, add)?;
    }
    let has_harmonics = elements.iter().any(|element| element.scalar(&["f_rest_0"]).is_some());
    let splats =
        Splats { scales: scales.into(), rotations: rotations.into(), opacities: opacities.into(), has_harmonics };
    Ok(Part { colors: Some(Arc::new(colors)), splats: Some(splats), ..recentre(&centers).map_err(refuse)? })
}

fn read_plain(rows: &mut Rows, vertex: &Element, mut add: impl FnMut(Splat)) -> Result<(), Error> {
    let needed = ["x", "y", "z", "scale_0", "scale_1", "rot_0", "rot_1", "rot_2", "rot_3", "opacity"];
    let needed = columns_of(vertex, needed)?;
    // The splats of 2D Gaussian splatting are flat, and have no third scale.
    let thickness = vertex.scalar(&["scale_2"]);
    let harmonic = columns_of(vertex, ["f_dc_0", "f_dc_1", "f_dc_2"]).ok();
    let bytes = columns_of(vertex, ["red", "green", "blue"]).ok();
    let wanted: Vec<_> = needed.into_iter().chain(thickness).chain(harmonic.or(bytes).into_iter().flatten()).collect();
    rows.read_columns(vertex, &wanted, |columns| {
        for (row, _) in columns[needed[0]].iter().enumerate() {
            let at = |column: usize| columns[column][row];
            let [x, y, z, width, height, rotation @ .., logit] = needed.map(at);
            add(Splat {
                center: [x, y, z],
                scales: [width.exp(), height.exp(), thickness.map_or(0.0, |column| at(column).exp())],
                rotation,
                opacity: 1.0 / (1.0 + (-logit).exp()),
                color: match (harmonic, bytes) {
                    (Some(harmonic), _) => harmonic.map(|column| Splats::color_from_harmonic(at(column))),
                    (_, Some(bytes)) => bytes.map(|column| at(column) / 255.0),
                    _ => [1.0; 3],
                },
            });
        }
    })
}

/// The indices of some properties, which must all be there.
pub(super) fn columns_of<const N: usize>(element: &Element, names: [&str; N]) -> Result<[usize; N], Error> {
    let mut columns = [0; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let missing = || Place::Line(element.line).error(format!("Gaussian splats need the property `{name}`"));
        *column = element.scalar(&[name]).ok_or_else(missing)?;
    }
    Ok(columns)
}
