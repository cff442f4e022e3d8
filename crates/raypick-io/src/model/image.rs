//! Images, which stay encoded until someone needs their pixels.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::limits::{Budget, IMAGE_SIDE, at_most};
use crate::source::refuse_lfs_pointer;
use crate::{Error, Place};

/// An encoded image.
#[derive(Clone, Debug)]
pub struct Image {
    /// What to call it in a message.
    pub name: String,
    /// Where its bytes are.
    pub source: ImageSource,
}

/// Where an image's bytes are.
#[derive(Clone, Debug)]
pub enum ImageSource {
    /// They were inside the model's file.
    Bytes(Arc<[u8]>),
    /// In a regular file, which has not been read yet.
    File(PathBuf),
}

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// The width in texels.
    pub width: u32,
    /// The height in texels.
    pub height: u32,
    /// sRGB colour and linear alpha, four bytes a texel, with the top row first.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Decodes a PNG, JPEG or WebP image, each time that it is called. One that would expand past
    /// the [`limits`](crate::limits) is refused unread.
    pub fn decode(&self) -> Result<Pixels, Error> {
        self.decode_within(&mut Budget::new()).map_err(|failure| {
            let (Failure::Unreadable(cause) | Failure::TooLarge(cause)) = failure;
            Place::File.error(cause).in_file(&self.name)
        })
    }

    pub(crate) fn decode_within(&self, budget: &mut Budget) -> Result<Pixels, Failure> {
        match &self.source {
            ImageSource::Bytes(bytes) => decode(Cursor::new(bytes), bytes.len() as u64, budget),
            ImageSource::File(path) => {
                let file = File::open(path)?;
                let length = file.metadata()?.len();
                decode(BufReader::new(file), length, budget)
            }
        }
    }
}

/// Why an image has no pixels.
pub(crate) enum Failure {
    Unreadable(String),
    TooLarge(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Unreadable(error.to_string())
    }
}

fn decode(mut bytes: impl BufRead + Seek, length: u64, budget: &mut Budget) -> Result<Pixels, Failure> {
    refuse_lfs_pointer(bytes.fill_buf()?).map_err(|cause| Failure::Unreadable(cause.into()))?;
    let decoder = ImageReader::new(bytes).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    budget.earn(length);
    let bytes_per_texel = usize::from(decoder.color_type().bytes_per_pixel()).max(4);
    at_most(width.max(height) as usize, IMAGE_SIDE as usize, "texels along a side")
        .and_then(|()| budget.spend(width as usize * height as usize, bytes_per_texel))
        .map_err(|cause| Failure::TooLarge(format!("{width}x{height} texels: {cause}")))?;
    let rgba = DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw();
    Ok(Pixels { width, height, rgba })
}
