//! A document and its binary chunk, on their way to a GLB file.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Error, write_atomically};

pub(super) struct Glb {
    pub(super) document: Value,
    /// The first buffer.
    pub(super) binary: Vec<u8>,
}

impl Glb {
    /// Gives an extension to an item that is yet to be added, and lists the extension as used.
    pub(super) fn extend(&mut self, item: &mut Value, extension: &str, content: Value) {
        item["extensions"][extension] = content;
        if !items_mut(&mut self.document, "extensionsUsed").iter().any(|name| name == extension) {
            append(&mut self.document["extensionsUsed"], extension.into());
        }
    }

    /// Appends to one of the document's lists, and gives the index.
    pub(super) fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.document[list], item)
    }

    /// Appends to the first buffer, and gives the index of a view of the bytes.
    pub(super) fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend(bytes);
        let length = self.binary.len() - offset;
        self.add("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": length}))
    }

    pub(super) fn save(mut self, path: &Path) -> Result<(), Error> {
        if !self.binary.is_empty() {
            if self.document["buffers"].get(0).is_none() {
                self.add("buffers", json!({}));
            }
            self.document["buffers"][0]["byteLength"] = self.binary.len().into();
        }
        let text = self.document.to_string().into_bytes();
        let mut chunks = vec![(b"JSON", text, b' '), (b"BIN\0", self.binary, 0)];
        chunks.retain(|(_, bytes, _)| !bytes.is_empty());
        for (_, bytes, padding) in &mut chunks {
            bytes.resize(bytes.len().next_multiple_of(4), *padding);
        }
        write_atomically(path, |out| {
            let length = 12 + chunks.iter().map(|(_, bytes, _)| 8 + bytes.len()).sum::<usize>();
            let length = u32::try_from(length).map_err(|_| io::Error::other("a .glb file holds at most 4 GiB"))?;
            out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
            chunks.iter().try_for_each(|(kind, bytes, _)| {
                out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
                out.write_all(bytes)
            })
        })
    }
}

/// Appends to a list that may not exist yet, and gives the index.
pub(super) fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

/// The items of a list that may not exist.
pub(super) fn items_mut<'a>(owner: &'a mut Value, list: &str) -> &'a mut [Value] {
    owner.get_mut(list).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

pub(super) fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().and_then(|object| object.remove(key));
}
