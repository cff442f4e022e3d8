//! A glTF file kept whole, so that it can be saved with nothing changed but where its nodes are.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::Value;

use super::container::{Glb, append, items_mut, remove};
use super::copyable::{geometry_buffers, image_kind, only_images};
use super::placed::write_moves;
use crate::gltf::buffers::{Bytes, data_uri};
use crate::gltf::{container, each};
use crate::limits::Budget;
use crate::source::{Folder, Kind, real_path};
use crate::text::quoted;
use crate::{Error, ImageSource, Model, Moves, Place, printable};

/// A glTF or GLB file as it was when it was read, unknown extensions and all.
///
/// ```no_run
/// use raypick::Matrix4;
/// use raypick_io::{Moves, Original};
///
/// let (model, original) = (raypick_io::load("room.gltf")?, Original::read("room.gltf")?);
/// let lifted = Matrix4::from_translation([0.0, 0.5, 0.0]);
/// let left_out = original.save("room-moved.glb", &model, &Moves::from([(3, lifted)]))?;
/// # Ok::<(), raypick_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Original {
    text: String,
    folder: Folder,
    buffers: Vec<Buffer>,
    left_out: Vec<String>,
}

#[derive(Debug)]
enum Buffer {
    /// It was in the binary chunk, or in a file of its own.
    Held(Vec<u8>),
    /// A data URI.
    Inline(Vec<u8>),
    /// Room for decompressed data, which was never read.
    Unread,
    /// A file that is not named as a buffer. Any bytes can pass for geometry, so it stays where it is.
    Referred(PathBuf),
}

impl Original {
    /// Reads a file and its buffers. Later changes to them, by a save too, make no difference.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read_file(path).map_err(|error| error.in_file(path))
    }

    fn read_file(path: &Path) -> Result<Self, Error> {
        let (mut file, length) = crate::load::open(path).map_err(|error| Place::File.error(error))?;
        let (text, mut chunk) = container::open(&mut file, length)?;
        let root = container::parse(&text)?;
        let (folder, geometry, mut left_out) = (Folder::of(path), geometry_buffers(&root), Vec::new());
        let (mut budget, mut files) = (Budget::for_file(length), HashSet::new());
        let buffers = each("buffers", &root.buffers, |index, buffer| {
            let uri = match &buffer.uri {
                _ if buffer.extensions.meshopt.fallback => return Ok(Buffer::Unread),
                None => return Ok(chunk.take().map_or(Buffer::Unread, |chunk| Buffer::Held(chunk.to_vec()))),
                Some(uri) => uri,
            };
            if let Some(bytes) = data_uri(uri) {
                return bytes.map(Buffer::Inline);
            }
            let file = folder.find(uri, Kind::Buffer)?;
            if geometry.contains(&index) && !Kind::Buffer.fits(&file) {
                let note = format!("{} is referred to, not copied: its name does not end in .bin", quoted(uri));
                left_out.push(printable(&note));
                return Ok(Buffer::Referred(file));
            }
            let (is_new, file) = (files.insert(file.clone()), File::open(file).map_err(|error| error.to_string())?);
            let size = file.metadata().map_or(0, |metadata| metadata.len());
            if is_new {
                budget.earn(size);
            }
            let length = size.min(buffer.byte_length.0 as u64);
            budget.spend(length as usize, 1)?;
            let bytes = Bytes::read(file, length).map_err(|error| error.to_string())?;
            if geometry.contains(&index) {
                return Ok(Buffer::Held(bytes.to_vec()));
            }
            let images = only_images(&root, index, &bytes, &mut budget);
            if images != *bytes {
                left_out
                    .push(printable(&format!("{} holds no geometry; only images were copied from it", quoted(uri))));
            }
            Ok(Buffer::Held(images))
        })?;
        Ok(Self { text, folder, buffers, left_out })
    }

    /// Writes one GLB file, whole or not at all, with the nodes of `model` moved. `model` is this file, loaded.
    ///
    /// Only geometry and images that decode are copied in from other files. The result has a line for each that is not.
    pub fn save(&self, path: impl AsRef<Path>, model: &Model, moves: &Moves) -> Result<Vec<String>, Error> {
        let path = path.as_ref();
        let refuse = |cause: String| Place::File.error(format!("cannot write it: {cause}")).in_file(path);
        let document: Value = serde_json::from_str(&self.text).map_err(|error| refuse(error.to_string()))?;
        // The reader also takes a list of values in place of an object, which cannot be edited by key.
        let are_objects = |list| document[list].as_array().into_iter().flatten().all(Value::is_object);
        if !document.is_object() || !["nodes", "buffers", "images"].into_iter().all(are_objects) {
            return Err(refuse("the original has a list where glTF has an object".into()));
        } else if document["nodes"].as_array().map_or(0, Vec::len) != model.nodes.len() {
            return Err(refuse("the original changed while it was being opened".into()));
        }
        let home =
            real_path(&Path::new(".").join(path).with_file_name("")).map_err(|error| refuse(error.to_string()))?;
        let is_away = |buffer: &Buffer| matches!(buffer, Buffer::Referred(file) if file.parent() != Some(&home));
        if self.buffers.iter().any(is_away) {
            return Err(refuse("its geometry is in a file that is not copied, so it must be saved beside that".into()));
        }
        let mut glb = Glb { document, binary: Vec::new() };
        write_moves(&mut glb, model, moves);
        self.embed_buffers(&mut glb);
        let left_out = [self.left_out.clone(), self.embed_images(&mut glb, model, &home)].concat();
        glb.save(path).map(|()| left_out)
    }

    /// Every buffer keeps its index, since an unknown extension may refer to it. GLB has room for the first alone.
    fn embed_buffers(&self, glb: &mut Glb) {
        let mut required = BTreeSet::new();
        for (index, (entry, buffer)) in
            items_mut(&mut glb.document, "buffers").iter_mut().zip(&self.buffers).enumerate()
        {
            match buffer {
                Buffer::Held(bytes) | Buffer::Inline(bytes) if index == 0 => {
                    glb.binary.clone_from(bytes);
                    remove(entry, "uri");
                }
                Buffer::Held(bytes) => entry["uri"] = as_uri("application/octet-stream", bytes),
                Buffer::Unread if entry.get("uri").is_some() => {
                    remove(entry, "uri");
                    let names = entry["extensions"].as_object().into_iter().flat_map(|all| all.keys());
                    required.extend(names.filter(|name| name.ends_with("_meshopt_compression")).cloned());
                }
                Buffer::Inline(_) | Buffer::Unread | Buffer::Referred(_) => {}
            }
        }
        // Without its uncompressed twin, compressed geometry is all that there is.
        for name in required.into_iter().map(Value::from) {
            if !items_mut(&mut glb.document, "extensionsRequired").contains(&name) {
                append(&mut glb.document["extensionsRequired"], name);
            }
        }
    }

    /// `home` is the folder of the output.
    fn embed_images(&self, glb: &mut Glb, model: &Model, home: &Path) -> Vec<String> {
        let mut budget = Budget::for_file(model.file_bytes);
        let (mut views, mut left_out) = (HashMap::<PathBuf, (usize, &str)>::new(), Vec::new());
        for index in 0..items_mut(&mut glb.document, "images").len() {
            let uri = glb.document["images"][index]["uri"].as_str().map(str::to_owned);
            let Some(uri) = uri.filter(|uri| data_uri(uri).is_none()) else { continue };
            let embedded = self.folder.find(&uri, Kind::Image).and_then(|file| {
                if let Some(&known) = views.get(&file) {
                    return Ok(known);
                }
                let kind = image_kind(ImageSource::File(file.clone()), &mut budget)?;
                let bytes = fs::read(&file).map_err(|error| error.to_string())?;
                let view = match self.buffers.first() {
                    Some(Buffer::Unread | Buffer::Referred(_)) => add_inline_view(glb, &bytes),
                    _ => glb.add_view(bytes),
                };
                Ok(*views.entry(file).or_insert((view, kind)))
            });
            match embedded {
                Ok((view, kind)) => {
                    let image = &mut glb.document["images"][index];
                    remove(image, "uri");
                    (image["bufferView"], image["mimeType"]) = (view.into(), kind.into());
                }
                Err(why) => {
                    left_out.push(printable(&format!("{} is referred to, not copied: {why}", quoted(&uri))));
                    let moved = self.folder.find_any_image(&uri).ok().and_then(|file| relative_uri(&file, home));
                    glb.document["images"][index]["uri"] = moved.unwrap_or(uri).into();
                }
            }
        }
        left_out
    }
}

fn relative_uri(file: &Path, folder: &Path) -> Option<String> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let path = pathdiff::diff_paths(file, folder)?;
    let names = path.iter().map(|name| percent_encode(name.as_encoded_bytes(), ESCAPED).to_string());
    Some(names.collect::<Vec<_>>().join("/"))
}

fn as_uri(kind: &str, bytes: &[u8]) -> Value {
    format!("data:{kind};base64,{}", STANDARD.encode(bytes)).into()
}

/// For a document whose first buffer cannot take more bytes.
fn add_inline_view(glb: &mut Glb, bytes: &[u8]) -> usize {
    let uri = as_uri("application/octet-stream", bytes);
    let buffer = glb.add("buffers", serde_json::json!({"uri": uri, "byteLength": bytes.len()}));
    glb.add("bufferViews", serde_json::json!({"buffer": buffer, "byteLength": bytes.len()}))
}
