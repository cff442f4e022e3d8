//! JSON that is safe to show in a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;

use super::steers_display;

/// Appends a value as JSON on one line, with everything that [`steers_display`] written as an escape.
pub fn write_json(bytes: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(bytes, Escaping))?)
}

/// JSON itself escapes only the first 32 control codes.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| match character {
            _ if steers_display(character) => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "{character}"),
        })
    }
}
