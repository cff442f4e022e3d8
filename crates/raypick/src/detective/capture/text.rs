//! From a file's bytes to its fields, with the cause of any refusal.

use serde::Deserialize;

use super::error::{CaptureError, Result};
use super::schema::{FORMAT, File, Header, VERSION};

pub(super) fn parse(bytes: &[u8]) -> Result<File> {
    let json = json_of(bytes)?;
    // A newer version may change all the rest, so the header is read by itself.
    let header = Header::deserialize(&mut serde_json::Deserializer::from_slice(json)).map_err(|error| {
        if !json.windows(FORMAT.len()).any(|run| run == FORMAT.as_bytes()) {
            CaptureError::NotACapture
        } else if error.is_eof() || !json.trim_ascii_end().ends_with(b"}") {
            CaptureError::damaged("it is cut short")
        } else {
            CaptureError::damaged(error)
        }
    })?;
    match header.version {
        _ if header.format.as_deref() != Some(FORMAT) => Err(CaptureError::NotACapture),
        Some(1..=VERSION) => serde_json::from_slice(json).map_err(CaptureError::damaged),
        Some(version) if version > VERSION => Err(CaptureError::Newer { version }),
        _ => Err(CaptureError::damaged("it has no version, or version 0")),
    }
}

/// A file's text after any byte-order mark, if it starts like a JSON object.
pub(super) fn json_of(bytes: &[u8]) -> Result<&[u8]> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match json.trim_ascii_start() {
        [b'{', ..] => Ok(json),
        [0xff, 0xfe, b'{', 0, ..] | [0xfe, 0xff, 0, b'{', ..] => {
            Err(CaptureError::damaged("it was saved as UTF-16; save it as UTF-8"))
        }
        start if start.starts_with(b"version https://git-lfs") => Err(CaptureError::LfsPointer),
        _ => Err(CaptureError::NotACapture),
    }
}
