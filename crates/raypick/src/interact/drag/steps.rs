//! Step snapping.

use crate::math::{Angle, Vec3};

/// The steps that a drag goes in, counted from where it started. Zero, the default, means smoothly.
///
/// With `on_grid` set on a drag or the gizmo, distances are counted from the world's origin instead.
///
/// ```
/// use raypick::{Angle, interact::Steps};
///
/// let coarse = Steps::NONE.with_distance(0.5).with_angle(Angle::degrees(15)).with_factor(0.1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steps {
    /// For moves, in world units.
    pub distance: f64,
    /// For turns.
    pub angle: Angle,
    /// For scaling: 0.1 gives the factors 0.9, 1, 1.1 and so on.
    pub factor: f64,
}

impl Steps {
    /// No snapping.
    pub const NONE: Self = Self { distance: 0.0, angle: Angle::ZERO, factor: 0.0 };

    /// Sets [`distance`](Self::distance).
    #[must_use]
    pub fn with_distance(self, distance: impl Into<f64>) -> Self {
        Self { distance: distance.into(), ..self }
    }

    /// Sets [`angle`](Self::angle).
    #[must_use]
    pub fn with_angle(self, angle: Angle) -> Self {
        Self { angle, ..self }
    }

    /// Sets [`factor`](Self::factor).
    #[must_use]
    pub fn with_factor(self, factor: impl Into<f64>) -> Self {
        Self { factor: factor.into(), ..self }
    }
}

/// The multiple of `step` nearest to `value`; `value` itself if the step is zero or not finite.
pub(crate) fn snap(value: f64, step: f64) -> f64 {
    // Adding zero turns -0 into 0.
    let snapped = (value / step).round() * step + 0.0;
    if snapped.is_finite() { snapped } else { value }
}

/// The offset nearest to `offset` that takes `start` to a point of the world's grid.
pub(super) fn onto_grid(start: Vec3, offset: Vec3, step: f64) -> Vec3 {
    (start + offset).map(|coordinate| snap(coordinate, step)) - start
}
