//! A camera, as the GPU needs it.

use glam::{DMat4, DVec3, DVec4};
use raypick::{Aabb, Camera, ClipSpace, DepthRange, Matrix4, Pixel, Vec3, Viewport};

use crate::math::{dmat4, dvec3};

/// What a frame is seen through.
///
/// The GPU only ever gets positions relative to a point at the camera, so a model at map coordinates stays steady.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(super) camera: Camera,
    pub(super) origin: DVec3,
    /// Y is up, and depth runs from 1 at the near plane to 0 at the far one.
    pub(super) clip_from_relative: DMat4,
}

impl View {
    /// The view that draws what `camera` picks among things within `bounds`.
    ///
    /// A depth buffer needs planes that a camera may lack. Those are put where they cut nothing that could be seen.
    pub fn of(camera: &Camera, bounds: Aabb) -> Self {
        let (eye, forward) = (camera.position(), camera.forward());
        let ray = |pixel| camera.ray(pixel).expect("a viewport's own pixels are finite");
        let centre = ray(camera.viewport().center());
        let [near, far] = [*centre.range().start(), *centre.range().end()].map(|t| t * centre.direction().dot(forward));
        let bounds = if bounds.is_finite() { bounds } else { Aabb::around([eye + forward]) };
        let depth = (bounds.center() - eye).dot(forward);

        // Half the picture's width and height: at a depth of 1, or at any depth if the rays are parallel.
        let corner = ray(Pixel::Physical(camera.viewport().corner()));
        let reach = match camera.is_orthographic() {
            true => corner.origin() - eye,
            false => corner.direction() / corner.direction().dot(forward),
        };
        let row = |gradient: Vec3, constant| dvec3(gradient).extend(constant);
        let x = row(camera.right() / -reach.dot(camera.right()), 0.0);
        let y = row(camera.up() / reach.dot(camera.up()), 0.0);

        let (origin, z, w) = if camera.is_orthographic() {
            // Drawings reach beyond the model, so they get room on both sides.
            let room = 4.0 * (bounds.size().length() + reach.length());
            let start = (depth - room).min(0.5 * far).max(0.0);
            let span = far.min(depth.max(0.0) + room) - start;
            (eye + forward * start, row(forward / -span, 1.0), DVec4::W)
        } else {
            // Reversed depth in floats is as fine a million times farther as it is at the near plane.
            let near =
                if near > 0.0 { near } else { 1e-6 * (depth.abs() + bounds.size().length()).max(1e-20).min(far) };
            let share = near / (far - near);
            (eye, row(forward * -share, near * (1.0 + share)), row(forward, 0.0))
        };
        Self { camera: *camera, origin: dvec3(origin), clip_from_relative: DMat4::from_cols(x, y, z, w).transpose() }
    }

    /// The view that a graphics API with this clip space would draw from these matrices.
    pub fn from_matrices(
        view_from_world: Matrix4,
        clip_from_view: Matrix4,
        clip_space: ClipSpace,
        viewport: Viewport,
    ) -> raypick::Result<Self> {
        let camera = Camera::from_matrices(view_from_world, clip_from_view, clip_space, viewport)?;
        let view_from_world = dmat4(view_from_world);
        let view_from_relative = DMat4 { w_axis: DVec4::W, ..view_from_world };
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| (dmat4(clip_from_view) * view_from_relative).row(row));
        let y = if clip_space.y_down { -y } else { y };
        let z = if clip_space.depth == DepthRange::MinusOneToOne { (z + w) * 0.5 } else { z };
        let z = if clip_space.reversed_depth { z } else { w - z };
        let origin = view_from_world.inverse().w_axis.truncate();
        Ok(Self { camera, origin, clip_from_relative: DMat4::from_cols(x, y, z, w).transpose() })
    }

    /// The camera that picks what this view draws.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The depth that drawing a world point would store: 1 at the near plane, 0 at the far one.
    pub fn stored_depth(&self, point: Vec3) -> f64 {
        self.clip_from_relative.project_point3(dvec3(point) - self.origin).z
    }
}
