//! Buffers and buffer views: from a URI to bytes.

use std::any::Any;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::schema::{Int, Meshopt, Root};
use super::{each, item};
use crate::Error;
use crate::limits::Budget;
use crate::source::{Context, Kind, refuse_lfs_pointer};
use crate::text::quoted;

/// A share of some bytes.
#[derive(Clone, Default)]
pub(super) struct Bytes {
    all: Rc<Vec<u8>>,
    range: Range<usize>,
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), all: Rc::new(bytes) }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.all[self.range.clone()]
    }
}

impl Bytes {
    pub(super) fn read(reader: impl Read, length: u64) -> io::Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
        reader.take(length).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }

    pub(super) fn slice(&self, offset: usize, length: usize) -> Result<Self, String> {
        let held = self.len();
        if offset.checked_add(length).is_none_or(|end| end > held) {
            return Err(format!("{length} bytes from byte {offset} do not fit in {held}"));
        }
        let start = self.range.start + offset;
        Ok(Self { all: self.all.clone(), range: start..start + length })
    }
}

/// A document with its buffers, and what has been decoded from them so far.
pub(super) struct Data<'a> {
    pub(super) root: &'a Root,
    pub(super) budget: Budget,
    buffers: Vec<Bytes>,
    decoded: HashMap<(&'static str, usize), Box<dyn Any>>,
}

impl<'a> Data<'a> {
    pub(super) fn load(root: &'a Root, mut binary_chunk: Option<Bytes>, context: &mut Context) -> Result<Self, Error> {
        let mut budget = Budget::for_file(context.length);
        let longest = root.buffers.iter().map(|buffer| buffer.byte_length.0).max().unwrap_or(0);
        let mut files: HashMap<PathBuf, Bytes> = HashMap::new();
        let mut external = |uri: &str| {
            let path = context.find(uri, Kind::Buffer)?;
            if let Some(bytes) = files.get(&path) {
                return Ok(bytes.clone());
            }
            let bytes = read_file(&path, longest.max(64)).map_err(|error| error.to_string())?;
            refuse_lfs_pointer(&bytes)?;
            budget.earn(bytes.len() as u64);
            context.model.files.push(path.clone());
            context.model.stray_buffers.extend((!Kind::Buffer.fits(&path)).then(|| path.clone()));
            files.insert(path, bytes.clone());
            Ok::<_, String>(bytes)
        };
        let buffers = each("buffers", &root.buffers, |_, buffer| {
            let bytes = match &buffer.uri {
                _ if buffer.extensions.meshopt.fallback => return Ok(Bytes::default()),
                Some(uri) => match data_uri(uri) {
                    Some(bytes) => bytes?.into(),
                    None => external(uri).map_err(|why| format!("{}: {why}", quoted(uri)))?,
                },
                // Any other buffer with no URI is room for decompressed data, and is never read.
                None => match binary_chunk.take() {
                    Some(chunk) => chunk,
                    None => return Ok(Bytes::default()),
                },
            };
            let (declared, held) = (buffer.byte_length.0, bytes.len());
            let cut_short = |_| format!("it is cut short: {held} bytes of {declared}");
            bytes.slice(0, declared).map_err(cut_short)
        })?;
        Ok(Self { root, budget, buffers, decoded: HashMap::new() })
    }

    /// What `make` gives, made only the first time that this role and index are asked for.
    pub(super) fn once<T: Any + Clone>(
        &mut self,
        role: &'static str,
        Int(index): Int,
        make: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        if let Some(made) = self.decoded.get(&(role, index)).and_then(|any| any.downcast_ref::<T>()) {
            return Ok(made.clone());
        }
        let made = make(self)?;
        self.decoded.insert((role, index), Box::new(made.clone()));
        Ok(made)
    }

    /// The bytes of a buffer view, decompressed.
    pub(super) fn view(&mut self, index: Int) -> Result<Bytes, String> {
        let view = item("bufferViews", &self.root.buffer_views, index)?;
        let bytes = match &view.extensions.meshopt {
            Some(meshopt) => self.once("meshopt", index, |data| data.decompress(meshopt)),
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
        };
        bytes.map_err(|cause| format!("bufferViews[{}]: {cause}", index.0))
    }

    fn range(&self, buffer: Int, offset: Int, length: Int) -> Result<Bytes, String> {
        item("buffers", &self.buffers, buffer)?.slice(offset.0, length.0)
    }

    #[cfg(not(feature = "meshopt"))]
    fn decompress(&mut self, _: &Meshopt) -> Result<Bytes, String> {
        Err(crate::error::needs_feature("meshopt compression", "meshopt"))
    }

    #[cfg(feature = "meshopt")]
    fn decompress(&mut self, meshopt: &Meshopt) -> Result<Bytes, String> {
        use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};

        let source = self.range(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let (count, stride) = (meshopt.count.0, meshopt.byte_stride.0);
        self.budget.spend(count, stride.max(1))?;
        let mut bytes = vec![0; count * stride];
        let mut decode = || {
            let mode = MeshoptMode::from_name(&meshopt.mode)?;
            let filter = MeshoptFilter::from_name(meshopt.filter.as_deref().unwrap_or("NONE"))?;
            decode_buffer_view(&mut bytes, &source, mode, filter, count, stride)
        };
        decode().map_err(|error| error.to_string())?;
        Ok(bytes.into())
    }
}

fn read_file(path: &Path, most: usize) -> io::Result<Bytes> {
    let file = File::open(path)?;
    let length = file.metadata()?.len().min(most as u64);
    Bytes::read(file, length)
}

/// The bytes in a `data:` URI, or nothing for any other URI.
pub(super) fn data_uri(uri: &str) -> Option<Result<Vec<u8>, String>> {
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let Some((kind, payload)) = uri.split_once(',') else {
        return Some(Err("its data URI has no comma".into()));
    };
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Some(Ok(bytes));
    }
    bytes.retain(|&byte| !byte.is_ascii_whitespace() && byte != b'=');
    Some(STANDARD_NO_PAD.decode(bytes).map_err(|error| format!("its data URI is damaged: {error}")))
}
