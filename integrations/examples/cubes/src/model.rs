//! The cubes, as an engine would hold them.

use glam::{Mat4, Quat, Vec3, vec3};
use raypick::draw::Color;

/// A cube's corners: bits 0, 1 and 2 of the index choose the side in x, y and z.
pub const CORNERS: [[f32; 3]; 8] = [
    [-0.5, -0.5, -0.5],
    [0.5, -0.5, -0.5],
    [-0.5, 0.5, -0.5],
    [0.5, 0.5, -0.5],
    [-0.5, -0.5, 0.5],
    [0.5, -0.5, 0.5],
    [-0.5, 0.5, 0.5],
    [0.5, 0.5, 0.5],
];

/// Its triangles, counter-clockwise from outside.
#[rustfmt::skip]
pub const TRIANGLES: [[u16; 3]; 12] = [
    [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5],
    [0, 1, 5], [0, 5, 4], [2, 6, 7], [2, 7, 3],
    [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6],
];

pub struct Cube {
    pub name: &'static str,
    pub color: Color,
    center: Vec3,
    size: f32,
    turn: f32,
}

/// A cube's id is its index here. The green one hides part of the blue one.
pub const CUBES: [Cube; 3] = [
    Cube { name: "red", color: Color::RED, center: vec3(-1.9, 0.9, 0.0), size: 1.2, turn: 0.7 },
    Cube { name: "green", color: Color::GREEN, center: vec3(0.5, -0.2, 1.2), size: 1.0, turn: -0.5 },
    Cube { name: "blue", color: Color::BLUE, center: vec3(1.5, -0.1, -1.0), size: 1.7, turn: 0.4 },
];

impl Cube {
    /// Where it starts.
    pub fn world_from_local(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(Vec3::splat(self.size), Quat::from_rotation_y(self.turn), self.center)
    }
}
