//! From the renderer's texture to egui.

use std::sync::Arc;

use egui::mutex::RwLock;
use egui::{Color32, Context, Painter, Rect, TextureId, pos2};
use wgpu::FilterMode::Nearest;

use crate::Error;
use crate::render::{Gpu, GpuModel, Picture, Renderer, Shot};

/// A large model is drawn as a draft until its picture has been still for this long.
const SECONDS_TO_REST: f64 = 0.2;

pub struct Screen {
    gpu: Gpu,
    renderer: Renderer,
    painter: Arc<RwLock<egui_wgpu::Renderer>>,
    shown: Option<(wgpu::TextureView, TextureId)>,
    /// When the picture of the model last changed, by egui's clock.
    changed_at: f64,
}

impl Screen {
    pub fn new(gpu: &Gpu, painter: Arc<RwLock<egui_wgpu::Renderer>>) -> Self {
        Self { gpu: gpu.clone(), renderer: Renderer::new(gpu), painter, shown: None, changed_at: 0.0 }
    }

    /// Draws a frame over `area`, texel for pixel, without its labels.
    pub fn show(&mut self, painter: &Painter, area: Rect, model: &GpuModel, shot: &Shot<'_>) -> Result<(), Error> {
        let (view, device) = (self.draw(painter.ctx(), model, shot)?, &self.gpu.device);
        let id = match &self.shown {
            Some((old, id)) if *old == view => *id,
            Some((_, id)) => {
                self.painter.write().update_egui_texture_from_wgpu_texture(device, &view, Nearest, *id);
                *id
            }
            None => self.painter.write().register_native_texture(device, &view, Nearest),
        };
        self.shown = Some((view, id));
        painter.image(id, area, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        Ok(())
    }

    /// Draws a frame with its labels, and reads it back.
    pub fn picture(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<Picture, Error> {
        self.renderer.picture(model, shot)
    }

    fn draw(&mut self, context: &Context, model: &GpuModel, shot: &Shot<'_>) -> Result<wgpu::TextureView, Error> {
        let now = context.input(|input| input.time);
        if !self.renderer.has_picture(model, shot) {
            self.changed_at = now;
        }
        let until_rest = SECONDS_TO_REST - (now - self.changed_at);
        if model.is_large() && until_rest > 0.0 {
            context.request_repaint_after_secs(until_rest as f32);
            return self.renderer.draft(model, shot);
        }
        self.renderer.draw(model, shot)
    }

    pub fn read(&self) -> Result<Picture, Error> {
        let (view, _) = self.shown.as_ref().ok_or_else(|| Error::Gpu("nothing is drawn yet".to_owned()))?;
        self.gpu.checked(|| self.gpu.read_picture(view))
    }
}
