//! The viewer in a window of its own.

use std::path::PathBuf;
use std::sync::Arc;

use crate::render::Gpu;
use crate::{App, Error};

/// Opens a window on these files as one scene, or on the playground if there are none. It returns when that closes.
pub fn run(files: Vec<PathBuf>) -> Result<(), Error> {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(Gpu::descriptor);
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([640.0, 400.0]),
        system_font_fallback: false,
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = setup.into();
    let start: eframe::AppCreator<'_> = Box::new(|creation| {
        let state = creation.wgpu_render_state.as_ref().ok_or("the window has no device")?;
        let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone() };
        Ok(Box::new(App::new(&creation.egui_ctx, gpu, state.renderer.clone(), files)?))
    });
    eframe::run_native("raypick", options, start).map_err(|error| match error {
        eframe::Error::Wgpu(_) => Error::NoGpu("no adapter can draw to this display".to_owned()),
        eframe::Error::AppCreation(error) => {
            error.downcast().map_or_else(|error| Error::Gpu(error.to_string()), |error| *error)
        }
        // Winit starts its message with the place in its own source.
        error => Error::NoDisplay(error.to_string().rsplit(": ").next().unwrap_or_default().to_owned()),
    })
}

impl eframe::App for App {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        Self::logic(self, context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        Self::ui(self, ui);
    }
}
