//! Images, which stay encoded until someone needs their pixels.

use std::io::{BufRead, Cursor, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use image::{ImageReader, ImageResult};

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
    /// Decodes the image, each time that it is called.
    pub fn decode(&self) -> Result<Pixels, Error> {
        let pixels = match &self.source {
            ImageSource::Bytes(bytes) => decode(ImageReader::new(Cursor::new(bytes))),
            ImageSource::File(path) => ImageReader::open(path).map_err(Into::into).and_then(decode),
        };
        pixels.map_err(|error| Error {
            path: self.name.clone().into(),
            place: Place::File,
            cause: error.to_string(),
        })
    }
}

fn decode(reader: ImageReader<impl BufRead + Seek>) -> ImageResult<Pixels> {
    let image = reader.with_guessed_format()?.decode()?.into_rgba8();
    Ok(Pixels { width: image.width(), height: image.height(), rgba: image.into_raw() })
}
