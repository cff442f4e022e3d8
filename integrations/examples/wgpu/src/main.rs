//! Hover and drag cubes that wgpu draws. A right click freezes a pick, and the arrow keys walk round it.
//!
//! `app.rs` is where picking meets the engine. This file and `renderer/` are ordinary set-up.

mod app;
mod renderer;

use std::sync::Arc;

use app::App;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let mut program = Program { app: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut program)?;
    program.outcome
}

struct Program {
    app: Option<App>,
    outcome: Result<()>,
}

impl Program {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_title("raypick with wgpu");
        let window = event_loop.create_window(attributes.with_inner_size(LogicalSize::new(800, 500)))?;
        self.app = Some(App::new(Arc::new(window))?);
        Ok(())
    }

    fn exit(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        (self.app, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.open(event_loop) {
            self.exit(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        match event {
            WindowEvent::CloseRequested => self.exit(event_loop, Ok(())),
            WindowEvent::RedrawRequested => {
                if let Err(error) = app.frame() {
                    self.exit(event_loop, Err(error));
                }
            }
            _ => app.input(&event),
        }
    }
}
