//! From an encoded image to its texels, within the limits.

mod codec;
mod decoder;
#[cfg_attr(not(feature = "image"), path = "encoded_off.rs")]
mod encoded;
mod failure;
#[cfg(feature = "ktx2")]
mod ktx2;

use std::path::Path;

use raypick::AlphaMask;

pub use self::decoder::ImageDecoder;
use self::encoded::Encoded;
pub(crate) use self::failure::Failure;
use crate::limits::Budget;
use crate::{ImageSource, Opacity, OpacityChannel, Pixels};

/// The bytes that are kept of a texel.
const RGBA: u8 = 4;
const ALPHA: u8 = 1;

impl ImageSource {
    /// `budget` is for all the images of a model, since many may be decoded from the same few bytes.
    pub(crate) fn pixels(&self, budget: &mut Budget) -> Result<Pixels, Failure> {
        let mut pixels = self.open()?.pixels(RGBA, budget)?;
        if let Some((_, reading)) = self.opacity_map() {
            make_stencil(&mut pixels, reading);
        }
        if let Self::Masked { color, .. } | Self::Remapped { color, .. } = self {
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
        let (encoded, map) = (self.open()?, self.opacity_map());
        if !encoded.has_alpha() && map.is_none() {
            return Ok(None);
        }
        let mut pixels = encoded.pixels(ALPHA, budget)?;
        if let Some((_, reading)) = map {
            make_stencil(&mut pixels, reading);
        }
        Ok(Some(AlphaMask::from_rgba(pixels.width, pixels.height, &pixels.rgba)?))
    }

    /// The media type of its bytes, if they alone tell it and are the whole image. They may still not decode.
    pub(crate) fn media_type(&self) -> Option<&'static str> {
        self.open().ok().filter(|_| self.opacity_map().is_none())?.media_type
    }

    /// The file of its opacity map, and how that is read.
    pub(crate) fn opacity_map(&self) -> Option<(&Path, Opacity)> {
        match self {
            Self::Bytes(_) | Self::File(_) => None,
            Self::Masked { opacity, .. } => Some((opacity, Opacity::default())),
            Self::Remapped { opacity, reading, .. } => Some((opacity, *reading)),
        }
    }

    /// The image that gives the alpha.
    fn open(&self) -> Result<Encoded, Failure> {
        match self {
            Self::Bytes(bytes) => Encoded::of_bytes(bytes.clone()),
            Self::File(file) | Self::Masked { opacity: file, .. } | Self::Remapped { opacity: file, .. } => {
                Encoded::of_file(file)
            }
        }
    }
}

/// An [`Opacity`] as the key of a map.
pub(crate) type OpacityKey = (Option<OpacityChannel>, [u32; 2]);

impl Opacity {
    pub(crate) fn key(self) -> OpacityKey {
        (self.channel, [self.base, self.gain].map(f32::to_bits))
    }
}

/// Makes an opacity map white, with the alpha that `reading` gives.
fn make_stencil(pixels: &mut Pixels, reading: Opacity) {
    let (texels, _) = pixels.rgba.as_chunks_mut::<4>();
    let has_alpha = || texels.iter().any(|&[.., alpha]| alpha < u8::MAX);
    let channel = reading.channel.or_else(|| has_alpha().then_some(OpacityChannel::Alpha));
    // Both the levels and the luminance are rounded up, so that only what is wholly clear becomes a hole.
    let levels: [u8; 256] =
        std::array::from_fn(|value| (255.0 * reading.base + reading.gain * value as f32).ceil() as u8);
    for texel in texels {
        let [red, green, blue, alpha] = texel.map(usize::from);
        let value = match channel {
            Some(OpacityChannel::Red) => red,
            Some(OpacityChannel::Green) => green,
            Some(OpacityChannel::Blue) => blue,
            Some(OpacityChannel::Alpha) => alpha,
            // The weights of ITU-R BT.709.
            Some(OpacityChannel::Luminance) => (2126 * red + 7152 * green + 722 * blue).div_ceil(10_000),
            None => red.max(green).max(blue),
        };
        *texel = [u8::MAX, u8::MAX, u8::MAX, levels[value]];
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
