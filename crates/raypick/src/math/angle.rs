//! Angles that carry their unit.

/// An angle. It is made from a named unit, so degrees cannot pass for radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Angle {
    radians: f64,
}

impl Angle {
    /// An angle in degrees.
    pub const fn degrees(degrees: f64) -> Self {
        Self { radians: degrees.to_radians() }
    }

    /// An angle in radians.
    pub const fn radians(radians: f64) -> Self {
        Self { radians }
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
