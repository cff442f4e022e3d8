//! Pictures of the whole window, panels and all, for a person to look at.

use std::path::Path;
use std::sync::Arc;

use egui::mutex::RwLock;
use raypick_viewer::render::{Picture, paint_ui};

use super::driver::Driver;
use crate::common::gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The harness leaves this many logical pixels empty around the app.
pub const MARGIN: u32 = 8;

/// What paints the app's window. It keeps egui's textures, which the harness would drop.
#[derive(Clone)]
pub struct Painter(pub Arc<RwLock<egui_wgpu::Renderer>>);

impl Painter {
    pub fn new() -> Self {
        Self(Arc::new(RwLock::new(egui_wgpu::Renderer::new(&gpu().device, FORMAT, Default::default()))))
    }
}

impl egui_kittest::TestRenderer for Painter {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        for (id, deltas) in delta.set.drain() {
            deltas.iter().for_each(|delta| self.0.write().update_texture(&gpu().device, &gpu().queue, id, delta));
        }
        delta.free.drain().for_each(|id| self.0.write().free_texture(&id));
    }
}

impl Driver {
    /// Saves the last frame as `target/tmp/NAME.png`.
    pub fn screenshot(&self, name: &str) {
        let size = self.harness.ctx.content_rect().size() * self.harness.ctx.pixels_per_point();
        let target = gpu().device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x as u32, height: size.y as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let (target, last) = (target.create_view(&Default::default()), self.harness.output());
        let mut output = egui::FullOutput {
            shapes: last.shapes.clone(),
            pixels_per_point: last.pixels_per_point,
            ..Default::default()
        };
        paint_ui(gpu(), &mut self.painter.0.write(), &self.harness.ctx, &mut output, &target);
        let whole = &gpu().read_picture(&target).unwrap();
        let size = whole.size.map(|side| side - 2 * MARGIN);
        let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| whole.at(x + MARGIN, y + MARGIN)));
        let picture = Picture { size, pixels: pixels.collect() };
        picture.save_png(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"))).unwrap();
    }
}
