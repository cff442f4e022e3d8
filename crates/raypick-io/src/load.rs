//! From a path to a model.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::needs_feature;
use crate::limits::Budget;
use crate::source::{Context, Folder, UNREAD};
use crate::text::quoted;
use crate::{Error, Format, Model, Place};

/// How far a load has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It never goes down.
    pub fraction: f32,
}

/// Reads a file in any [`Format`], with the files that it refers to. No image is decoded.
pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
    load_with_progress(path, |_| {})
}

/// Like [`load`], and calls `report` on this thread as the work goes on.
pub fn load_with_progress(path: impl AsRef<Path>, report: impl FnMut(Progress)) -> Result<Model, Error> {
    let path = path.as_ref();
    let report = RefCell::new(report);
    let report = |fraction| report.borrow_mut()(Progress { fraction });
    let (file, length) = open(path).map_err(|error| Place::File.error(error).in_file(path))?;
    let mut model = read(path, file, length, Some(Folder::of(path)), &report)?;
    model.files.insert(0, path.to_owned());
    report(1.0);
    Ok(model)
}

/// Reads a model from memory, and opens no file. The extension of `name` gives the format.
///
/// ```
/// let model = raypick_io::load_bytes("sail.obj", b"v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")?;
/// assert_eq!(model.nodes[0].name, "sail");
/// assert_eq!(model.meshes[0].parts[0].primitive_count(), 1);
/// # Ok::<(), raypick_io::Error>(())
/// ```
pub fn load_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Model, Error> {
    read(name.as_ref(), bytes, bytes.len() as u64, None, &|_| {})
}

pub(crate) fn open(path: &Path) -> io::Result<(File, u64)> {
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

fn read(
    path: &Path,
    reader: impl Read,
    length: u64,
    folder: Option<Folder>,
    report: &dyn Fn(f32),
) -> Result<Model, Error> {
    let refuse = |cause: String| Place::File.error(cause).in_file(path);
    let mut reader = reader.take(length);
    let mut start = Vec::new();
    reader.by_ref().take(128).read_to_end(&mut start).map_err(|error| refuse(error.to_string()))?;
    let format = Format::of(path, &start).map_err(refuse)?;

    let share = format.share_of_reading();
    let report_bytes = |done: u64| report(share * done as f32 / length as f32);
    let reader = &mut Counted { reader: start.chain(reader), done: 0, report: &report_bytes };
    let mut context = Context {
        model: Model { format, ..Model::default() },
        stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        length,
        budget: Budget::for_file(length),
        folder,
        report,
        image_of_file: Default::default(),
        masked_images: Default::default(),
        unread_images: Default::default(),
    };
    let outcome: Result<(), Error> = match format {
        #[cfg(feature = "gltf")]
        Format::Gltf => crate::gltf::read(reader, &mut context),
        #[cfg(feature = "obj")]
        Format::Obj => crate::obj::read(reader, &mut context),
        #[cfg(feature = "stl")]
        Format::Stl => crate::stl::read(reader, &start, &mut context),
        #[cfg(feature = "ply")]
        Format::Ply => crate::ply::read(reader, &mut context),
        #[cfg(feature = "3mf")]
        Format::ThreeMf => crate::three_mf::read(reader, &mut context),
        #[cfg(feature = "las")]
        Format::Las => crate::las::read(reader, &mut context),
        #[cfg(feature = "laz")]
        Format::Laz => crate::las::read(reader, &mut context),
        #[cfg(feature = "xyz")]
        Format::Xyz | Format::Pts => crate::xyz::read(reader, &mut context),
        #[allow(unreachable_patterns, reason = "every feature may be on")]
        _ => Err(Place::File.error(needs_feature(format.name(), &format.feature()))),
    };
    outcome.map_err(|error| error.in_file(path))?;
    if let Some(name) = context.model.nodes.iter().map(|node| &node.name).find(|name| name.contains(UNREAD)) {
        context
            .warn(format!("names such as {} are not UTF-8; save the file as UTF-8 to see every letter", quoted(name)));
    }
    let others = context.model.files.iter().filter_map(|file| file.metadata().ok());
    let file_bytes = others.map(|metadata| metadata.len()).fold(length, u64::saturating_add);
    Ok(Model { file_bytes, ..context.model })
}

struct Counted<'a, R> {
    reader: R,
    done: u64,
    report: &'a dyn Fn(u64),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done += count as u64;
        (self.report)(self.done);
        Ok(count)
    }
}
