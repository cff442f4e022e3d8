//! Runs the compute rasteriser of `raster.wgsl`, which draws all points, and a draft's small triangles.
//!
//! Only buffers have atomics on every GPU. So it draws into one, as many rows at a time as fit, and those are copied to
//! the canvas texture.

use raypick_io::Topology;
use wgpu::BufferUsages;

use super::Gpu;
use super::passes::Passes;

/// Depth, colour, id, and the claims that settle ties. The texture has the first three.
const PLANES: u32 = 4;

/// The steps in `raster.wgsl`.
const MEASURE: u32 = 0;
const CLAIM: u32 = 1;
const PAINT: u32 = 2;

/// The buffer that is drawn into.
#[derive(Clone)]
pub struct Scratch {
    buffer: wgpu::Buffer,
    /// The words in a row.
    stride: u32,
    rows: u32,
}

impl Scratch {
    pub fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Self {
        let stride = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
        let row_bytes = (4 * PLANES * stride) as usize;
        let rows = ((gpu.storage_limit().min(1 << 27) / row_bytes) as u32).clamp(1, height);
        let buffer = gpu.zeros(rows as usize * row_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self { buffer, stride, rows }
    }
}

impl Passes<'_> {
    pub fn uses_canvas(&self) -> bool {
        self.model.draws().any(|draw| self.is_on_canvas(draw))
    }

    pub fn draw_canvas(&self, encoder: &mut wgpu::CommandEncoder) {
        let (gpu, [width, height]) = (&self.renderer.gpu, self.targets.size);
        let Scratch { ref buffer, stride, rows } = self.targets.scratch;
        let steps: &[u32] = if self.is_draft { &[MEASURE, PAINT] } else { &[MEASURE, CLAIM, PAINT] };
        let draws = || self.model.draws().filter(|draw| self.is_on_canvas(draw));
        draws().for_each(|draw| draw.forget_left_over(encoder));

        for top in (0..height).step_by(rows as usize) {
            let count = rows.min(height - top);
            encoder.clear_buffer(buffer, 0, None);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for &step in steps {
                let words = [top, count, stride, stride * rows, step, u32::from(!self.is_draft), 0, 0];
                let buffers = [&self.renderer.frame_buffer, &gpu.buffer(&words, BufferUsages::UNIFORM), buffer];
                let group = gpu.bind(&self.renderer.layouts.rows, &buffers.map(wgpu::Buffer::as_entire_binding));
                pass.set_bind_group(0, &group, &[]);
                for draw in draws() {
                    let pipelines = &self.renderer.pipelines;
                    let is_points = draw.topology == Topology::Points;
                    pass.set_pipeline(if is_points { &pipelines.raster_points } else { &pipelines.raster_triangles });
                    self.model.dispatch(&mut pass, draw, self.shot.view.camera.viewport().scale(), count);
                }
            }
            drop(pass);
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * stride), rows_per_image: Some(rows) };
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::TexelCopyTextureInfo { origin, ..self.targets.canvas.texture().as_image_copy() },
                wgpu::Extent3d { width, height: count, depth_or_array_layers: PLANES - 1 },
            );
        }
    }
}
