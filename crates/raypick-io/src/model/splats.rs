//! Gaussian splats.

use std::sync::Arc;

/// What makes the points of a [`Part`](super::Part) Gaussian splats. Such a part has no indices, and no material applies.
///
/// Its positions are their centres. Its colours are what they show on average over all directions, with an alpha of 1.
/// They are in linear light like all colours here, but captures are trained to be blended in sRGB.
///
/// A splat's covariance is `Σ = R S² Rᵀ`, for its rotation `R` and its diagonal of scales `S`. A ray meets it at its *peak*:
/// the point `x` of the ray where `m² = (x - centre)ᵀ Σ⁻¹ (x - centre)` is least. Its alpha there is
/// `opacity · exp(-m² / 2)`, or zero if `m` is over [`CUTOFF`](raypick::Splats::CUTOFF), which is 3, or if the alpha would be
/// under [`LEAST_ALPHA`](raypick::Splats::LEAST_ALPHA), which is 1/255. For parallel rays, that is just the ellipse that a
/// rasteriser draws before it blurs it by a part of a pixel.
///
/// A section or a clipping plane takes a splat from a ray where it cuts the peak away. The pick is the splat at which
/// `1 - Π(1 - alpha)`, taken in the order of the peaks, reaches one half: see [`raypick::Splats`].
#[derive(Clone, Debug, Default)]
pub struct Splats {
    /// The standard deviations along each one's own axes. They are lengths, not logarithms, and one may be zero.
    pub scales: Arc<Vec<[f32; 3]>>,
    /// Quaternions that turn each one's axes into the part's: x, y, z, w. Normalise them before use.
    pub rotations: Arc<Vec<[f32; 4]>>,
    /// The alpha at each one's centre, from 0 to 1.
    pub opacities: Arc<Vec<f32>>,
    /// Whether the file also says how their colours vary with the direction of view. That is not read.
    pub has_harmonics: bool,
}

/// The spherical harmonic of degree zero: `1 / √(4π)`.
const CONSTANT_HARMONIC: f64 = 0.282_094_791_773_878_14;

impl Splats {
    /// The colour channel that a file's first coefficient stands for.
    pub(crate) fn color_from_harmonic(coefficient: f64) -> f64 {
        0.5 + CONSTANT_HARMONIC * coefficient
    }

    pub(crate) fn harmonic_from_color(channel: f64) -> f64 {
        (channel - 0.5) / CONSTANT_HARMONIC
    }
}
