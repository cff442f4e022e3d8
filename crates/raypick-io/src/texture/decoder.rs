//! All the images of a model, within one limit.

use crate::limits::Budget;
use crate::{Error, Model, Pixels, Place};

/// Decodes a model's PNG, JPEG, WebP, KTX2, TGA and BMP images, until together they reach the limit of
/// [expansion](crate::limits::expansion) for its files. Those after that are refused unread, and so is
/// one that is past the limit for its own size.
///
/// ```
/// # let model = raypick_io::Model::default();
/// let mut decoder = raypick_io::ImageDecoder::new(&model);
/// for image in 0..model.images.len() {
///     let pixels = decoder.decode(image)?;
///     println!("{}x{}", pixels.width, pixels.height);
/// }
/// # Ok::<(), raypick_io::Error>(())
/// ```
#[derive(Debug)]
pub struct ImageDecoder<'a> {
    model: &'a Model,
    budget: Budget,
}

impl<'a> ImageDecoder<'a> {
    /// A decoder that has decoded nothing yet.
    pub fn new(model: &'a Model) -> Self {
        Self { model, budget: Budget::for_file(model.file_bytes) }
    }

    /// Decodes one of [`Model::images`]. Nothing is kept, so each call counts against the limit.
    pub fn decode(&mut self, image: usize) -> Result<Pixels, Error> {
        let images = &self.model.images;
        let missing =
            || self.model.error(Place::Item(format!("images[{image}]")), format!("there are {}", images.len()));
        let image = images.get(image).ok_or_else(missing)?;
        let pixels = image.source.pixels(&mut self.budget);
        pixels.map_err(|failure| Place::File.error(failure.into_cause()).in_file(&image.name))
    }
}
