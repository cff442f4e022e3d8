//! Frames that were read back from the GPU.

use std::path::Path;

use image::ImageEncoder as _;
use image::codecs::png::PngEncoder;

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
        let [width, height] = self.size;
        Ok(raypick_io::write_atomically(path, |out| {
            PngEncoder::new(out)
                .write_image(self.pixels.as_flattened(), width, height, image::ExtendedColorType::Rgb8)
                .map_err(std::io::Error::other)
        })?)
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
