//! A plain wgpu renderer, with reversed depth. It knows nothing of picking.

mod pipelines;

use std::sync::Arc;

use cubes::{BACKGROUND, Frame};
use glam::Mat4;
use pipelines::{DEPTH_FORMAT, FARTHEST, Pipeline};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, CurrentSurfaceTexture, LoadOp, Operations, StoreOp};
use winit::window::Window;

use crate::Result;

pub struct Renderer {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    settings: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    clip_from_world: wgpu::Buffer,
    pipelines: [Pipeline; 2],
    /// There is one while the surface is configured.
    depth: Option<wgpu::TextureView>,
}

impl Renderer {
    pub async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await?;
        // The default limits allow no window wider than 8,192 pixels.
        let required_limits = wgpu::Limits::default().using_resolution(adapter.limits());
        let needs = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&needs).await?;

        let mut settings = surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw to this window")?;
        // The vertices' colours are in sRGB already.
        settings.format = settings.format.remove_srgb_suffix();
        let clip_from_world = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Mat4>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let pipelines = pipelines::create(&device, settings.format, &clip_from_world);
        Ok(Self { window, surface, settings, device, queue, clip_from_world, pipelines, depth: None })
    }

    pub fn draw(&mut self, size: [u32; 2], clip_from_world: Mat4, frame: &Frame) -> Result<()> {
        let depth = match self.depth.take() {
            Some(depth) if size == [self.settings.width, self.settings.height] => depth,
            _ => self.configure(size),
        };
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image) => {
                self.queue.write_buffer(&self.clip_from_world, 0, bytemuck::bytes_of(&clip_from_world.to_cols_array()));
                self.queue.submit([self.record(&image.texture.create_view(&Default::default()), &depth, frame)]);
                self.queue.present(image);
                self.depth = Some(depth);
            }
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => self.window.request_redraw(),
            CurrentSurfaceTexture::Occluded => self.depth = Some(depth),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Err("the window's surface was lost")?,
        }
        Ok(())
    }

    /// Sizes the surface, and returns a depth buffer to match.
    fn configure(&mut self, [width, height]: [u32; 2]) -> wgpu::TextureView {
        (self.settings.width, self.settings.height) = (width, height);
        self.surface.configure(&self.device, &self.settings);
        let depth = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        depth.create_view(&Default::default())
    }

    fn record(&self, color: &wgpu::TextureView, depth: &wgpu::TextureView, frame: &Frame) -> wgpu::CommandBuffer {
        let [r, g, b, a] = BACKGROUND.map(f64::from);
        let mut commands = self.device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: None,
                ops: Operations { load: LoadOp::Clear(wgpu::Color { r, g, b, a }), store: StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(Operations { load: LoadOp::Clear(FARTHEST), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let lists = self.pipelines.iter().zip([&frame.triangles, &frame.lines]);
        for (Pipeline { pipeline, bindings }, vertices) in lists.filter(|(_, vertices)| !vertices.is_empty()) {
            let contents = bytemuck::cast_slice(vertices);
            let settings = BufferInitDescriptor { label: None, contents, usage: BufferUsages::VERTEX };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.set_vertex_buffer(0, self.device.create_buffer_init(&settings).slice(..));
            pass.draw(0..vertices.len() as u32, 0..1);
        }
        drop(pass);
        commands.finish()
    }
}
