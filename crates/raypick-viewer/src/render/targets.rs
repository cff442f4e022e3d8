//! The textures that a frame is drawn into.

use wgpu::{CommandEncoder, LoadOp, RenderPass, TextureFormat, TextureUsages, TextureView};

use super::Gpu;
use super::canvas::Scratch;
use super::programs::{COLOR, DEPTH, SAMPLES};
use crate::Error;

#[derive(Clone)]
pub struct Targets {
    pub size: [u32; 2],
    /// The depth, colour and id of what the compute rasteriser has drawn.
    pub canvas: TextureView,
    pub scratch: Scratch,
    samples: TextureView,
    pub depth: TextureView,
    /// What a compute shader works out for the next pass: how much to darken each pixel, and later how to highlight it.
    pub shades: TextureView,
    /// The model alone, kept from frame to frame.
    pub picture: TextureView,
    /// One pixel, until something is outlined.
    pub ids: Ids,
    /// The picture with outlines and drawings.
    pub output: TextureView,
}

/// Which node is at each sample.
#[derive(Clone)]
pub struct Ids {
    pub ids: TextureView,
    pub depth: TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, Error> {
        let [width, height] = size;
        let most = gpu.device.limits().max_texture_dimension_2d;
        if width.max(height) > most {
            let cause = format!("a picture of {width}x{height}, where a side may be {most}");
            return Err(Error::TooLarge(cause));
        }
        gpu.checked(|| {
            Ok(Self {
                size,
                canvas: gpu.texture([width, height, 3], TextureFormat::R32Uint, 1, TextureUsages::COPY_DST),
                scratch: Scratch::new(gpu, size),
                samples: attachment(gpu, size, COLOR, SAMPLES),
                depth: attachment(gpu, size, DEPTH, SAMPLES),
                shades: gpu.texture([width, height, 1], COLOR, 1, TextureUsages::STORAGE_BINDING),
                picture: attachment(gpu, size, COLOR, 1),
                ids: Ids::new(gpu, [1, 1], SAMPLES),
                output: attachment(gpu, size, COLOR, 1),
            })
        })
    }

    /// A pass over the picture. The first clears it, and the last resolves its samples.
    pub fn picture_pass<'a>(&self, encoder: &'a mut CommandEncoder, is_first: bool, is_last: bool) -> RenderPass<'a> {
        begin(encoder, &self.samples, is_last.then_some(&self.picture), Some(&self.depth), is_first)
    }

    pub fn output_pass<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        begin(encoder, &self.samples, Some(&self.output), None, true)
    }
}

impl Ids {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        Self { ids: attachment(gpu, size, COLOR, samples), depth: attachment(gpu, size, DEPTH, samples) }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.ids.texture().width(), self.ids.texture().height()]
    }

    pub fn pass<'a>(&self, encoder: &'a mut CommandEncoder) -> RenderPass<'a> {
        begin(encoder, &self.ids, None, Some(&self.depth), true)
    }
}

fn attachment(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat, samples: u32) -> TextureView {
    let copying = if samples > 1 { TextureUsages::empty() } else { TextureUsages::COPY_SRC };
    gpu.texture([width, height, 1], format, samples, TextureUsages::RENDER_ATTACHMENT | copying)
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    view: &TextureView,
    resolve_target: Option<&TextureView>,
    depth: Option<&TextureView>,
    clears: bool,
) -> RenderPass<'a> {
    let store = resolve_target.map_or(wgpu::StoreOp::Store, |_| wgpu::StoreOp::Discard);
    let ops =
        wgpu::Operations { load: if clears { LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { LoadOp::Load }, store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
    let depth_ops =
        wgpu::Operations { load: if clears { LoadOp::Clear(0.0) } else { LoadOp::Load }, store: wgpu::StoreOp::Store };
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
