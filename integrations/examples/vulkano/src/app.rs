//! Where picking meets the engine: input goes in as it comes, and each frame gives its matrices.

use std::sync::Arc;
use std::time::Instant;

use cubes::{Frame, Orbit, Picking};
use glam::camera::rh::proj::vulkan::perspective;
use raypick::interact::Input;
use raypick::{Camera, ClipSpace, Viewport};
use winit::event::WindowEvent;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use crate::Result;
use crate::renderer::Renderer;

pub struct App {
    renderer: Renderer,
    window: Arc<Window>,
    orbit: Orbit,
    picking: Picking,
    start: Instant,
}

impl App {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let renderer = Renderer::new(window.clone())?;
        Ok(Self { renderer, window, orbit: Orbit::default(), picking: Picking::new()?, start: Instant::now() })
    }

    pub fn input(&mut self, event: &WindowEvent) {
        let time = self.start.elapsed();
        match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => match event.logical_key {
                Key::Named(NamedKey::ArrowLeft) => self.orbit.walk(-1),
                Key::Named(NamedKey::ArrowRight) => self.orbit.walk(1),
                Key::Named(NamedKey::Escape) => self.picking.pointers.push(Input::CancelAll, time),
                _ => {}
            },
            _ => _ = self.picking.pointers.push_winit(event, time),
        }
        self.window.request_redraw();
    }

    pub fn frame(&mut self) -> Result<()> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        let viewport = Viewport::new(size.width, size.height).with_scale(self.window.scale_factor());

        // Vulkan's y points down, and this projection turns the picture over to suit.
        let clip_from_view = perspective(45_f32.to_radians(), viewport.aspect() as f32, 0.1, 100.0);
        let view_from_world = self.orbit.view_from_world();
        let camera = Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::VULKAN, viewport)?;

        self.picking.update(&camera, |text| println!("{text}"))?;
        self.renderer.draw(size.into(), clip_from_view * view_from_world, Frame::of(&self.picking))
    }
}
