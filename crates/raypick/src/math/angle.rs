//! Angles that carry their unit.

/// An angle. It is made from a named unit, so degrees cannot pass for radians.
///
/// ```
/// assert_eq!(raypick::Angle::degrees(180).to_radians(), std::f64::consts::PI);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Angle {
    radians: f64,
}

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self { radians: 0.0 };

    /// An angle in degrees.
    pub fn degrees(degrees: impl Into<f64>) -> Self {
        Self { radians: degrees.into().to_radians() }
    }

    /// An angle in radians.
    pub fn radians(radians: impl Into<f64>) -> Self {
        Self { radians: radians.into() }
    }

    /// This angle in degrees.
    pub const fn to_degrees(self) -> f64 {
        self.radians.to_degrees()
    }

    /// This angle in radians.
    pub const fn to_radians(self) -> f64 {
        self.radians
    }

    /// The sine and cosine, with the same bits on every platform.
    pub fn sin_cos(self) -> (f64, f64) {
        libm::sincos(self.radians)
    }
}
