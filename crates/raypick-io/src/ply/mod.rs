//! PLY: a mesh, or with no faces and no edges a point cloud or Gaussian splats.

mod faces;
mod header;
mod packed;
mod rows;
mod splats;
mod vertices;

use std::io::Read;
use std::sync::Arc;

use self::faces::Faces;
use self::header::{Element, Encoding, Header};
use self::rows::Rows;
use crate::geometry::{Source, Sourced, add_objects};
use crate::limits::{VERTICES, at_most};
use crate::source::{Context, Input, decoded};
use crate::{Error, Material, Part, Place, Texture, Topology};

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let mut input = Input::new(decoded(reader));
    let Header { encoding, elements, textures } = Header::read(&mut input)?;
    let encoding = encoding.ok_or_else(|| input.error("the header has no `format` line"))?;
    check_counts(&elements, encoding, context.length)?;
    let mut declared = elements.iter().filter(|element| element.name == b"vertex");
    let (Some(vertex @ &Element { count, .. }), None) = (declared.next(), declared.next()) else {
        return Err(input.error("the header must have one `vertex` element"));
    };

    let mut rows = Rows { input, encoding };
    let (mut vertices, mut doubles) = (Part::default(), Vec::new());
    let mut faces = Faces::default();
    let mut edges = Vec::new();
    let joins_vertices = |element: &Element| matches!(&element.name[..], b"face" | b"tristrips" | b"edge");
    let is_cloud = !elements.iter().any(|element| element.count > 0 && joins_vertices(element));
    // The vertices of a mesh are never splats, whatever they carry.
    let (has_splats, mut chunks) = (is_cloud && splats::are_in(vertex), Vec::new());
    for element in elements.iter().filter(|element| element.count > 0) {
        match &element.name[..] {
            b"chunk" if has_splats => chunks = packed::read_chunks(&mut rows, element)?,
            b"vertex" if has_splats => vertices = splats::read(&mut rows, element, &elements, &chunks)?,
            b"vertex" => (vertices, doubles) = vertices::read(&mut rows, element, is_cloud, context)?,
            b"face" => faces.read(&mut rows, element, count, context)?,
            b"tristrips" => faces.read_strips(&mut rows, element, count)?,
            b"edge" => edges.extend(faces::read_edges(&mut rows, element, count, context)?),
            _ => rows.read(element, element.count, |_| Ok(()))?,
        }
    }
    if let Some(place) = rows.leftover()? {
        context.warn(place.error("rows beyond those that the header counts are ignored").to_string());
    }
    match faces.short_and_all() {
        (0, _) => {}
        (short, all) if short < all => {
            context.warn(format!("{short} of {all} faces have under 3 corners, and are left out"))
        }
        _ => return Err(Place::File.error("no face has 3 corners; the header may not match the data")),
    }

    vertices.material = material(&textures, context);
    let mut parts = Vec::new();
    if !faces.is_empty() {
        let part = faces.into_part(vertices.clone(), &doubles, context.length);
        parts.push(part.map_err(|cause| Place::File.error(cause))?);
    }
    if !edges.is_empty() {
        let part = Part { topology: Topology::Lines, indices: Some(Arc::new(edges)), ..vertices };
        parts.push(Sourced { part, source: Source::From(0) });
    } else if parts.is_empty() {
        parts.push(Sourced { part: Part { topology: Topology::Points, ..vertices }, source: Source::From(0) });
    }
    if doubles.is_empty() {
        context.add_object(b"", parts.into_iter().map(|sourced| sourced.part).collect());
    } else {
        add_objects(&doubles, vec![(b"", parts)], context);
    }
    Ok(())
}

/// Refuses counts that the file cannot hold, so that room can be set aside for the rest.
fn check_counts(elements: &[Element], encoding: Encoding, length: u64) -> Result<(), Error> {
    let mut left = length;
    for element in elements {
        let refuse = |cause| Place::Line(element.line).error(cause);
        let sizes = element.properties.iter().map(|property| match encoding {
            Encoding::Text => 2,
            _ => property.length.unwrap_or(property.scalar).size() as u64,
        });
        let count = element.count;
        left = left
            .checked_sub(sizes.sum::<u64>().saturating_mul(count as u64))
            .ok_or_else(|| refuse(format!("{count} rows cannot fit in {length} bytes: the file is cut short")))?;
        at_most(count, VERTICES, "rows").map_err(refuse)?;
    }
    Ok(())
}

fn material(textures: &[String], context: &mut Context) -> Option<usize> {
    if textures.len() > 1 {
        context.warn("the textures are left out: only a single one is supported");
        textures.iter().for_each(|texture| context.unread_image_file(texture));
    }
    let [texture] = textures else { return None };
    let texture = Some(Texture::new(context.image_file(texture)?));
    context.model.materials.push(Material { texture, double_sided: true, ..Material::default() });
    Some(0)
}
