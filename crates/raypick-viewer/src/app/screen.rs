//! From the renderer's texture to egui.

use std::sync::Arc;

use egui::mutex::RwLock;
use egui::{Color32, Painter, Rect, TextureId, pos2};
use wgpu::FilterMode::Nearest;

use crate::Error;
use crate::render::{Gpu, GpuModel, Picture, Renderer, Shot};

pub struct Screen {
    gpu: Gpu,
    renderer: Renderer,
    painter: Arc<RwLock<egui_wgpu::Renderer>>,
    shown: Option<(wgpu::TextureView, TextureId)>,
}

impl Screen {
    pub fn new(gpu: &Gpu, painter: Arc<RwLock<egui_wgpu::Renderer>>) -> Self {
        Self { gpu: gpu.clone(), renderer: Renderer::new(gpu), painter, shown: None }
    }

    /// Draws a frame over `area`, texel for pixel, without its labels.
    pub fn show(&mut self, painter: &Painter, area: Rect, model: &GpuModel, shot: &Shot<'_>) -> Result<(), Error> {
        let (view, device) = (self.renderer.draw(model, shot)?, &self.gpu.device);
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

    pub fn read(&self) -> Result<Picture, Error> {
        let (view, _) = self.shown.as_ref().ok_or_else(|| Error::Gpu("nothing is drawn yet".to_owned()))?;
        self.gpu.checked(|| self.gpu.read_picture(view))
    }
}
