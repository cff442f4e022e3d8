//! One pipeline for the cubes, and one for the debug lines.

use std::mem::offset_of;
use std::sync::Arc;

use cubes::Vertex;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use vulkano::device::{Device, DeviceOwned};
use vulkano::format::Format;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::depth_stencil::{DepthState, DepthStencilState};
use vulkano::pipeline::graphics::input_assembly::{InputAssemblyState, PrimitiveTopology};
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputState,
};
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{DynamicState, GraphicsPipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::render_pass::RenderPass;
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

use crate::Result;

pub struct Pipelines {
    pub triangles: Arc<GraphicsPipeline>,
    pub lines: Arc<GraphicsPipeline>,
}

impl Pipelines {
    pub fn new(pass: &Arc<RenderPass>) -> Result<Self> {
        let device = pass.device();
        let stages = [
            stage(device, naga::ShaderStage::Vertex, "vertex")?,
            stage(device, naga::ShaderStage::Fragment, "fragment")?,
        ];
        let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages(&stages);
        let layout = PipelineLayout::new(device.clone(), layout.into_pipeline_layout_create_info(device.clone())?)?;

        let pipeline = |topology, depth| {
            let settings = GraphicsPipelineCreateInfo {
                stages: stages.iter().cloned().collect(),
                vertex_input_state: Some(vertex_input()),
                input_assembly_state: Some(InputAssemblyState { topology, ..Default::default() }),
                viewport_state: Some(Default::default()),
                rasterization_state: Some(Default::default()),
                multisample_state: Some(Default::default()),
                depth_stencil_state: Some(DepthStencilState { depth, ..Default::default() }),
                color_blend_state: Some(ColorBlendState::with_attachment_states(1, Default::default())),
                dynamic_state: [DynamicState::Viewport].into_iter().collect(),
                subpass: Some(pass.clone().first_subpass().into()),
                ..GraphicsPipelineCreateInfo::layout(layout.clone())
            };
            GraphicsPipeline::new(device.clone(), None, settings)
        };
        Ok(Self {
            triangles: pipeline(PrimitiveTopology::TriangleList, Some(DepthState::simple()))?,
            lines: pipeline(PrimitiveTopology::LineList, None)?,
        })
    }
}

fn vertex_input() -> VertexInputState {
    let three_floats = |offset| VertexInputAttributeDescription {
        format: Format::R32G32B32_SFLOAT,
        offset: offset as u32,
        ..Default::default()
    };
    VertexInputState::new()
        .binding(0, VertexInputBindingDescription { stride: size_of::<Vertex>() as u32, ..Default::default() })
        .attribute(0, three_floats(offset_of!(Vertex, position)))
        .attribute(1, three_floats(offset_of!(Vertex, color)))
}

fn stage(device: &Arc<Device>, shader_stage: naga::ShaderStage, name: &str) -> Result<PipelineShaderStageCreateInfo> {
    let module = naga::front::wgsl::parse_str(include_str!("shader.wgsl"))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module)?;
    // naga's default flags negate y in the shader. The matrices would then be in WebGPU's clip space, not Vulkan's.
    let options = spv::Options { flags: spv::WriterFlags::empty(), ..Default::default() };
    let entry = spv::PipelineOptions { shader_stage, entry_point: name.into() };
    let words = spv::write_vec(&module, &info, &options, Some(&entry))?;

    #[expect(unsafe_code, reason = "vulkano cannot check SPIR-V")]
    // SAFETY: naga wrote these words, from a module that it has validated.
    let shader = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&words)) }?;
    Ok(PipelineShaderStageCreateInfo::new(shader.entry_point(name).ok_or("the shader lacks an entry point")?))
}
