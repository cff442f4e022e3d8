//! The `vertex` element.

use std::sync::Arc;

use super::header::{Element, Encoding, Scalar};
use super::rows::Rows;
use crate::geometry::{Linear, recentre};
use crate::limits::room_for;
use crate::source::Context;
use crate::{Error, Part, Per, Place};

const COLOR: [&[&str]; 3] =
    [&["red", "diffuse_red", "r"], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]];

/// A part with the element's vertices and no indices; and their exact positions, unless the part's floats are those.
/// The colour of a cloud's point is among its properties too.
pub(super) fn read(
    rows: &mut Rows,
    element: &Element,
    is_cloud: bool,
    context: &mut Context,
) -> Result<(Part, Vec<[f64; 3]>), Error> {
    let refuse = |cause: String| Place::Line(element.line).error(cause);
    let position = find(element, [&["x"], &["y"], &["z"]]);
    let position = position.ok_or_else(|| refuse("a vertex needs the properties x, y and z".into()))?;
    let normal = find(element, [&["nx"], &["ny"], &["nz"]]);
    let uv = find(element, [&["s", "u", "texture_u"], &["t", "v", "texture_v"]]);
    let color = find(element, COLOR);
    let is_binary_f32 = rows.encoding != Encoding::Text
        && position.iter().all(|&index| element.properties[index].scalar == Scalar::F32);

    let room = |is_used: bool| if is_used { element.count } else { 0 };
    let mut floats = room_for(room(is_binary_f32)).map_err(refuse)?;
    let mut doubles = room_for(room(!is_binary_f32)).map_err(refuse)?;
    let mut normals = room_for(room(normal.is_some())).map_err(refuse)?;
    let mut uvs = room_for(room(uv.is_some())).map_err(refuse)?;
    let mut colors = room_for(room(color.is_some())).map_err(refuse)?;
    let linear = Linear::new(match color.map(|[red, ..]| element.properties[red].scalar) {
        Some(Scalar::F32 | Scalar::F64) => 1.0,
        Some(Scalar::U16) => 65535.0,
        _ => 255.0,
    });
    let mut wanted: Vec<_> = [position].iter().chain(&normal).flatten().chain(uv.iter().flatten()).copied().collect();
    wanted.extend(color.iter().flatten().filter(|_| !is_cloud));
    let mut further = element.further(&wanted, context);
    wanted.extend(further.each().map(|(&index, _)| index).chain(color.into_iter().flatten()));
    wanted.sort_unstable();
    wanted.dedup();
    rows.read_columns(element, &wanted, |columns| {
        further.each().for_each(|(&index, values)| values.extend(columns[index].iter().copied()));
        let triples = |indices: [usize; 3]| {
            let [x, y, z] = indices.map(|index| &columns[index]);
            x.iter().zip(y).zip(z).map(|((&x, &y), &z)| [x, y, z])
        };
        let narrowed = |triple: [f64; 3]| triple.map(|x| x as f32);
        if is_binary_f32 {
            floats.extend(triples(position).map(narrowed));
        } else {
            doubles.extend(triples(position));
        }
        if let Some(normal) = normal {
            normals.extend(triples(normal).map(narrowed));
        }
        if let Some(color) = color {
            colors.extend(triples(color).map(|color| linear.color(color)));
        }
        if let Some([u, v]) = uv {
            uvs.extend(columns[u].iter().zip(&columns[v]).map(|(&u, &v)| [u as f32, (1.0 - v) as f32]));
        }
    })?;

    let part = if is_binary_f32 {
        Part { positions: Arc::new(floats), ..Part::default() }
    } else {
        recentre(&doubles).map_err(refuse)?
    };
    let part = Part {
        normals: normal.map(|_| Arc::new(normals)),
        uv_sets: uv.map(|_| Arc::new(uvs)).into_iter().collect(),
        colors: color.map(|_| Arc::new(colors)),
        properties: further.finish(Per::Vertex),
        ..part
    };
    Ok((part, doubles))
}

fn find<const N: usize>(element: &Element, names: [&[&str]; N]) -> Option<[usize; N]> {
    let found = names.map(|names| element.scalar(names));
    found.iter().all(Option::is_some).then(|| found.map(Option::unwrap_or_default))
}
