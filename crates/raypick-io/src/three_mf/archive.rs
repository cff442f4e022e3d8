//! The files in a ZIP archive, unpacked as they are parsed and within the limit on expansion.

use std::collections::HashMap;
use std::io::{BufReader, Read};

use flate2::bufread::DeflateDecoder;
use percent_encoding::percent_decode_str;
use quick_xml::events::Event;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::element::Element;
use crate::limits::{ARCHIVE_NAME, at_most};
use crate::source::{Context, decoded};
use crate::text::quoted;
use crate::{Error, Place};

pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    /// By their [`key`]s.
    files: HashMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    /// How many of the archive's bytes have been parsed.
    done: u64,
}

/// A name in the one form that all its spellings share.
pub(super) fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Archive<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, String> {
        if !bytes.starts_with(b"PK") {
            return Err("a 3MF file is a ZIP archive, and this is not".into());
        }
        let damaged = |_| "the archive is cut short or damaged";
        let (zip, mut files) = (ZipArchive::from_slice(bytes).map_err(damaged)?, HashMap::new());
        for file in zip.entries() {
            let file = file.map_err(damaged)?;
            let name = key(&String::from_utf8_lossy(file.file_path().as_ref()));
            at_most(name.len(), ARCHIVE_NAME, "bytes in the name of a file")?;
            files.insert(name, (file.wayfinder(), file.compression_method()));
        }
        Ok(Self { zip, files, done: 0 })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Calls `each` with the elements of an XML file, in order.
    pub(super) fn read_xml(
        &mut self,
        name: &str,
        context: &mut Context,
        mut each: impl FnMut(&Element) -> Result<(), String>,
    ) -> Result<(), Error> {
        let refuse = |cause: String| Place::Item(name.to_owned()).error(cause);
        let missing = || Place::File.error(format!("the archive has no {}", quoted(name)));
        let &(place, method) = self.files.get(name).ok_or_else(missing)?;
        let size = place.uncompressed_size_hint();
        context.budget.spend(size.try_into().unwrap_or(usize::MAX), 1).map_err(refuse)?;
        let file = self.zip.get_entry(place).map_err(|error| refuse(error.to_string()))?;
        let unpacked: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(file.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(file.data())),
            _ => return Err(refuse("it is packed by another method than Deflate, which 3MF does not allow".into())),
        };
        // The check of the size and the checksum fails as soon as there is one byte too many.
        let checked = file.verifying_reader(unpacked.take(size.saturating_add(1)));
        let mut xml = quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, decoded(checked)));

        let (mut buffer, mut depth) = (Vec::new(), 0_usize);
        for events in 0_u64.. {
            let offset = xml.buffer_position();
            let refuse = |cause: String| Place::Item(format!("{name}, byte {offset}")).error(cause);
            buffer.clear();
            match xml.read_event_into(&mut buffer).map_err(|error| refuse(with_source(&error)))? {
                Event::Start(tag) => {
                    each(&Element { tag, depth }).map_err(refuse)?;
                    depth += 1;
                }
                Event::Empty(tag) => each(&Element { tag, depth }).map_err(refuse)?,
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof if depth > 0 => return Err(refuse("the file is cut short".into())),
                Event::Eof => break,
                _ => {}
            }
            if events % (1 << 16) == 0 {
                let packed = file.data().len() as f32 * (offset as f32 / size.max(1) as f32).min(1.0);
                (context.report)(0.95 * ((self.done as f32 + packed) / context.length as f32).min(1.0));
            }
        }
        self.done += file.data().len() as u64;
        Ok(())
    }
}

/// The parser's own message gives only the kind of an error, such as "syntax error".
fn with_source(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |source| format!("{error}: {source}"))
}
