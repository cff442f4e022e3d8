//! From pixels to rays and points, and back.

use super::{Camera, Pixel};
use crate::error::{Error, Result};
use crate::math::{Cone, HalfSpace, Ray, Scalar, Vec3};

/// Where a world point appears in the window.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenPoint {
    /// The position in physical pixels.
    pub physical: [f64; 2],
    /// The position in logical pixels.
    pub logical: [f64; 2],
    /// The value that the depth buffer would hold, from 0 to 1 between the clip planes. `None` for a
    /// [`Lens`](crate::Lens) that has no [`matrix`](crate::Lens::matrix).
    pub stored_depth: Option<f64>,
    /// Whether the point is inside the viewport and between the clip planes.
    pub in_view: bool,
}

impl ScreenPoint {
    /// The position, to pick at.
    pub fn pixel(&self) -> Pixel {
        Pixel::Physical(self.physical)
    }

    /// [`physical`](Self::physical) as your type, in either precision.
    pub fn to_physical<T: From<[S; 2]>, S: Scalar>(&self) -> T {
        self.physical.map(S::from_f64).into()
    }

    /// [`logical`](Self::logical) as your type, in either precision.
    pub fn to_logical<T: From<[S; 2]>, S: Scalar>(&self) -> T {
        self.logical.map(S::from_f64).into()
    }
}

/// A camera's ray through a point, and the point's distance along it.
#[derive(Clone, Copy)]
pub(crate) struct Sightline {
    pub pixel: Pixel,
    pub ray: Ray,
    pub distance: f64,
}

impl Camera {
    /// The line on which a point is seen; `None` if it is behind a perspective eye.
    pub(crate) fn sightline(&self, point: Vec3) -> Option<Sightline> {
        self.sightline_at(self.project(point)?.pixel(), point)
    }

    /// The same, for a point that is known to appear at `pixel`.
    pub(crate) fn sightline_at(&self, pixel: Pixel, point: Vec3) -> Option<Sightline> {
        let ray = self.ray(pixel).ok()?;
        Some(Sightline { pixel, ray, distance: (point - ray.origin).dot(ray.direction) })
    }

    /// The ray through a pixel, which may lie outside the viewport; an error if the pixel is not finite.
    ///
    /// It starts at the eye, or on the near plane of an orthographic camera, and its range runs from the near plane to
    /// the far plane.
    #[doc(alias = "screen_to_ray", alias = "viewport_to_world", alias = "ScreenPointToRay", alias = "setFromCamera")]
    #[inline]
    pub fn ray(&self, pixel: Pixel) -> Result<Ray> {
        let [x, y] = self.viewport.normalized(pixel);
        let across = self.steps[0] * x + self.steps[1] * y;
        let (offset, direction) =
            if self.is_orthographic() { (across, self.ahead) } else { (Vec3::ZERO, self.ahead + across) };
        let (Some(direction), true) = (direction.normalized(), offset.is_finite()) else {
            return Err(Error::invalid("the pixel", "is not finite", pixel));
        };
        let mut range = self.rows.far.clip(offset, direction, [0.0, f64::INFINITY]);
        if !self.is_orthographic() {
            range = self.rows.near.clip(offset, direction, range);
        }
        let w = self.rows.w.gradient.dot(direction);
        let width = if self.is_orthographic() { self.pixel_size as f32 } else { 0.0 };
        let cone = Cone { width, spread: (self.pixel_size * w) as f32 };
        Ok(Ray { origin: self.position + offset, direction, start: range[0], end: range[1], cone })
    }

    /// Where a world point appears, even if it is clipped. `None` if it is behind a perspective eye, or not finite.
    #[doc(alias = "world_to_screen", alias = "world_to_viewport")]
    pub fn project<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<ScreenPoint> {
        let (relative, rows) = (Vec3::of(point) - self.position, &self.rows);
        let w = rows.w.at(relative);
        let pixel = self.viewport.pixel_at([rows.x.at(relative) / w, rows.y.at(relative) / w]);
        (w > 0.0 && relative.is_finite()).then(|| ScreenPoint {
            physical: self.viewport.physical(pixel),
            logical: self.viewport.logical(pixel),
            stored_depth: rows.stored_depth.map(|row| row.at(relative) / w),
            in_view: self.viewport.contains(pixel) && rows.near.at(relative) >= 0.0 && rows.far.at(relative) >= 0.0,
        })
    }

    /// The world point that left `stored_depth` in the depth buffer at a pixel. Stored depths run from 0 to 1 in every
    /// clip space. The cleared depth of an infinite far plane is no point, and gives an error.
    #[doc(alias = "screen_to_world", alias = "gluUnProject")]
    pub fn unproject(&self, pixel: Pixel, stored_depth: impl Into<f64>) -> Result<Vec3> {
        let (ray, depth) = (self.ray(pixel)?, stored_depth.into());
        let refuse = |problem| Error::invalid("the stored depth", problem, depth);
        let row =
            self.rows.stored_depth.ok_or_else(|| refuse("means nothing to a lens without near and far planes"))?;
        let level = row - self.rows.w * depth;
        let distance = -level.at(ray.origin - self.position) / level.gradient.dot(ray.direction);
        let reachable = distance.is_finite() && (self.is_orthographic() || distance > 0.0);
        reachable.then(|| ray.at(distance)).ok_or_else(|| refuse("belongs to no point in front of the camera"))
    }

    /// `[x, y, w]` as functions of a point relative to [`position`](Self::position), such that the point appears at
    /// the logical pixel `(x / w, y / w)`.
    pub(crate) fn logical_rows(&self) -> [HalfSpace; 3] {
        let (center, size) = (self.viewport.logical(self.viewport.center()), self.viewport.size());
        let stretch =
            |row: HalfSpace, axis: usize| row * (0.5 * size[axis] / self.viewport.scale()) + self.rows.w * center[axis];
        [stretch(self.rows.x, 0), stretch(self.rows.y, 1), self.rows.w]
    }
}
