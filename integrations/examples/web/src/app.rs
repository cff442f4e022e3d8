//! Where picking meets the page's renderer.

use cubes::{Frame, Orbit, Picking};
use glam::camera::rh::proj::opengl::perspective;
use raypick::{Camera, ClipSpace, Result, Viewport};

use crate::page;

pub struct App {
    pub orbit: Orbit,
    pub picking: Picking,
}

impl App {
    pub fn new() -> Result<Self> {
        Ok(Self { orbit: Orbit::default(), picking: Picking::new()? })
    }

    pub fn frame(&mut self, viewport: Viewport) -> Result<()> {
        let clip_from_view = perspective(45_f32.to_radians(), viewport.aspect() as f32, 0.1, 100.0);
        let view_from_world = self.orbit.view_from_world();
        let camera = Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::OPENGL, viewport)?;

        self.picking.update(&camera, page::report)?;
        page::draw(clip_from_view * view_from_world, &Frame::of(&self.picking));
        Ok(())
    }
}
