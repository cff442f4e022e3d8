//! Every bind group layout and pipeline.

use raypick_io::Topology;
use wgpu::PrimitiveTopology::TriangleStrip;
use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use super::Gpu;
use super::marks::Mark;
use super::model::{Job, SPLAT_ORDER};
use super::programs::{COLOR, Kernel, Output, Pipeline, Program, SAMPLES};

/// The most that one shader reads, which is all that WebGPU promises.
pub const STORAGE_BUFFERS: usize = 8;

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub page: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    pub rows: wgpu::BindGroupLayout,
    pub job: wgpu::BindGroupLayout,
    pub canvas: wgpu::BindGroupLayout,
    pub relief: wgpu::BindGroupLayout,
    pub darken: wgpu::BindGroupLayout,
    pub overlay: wgpu::BindGroupLayout,
    pub highlight: wgpu::BindGroupLayout,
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
        let [storage, written] = [true, false].map(|read_only| buffer(wgpu::BufferBindingType::Storage { read_only }));
        let uniform = buffer(wgpu::BufferBindingType::Uniform);

        let view_dimension = TextureViewDimension::D2;
        let texture = |sample_type, multisampled| BindingType::Texture { sample_type, view_dimension, multisampled };
        let color = texture(TextureSampleType::Float { filterable: true }, false);
        let ids = texture(TextureSampleType::Float { filterable: false }, true);
        let depth = texture(TextureSampleType::Depth, true);
        let planes = BindingType::Texture {
            sample_type: TextureSampleType::Uint,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        let access = wgpu::StorageTextureAccess::WriteOnly;
        let shades = BindingType::StorageTexture { access, format: COLOR, view_dimension };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let (fragment, compute) = (ShaderStages::FRAGMENT, ShaderStages::COMPUTE);
        Self {
            frame: layout(ShaderStages::VERTEX_FRAGMENT | compute, &[uniform]),
            page: layout(ShaderStages::VERTEX_FRAGMENT | compute, &[storage; 6]),
            texture: layout(fragment | compute, &[color, sampler]),
            rows: layout(compute, &[uniform, uniform, written]),
            job: layout(compute, &[uniform, written]),
            canvas: layout(fragment, &[planes]),
            relief: layout(compute, &[planes, depth, shades]),
            darken: layout(fragment, &[color]),
            overlay: layout(fragment, &[color, depth, color]),
            highlight: layout(compute, &[ids, storage, shades]),
        }
    }
}

/// One way to draw the parts of one topology.
pub struct Stage {
    pub pipeline: Pipeline,
    pub topology: Topology,
    /// Set where the shader reads the indices itself.
    pub vertices_per_primitive: Option<u32>,
}

/// All that writes depth, in colours or in ids.
pub struct Solids {
    pub canvas: Pipeline,
    pub surfaces: Stage,
    /// The triangles that were too large for the canvas.
    pub left_over: Pipeline,
    pub caps: Stage,
    pub lines: Stage,
}

pub struct Pipelines {
    pub raster_points: Kernel,
    pub raster_triangles: Kernel,
    pub backdrop: Pipeline,
    pub underlay: Pipeline,
    pub colors: Solids,
    pub relief: Kernel,
    pub darken: Pipeline,
    pub splats: Pipeline,
    pub splat_ids: Pipeline,
    pub blended: Stage,
    pub wireframe: Stage,
    pub face_normals: Stage,
    pub ids: Solids,
    /// With one sample, at each pixel's centre.
    pub centre_ids: Solids,
    pub highlight: Kernel,
    pub outlines: Pipeline,
    pub marks: Pipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let Layouts { frame, page, texture, rows, job, canvas, relief, darken, overlay, highlight } = layouts;
        let marks = include_str!("shaders/marks.wgsl");
        let backdrop = Program::new(gpu, &[marks, include_str!("shaders/backdrop.wgsl")], &[frame]);
        let overlay = Program::new(gpu, &[marks, include_str!("shaders/overlay.wgsl")], &[frame, overlay]);
        let geometry = concat!(include_str!("shaders/geometry.wgsl"), include_str!("shaders/cuts.wgsl"));
        let looks = concat!(include_str!("shaders/surface.wgsl"), include_str!("shaders/strokes.wgsl"));
        let model = Program::new(gpu, &[geometry, looks], &[frame, page, texture]);
        let raster =
            Program::new(gpu, &[geometry, looks, include_str!("shaders/raster.wgsl")], &[rows, page, texture, job]);
        let splats = Program::new(gpu, &[geometry, looks, include_str!("shaders/splats.wgsl")], &[frame, page]);
        let compose = Program::new(gpu, &[include_str!("shaders/compose.wgsl")], &[frame, canvas]);
        let relief = Program::new(gpu, &[include_str!("shaders/relief.wgsl")], &[frame, relief]);
        let darken = Program::new(gpu, &[include_str!("shaders/darken.wgsl")], &[frame, darken]);
        let highlight = Program::new(gpu, &[include_str!("shaders/highlight.wgsl")], &[frame, highlight]);

        let stage = |topology, vertices_per_primitive, vertex, fragment, output| Stage {
            pipeline: model.pipeline(vertex, fragment, output),
            topology,
            vertices_per_primitive,
        };
        let solids = |[canvas, surface, line]: [&'static str; 3], samples| {
            let output = || Output { samples, ..Output::OPAQUE };
            // Single samples are read back, and must have the true depth.
            let is_biased = samples > 1;
            Solids {
                canvas: compose.pipeline("whole_screen", canvas, output()),
                surfaces: stage(Topology::Triangles, None, "triangles", surface, output()),
                left_over: model.pipeline("left_over", surface, Output { instances: Some(Job::LEFT_OVER), ..output() }),
                caps: stage(Topology::Triangles, None, "triangles", surface, Output { is_biased, ..output() }),
                lines: stage(Topology::Lines, Some(6), "lines", line, output()),
            }
        };
        let ids = ["canvas_id", "surface_id", "line_id"];
        let strips = |output| Output { topology: TriangleStrip, instances: Some(SPLAT_ORDER), ..output };
        let drawing = Output { instances: Some(Mark::LAYOUT), ..Output::BLENDED };
        Self {
            raster_points: raster.kernel("raster_points"),
            raster_triangles: raster.kernel("raster_triangles"),
            backdrop: backdrop.pipeline("whole_screen", "backdrop", Output::BLENDED),
            underlay: backdrop.pipeline("mark_vertex", "mark_color", drawing.clone()),
            colors: solids(["canvas_color", "lit", "line_color"], SAMPLES),
            relief: relief.kernel("shade_relief"),
            darken: darken.pipeline("nearest_screen", "darken", Output::MULTIPLIED),
            splats: splats.pipeline("splats", "splat_color", strips(Output::BLENDED)),
            splat_ids: splats.pipeline("splats", "splat_id", strips(Output::OPAQUE)),
            blended: stage(Topology::Triangles, None, "triangles", "lit", Output::BLENDED),
            wireframe: stage(Topology::Triangles, Some(6), "wireframe", "plain", Output::HAIRLINES),
            face_normals: stage(Topology::Triangles, Some(2), "face_normals", "plain", Output::HAIRLINES),
            ids: solids(ids, SAMPLES),
            centre_ids: solids(ids, 1),
            highlight: highlight.kernel("highlight"),
            outlines: overlay.pipeline("whole_screen", "outlined", Output { has_depth: false, ..Output::OPAQUE }),
            marks: overlay.pipeline("mark_vertex", "mark_fragment", Output { has_depth: false, ..drawing }),
        }
    }
}
