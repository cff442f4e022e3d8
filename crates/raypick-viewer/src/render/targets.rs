//! The textures that a frame is drawn into.

use wgpu::TextureView;

use super::Gpu;
use super::pipelines::{COLOR, DEPTH, ID, SAMPLES};
use crate::Error;

#[derive(Clone)]
pub struct Targets {
    pub size: [u32; 2],
    samples: TextureView,
    pub depth: TextureView,
    /// The model alone, kept from frame to frame.
    pub picture: TextureView,
    pub ids: TextureView,
    id_depth: TextureView,
    /// The picture with outlines and drawings.
    pub output: TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, Error> {
        let [width, height] = size;
        let most = gpu.device.limits().max_texture_dimension_2d;
        if width.max(height) > most {
            let cause = format!("a picture of {width}x{height}, where a side may be {most}");
            return Err(Error::TooLarge(cause));
        }
        let target = |format, sample_count| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: if sample_count > 1 { usage } else { usage | wgpu::TextureUsages::COPY_SRC },
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        gpu.checked(|| {
            Ok(Self {
                size,
                samples: target(COLOR, SAMPLES),
                depth: target(DEPTH, SAMPLES),
                picture: target(COLOR, 1),
                ids: target(ID, 1),
                id_depth: target(DEPTH, 1),
                output: target(COLOR, 1),
            })
        })
    }

    pub fn picture_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        begin(encoder, &self.samples, Some(&self.picture), Some(&self.depth))
    }

    pub fn id_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        begin(encoder, &self.ids, None, Some(&self.id_depth))
    }

    pub fn output_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        begin(encoder, &self.samples, Some(&self.output), None)
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &TextureView,
    resolve_target: Option<&TextureView>,
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    let store = resolve_target.map_or(wgpu::StoreOp::Store, |_| wgpu::StoreOp::Discard);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
    let depth_ops = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(depth_ops),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
