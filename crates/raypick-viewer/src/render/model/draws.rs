//! Draw calls, and the jobs that give the same primitives to the compute rasteriser.

use std::ops::Range;

use glam::DVec3;
use raypick_io::Topology;
use wgpu::BufferUsages;

use super::GpuModel;
use super::pack::Span;
use crate::Error;
use crate::render::Gpu;
use crate::render::pipelines::Stage;

/// `CHUNK` in `geometry.wgsl`, and `ROWS_AT_ONCE` in `raster.wgsl`.
const CHUNK: u32 = 64;
const ROWS_AT_ONCE: u32 = 32;

/// Fewer triangles than this are not worth a job of their own.
const FEWEST_TRIANGLES: u64 = 10_000;
/// The most primitives that shaders can number, with room for rounding up to whole rows of workgroups.
const MOST_PRIMITIVES: u64 = 4_000_000_000;
const GROUPS_IN_A_ROW: u32 = 1024;

/// One draw call.
#[derive(Clone)]
pub struct Draw {
    pub span: Span,
    pub topology: Topology,
    pub texture: usize,
    pub blended: bool,
    pub first_item: u32,
    pub copies: Range<u32>,
    /// All points have one, and so do many opaque triangles.
    pub job: Option<Job>,
}

/// `job` and `notes` in `raster.wgsl`.
#[derive(Clone)]
pub struct Job {
    group: wgpu::BindGroup,
    pub notes: wgpu::Buffer,
}

impl Job {
    /// A chunk of triangles that was left over.
    pub const LEFT_OVER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: 16,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32x4],
    };
}

impl Draw {
    /// Takes in the next draw if one call can do both. Blended parts stay apart, to be sorted.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let state = |draw: &Self| (draw.span.page, draw.topology, draw.texture, draw.copies.end);
        let fits = state(self) == state(next)
            && self.span.indices.end == next.span.indices.start
            && !(self.blended || next.blended);
        if fits {
            self.span.indices.end = next.span.indices.end;
        }
        fits
    }

    /// The numbers of its primitives within their page.
    pub fn primitives(&self) -> Range<u32> {
        let corners = self.topology.corners() as u32;
        self.span.indices.start / corners..self.span.indices.end / corners
    }

    /// Its primitives, in all of its copies.
    pub fn total(&self) -> u64 {
        self.primitives().len() as u64 * self.copies.len() as u64
    }

    /// Sets the indirect draw's number of instances to zero.
    pub fn forget_left_over(&self, encoder: &mut wgpu::CommandEncoder) {
        if let (Some(job), Topology::Triangles) = (&self.job, self.topology) {
            encoder.clear_buffer(&job.notes, 4, Some(4));
        }
    }
}

/// Gives a job to each draw that should have one.
pub fn add_jobs(gpu: &Gpu, layout: &wgpu::BindGroupLayout, draws: &mut [Draw]) -> Result<(), Error> {
    let points: u64 = draws.iter().filter(|draw| draw.topology == Topology::Points).map(Draw::total).sum();
    if points > MOST_PRIMITIVES {
        return Err(Error::TooLarge(format!("{points} placed points, where {MOST_PRIMITIVES} fit")));
    }
    let mut points_before = 0;
    for draw in draws {
        let (primitives, total) = (draw.primitives(), draw.total());
        let list_bytes = Job::LEFT_OVER.array_stride * (1 + total.div_ceil(CHUNK.into()));
        let is_worth_it = !draw.blended && (FEWEST_TRIANGLES..=MOST_PRIMITIVES).contains(&total);
        let words = [primitives.start, primitives.len() as u32, total as u32, points_before];
        let notes = match draw.topology {
            Topology::Points => {
                points_before += total as u32;
                gpu.zeros(primitives.len().next_multiple_of(4), BufferUsages::STORAGE)
            }
            Topology::Triangles if is_worth_it && list_bytes <= gpu.storage_limit() as u64 => {
                let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::VERTEX;
                let list = gpu.zeros(list_bytes as usize, usage);
                gpu.queue.write_buffer(&list, 0, bytemuck::bytes_of(&(3 * CHUNK)));
                list
            }
            _ => continue,
        };
        let buffers = [&gpu.buffer(&words, BufferUsages::UNIFORM), &notes];
        draw.job = Some(Job { group: gpu.bind(layout, &buffers.map(wgpu::Buffer::as_entire_binding)), notes });
    }
    Ok(())
}

impl GpuModel {
    pub(in crate::render) fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.draws.iter()
    }

    /// One draw for each copy of each blended part, the farthest along `forward` first.
    pub(in crate::render) fn blended_draws(&self, forward: DVec3) -> Vec<Draw> {
        let mut draws = Vec::new();
        for draw in self.draws.iter().filter(|draw| draw.blended) {
            draws.extend(draw.copies.clone().map(|copy| {
                let place = self.posed.items[(draw.first_item + copy) as usize].place();
                (place.dot(forward), Draw { copies: copy..copy + 1, ..draw.clone() })
            }));
        }
        draws.sort_by(|a, b| b.0.total_cmp(&a.0));
        draws.into_iter().map(|(_, draw)| draw).collect()
    }

    /// Records those of `draws` that are of the stage's topology.
    pub(in crate::render) fn record<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        draws: impl IntoIterator<Item = &'a Draw>,
    ) {
        let mut bound = None;
        for draw in draws.into_iter().filter(|draw| draw.topology == stage.topology) {
            if bound.is_none() {
                pass.set_pipeline(&stage.pipeline);
            }
            if bound.replace((draw.span.page, draw.texture)) != Some((draw.span.page, draw.texture)) {
                self.bind(pass, draw);
            }
            let Range { start, end } = draw.primitives();
            match stage.vertices_per_primitive {
                None => pass.draw_indexed(draw.span.indices.clone(), 0, draw.copies.clone()),
                Some(each) => pass.draw(start * each..end * each, draw.copies.clone()),
            }
        }
    }

    /// Records the chunks that a draw's job has left over.
    pub(in crate::render) fn record_left_over(&self, pass: &mut wgpu::RenderPass<'_>, draw: &Draw) {
        let Some(Job { notes, .. }) = &draw.job else { return };
        self.bind(pass, draw);
        pass.set_vertex_buffer(0, notes.slice(Job::LEFT_OVER.array_stride..));
        pass.draw_indirect(notes, 0);
    }

    /// Runs a draw's job over some rows of a picture with this display scale.
    pub(in crate::render) fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, draw: &Draw, scale: f64, rows: u32) {
        let Some(job) = &draw.job else { return };
        pass.set_bind_group(1, &self.pages[draw.span.page].group, &[]);
        pass.set_bind_group(2, &self.textures[draw.texture], &[]);
        pass.set_bind_group(3, &job.group, &[]);
        let height = if draw.topology == Topology::Points { (self.widest_point * scale).ceil() as u32 } else { 1 };
        let groups = (draw.total() as u32).div_ceil(CHUNK);
        let slices = height.min(rows).div_ceil(ROWS_AT_ONCE);
        pass.dispatch_workgroups(groups.min(GROUPS_IN_A_ROW), groups.div_ceil(GROUPS_IN_A_ROW), slices);
    }

    fn bind(&self, pass: &mut wgpu::RenderPass<'_>, draw: &Draw) {
        let page = &self.pages[draw.span.page];
        pass.set_bind_group(1, &page.group, &[]);
        pass.set_bind_group(2, &self.textures[draw.texture], &[]);
        pass.set_index_buffer(page.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}
