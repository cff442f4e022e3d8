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
