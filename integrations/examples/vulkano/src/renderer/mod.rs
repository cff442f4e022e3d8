//! A plain vulkano renderer, one frame at a time. It knows nothing of picking.

mod device;
mod pipelines;
mod target;

use std::sync::Arc;

use cubes::{BACKGROUND, Frame};
use glam::Mat4;
use pipelines::Pipelines;
use target::{COLOR_FORMAT, DEPTH_FORMAT, Target};
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, PrimaryAutoCommandBuffer, RenderPassBeginInfo,
};
use vulkano::device::Queue;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::Pipeline;
use vulkano::pipeline::graphics::viewport::Viewport;
use vulkano::render_pass::{Framebuffer, RenderPass};
use vulkano::swapchain::{Surface, SwapchainPresentInfo, acquire_next_image};
use vulkano::sync::GpuFuture;
use vulkano::{Validated, VulkanError};
use winit::window::Window;

use crate::Result;

pub struct Renderer {
    window: Arc<Window>,
    surface: Arc<Surface>,
    queue: Arc<Queue>,
    memory: Arc<StandardMemoryAllocator>,
    commands: Arc<StandardCommandBufferAllocator>,
    pass: Arc<RenderPass>,
    pipelines: Pipelines,
    target: Option<Target>,
}

impl Renderer {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let (surface, queue) = device::open(window.clone())?;
        let device = queue.device().clone();
        let pass = vulkano::single_pass_renderpass!(
            device.clone(),
            attachments: {
                color: { format: COLOR_FORMAT, samples: 1, load_op: Clear, store_op: Store },
                depth: { format: DEPTH_FORMAT, samples: 1, load_op: Clear, store_op: DontCare },
            },
            pass: { color: [color], depth_stencil: {depth} },
        )?;
        let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
        let commands = Arc::new(StandardCommandBufferAllocator::new(device, Default::default()));
        Ok(Self { window, surface, queue, memory, commands, pipelines: Pipelines::new(&pass)?, pass, target: None })
    }

    pub fn draw(&mut self, size: [u32; 2], clip_from_world: Mat4, frame: Frame) -> Result<()> {
        // A surface has one swapchain at a time, so one of the wrong size goes before the next is made.
        let target = match self.target.take().filter(|target| target.swapchain.image_extent() == size) {
            Some(target) => target,
            None => Target::new(&self.surface, &self.pass, &self.memory, size)?,
        };
        let presented = match acquire_next_image(target.swapchain.clone(), None) {
            Ok((index, _, acquired)) => {
                let commands = self.record(&target.framebuffers[index as usize], clip_from_world, frame)?;
                let image = SwapchainPresentInfo::swapchain_image_index(target.swapchain.clone(), index);
                let drawn = acquired.then_execute(self.queue.clone(), commands)?;
                let shown = drawn.then_swapchain_present(self.queue.clone(), image);
                shown.then_signal_fence_and_flush().and_then(|fence| fence.wait(None))
            }
            Err(error) => Err(error),
        };
        match presented {
            Ok(()) => self.target = Some(target),
            Err(Validated::Error(VulkanError::OutOfDate)) => self.window.request_redraw(),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn record(
        &self,
        framebuffer: &Arc<Framebuffer>,
        clip_from_world: Mat4,
        frame: Frame,
    ) -> Result<Arc<PrimaryAutoCommandBuffer>> {
        let (family, once) = (self.queue.queue_family_index(), CommandBufferUsage::OneTimeSubmit);
        let mut commands = AutoCommandBufferBuilder::primary(self.commands.clone(), family, once)?;
        let clear_values = vec![Some(BACKGROUND.into()), Some(1_f32.into())];
        let begin = RenderPassBeginInfo { clear_values, ..RenderPassBeginInfo::framebuffer(framebuffer.clone()) };
        let viewport = Viewport { extent: framebuffer.extent().map(|side| side as f32), ..Default::default() };
        commands.begin_render_pass(begin, Default::default())?.set_viewport(0, vec![viewport].into())?;

        let lists = [(&self.pipelines.triangles, frame.triangles), (&self.pipelines.lines, frame.lines)];
        for (pipeline, vertices) in lists.into_iter().filter(|(_, vertices)| !vertices.is_empty()) {
            let count = vertices.len() as u32;
            let usage = BufferCreateInfo { usage: BufferUsage::VERTEX_BUFFER, ..Default::default() };
            let memory_type_filter = MemoryTypeFilter::PREFER_DEVICE | MemoryTypeFilter::HOST_SEQUENTIAL_WRITE;
            let place = AllocationCreateInfo { memory_type_filter, ..Default::default() };
            commands
                .bind_pipeline_graphics(pipeline.clone())?
                .push_constants(pipeline.layout().clone(), 0, clip_from_world.to_cols_array())?
                .bind_vertex_buffers(0, Buffer::from_iter(self.memory.clone(), usage, place, vertices)?)?;
            #[expect(unsafe_code, reason = "vulkano cannot check what a shader reads")]
            // SAFETY: the shader reads only the push constants and the `count` vertices bound above.
            unsafe { commands.draw(count, 1, 0, 0) }?;
        }
        commands.end_render_pass(Default::default())?;
        Ok(commands.build()?)
    }
}
