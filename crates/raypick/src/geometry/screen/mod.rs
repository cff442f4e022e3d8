//! Lines, points and sprites: geometry whose size is set on screen, so that only a camera can pick it.

mod lines;
mod points;
mod sprites;

pub use self::lines::{Lines, SegmentHit};
pub use self::points::{PointHit, Points};
pub use self::sprites::{SpriteHit, SpriteSize, Sprites};
use crate::error::{Result, require};

fn require_size(size: f64, what: &'static str) -> Result<()> {
    require(size >= 0.0 && size.is_finite(), what, "is negative or not finite", size)
}
