//! Where the eye is.

use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Quat, Vec3, vec3};

/// An eye on a circle around the cubes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orbit {
    radians: f32,
}

impl Orbit {
    /// Walks round the circle, to the right for positive steps.
    pub fn walk(&mut self, steps: i8) {
        self.radians += f32::from(steps) * 10_f32.to_radians();
    }

    /// The view matrix.
    pub fn view_from_world(self) -> Mat4 {
        look_at_mat4(Quat::from_rotation_y(self.radians) * vec3(0.0, 3.0, 6.0), Vec3::ZERO, Vec3::Y)
    }
}
