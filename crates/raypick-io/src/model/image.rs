//! Images, which stay encoded until someone needs their pixels.

use std::path::PathBuf;
use std::sync::Arc;

/// An encoded image, which an [`ImageDecoder`](crate::ImageDecoder) reads.
#[derive(Clone, Debug)]
pub struct Image {
    /// What to call it in a message.
    pub name: String,
    /// Where its bytes are.
    pub source: ImageSource,
}

/// Where an image's bytes are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ImageSource {
    /// They were inside the model's file.
    Bytes(Arc<[u8]>),
    /// In a regular file, which has not been read yet.
    File(PathBuf),
    /// In two such files, as an OBJ material has them.
    Masked {
        /// Gives the colour, which is white without it.
        color: Option<PathBuf>,
        /// Gives the size and the alpha: its own alpha or, if it is opaque throughout, its brightness.
        opacity: PathBuf,
    },
    /// The same, for a `map_d` whose options say how to read it.
    Remapped {
        /// Gives the colour, which is white without it.
        color: Option<PathBuf>,
        /// Gives the size and the alpha.
        opacity: PathBuf,
        /// How its texels become alpha.
        reading: Opacity,
    },
}

/// How the texels of an opacity map become alpha: `base + gain * value`, where a value runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opacity {
    /// What gives the value. With none, the map's alpha or, if it is opaque throughout, its brightness.
    pub channel: Option<OpacityChannel>,
    /// The alpha where the value is zero.
    pub base: f32,
    /// What a value of one adds to that.
    pub gain: f32,
}

impl Default for Opacity {
    fn default() -> Self {
        Self { channel: None, base: 0.0, gain: 1.0 }
    }
}

/// The channel that an opacity map is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpacityChannel {
    /// The red channel.
    Red,
    /// The green channel.
    Green,
    /// The blue channel.
    Blue,
    /// The alpha channel, which MTL calls the matte.
    Alpha,
    /// A weighted sum of red, green and blue.
    Luminance,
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
