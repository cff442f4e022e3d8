//! The viewer in a window of its own.

use std::io::Write as _;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, OnceLock};

use egui::{Vec2, ViewportCommand};

use crate::render::Gpu;
use crate::{App, Error, Settings};

/// Opens a window on these files as one scene, or on the playground if there are none. It returns when that closes.
pub fn run(files: Vec<PathBuf>) -> Result<(), Error> {
    run_with(files, Settings::default())
}

/// [`run`], with other settings.
pub fn run_with(files: Vec<PathBuf>, settings: Settings) -> Result<(), Error> {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(Gpu::descriptor);
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]).with_min_inner_size([640.0, 400.0]),
        system_font_fallback: false,
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = setup.into();
    let ending = OnceLock::new();
    let start: eframe::AppCreator<'_> = Box::new(|creation| {
        let state = creation.wgpu_render_state.as_ref().ok_or("the window has no device")?;
        let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone() };
        let app = App::with_settings(&creation.egui_ctx, gpu.clone(), state.renderer.clone(), files, settings)?;
        Ok(Box::new(Window::new(app, &gpu, &ending)))
    });
    eframe::run_native("raypick", options, start).map_err(|error| match error {
        eframe::Error::Wgpu(_) => Error::NoGpu("no adapter can draw to this display".to_owned()),
        eframe::Error::AppCreation(error) => {
            error.downcast().map_or_else(|error| Error::Gpu(error.to_string()), |error| *error)
        }
        // Winit starts its message with the place in its own source.
        error => Error::NoDisplay(error.to_string().rsplit(": ").next().unwrap_or_default().to_owned()),
    })?;
    ending.into_inner().map_or(Ok(()), Err)
}

/// The app, kept from the failures of its device, over which wgpu and egui would panic.
struct Window<'a> {
    app: App,
    errors: Receiver<Error>,
    is_lost: Arc<OnceLock<()>>,
    /// Why the window closed by itself.
    ending: &'a OnceLock<Error>,
    /// The longest side that the device can draw, in physical pixels; and the scale at which the window was told of it.
    longest_side: f32,
    scale: f32,
}

impl<'a> Window<'a> {
    fn new(app: App, gpu: &Gpu, ending: &'a OnceLock<Error>) -> Self {
        let ((sender, errors), is_lost) = (channel(), Arc::new(OnceLock::new()));
        gpu.device.on_uncaptured_error(Arc::new(move |error| _ = sender.send(Error::from(error))));
        let flag = is_lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| _ = flag.set(()));
        let longest_side = gpu.device.limits().max_texture_dimension_2d as f32;
        Self { app, errors, is_lost, ending, longest_side, scale: 0.0 }
    }

    /// Closes the window if the device is lost, as after a driver's reset, and says whether it is.
    fn has_ended(&self, context: &egui::Context) -> bool {
        if self.is_lost.get().is_some() {
            self.ending.get_or_init(|| Error::Gpu(format!("the device was lost; {}", self.app.document().rescue())));
            // egui cannot paint anything now.
            context.graphics_mut(|graphics| *graphics = Default::default());
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        self.ending.get().is_some()
    }
}

impl eframe::App for Window<'_> {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.has_ended(context) {
            return;
        }
        if std::mem::replace(&mut self.scale, context.pixels_per_point()) != self.scale {
            context
                .send_viewport_cmd(ViewportCommand::MaxInnerSize(Vec2::splat(self.longest_side / self.scale).floor()));
        }
        self.errors.try_iter().last().into_iter().for_each(|error| self.app.report(error));
        self.app.logic(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if !self.has_ended(ui.ctx()) {
            self.app.ui(ui);
            self.has_ended(ui.ctx());
        }
    }

    /// After Quit on macOS the process ends here, and `run` never returns. A lost device has had its own rescue.
    fn on_exit(&mut self) {
        if self.ending.get().is_none()
            && let Some(outcome) = self.app.exit()
        {
            writeln!(std::io::stderr(), "raypick: the viewer was ended with unsaved work; {outcome}").ok();
        }
    }
}
