//! The KTX2 images of `KHR_texture_basisu`: flat, and in ETC1S or UASTC.

use std::io::{self, Read};

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::{ColorType, ImageDecoder, ImageResult};

/// A block of four texels by four takes this much, once inflated.
const BLOCK_BYTES: u64 = 16;

pub(super) struct Ktx2 {
    bytes: Vec<u8>,
    size: (u32, u32),
}

impl Ktx2 {
    /// Checks the counts and offsets that the transcoder takes on trust.
    pub(super) fn read(mut reader: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        let long = |at: usize| Some(u64::from(word(at)?) | u64::from(word(at + 4)?) << 32);
        let size = || {
            let (width, height, layers, faces) = (word(20)?, word(24)?, word(32)?, word(36)?);
            let (tables, level, stored, inflated) = (long(64)?, long(80)?, long(88)?, long(96)?);
            let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
            let fits = tables.max(level.checked_add(stored)?) <= bytes.len() as u64;
            (fits && inflated / BLOCK_BYTES <= blocks && layers <= 1 && faces == 1).then_some((width, height))
        };
        Ok(Self { size: size().ok_or_else(unreadable)?, bytes })
    }
}

fn unreadable() -> io::Error {
    io::Error::other("this KTX2 image is damaged, or is not a flat one in ETC1S or UASTC")
}

impl ImageDecoder for Ktx2 {
    fn dimensions(&self) -> (u32, u32) {
        self.size
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgba8
    }

    fn read_image(self, rgba: &mut [u8]) -> ImageResult<()> {
        let is_known =
            |image: &Transcoder| matches!(image.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr);
        let image = Transcoder::new(&self.bytes).ok().filter(is_known).ok_or_else(unreadable)?;
        Ok(image.transcode_into(0, TargetFormat::Rgba32, DecodeFlags::NONE, rgba).map_err(|_| unreadable())?)
    }

    fn read_image_boxed(self: Box<Self>, rgba: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(rgba)
    }
}
