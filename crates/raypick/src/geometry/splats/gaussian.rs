//! One splat, in `f64`: how far it reaches, and where a line meets it.

use super::Splats;
use crate::math::Vec3;

pub(super) struct Gaussian {
    /// Its own axes, of unit length.
    axes: [Vec3; 3],
    /// The square of its scale along each.
    variances: Vec3,
    opacity: f64,
}

/// The point of a line where a splat is densest.
pub(super) struct Peak {
    /// In lengths of the line's direction.
    pub distance: f64,
    pub alpha: f64,
    /// Of the plane in which all parallel lines have their peaks, against their direction. On a flat splat that is its own
    /// plane, and on a round one it faces the viewer.
    pub normal: Vec3,
}

impl Gaussian {
    #[inline]
    pub fn new(scales: [f32; 3], rotation: [f32; 4], opacity: f32) -> Self {
        let (scales, [x, y, z, w]) = (Vec3::of(scales), rotation.map(f64::from));
        let gain = 2.0 / (x * x + y * y + z * z + w * w);
        let axes = if gain.is_normal() {
            [
                Vec3::X + Vec3::new(-y * y - z * z, x * y + w * z, x * z - w * y) * gain,
                Vec3::Y + Vec3::new(x * y - w * z, -x * x - z * z, y * z + w * x) * gain,
                Vec3::Z + Vec3::new(x * z + w * y, y * z - w * x, -x * x - y * y) * gain,
            ]
        } else {
            [Vec3::X, Vec3::Y, Vec3::Z]
        };
        Self { axes, variances: times(scales, scales), opacity: opacity.into() }
    }

    /// How far from its centre it is drawn, on each axis. A faint one fades out before the cut-off.
    #[inline]
    pub fn extent(&self) -> Vec3 {
        let fades_at = 2.0 * f64::from(libm::logf((self.opacity / Splats::LEAST_ALPHA) as f32));
        // What is added covers the rounding of the logarithm.
        let squared = (fades_at + 1e-5).min(Splats::CUTOFF * Splats::CUTOFF);
        let ([a, b, c], Vec3 { x, y, z }) = (self.axes, self.variances);
        ((times(a, a) * x + times(b, b) * y + times(c, c) * z) * squared).map(f64::sqrt)
    }

    /// The peak on the line through `offset` from its centre, if it is drawn there.
    ///
    /// The inverse of the covariance is replaced by its adjugate, so no scale is divided by and one may be zero.
    #[inline]
    pub fn peak(&self, offset: Vec3, direction: Vec3) -> Option<Peak> {
        let ([a, b, c], Vec3 { x, y, z }) = (self.axes, self.variances);
        let in_own_axes = |vector: Vec3| Vec3::new(a.dot(vector), b.dot(vector), c.dot(vector));
        let (offset, direction) = (in_own_axes(offset), in_own_axes(direction));
        let gradient = times(Vec3::new(y * z, z * x, x * y), direction);
        let (moment, steepness) = (offset.cross(direction), gradient.dot(direction));
        // The square of the Mahalanobis distance. It is not a number where a flat splat is seen edge on.
        let squared = self.variances.dot(times(moment, moment)) / steepness;
        let alpha = (squared <= Splats::CUTOFF * Splats::CUTOFF).then(|| self.opacity * libm::exp(-0.5 * squared))?;
        (alpha >= Splats::LEAST_ALPHA).then(|| {
            let normal = gradient * -steepness.recip();
            Peak {
                distance: -gradient.dot(offset) / steepness,
                alpha,
                normal: a * normal.x + b * normal.y + c * normal.z,
            }
        })
    }
}

/// Axis by axis.
#[inline]
fn times(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z)
}
