//! What every shader knows of the frame.

use glam::{DMat3, DVec2, DVec3, Vec4Swizzles as _};

use super::{Coloring, GpuModel, Ground, Ramp, Shot, bits, split};
use crate::math::dvec3;

/// `Frame` in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Frame {
    clip_from_relative: [[f32; 4]; 4],
    ground_from_screen: [[f32; 4]; 3],
    origin_high: [f32; 3],
    pixel: f32,
    origin_low: [f32; 3],
    scale: f32,
    section: [f32; 4],
    right: [f32; 3],
    flags: u32,
    up: [f32; 3],
    hovered: u32,
    back: [f32; 3],
    growth: f32,
    sky: [f32; 3],
    fine_lines: f32,
    ground: [f32; 4],
    height: [f32; 4],
    ramp: [[f32; 4]; Ramp::STOPS.len()],
    size: [f32; 2],
    outlines: u32,
    padding: u32,
}

impl Frame {
    pub fn new(model: &GpuModel, shot: &Shot<'_>) -> Self {
        let (view, camera, style) = (&shot.view, &shot.view.camera, shot.style);
        let [width, height] = camera.viewport().resolution();
        let [origin_high, origin_low] = split(view.origin);
        let section = shot.section.map_or([0.0; 4], |plane| {
            let constant = plane.signed_distance(view.origin.to_array());
            dvec3(plane.normal()).extend(constant).as_vec4().to_array()
        });
        let left_handed = camera.right().cross(camera.up()).dot(camera.forward()) > 0.0;
        let by_height = match (&model.coloring, model.ramp()) {
            (&Coloring::Height(up), Some(ramp)) => {
                let [at_origin, rate] = ramp.share(view.origin.dot(dvec3(up)));
                Some((dvec3(up) * rate).extend(at_origin).as_vec4().to_array())
            }
            _ => None,
        };
        let mut frame = Self {
            clip_from_relative: view.clip_from_relative.as_mat4().to_cols_array_2d(),
            origin_high,
            pixel: (2.0 / (f64::from(height) * view.clip_from_relative.row(1).xyz().length())) as f32,
            origin_low,
            scale: camera.viewport().scale() as f32,
            section,
            right: camera.right().to(),
            flags: bits([
                !camera.is_orthographic(),
                left_handed,
                style.back_face_tint,
                style.x_ray,
                style.both_faces,
                style.edges,
                style.depth_shading,
                model.has_points(),
                model.is_cloud(),
                by_height.is_some(),
                matches!(model.coloring, Coloring::Value(_)),
            ]),
            up: camera.up().to(),
            hovered: shot.hovered.map_or(0, |node| node as u32 + 1),
            back: (-camera.forward()).to(),
            growth: shot.hovered.map_or(1.0, |_| shot.growth),
            sky: shot.up.to(),
            height: by_height.unwrap_or_default(),
            ramp: Ramp::STOPS.map(|[red, green, blue]| [red, green, blue, 255].map(|level| f32::from(level) / 255.0)),
            size: [width as f32, height as f32],
            ..bytemuck::Zeroable::zeroed()
        };
        if let Some(ground) = shot.ground {
            frame.lay_ground(shot, ground);
        }
        frame
    }

    pub fn with_outlines(self) -> Self {
        Self { outlines: 1, ..self }
    }

    /// The part that the picture of the model depends on.
    pub fn of_picture(self) -> Self {
        Self { hovered: if self.growth == 1.0 { 0 } else { self.hovered }, ..self }
    }

    fn lay_ground(&mut self, shot: &Shot<'_>, ground: Ground) {
        let level = (ground.radius / 200.0).log10();
        let cell = 10f64.powf(level.floor());
        let up = dvec3(shot.up);
        let across = DVec3::X.reject_from(up).normalize_or(DVec3::Y);
        let [u, v] = [across, up.cross(across)].map(|axis| axis * cell);

        // Cells are counted from a crossing of the coarsest lines nearby, which keeps their numbers small.
        let centre = dvec3(ground.centre);
        let middle = (DVec2::new(centre.dot(u), centre.dot(v)) / (cell * cell)).rem_euclid(DVec2::splat(100.0));
        let crossing = centre - shot.view.origin - u * middle.x - v * middle.y;
        self.ground = [middle.x, middle.y, ground.radius / cell, 0.0].map(|value| value as f32);
        let [u, v, crossing] =
            [u.extend(0.0), v.extend(0.0), crossing.extend(1.0)].map(|x| (shot.view.clip_from_relative * x).xyw());
        let Some(ground_from_screen) = DMat3::from_cols(u, v, crossing).try_inverse() else { return };

        let largest = ground_from_screen.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        self.ground_from_screen =
            [0, 1, 2].map(|column| (ground_from_screen.col(column) / largest).as_vec3().extend(0.0).to_array());
        self.fine_lines = (1.0 - (level - level.floor())) as f32;
    }
}
