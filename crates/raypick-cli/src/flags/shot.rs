//! A view of the model, as the flags and the file describe it.

use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};

use crate::failure::{Failure, Result};

/// How much larger than the model a framing picture is.
const MARGIN: f64 = 1.1;

#[derive(Clone, Copy)]
pub struct Shot {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub opening: Opening,
    /// Only if a flag or the file's camera sets it, as with `far`.
    pub near: Option<f64>,
    pub far: Option<f64>,
    pub viewport: Viewport,
}

#[derive(Clone, Copy)]
pub enum Opening {
    Fov(Angle),
    /// Of an orthographic view.
    Height(f64),
}

impl Shot {
    pub fn camera(&self) -> Result<Camera> {
        self.try_camera().map_err(|error| match error {
            raypick::Error::Invalid { what: "the camera's up", .. } => {
                let along_z = (self.target - self.eye).normalized().is_some_and(|sight| sight.z.abs() > 0.5);
                let other = if along_z { "0,1,0" } else { "0,0,-1" };
                Failure::usage(format!("{error}; give another with --up, such as {other}"))
            }
            _ => Failure::usage(error),
        })
    }

    pub(super) fn try_camera(&self) -> raypick::Result<Camera> {
        let lens = match self.opening {
            Opening::Fov(angle) => Lens::perspective(angle),
            Opening::Height(height) => Lens::orthographic(height),
        };
        let lens = lens.with_near(self.near.unwrap_or(0.0)).with_far(self.far.unwrap_or(f64::INFINITY));
        Camera::look_at(self.eye, self.target, self.up, lens, self.viewport)
    }

    /// The view of all of `bounds` from the front, a little to the right and above, so that flat things show too.
    pub(super) fn framing(self, bounds: Aabb, target: Option<Vec3>) -> Self {
        let bounds = if bounds.is_finite() { bounds } else { Aabb::around([Vec3::ZERO]) };
        let target = target.unwrap_or(bounds.center());
        let top = self.up.normalized().unwrap_or(Vec3::Y);
        let front = Vec3::X.cross(top).normalized().unwrap_or(Vec3::Z);
        let unit = |vector: Vec3| vector / vector.length();
        let back = unit(front + top.cross(front) * 0.5 + top * 0.4);
        let right = unit(top.cross(back));

        let needed = bounds.corners().map(|corner| {
            let offset = corner - target;
            let reach = (offset.dot(right).abs() / self.viewport.aspect()).max(offset.dot(back.cross(right)).abs());
            match self.opening {
                Opening::Fov(angle) => {
                    let (sin, cos) = Angle::radians(angle.to_radians() / 2.0).sin_cos();
                    MARGIN * reach * cos / sin + offset.dot(back).max(0.0)
                }
                Opening::Height(_) => 2.0 * offset.length(),
            }
        });
        let distance = Some(needed.into_iter().fold(0.0, f64::max)).filter(|&distance| distance > 0.0);
        Self { eye: target + back * distance.unwrap_or(1.0), target, ..self }
    }
}
