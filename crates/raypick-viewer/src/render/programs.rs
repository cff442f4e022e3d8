//! From shader source to pipelines. Each is compiled when it is first used.

use std::sync::{Arc, LazyLock};

use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction, TextureFormat, VertexBufferLayout};

use super::Gpu;

/// Shaders encode sRGB themselves, which is how egui wants a texture. An id is stored as its four bytes.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The one count above 1 that every adapter supports.
pub const SAMPLES: u32 = 4;

pub type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;
pub type Pipeline = Lazy<wgpu::RenderPipeline>;
pub type Kernel = Lazy<wgpu::ComputePipeline>;

/// The fixed-function state of a pipeline.
#[derive(Clone)]
pub struct Output {
    /// With none it writes depth, if there is any.
    pub blend: Option<BlendState>,
    pub has_depth: bool,
    /// Whether it wins over a surface in its own plane.
    pub is_biased: bool,
    pub samples: u32,
    pub topology: wgpu::PrimitiveTopology,
    pub instances: Option<VertexBufferLayout<'static>>,
}

impl Output {
    pub const OPAQUE: Self = Self {
        blend: None,
        has_depth: true,
        is_biased: false,
        samples: SAMPLES,
        topology: wgpu::PrimitiveTopology::TriangleList,
        instances: None,
    };
    pub const BLENDED: Self = Self { blend: Some(BlendState::ALPHA_BLENDING), ..Self::OPAQUE };
    pub const HAIRLINES: Self = Self { topology: wgpu::PrimitiveTopology::LineList, ..Self::BLENDED };
    pub const MULTIPLIED: Self = {
        let color = BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::REPLACE };
        Self { blend: Some(BlendState { color, alpha: color }), ..Self::OPAQUE }
    };
}

/// Some shader files, after `frame.wgsl`, with their bind groups.
#[derive(Clone)]
pub struct Program {
    device: wgpu::Device,
    module: Arc<Lazy<wgpu::ShaderModule>>,
    layout: wgpu::PipelineLayout,
}

impl Program {
    pub fn new(gpu: &Gpu, files: &[&str], groups: &[&wgpu::BindGroupLayout]) -> Self {
        let device = gpu.device.clone();
        let source = wgpu::ShaderSource::Wgsl([&[include_str!("shaders/frame.wgsl")], files].concat().concat().into());
        let compile = move || device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.iter().copied().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        Self { device: gpu.device.clone(), module: Arc::new(LazyLock::new(Box::new(compile))), layout }
    }

    pub fn pipeline(&self, vertex: &'static str, fragment: &'static str, output: Output) -> Pipeline {
        let program = self.clone();
        LazyLock::new(Box::new(move || program.compile(vertex, fragment, output)))
    }

    pub fn kernel(&self, entry: &'static str) -> Kernel {
        let Self { device, module, layout } = self.clone();
        LazyLock::new(Box::new(move || {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        }))
    }

    fn compile(&self, vertex: &str, fragment: &str, output: Output) -> wgpu::RenderPipeline {
        let Output { blend, has_depth, is_biased, samples, topology, instances } = output;
        let bias = wgpu::DepthBiasState { constant: 16, slope_scale: 0.02, clamp: 0.0 };
        let depth_stencil = wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(blend.is_none()),
            // Of two solid surfaces at one depth the earlier stays, as in a pick.
            depth_compare: Some(if blend.is_some() { CompareFunction::GreaterEqual } else { CompareFunction::Greater }),
            stencil: Default::default(),
            bias: if is_biased { bias } else { Default::default() },
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: instances.map(Some).as_slice(),
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: has_depth.then_some(depth_stencil),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format: COLOR, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
