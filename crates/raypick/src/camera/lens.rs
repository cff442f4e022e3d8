//! Projections described by their parameters, for callers who have no matrix.

use std::f64::consts::PI;

use super::{ClipSpace, DepthRange};
use crate::error::{Result, require, require_positive};
use crate::math::{Angle, HalfSpace, Matrix4, Vec3};

/// A right-handed projection that looks down -z. By default it sees everything in front of the eye.
///
/// ```
/// # use raypick::{Angle, ClipSpace, Lens};
/// let lens = Lens::perspective(Angle::degrees(60.0)).with_near(0.1);
/// let clip_from_view = lens.matrix(16.0 / 9.0, ClipSpace::WEBGPU.reversed())?; // for your renderer
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    opening: Opening,
    near: f64,
    far: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Opening {
    VerticalFov(Angle),
    Height(f64),
}

impl Lens {
    /// A perspective lens with this field of view from top to bottom.
    pub fn perspective(vertical_fov: Angle) -> Self {
        Self { opening: Opening::VerticalFov(vertical_fov), near: 0.0, far: f64::INFINITY }
    }

    /// An orthographic lens that shows `height` world units from top to bottom.
    pub fn orthographic(height: impl Into<f64>) -> Self {
        Self { opening: Opening::Height(height.into()), near: 0.0, far: f64::INFINITY }
    }

    /// Sets the near plane's depth along the view direction. It may be negative in an orthographic lens.
    #[must_use]
    pub fn with_near(self, near: impl Into<f64>) -> Self {
        Self { near: near.into(), ..self }
    }

    /// Sets the far plane's depth along the view direction. It may be infinite.
    #[must_use]
    pub fn with_far(self, far: impl Into<f64>) -> Self {
        Self { far: far.into(), ..self }
    }

    /// The `clip_from_view` matrix to draw with. A depth buffer needs a near plane in front of the eye in a
    /// perspective lens, and a finite far plane in an orthographic one.
    pub fn matrix(&self, aspect: impl Into<f64>, clip_space: ClipSpace) -> Result<Matrix4> {
        let [x, y, w] = self.screen_rows(aspect.into())?;
        match self.opening {
            Opening::VerticalFov(_) => {
                let problem = "must be in front of the eye to make a perspective matrix, so call `with_near`";
                require(self.near > 0.0, "the lens's near plane", problem, self.near)?;
            }
            Opening::Height(_) => {
                let problem = "must be finite to make an orthographic matrix, so call `with_far`";
                require((self.far - self.near).is_finite(), "the lens's far plane", problem, self.far)?;
            }
        }
        // Each is written out, since `w - stored` would lose a distant far plane to cancellation.
        let ([near, far], span) = (self.depth_planes(), self.far - self.near);
        let stored = match (self.opening, clip_space.reversed_depth) {
            (Opening::Height(_), false) => near * span.recip(),
            (Opening::Height(_), true) => far * span.recip(),
            (Opening::VerticalFov(_), false) => near * (1.0 + self.near / span),
            (Opening::VerticalFov(_), true) if span.is_finite() => far * (self.near / span),
            (Opening::VerticalFov(_), true) => far * self.near,
        };
        let z = if clip_space.depth == DepthRange::ZeroToOne { stored } else { stored * 2.0 - w };
        let y = if clip_space.y_down { y } else { y * -1.0 };
        Ok(Matrix4::from_rows([x, y, z, w].map(|HalfSpace { gradient: g, constant }| [g.x, g.y, g.z, constant])))
    }

    /// The x, y (down) and w rows, in view space.
    pub(super) fn screen_rows(&self, aspect: f64) -> Result<[HalfSpace; 3]> {
        require_positive(aspect, "the camera's aspect ratio")?;
        require(self.near.is_finite(), "the camera's near plane", "is not finite", self.near)?;
        require(self.far > self.near, "the camera's far plane", "is not beyond its near plane", self.far)?;
        let through_eye = |gradient| HalfSpace { gradient, constant: 0.0 };
        let (zoom, w) = match self.opening {
            Opening::VerticalFov(fov) => {
                let fits = fov.to_radians() > 0.0 && fov.to_radians() < PI;
                require(fits, "the camera's field of view", "is not between 0 and 180 degrees", fov.to_degrees())?;
                require(self.near >= 0.0, "the camera's near plane", "is behind the eye", self.near)?;
                // The cotangent of half the angle, in a form that is exactly 1 at 90 degrees.
                let (sin, cos) = fov.sin_cos();
                ((1.0 + cos) / sin, through_eye(-Vec3::Z))
            }
            Opening::Height(height) => {
                require_positive(height, "the camera's orthographic height")?;
                (2.0 / height, HalfSpace { gradient: Vec3::ZERO, constant: 1.0 })
            }
        };
        Ok([through_eye(Vec3::X * (zoom / aspect)), through_eye(Vec3::Y * -zoom), w])
    }

    /// The half-spaces beyond the near plane and before the far plane, in view space.
    pub(super) fn depth_planes(&self) -> [HalfSpace; 2] {
        let far = if self.far.is_finite() {
            HalfSpace { gradient: Vec3::Z, constant: self.far }
        } else {
            HalfSpace { gradient: Vec3::ZERO, constant: 1.0 }
        };
        [HalfSpace { gradient: -Vec3::Z, constant: -self.near }, far]
    }
}
