//! The `map_` statements of a material library: options, then the path of an image.

use super::names::file_name;
use crate::source::Words;
use crate::{Opacity, OpacityChannel, Texture, Wrap};

pub(super) struct Map {
    pub(super) path: String,
    /// How the image is laid on. It has no image yet.
    pub(super) texture: Texture,
    /// How the image is read, if it is an opacity map.
    pub(super) opacity: Opacity,
}

impl Map {
    pub(super) fn parse(mut words: Words) -> Self {
        let (mut offset, mut scale, mut levels) = ([0.0; 2], [1.0; 2], [0.0, 1.0]);
        let (mut wrap, mut channel) = (Wrap::Repeat, None);
        loop {
            let mut rest = words;
            match &rest.word().to_ascii_lowercase()[..] {
                b"-o" => numbers(&mut rest, &mut offset),
                b"-s" => numbers(&mut rest, &mut scale),
                b"-mm" => numbers(&mut rest, &mut levels),
                b"-t" | b"-bm" | b"-boost" | b"-texres" => numbers(&mut rest, &mut []),
                b"-clamp" => {
                    wrap = if rest.word().eq_ignore_ascii_case(b"on") { Wrap::ClampToEdge } else { Wrap::Repeat }
                }
                b"-imfchan" => channel = channel_named(rest.word()),
                b"-blendu" | b"-blendv" | b"-cc" | b"-colorspace" | b"-type" => _ = rest.word(),
                _ => break,
            }
            words = rest;
        }
        // The file's v runs up and ours down: 1 - (scale * (1 - v) + offset).
        let shift = [offset[0], 1.0 - scale[1] - offset[1]];
        let uv_transform = [[scale[0], 0.0], [0.0, scale[1]], shift];
        Self {
            path: String::from_utf8_lossy(file_name(words)).trim_matches('"').to_owned(),
            texture: Texture { wrap: [wrap; 2], uv_transform, ..Texture::new(0) },
            opacity: Opacity { channel, base: levels[0], gain: levels[1] },
        }
    }
}

/// Passes over all the numbers that come next, and keeps as many as there is room for.
fn numbers(words: &mut Words, kept: &mut [f32]) {
    for (at, number) in std::iter::from_fn(|| words.try_number()).enumerate() {
        if let Some(slot) = kept.get_mut(at) {
            *slot = number as f32;
        }
    }
}

/// Nothing for `z`, a depth that no image we read has.
fn channel_named(letter: &[u8]) -> Option<OpacityChannel> {
    match letter {
        b"r" | b"R" => Some(OpacityChannel::Red),
        b"g" | b"G" => Some(OpacityChannel::Green),
        b"b" | b"B" => Some(OpacityChannel::Blue),
        b"m" | b"M" => Some(OpacityChannel::Alpha),
        b"l" | b"L" => Some(OpacityChannel::Luminance),
        _ => None,
    }
}
