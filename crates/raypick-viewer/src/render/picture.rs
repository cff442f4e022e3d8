//! Frames that were read back from the GPU.

use std::io::Cursor;
use std::path::Path;

use image::{ExtendedColorType, ImageFormat};

use crate::Error;

/// One value for each pixel of a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    /// The width and height.
    pub size: [u32; 2],
    /// The values, with the top row first.
    pub pixels: Vec<T>,
}

impl<T: Copy> Grid<T> {
    /// The value at a pixel, which must lie inside.
    pub fn at(&self, x: u32, y: u32) -> T {
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }
}

/// A frame in sRGB: red, green and blue.
pub type Picture = Grid<[u8; 3]>;

impl Picture {
    /// Writes a PNG file, whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save(path, PictureFormat(ImageFormat::Png))
    }

    /// Writes a file in any format, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>, PictureFormat(format): PictureFormat) -> Result<(), Error> {
        let ([width, height], pixels) = (self.size, self.pixels.as_flattened());
        Ok(raypick_io::write_atomically(path, |out| {
            let mut bytes = Cursor::new(Vec::new());
            image::write_buffer_with_format(&mut bytes, pixels, width, height, ExtendedColorType::Rgb8, format)
                .map_err(std::io::Error::other)?;
            out.write_all(bytes.get_ref())
        })?)
    }
}

/// A kind of file that a [`Picture`] can be saved as: PNG, JPEG, BMP or lossless WebP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PictureFormat(ImageFormat);

impl PictureFormat {
    /// The format that a file's extension names, in any letter case; PNG if it has none.
    pub fn of(path: &Path) -> Option<Self> {
        use ImageFormat::{Bmp, Jpeg, Png, WebP};
        let format = path.extension().map_or(Some(Png), ImageFormat::from_extension)?;
        matches!(format, Png | Jpeg | Bmp | WebP).then_some(Self(format))
    }
}

/// What the GPU drew at the centre of a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The node that holds it.
    pub node: usize,
    /// Its depth, as [`View::stored_depth`](super::View::stored_depth) gives it.
    pub depth: f32,
}
