//! A value for each pixel, row by row, as a file.

use std::io::{self, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

/// The grey of the farthest hit, which must stand out from the black of a miss.
const FARTHEST_GREY: f64 = 48.0;

/// A NumPy array of shape (height, width).
pub fn write_npy<T: AutoSerialize>(out: &mut dyn Write, [width, height]: [u32; 2], values: &[T]) -> io::Result<()> {
    let options = WriteOptions::new().default_dtype().shape(&[height.into(), width.into()]);
    let mut array = options.writer(out).begin_nd()?;
    values.iter().try_for_each(|value| array.push(value))?;
    array.finish()
}

/// A PNG that goes from white at the nearest hit to dark grey at the farthest. A miss is black.
pub fn write_depth_picture(out: &mut dyn Write, [width, height]: [u32; 2], distances: &[f64]) -> io::Result<()> {
    let hits = distances.iter().copied().filter(|distance| distance.is_finite());
    let (nearest, farthest) = (hits.clone().fold(f64::MAX, f64::min), hits.fold(f64::MIN, f64::max));
    let span = (farthest - nearest).max(f64::MIN_POSITIVE);
    let grey = |&distance: &f64| match distance.is_finite() {
        true => (255.0 - (distance - nearest) / span * (255.0 - FARTHEST_GREY)).round() as u8,
        false => 0,
    };
    let greys: Vec<u8> = distances.iter().map(grey).collect();
    PngEncoder::new(out).write_image(&greys, width, height, ExtendedColorType::L8).map_err(io::Error::other)
}
