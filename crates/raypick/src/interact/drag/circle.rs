//! Turning around an axis.

use std::f64::consts::TAU;

use super::flat::EDGE_ON;
use super::grip::{Grip, line_of_sight};
use super::steps::snap;
use crate::camera::Camera;
use crate::interact::Aim;
use crate::math::{Ray, Vec3};

/// If the sine of its angle to the line of sight is less than this, a circle is too thin on screen to steer around.
const TOO_THIN: f64 = 0.25;
/// A circle smaller than this many logical pixels rolls as if it were this large.
const LEAST_RADIUS: f64 = 40.0;

/// The circle that a drag's anchor goes round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub center: Vec3,
    /// Of unit length.
    pub axis: Vec3,
    steering: Steering,
}

#[derive(Clone, Copy, Debug)]
enum Steering {
    /// The pointer goes round the axis, starting from this spoke.
    Round(Vec3),
    /// The pointer goes straight, and rolls the circle by this many radians for each pixel right and down.
    Rolling([f64; 2]),
}

impl Circle {
    pub fn new(camera: &Camera, anchor: Vec3, pivot: Vec3, axis: Vec3) -> Self {
        let center = pivot + axis * axis.dot(anchor - pivot);
        let (spoke, sight, pixel_size) = (anchor - center, line_of_sight(camera, anchor), camera.pixel_size_at(anchor));
        let radius = spoke.length() / pixel_size;
        if axis.dot(sight).abs() >= TOO_THIN && radius >= 1.0 {
            return Self { center, axis, steering: Steering::Round(spoke) };
        }
        // The side that was grabbed goes with the pointer. Near the rim, that is taken to be the near side.
        let side = if spoke.dot(sight) > 0.5 * spoke.length() { sight } else { -sight };
        let heading = axis.cross(side).normalized().unwrap_or(camera.right()) / radius.max(LEAST_RADIUS);
        Self { center, axis, steering: Steering::Rolling([heading.dot(camera.right()), -heading.dot(camera.up())]) }
    }

    /// The angle from the start in radians, with as many whole turns as bring it nearest to `previous`.
    pub fn angle(&self, grip: &Grip, camera: &Camera, aim: Aim, previous: f64) -> Option<f64> {
        let angle = match self.steering {
            Steering::Rolling(rate) => {
                let [right, down] = grip.travel(camera, aim)?;
                right * rate[0] + down * rate[1]
            }
            Steering::Round(start) => {
                let spoke = self.spoke(&grip.ray(camera, aim)?, camera.is_orthographic() && !aim.is_ray())?;
                let angle = libm::atan2(start.cross(spoke).dot(self.axis), start.dot(spoke));
                angle + snap(previous - angle, TAU)
            }
        };
        angle.is_finite().then_some(angle)
    }

    /// The direction from the centre to where a ray meets the circle's plane. The division that would give that point is
    /// left out, so the direction goes on smoothly across the horizon. `None` once the camera has turned it edge-on.
    fn spoke(&self, ray: &Ray, is_orthographic: bool) -> Option<Vec3> {
        let to_center = self.center - ray.origin();
        let (height, rate) = (self.axis.dot(to_center), self.axis.dot(ray.direction()));
        let facing = if is_orthographic { rate } else { height / to_center.length() };
        (facing.abs() >= EDGE_ON / 2.0).then(|| (ray.direction() * height - to_center * rate) * facing.signum())
    }
}
