//! Vertex colours in linear light.

use super::linear_from_srgb;

/// Turns colours into linear light, by a table since scans have many millions.
pub(crate) struct Linear {
    table: [f32; 256],
    white: f64,
}

impl Linear {
    /// For channels that run from zero to `white`.
    pub(crate) fn new(white: f64) -> Self {
        Self { table: std::array::from_fn(|level| linear_from_srgb(level as f64 / 255.0)), white }
    }

    #[inline]
    pub(crate) fn color(&self, channels: [f64; 3]) -> [f32; 4] {
        let [red, green, blue] = channels.map(|x| self.table[usize::from((x * (255.0 / self.white) + 0.5) as u8)]);
        [red, green, blue, 1.0]
    }
}
