//! From a file to its JSON document and, for GLB, its binary chunk.

use std::io::Read;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::buffers::Bytes;
use super::schema::{Asset, Root};
use crate::limits::{ITEMS, at_most};
use crate::source::decoded;
use crate::text::quoted;
use crate::{Error, Place};

/// The document's text, and the binary chunk.
pub(super) fn open(reader: &mut dyn Read, length: u64) -> Result<(String, Option<Bytes>), Error> {
    let file = Bytes::read(reader, length).map_err(|error| Place::File.error(error))?;
    let (json, binary) = if file.starts_with(b"glTF") { chunks(&file)? } else { (file, None) };
    let mut text = Vec::with_capacity(json.len());
    decoded(&json[..]).read_to_end(&mut text).map_err(|error| Place::File.error(error))?;
    // Some exporters pad the chunk with zeros where the specification asks for spaces.
    Ok((String::from_utf8_lossy(&text).trim_end_matches('\0').to_owned(), binary))
}

pub(super) fn read(reader: &mut dyn Read, length: u64) -> Result<(Root, Option<Bytes>), Error> {
    let (text, binary) = open(reader, length)?;
    Ok((parse(&text)?, binary))
}

fn chunks(file: &Bytes) -> Result<(Bytes, Option<Bytes>), Error> {
    let cut_short = || Place::Byte(file.len() as u64).error("the file is cut short");
    let number = |offset: usize| {
        let bytes = file.get(offset..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        Ok::<_, Error>(u32::from_le_bytes(*bytes) as usize)
    };
    let (version, length) = (number(4)?, number(8)?);
    if version != 2 {
        return Err(Place::Byte(4).error(format!("GLB version {version} is not supported, only 2")));
    } else if length > file.len() {
        return Err(cut_short());
    }
    let (mut json, mut binary) = (None, None);
    let mut offset = 12;
    while offset + 8 <= length {
        let chunk = file.slice(offset + 8, number(offset)?).map_err(|_| cut_short())?;
        let next = offset + 8 + chunk.len();
        match &file[offset + 4..offset + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        offset = next;
    }
    Ok((json.ok_or_else(|| Place::Byte(12).error("the JSON chunk is missing"))?, binary))
}

pub(super) fn parse(text: &str) -> Result<Root, Error> {
    /// Takes no room for what it counts: a node is three bytes of text, and hundreds in memory.
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Counted {
        nodes: Vec<IgnoredAny>,
        materials: Vec<IgnoredAny>,
    }
    if text.len() >= ITEMS * "{},".len() {
        let Counted { nodes, materials } = from_json(text)?;
        for (list, count) in [("nodes", nodes.len()), ("materials", materials.len())] {
            at_most(count, ITEMS, list).map_err(|cause| Place::Item(list.into()).error(cause))?;
        }
    }
    let root: Root = from_json(text)?;
    check_version(&root.asset).map(|()| root)
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        asset: Asset,
    }
    serde_json::from_str(text).or_else(|error| {
        // Another version has another shape, and the version is then the cause.
        if let Ok(Versioned { asset }) = serde_json::from_str(text) {
            check_version(&asset)?;
        }
        let (line, column) = (error.line(), error.column());
        let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        let cause: String = cause.chars().take(200).collect();
        let cause = if error.is_eof() { "the file is cut short" } else { &cause };
        Err(Place::Line(line as u64).error(format!("column {column}: {cause}")))
    })
}

fn check_version(asset: &Asset) -> Result<(), Error> {
    let refuse = |cause: String| Err(Place::Item("asset".into()).error(cause));
    let newer = asset.min_version.as_ref().filter(|&version| version != "2.0");
    if asset.version.is_empty() {
        return refuse("no version is given, so this is not glTF".into());
    } else if asset.version.split('.').next() != Some("2") || newer.is_some() {
        let version = quoted(newer.unwrap_or(&asset.version));
        return refuse(format!("glTF version {version} is not supported, only 2.0"));
    }
    Ok(())
}
