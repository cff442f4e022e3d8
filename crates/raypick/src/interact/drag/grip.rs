//! The grab offset.

use crate::camera::{Camera, Pixel};
use crate::error::{Error, Result, require};
use crate::interact::Aim;
use crate::math::{Ray, Vec3};

/// A world point that a pointer carries. It keeps its place beside the pointer, so nothing jumps at the start: so many
/// pixels from a pixel, or at the same angle from a ray.
///
/// A grip that was taken by a pixel does not follow a ray, nor the other way round. Its methods then give `None`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub anchor: Vec3,
    /// The camera and the pointer at the start.
    camera: Camera,
    pressed: Aim,
}

impl Grip {
    pub fn new(camera: &Camera, pressed: Aim, anchor: Vec3) -> Result<Self> {
        let anchor = anchor.finite("the drag's anchor")?;
        if let Aim::Pixel(pixel) = pressed {
            let is_finite = camera.viewport().logical(pixel).iter().all(|coordinate| coordinate.is_finite());
            require(is_finite, "the drag's pixel", "is not finite", pixel)?;
            camera.project(anchor).ok_or_else(|| Error::invalid("the drag's anchor", "is behind the eye", anchor))?;
        }
        Ok(Self { anchor, camera: *camera, pressed })
    }

    /// Whether the camera and the pointer are just as they were at the start.
    pub fn is_at_start(&self, camera: &Camera, aim: Aim) -> bool {
        (&self.camera, self.pressed) == (camera, aim)
    }

    /// The anchor as the pointer saw it at the start. That decides which tracks are edge-on or end-on.
    pub fn first_view(&self) -> Camera {
        self.pressed.view_of(self.anchor, &self.camera)
    }

    /// The ray that the anchor should lie on now.
    pub fn ray(&self, camera: &Camera, aim: Aim) -> Option<Ray> {
        let (Aim::Ray(pressed), Aim::Ray(ray)) = (self.pressed, aim) else {
            return camera.ray(Pixel::Logical(self.place_on_screen(camera, aim)?)).ok();
        };
        let toward = (self.anchor - pressed.origin).normalized().unwrap_or(pressed.direction);
        let [x, y, z] = axes_of(&self.camera.along(&pressed)).map(|axis| axis.dot(toward));
        let [right, up, forward] = axes_of(&camera.along(&ray));
        Some(Ray { direction: (right * x + up * y + forward * z).normalized()?, start: ray.start.max(0.0), ..ray })
    }

    /// Where a ray has taken the anchor, if it holds it at a fixed distance.
    pub fn at_arms_length(&self, camera: &Camera, aim: Aim) -> Option<Vec3> {
        let Aim::Ray(pressed) = self.pressed else { return None };
        Some(self.ray(camera, aim)?.at(self.anchor.distance(pressed.origin)))
    }

    /// How far the origin of a ray has moved. A pixel has none.
    pub fn push(&self, aim: Aim) -> Vec3 {
        match (self.pressed, aim) {
            (Aim::Ray(pressed), Aim::Ray(ray)) => ray.origin - pressed.origin,
            _ => Vec3::ZERO,
        }
    }

    /// How far right and down the pointer has come, in logical pixels of the [`first_view`](Self::first_view).
    pub fn travel(&self, camera: &Camera, aim: Aim) -> Option<[f64; 2]> {
        if !aim.is_ray() {
            return self.travel_on_screen(camera, aim);
        }
        // A ray may swing out of any picture, so its travel is counted in angles.
        let view = self.first_view();
        let offset = self.at_arms_length(camera, aim)? - view.position;
        let [right, up, forward] = axes_of(&view).map(|axis| axis.dot(offset));
        let angles = [libm::atan2(right, forward), -libm::atan2(up, libm::hypot(right, forward))];
        Some(angles.map(|angle| angle / view.pixel_angle()))
    }

    /// Where a pointer that has a pixel should show the anchor now, in logical pixels.
    pub fn place_on_screen(&self, camera: &Camera, aim: Aim) -> Option<[f64; 2]> {
        let [x, y] = self.travel_on_screen(camera, aim)?;
        let appeared = self.camera.project(self.anchor)?.logical;
        Some([appeared[0] + x, appeared[1] + y])
    }

    fn travel_on_screen(&self, camera: &Camera, aim: Aim) -> Option<[f64; 2]> {
        let (Aim::Pixel(pressed), Aim::Pixel(pixel)) = (self.pressed, aim) else { return None };
        let (from, to) = (self.camera.viewport().logical(pressed), camera.viewport().logical(pixel));
        Some([to[0] - from[0], to[1] - from[1]])
    }
}

fn axes_of(camera: &Camera) -> [Vec3; 3] {
    [camera.right(), camera.up(), camera.forward()]
}

/// The unit direction in which the camera looks at a point.
pub(crate) fn line_of_sight(camera: &Camera, point: Vec3) -> Vec3 {
    camera.sightline(point).map_or(camera.forward(), |line| line.ray.direction())
}
