//! One pipeline for the cubes, and one for the debug lines.

use cubes::Vertex;
use wgpu::{CompareFunction, PrimitiveTopology};

/// Reversed depth gains its precision only in a float format.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// What the depth buffer is cleared to. Depth is reversed, so nearer is greater.
pub const FARTHEST: f32 = 0.0;

pub struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
}

/// The pipelines for triangles and for lines. Both read their matrix from `clip_from_world`.
pub fn create(device: &wgpu::Device, format: wgpu::TextureFormat, clip_from_world: &wgpu::Buffer) -> [Pipeline; 2] {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
    let kinds = [
        (PrimitiveTopology::TriangleList, CompareFunction::Greater),
        (PrimitiveTopology::LineList, CompareFunction::Always),
    ];
    kinds.map(|(topology, compare)| {
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: clip_from_world.as_entire_binding() }],
        });
        Pipeline { pipeline, bindings }
    })
}
