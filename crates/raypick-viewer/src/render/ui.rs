//! egui's output, painted with no window.

use super::Gpu;

/// Paints a frame of egui over what a texture holds. `painter` must be made for the texture's format.
pub fn paint_ui(
    Gpu { device, queue }: &Gpu,
    painter: &mut egui_wgpu::Renderer,
    context: &egui::Context,
    output: &mut egui::FullOutput,
    target: &wgpu::TextureView,
) {
    let (size, pixels_per_point) = (target.texture().size(), output.pixels_per_point);
    for (id, deltas) in output.textures_delta.set.drain() {
        deltas.iter().for_each(|delta| painter.update_texture(device, queue, id, delta));
    }
    let jobs = context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
    let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: [size.width, size.height], pixels_per_point };
    let mut encoder = device.create_command_encoder(&Default::default());
    let uploads = painter.update_buffers(device, queue, &mut encoder, &jobs, &screen);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    painter.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &jobs, &screen);
    queue.submit(uploads.into_iter().chain([encoder.finish()]));
    output.textures_delta.free.drain().for_each(|id| painter.free_texture(&id));
}
