//! The pixels to ask about.

use std::path::PathBuf;

use raypick::{Pixel, Viewport};

use super::values;
use crate::failure::Result;
use crate::output::{Tuple, warn};
use crate::questions::Questions;

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub struct PointerFlags {
    /// A pixel, from the top left corner, with centres at +0.5. May be repeated
    #[arg(long, value_name = "X,Y", value_parser = values::numbers::<2>, allow_hyphen_values = true)]
    at: Vec<[f64; 2]>,
    /// A list with one pixel a line. `-` is standard input
    #[arg(long, value_name = "FILE")]
    pointers: Option<PathBuf>,
}

/// Those of `--at`, then those of `--pointers`.
pub struct Pointers<'a>(Questions<'a, 2>);

impl PointerFlags {
    /// Call it before loading the model, so that a missing list is reported at once.
    pub fn open(&self) -> Result<Pointers<'_>> {
        Questions::open(&self.at, self.pointers.as_deref()).map(Pointers)
    }
}

impl Pointers<'_> {
    /// Calls `answer` with the pointers, a batch at a time.
    pub fn for_each(&self, viewport: &Viewport, mut answer: impl FnMut(&[[f64; 2]]) -> Result) -> Result {
        let mut outside = None;
        self.0.for_each(|pointers| {
            outside = outside.or_else(|| pointers.iter().copied().find(|&at| !viewport.contains(Pixel::Physical(at))));
            answer(pointers)
        })?;
        if let (Some(at), [width, height]) = (outside, viewport.resolution()) {
            warn(&format!("the pixel {} is outside the {width}x{height} picture; --size sets its size", Tuple(&at)));
        }
        Ok(())
    }
}
