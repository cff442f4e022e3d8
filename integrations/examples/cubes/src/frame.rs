//! What to draw, as two lists of vertices.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, vec3};
use raypick::draw::Color;

use crate::Picking;
use crate::model::{CORNERS, CUBES, TRIANGLES};

/// The colour behind the cubes, in sRGB.
pub const BACKGROUND: [f32; 4] = [0.11, 0.11, 0.13, 1.0];

/// A corner of a triangle, or an end of a line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In world space.
    pub position: [f32; 3],
    /// In sRGB already, so draw to a target that does not convert.
    pub color: [f32; 3],
}

/// One frame's drawing.
#[derive(Debug, Default)]
pub struct Frame {
    /// The cubes, three vertices to a triangle.
    pub triangles: Vec<Vertex>,
    /// The frozen pick, two vertices to a line. Draw it last, with no depth test.
    pub lines: Vec<Vertex>,
}

impl Frame {
    /// The cubes where they are now, paler if hovered, and the frozen pick.
    pub fn of(picking: &Picking) -> Self {
        let mut frame = Self::default();
        for (handle, object) in picking.scene.iter() {
            let Some(world_from_local) = picking.scene.transform(handle) else { continue };
            let hovered = picking.hovered.values().any(|target| target.object() == Some(handle));
            let color = rgb(CUBES[object.id as usize].color).lerp(Vec3::ONE, if hovered { 0.4 } else { 0.0 });
            frame.add_cube(world_from_local.to(), color);
        }
        for segment in &picking.frozen.segments {
            frame.lines.extend(segment.ends.map(|end| Vertex { position: end.to(), color: rgb(segment.color).into() }));
        }
        frame
    }

    fn add_cube(&mut self, world_from_local: Mat4, color: Vec3) {
        let toward_light = vec3(0.4, 0.8, 0.45);
        for triangle in TRIANGLES {
            let [a, b, c] = triangle.map(|index| world_from_local.transform_point3(CORNERS[usize::from(index)].into()));
            let light = 0.7 + 0.3 * (b - a).cross(c - a).normalize().dot(toward_light);
            let color = (color * light).into();
            self.triangles.extend([a, b, c].map(|corner| Vertex { position: corner.into(), color }));
        }
    }
}

fn rgb(color: Color) -> Vec3 {
    Vec3::from_slice(&color.to_f32())
}
