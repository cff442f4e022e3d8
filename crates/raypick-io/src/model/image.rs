//! Images, which stay encoded until someone needs their pixels.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageReader};
use raypick::AlphaMask;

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
        self.open().and_then(|(decoder, length)| pixels(decoder, length)).map_err(|failure| {
            let (Failure::Unreadable(cause) | Failure::TooLarge(cause)) = failure;
            Place::File.error(cause).in_file(&self.name)
        })
    }

    /// Its alpha channel, if it has one. `budget` is for all the masks of a model, since they are all kept.
    pub(crate) fn alpha_mask(&self, budget: &mut Budget) -> Result<Option<AlphaMask>, Failure> {
        let (decoder, length) = self.open()?;
        if !decoder.color_type().has_alpha() {
            return Ok(None);
        }
        budget.earn(length);
        afford(&decoder, 1, budget)?;
        let Pixels { width, height, rgba } = pixels(decoder, length)?;
        Ok(Some(AlphaMask::from_rgba(width, height, &rgba)?))
    }

    /// A decoder that has read the header alone, and the size of the encoded image.
    fn open(&self) -> Result<(impl ImageDecoder, u64), Failure> {
        trait Stream: BufRead + Seek {}
        impl<T: BufRead + Seek> Stream for T {}
        let (mut bytes, length): (Box<dyn Stream>, _) = match &self.source {
            ImageSource::Bytes(bytes) => (Box::new(Cursor::new(bytes.clone())), bytes.len() as u64),
            ImageSource::File(path) => (Box::new(BufReader::new(File::open(path)?)), path.metadata()?.len()),
        };
        refuse_lfs_pointer(bytes.fill_buf()?).map_err(|cause| Failure::Unreadable(cause.into()))?;
        Ok((ImageReader::new(bytes).with_guessed_format()?.into_decoder()?, length))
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

fn afford(decoder: &impl ImageDecoder, bytes_per_texel: u8, budget: &mut Budget) -> Result<(), Failure> {
    let (width, height) = decoder.dimensions();
    at_most(width.max(height) as usize, IMAGE_SIDE as usize, "texels along a side")
        .and_then(|()| budget.spend(width as usize * height as usize, bytes_per_texel.into()))
        .map_err(|cause| Failure::TooLarge(format!("{width}x{height} texels: {cause}")))
}

fn pixels(decoder: impl ImageDecoder, length: u64) -> Result<Pixels, Failure> {
    afford(&decoder, decoder.color_type().bytes_per_pixel().max(4), &mut Budget::for_file(length))?;
    let (width, height) = decoder.dimensions();
    Ok(Pixels { width, height, rgba: DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw() })
}
