//! The points, segments and triangles of drawings, as the GPU reads them.

use raypick::Vec3;
use raypick::draw::Color;

use super::{Behind, Overlay, View};
use crate::math::dvec3;

const POINT_WIDTH: f32 = 9.0;

/// `Mark` in `overlay.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Mark {
    corners: [[f32; 3]; 3],
    color: [u8; 4],
    width: f32,
    when_hidden: f32,
    /// One less than its number of distinct corners.
    kind: u32,
}

impl Mark {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4, 4 => Float32, 5 => Float32, 6 => Uint32
        ],
    };

    /// The marks of some overlays, in the order that they are drawn.
    pub fn all(overlays: &[Overlay<'_>], view: &View) -> Vec<Self> {
        let mut marks = Vec::new();
        for overlay in overlays {
            let when_hidden = match overlay.behind {
                Behind::Hidden => 0.0,
                Behind::Faint => 0.35,
                Behind::Shown => 1.0,
            };
            let mut add = |corners: &[Vec3], Color(color), width| {
                let last = corners.len() - 1;
                let corners = [0, 1, 2].map(|index| (dvec3(corners[index.min(last)]) - view.origin).as_vec3());
                if corners.iter().all(|corner| corner.is_finite()) {
                    marks.push(Self { corners: corners.map(Into::into), color, width, when_hidden, kind: last as u32 });
                }
            };
            let drawing = overlay.drawing;
            drawing.triangles.iter().for_each(|triangle| add(&triangle.corners, triangle.color, 0.0));
            drawing.segments.iter().for_each(|segment| add(&segment.ends, segment.color, overlay.line_width));
            drawing.points.iter().for_each(|point| add(&[point.position], point.color, POINT_WIDTH));
        }
        marks
    }
}
