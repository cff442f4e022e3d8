//! The grab offset.

use crate::camera::{Camera, Pixel};
use crate::error::{Error, Result, require};
use crate::math::{Ray, Vec3};

/// A world point that a pointer carries. It keeps its place on screen beside the pointer, so nothing jumps at the start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub anchor: Vec3,
    /// Where the pointer started, in logical pixels.
    pressed: [f64; 2],
    /// Where the anchor appeared then.
    appeared: [f64; 2],
}

impl Grip {
    pub fn new(camera: &Camera, pixel: Pixel, anchor: Vec3) -> Result<Self> {
        let (anchor, pressed) = (anchor.finite("the drag's anchor")?, camera.viewport().logical(pixel));
        require(pressed.iter().all(|coordinate| coordinate.is_finite()), "the drag's pixel", "is not finite", pixel)?;
        let behind = || Error::invalid("the drag's anchor", "is behind the eye", anchor);
        Ok(Self { anchor, pressed, appeared: camera.project(anchor).ok_or_else(behind)?.logical })
    }

    /// How far the pointer has come, in logical pixels.
    pub fn travel(&self, camera: &Camera, pixel: Pixel) -> [f64; 2] {
        let [x, y] = camera.viewport().logical(pixel);
        [x - self.pressed[0], y - self.pressed[1]]
    }

    /// Where the anchor should appear now, in logical pixels.
    pub fn aim(&self, camera: &Camera, pixel: Pixel) -> [f64; 2] {
        let [x, y] = self.travel(camera, pixel);
        [self.appeared[0] + x, self.appeared[1] + y]
    }

    /// The ray that the anchor should lie on now.
    pub fn ray(&self, camera: &Camera, pixel: Pixel) -> Option<Ray> {
        camera.ray(Pixel::Logical(self.aim(camera, pixel))).ok()
    }
}

/// The unit direction in which the camera looks at a point.
pub(crate) fn line_of_sight(camera: &Camera, point: Vec3) -> Vec3 {
    let ray = camera.project(point).and_then(|seen| camera.ray(seen.pixel()).ok());
    ray.map_or(camera.forward(), |ray| ray.direction())
}
