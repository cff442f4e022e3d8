//! Where a pointer points: at a pixel, or along a ray.

use crate::camera::{Camera, Pixel};
use crate::math::{Ray, Vec3};
use crate::tolerance::HORIZON;

/// Where a pointer points. Drags and the gizmo take one, or a bare [`Pixel`] or [`Ray`], so code that passes them
/// [`Grab::aim`](super::Grab::aim) and [`Event::aim`](super::Event::aim) serves every kind of pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// At a position in the window, as a mouse, a pen or a finger does.
    Pixel(Pixel),
    /// Along a ray in the world, as a VR controller or a crosshair does. What is behind its origin does not count.
    Ray(Ray),
}

impl From<Pixel> for Aim {
    fn from(pixel: Pixel) -> Self {
        Self::Pixel(pixel)
    }
}

impl From<Ray> for Aim {
    fn from(ray: Ray) -> Self {
        Self::Ray(ray)
    }
}

impl Aim {
    pub(super) fn is_ray(self) -> bool {
        matches!(self, Self::Ray(_))
    }

    /// A camera that it looks through, and its pixel there.
    pub(super) fn view(self, camera: &Camera) -> (Camera, Pixel) {
        match self {
            Self::Pixel(pixel) => (*camera, pixel),
            Self::Ray(ray) => {
                let along = camera.along(&ray);
                (along, along.viewport().center())
            }
        }
    }

    /// A camera that sees a point from where this pointer is. A ray is turned toward the point.
    pub(super) fn view_of(self, point: Vec3, camera: &Camera) -> Camera {
        let Self::Ray(ray) = self else { return *camera };
        camera.along(&Ray { direction: (point - ray.origin).normalized().unwrap_or(ray.direction), ..ray })
    }

    /// Whether it points into a camera's picture. A ray belongs to no picture, and so to all of them.
    pub(super) fn is_in(self, camera: &Camera) -> bool {
        match self {
            Self::Pixel(pixel) => camera.viewport().contains(pixel),
            Self::Ray(_) => true,
        }
    }

    /// Where a camera shows it. A ray is shown by its tip: as far along as `touched`, or else at its end.
    pub(super) fn pixel(self, touched: Option<Vec3>, camera: &Camera) -> Pixel {
        match self {
            Self::Pixel(pixel) => pixel,
            Self::Ray(ray) => {
                let tip = ray.at(length_to(&ray, touched).min(HORIZON));
                camera.project(tip).map_or(camera.viewport().pixel_at([-3.0; 2]), |seen| seen.pixel())
            }
        }
    }
}

/// How far a ray goes: to the point that it touches, or else to the end of its range.
pub(super) fn length_to(ray: &Ray, touched: Option<Vec3>) -> f64 {
    touched.map_or(ray.end, |point| point.distance(ray.origin))
}
