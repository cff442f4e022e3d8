//! An image whose header alone has been read, so that its size can be refused before any room is made.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Failure, codec};
use crate::Pixels;
use crate::limits::{Budget, IMAGE_SIDE, at_most};

pub(super) struct Encoded {
    decoder: Box<dyn ImageDecoder>,
    /// In bytes.
    length: u64,
    /// None if its bytes alone do not tell.
    pub(super) media_type: Option<&'static str>,
}

impl Encoded {
    pub(super) fn of_bytes(bytes: Arc<[u8]>) -> Result<Self, Failure> {
        Self::new(bytes.len() as u64, Cursor::new(bytes), false)
    }

    pub(super) fn of_file(path: &Path) -> Result<Self, Failure> {
        Self::new(path.metadata()?.len(), BufReader::new(File::open(path)?), codec::is_tga(path))
    }

    fn new(length: u64, mut bytes: impl BufRead + Seek + 'static, is_tga: bool) -> Result<Self, Failure> {
        let start = bytes.fill_buf()?;
        codec::check(start, is_tga)?;
        #[cfg(feature = "ktx2")]
        if start.starts_with(codec::KTX2) {
            let decoder = Box::new(super::ktx2::Ktx2::read(bytes)?);
            return Ok(Self { decoder, length, media_type: Some("image/ktx2") });
        }
        let by_signature = image::guess_format(start);
        let media_type = by_signature.as_ref().ok().map(|format| format.to_mime_type());
        let format = by_signature.or_else(|error| is_tga.then_some(ImageFormat::Tga).ok_or(error))?;
        let decoder = Box::new(ImageReader::with_format(bytes, format).into_decoder()?);
        Ok(Self { decoder, length, media_type })
    }

    pub(super) fn has_alpha(&self) -> bool {
        self.decoder.color_type().has_alpha()
    }

    /// It must be within the limits by itself. `budget` then pays for reading it, and for the bytes of each texel that
    /// are `kept`, even if it turns out damaged.
    pub(super) fn pixels(self, kept: u8, budget: &mut Budget) -> Result<Pixels, Failure> {
        let (width, height) = self.decoder.dimensions();
        let (texels, size) =
            ((width as usize).saturating_mul(height as usize), self.decoder.color_type().bytes_per_pixel().max(4));
        at_most(width.max(height) as usize, IMAGE_SIDE as usize, "texels along a side")
            .and_then(|()| Budget::for_file(self.length).spend(texels, size.into()))
            .and_then(|()| budget.overdraw(self.length + texels as u64 * u64::from(kept)))
            .map_err(|cause| Failure::TooLarge(format!("{width}x{height} texels: {cause}")))?;
        Ok(Pixels { width, height, rgba: DynamicImage::from_decoder(self.decoder)?.into_rgba8().into_raw() })
    }
}
