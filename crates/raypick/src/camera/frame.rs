//! Where a camera is, which way it faces, and how large things look.

use super::Camera;
use crate::math::{Scalar, Vec3};

impl Camera {
    /// The eye; for an orthographic camera, the middle of its near plane.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The unit normal of the picture's plane, pointing into the scene.
    pub fn forward(&self) -> Vec3 {
        let toward = if self.is_orthographic() { self.ahead } else { self.rows.w.gradient };
        toward.normalized().unwrap_or(-Vec3::Z)
    }

    /// The unit direction that points right on screen.
    pub fn right(&self) -> Vec3 {
        self.flat_step(0).normalized().unwrap_or(Vec3::X)
    }

    /// The unit direction that points up on screen.
    pub fn up(&self) -> Vec3 {
        (-self.flat_step(1)).normalized().unwrap_or(Vec3::Y)
    }

    /// How many world units one logical pixel spans, from top to bottom, at a point's depth. It is negative behind a
    /// perspective eye.
    pub fn pixel_size_at<S: Scalar>(&self, point: impl Into<[S; 3]>) -> f64 {
        let depth = if self.is_orthographic() { 1.0 } else { self.rows.w.at(Vec3::of(point) - self.position) };
        depth * self.pixel_size
    }

    /// The corners of the visible volume, cut off at `max_depth` along the view direction. Bits 0, 1 and 2 of the index
    /// choose right, bottom and far.
    pub fn frustum_corners(&self, max_depth: impl Into<f64>) -> [Vec3; 8] {
        let max_depth = max_depth.into();
        std::array::from_fn(|index| {
            let side = |bit: usize| if index & bit == 0 { -1.0 } else { 1.0 };
            let Ok(ray) = self.ray(self.viewport.pixel_at([side(1), side(2)])) else {
                return self.position;
            };
            let distance = if index & 4 == 0 { ray.start } else { ray.end };
            ray.at(distance.min(max_depth / ray.direction.dot(self.forward())))
        })
    }

    /// A step across the picture, without the slope that an oblique orthographic near plane gives it.
    pub(super) fn flat_step(&self, axis: usize) -> Vec3 {
        let forward = self.forward();
        self.steps[axis] - forward * self.steps[axis].dot(forward)
    }
}
