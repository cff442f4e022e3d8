//! glTF 2.0, as JSON or GLB.

mod accessor;
mod animation;
mod buffers;
mod container;
#[cfg_attr(not(feature = "draco"), path = "draco_off.rs")]
mod draco;
mod extensions;
mod features;
mod indices;
mod material;
mod mesh;
mod node;
mod pointer;
mod schema;
mod skin;
mod splats;
mod vertices;
pub(crate) mod write;

use std::io::Read;

use self::buffers::Data;
use self::schema::Int;
use crate::source::Context;
use crate::{Error, Place};

/// The share of a load that goes to reading the file, before anything is decoded.
pub(crate) const SHARE_OF_READING: f32 = 0.3;

pub(crate) fn read(reader: &mut dyn Read, context: &mut Context) -> Result<(), Error> {
    let (root, binary_chunk) = container::read(reader, context.length)?;
    extensions::check(&root, context)?;
    let data = &mut Data::load(&root, binary_chunk, context)?;
    material::read(data, context)?;
    context.model.meshes = mesh::read(data, context)?;
    context.model.skins = each("skins", &root.skins, |_, skin| skin::read(skin, data))?;
    context.model.cameras = each("cameras", &root.cameras, |_, camera| node::camera(camera))?;
    node::read(data, &mut context.model)?;
    context.model.clips = animation::read(data, context)?;
    Ok(())
}

/// Converts each item of one of the document's lists. An error is placed at its item.
fn each<'a, T, U>(
    list: &str,
    items: &'a [T],
    mut convert: impl FnMut(usize, &'a T) -> Result<U, String>,
) -> Result<Vec<U>, Error> {
    let converted = items.iter().enumerate().map(|(index, item)| {
        convert(index, item).map_err(|cause| Place::Item(format!("{list}[{index}]")).error(cause))
    });
    converted.collect()
}

/// The item that an index refers to.
fn item<'a, T>(list: &str, items: &'a [T], Int(index): Int) -> Result<&'a T, String> {
    let count = items.len();
    items.get(index).ok_or_else(|| format!("{list}[{index}] is out of range: there are {count}"))
}

/// An optional index, once it is known to be in range.
fn checked<T>(list: &str, items: &[T], index: Option<Int>) -> Result<Option<usize>, String> {
    index.map(|index| item(list, items, index).map(|_| index.0)).transpose()
}
