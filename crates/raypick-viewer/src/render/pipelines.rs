//! Bind group layouts and pipelines. A pipeline is compiled when it is first used.

use std::sync::LazyLock;

use raypick_io::Topology;
use wgpu::{BindingType, ShaderStages, TextureFormat, TextureSampleType};

use super::Gpu;
use super::marks::Mark;

/// Shaders encode sRGB themselves, which is how egui wants a texture.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// An id, and the bits of a depth.
pub const ID: TextureFormat = TextureFormat::Rg32Uint;
/// The one count above 1 that every adapter supports.
pub const SAMPLES: u32 = 4;
/// The most that one shader reads. WebGPU promises eight.
pub const STORAGE_BUFFERS: usize = 6;

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub page: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    pub overlay: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            gpu.device.create_bind_group_layout(&descriptor)
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: sample_type == TextureSampleType::Depth,
        };
        let color = texture(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let (depth, ids) = (texture(TextureSampleType::Depth), texture(TextureSampleType::Uint));
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        Self {
            frame: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            page: layout(ShaderStages::VERTEX_FRAGMENT, &[storage; STORAGE_BUFFERS]),
            texture: layout(ShaderStages::FRAGMENT, &[color, sampler]),
            overlay: layout(ShaderStages::FRAGMENT, &[color, depth, ids, storage]),
        }
    }
}

pub type Pipeline = LazyLock<wgpu::RenderPipeline, Box<dyn FnOnce() -> wgpu::RenderPipeline + Send>>;

/// One way to draw the parts of one topology.
pub struct Stage {
    pipeline: Pipeline,
    pub topology: Topology,
    /// Set where the shader reads the indices itself.
    pub vertices_per_primitive: Option<u32>,
}

impl Stage {
    pub fn pipeline(&self) -> &wgpu::RenderPipeline {
        &self.pipeline
    }
}

pub struct Pipelines {
    pub backdrop: Pipeline,
    pub underlay: Pipeline,
    pub opaque: Stage,
    pub blended: Stage,
    /// Lines, then points.
    pub strokes: [Stage; 2],
    pub wireframe: Stage,
    pub face_normals: Stage,
    /// Triangles, lines, then points.
    pub ids: [Stage; 3],
    pub outlines: Pipeline,
    pub marks: Pipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        use Topology::{Lines, Points, Triangles};
        let Layouts { frame, page, texture, overlay } = layouts;
        let marks = include_str!("shaders/marks.wgsl");
        let backdrop = Program::new(gpu, &[marks, include_str!("shaders/backdrop.wgsl")].concat(), &[frame]);
        let overlay = Program::new(gpu, &[marks, include_str!("shaders/overlay.wgsl")].concat(), &[frame, overlay]);
        let source = concat!(
            include_str!("shaders/geometry.wgsl"),
            include_str!("shaders/cuts.wgsl"),
            include_str!("shaders/surface.wgsl"),
            include_str!("shaders/strokes.wgsl")
        );
        let model = Program::new(gpu, source, &[frame, page, texture]);
        let stage = |topology, vertices_per_primitive, vertex, fragment, output| Stage {
            pipeline: model.pipeline(vertex, fragment, output),
            topology,
            vertices_per_primitive,
        };
        Self {
            backdrop: backdrop.pipeline("whole_screen", "backdrop", Output::Blended),
            underlay: backdrop.pipeline("mark_vertex", "mark_color", Output::Underlay),
            opaque: stage(Triangles, None, "triangles", "lit", Output::Opaque),
            blended: stage(Triangles, None, "triangles", "lit", Output::Blended),
            strokes: [
                stage(Lines, Some(6), "lines", "line_color", Output::Opaque),
                stage(Points, Some(6), "points", "point_color", Output::Opaque),
            ],
            wireframe: stage(Triangles, Some(6), "wireframe", "plain", Output::Hairlines),
            face_normals: stage(Triangles, Some(2), "face_normals", "plain", Output::Hairlines),
            ids: [
                stage(Triangles, None, "triangles", "surface_id", Output::Id),
                stage(Lines, Some(6), "lines", "line_id", Output::Id),
                stage(Points, Some(6), "points", "point_id", Output::Id),
            ],
            outlines: overlay.pipeline("whole_screen", "outlined", Output::Outlines),
            marks: overlay.pipeline("mark_vertex", "mark_fragment", Output::Marks),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Opaque,
    Blended,
    Hairlines,
    Id,
    Outlines,
    Marks,
    Underlay,
}

#[derive(Clone)]
struct Program {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl Program {
    fn new(gpu: &Gpu, source: &str, groups: &[&wgpu::BindGroupLayout]) -> Self {
        let device = gpu.device.clone();
        let source = [include_str!("shaders/frame.wgsl"), source].concat();
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.iter().copied().map(Some).collect::<Vec<_>>(),
            ..Default::default()
        });
        Self { device, module, layout }
    }

    fn pipeline(&self, vertex: &'static str, fragment: &'static str, output: Output) -> Pipeline {
        let program = self.clone();
        LazyLock::new(Box::new(move || program.compile(vertex, fragment, output)))
    }

    fn compile(&self, vertex: &str, fragment: &str, output: Output) -> wgpu::RenderPipeline {
        use Output::{Blended, Hairlines, Id, Marks, Outlines, Underlay};
        let (format, count) = if output == Id { (ID, 1) } else { (COLOR, SAMPLES) };
        let blend = matches!(output, Blended | Hairlines | Marks | Underlay);
        let depth_stencil = wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!blend),
            // Of two solid surfaces at one depth the earlier stays, as in a pick.
            depth_compare: Some(if blend {
                wgpu::CompareFunction::GreaterEqual
            } else {
                wgpu::CompareFunction::Greater
            }),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let topology = match output {
            Hairlines => wgpu::PrimitiveTopology::LineList,
            _ => wgpu::PrimitiveTopology::TriangleList,
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if matches!(output, Marks | Underlay) { &[Some(Mark::LAYOUT)] } else { &[] },
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: (!matches!(output, Outlines | Marks)).then_some(depth_stencil),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: blend.then_some(wgpu::BlendState::ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
