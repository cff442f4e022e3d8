//! From an encoded image to its texels, within the limits.

mod decoder;
mod encoded;
mod ktx2;

use std::path::Path;

use raypick::AlphaMask;

pub use self::decoder::ImageDecoder;
use self::encoded::Encoded;
pub(crate) use self::encoded::Failure;
use crate::limits::Budget;
use crate::{ImageSource, Pixels};

/// The bytes that are kept of a texel.
const RGBA: u8 = 4;
const ALPHA: u8 = 1;

impl ImageSource {
    /// `budget` is for all the images of a model, since many may be decoded from the same few bytes.
    pub(crate) fn pixels(&self, budget: &mut Budget) -> Result<Pixels, Failure> {
        let mut pixels = self.open()?.pixels(RGBA, budget)?;
        if let Self::Masked { color, .. } = self {
            make_stencil(&mut pixels);
            // A colour image that cannot be read must not cost the surface its holes.
            let decode = |file| Encoded::of_file(file).ok()?.pixels(RGBA, budget).ok();
            if let Some(color) = color.as_deref().and_then(decode) {
                paint(&mut pixels, &color);
            }
        }
        Ok(pixels)
    }

    /// Whether it decodes. Nothing is kept, so that costs the least.
    pub(crate) fn check(&self, budget: &mut Budget) -> Result<(), Failure> {
        self.open()?.pixels(ALPHA, budget).map(drop)
    }

    /// Its alpha, if it has any.
    pub(crate) fn alpha_mask(&self, budget: &mut Budget) -> Result<Option<AlphaMask>, Failure> {
        let (encoded, is_stencil) = (self.open()?, self.opacity_file().is_some());
        if !encoded.has_alpha() && !is_stencil {
            return Ok(None);
        }
        let mut pixels = encoded.pixels(ALPHA, budget)?;
        if is_stencil {
            make_stencil(&mut pixels);
        }
        Ok(Some(AlphaMask::from_rgba(pixels.width, pixels.height, &pixels.rgba)?))
    }

    /// The media type of its bytes, if they alone tell it and are the whole image. They may still not decode.
    pub(crate) fn media_type(&self) -> Option<&'static str> {
        self.open().ok().filter(|_| self.opacity_file().is_none())?.media_type
    }

    pub(crate) fn opacity_file(&self) -> Option<&Path> {
        if let Self::Masked { opacity, .. } = self { Some(opacity) } else { None }
    }

    /// The image that gives the alpha.
    fn open(&self) -> Result<Encoded, Failure> {
        match self {
            Self::Bytes(bytes) => Encoded::of_bytes(bytes.clone()),
            Self::File(file) | Self::Masked { opacity: file, .. } => Encoded::of_file(file),
        }
    }
}

/// Makes an opacity map white, with its brightness for alpha unless it has an alpha of its own.
fn make_stencil(pixels: &mut Pixels) {
    let (texels, _) = pixels.rgba.as_chunks_mut::<4>();
    let has_alpha = texels.iter().any(|&[.., alpha]| alpha < u8::MAX);
    for texel in texels {
        let [red, green, blue, alpha] = *texel;
        *texel = [u8::MAX, u8::MAX, u8::MAX, if has_alpha { alpha } else { red.max(green).max(blue) }];
    }
}

/// Gives each texel of a stencil the colour at its place in another image, which may be of another size.
fn paint(stencil: &mut Pixels, color: &Pixels) {
    let [width, height, color_width, color_height] =
        [stencil.width, stencil.height, color.width, color.height].map(|side| side as usize);
    let (colors, _) = color.rgba.as_chunks::<4>();
    for (index, texel) in stencil.rgba.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let (x, y) = (index % width * color_width / width, index / width * color_height / height);
        if let Some(color) = colors.get(y * color_width + x) {
            texel[..3].copy_from_slice(&color[..3]);
        }
    }
}
