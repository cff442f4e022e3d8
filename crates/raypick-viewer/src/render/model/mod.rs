//! A model on the GPU.

mod cuts;
mod items;
mod look;
mod pack;
mod textures;
mod upload;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec3;
use raypick_io::{Model, Pose, Topology};

pub(crate) use self::cuts::Cut;
use self::items::{Placement, Posed};
use self::look::Looks;
use self::pack::Span;
use self::textures::Textures;
use super::Gpu;
use super::pipelines::{Layouts, Stage};
use crate::Error;

/// A model's geometry, textures and pose, ready for a [`Renderer`](super::Renderer) to draw.
pub struct GpuModel {
    gpu: Gpu,
    pages: Vec<GpuPage>,
    textures: Vec<wgpu::BindGroup>,
    draws: Vec<Draw>,
    placements: Vec<Placement>,
    posed: Posed,
    looks: Looks,
    look_buffer: wgpu::Buffer,
    /// Whether that buffer holds materials that a pose has changed.
    has_posed_looks: bool,
    item_buffer: wgpu::Buffer,
    number_buffer: wgpu::Buffer,
    /// One bit for each id, which is one more than a node's index.
    pub(super) selection_buffer: wgpu::Buffer,
    pub(super) has_selection: bool,
    /// Differs between any two models, and between any two poses of one.
    pub(super) version: u64,
    warnings: Vec<String>,
}

struct GpuPage {
    indices: wgpu::Buffer,
    group: wgpu::BindGroup,
}

/// One draw call.
#[derive(Clone)]
pub(super) struct Draw {
    span: Span,
    pub topology: Topology,
    texture: usize,
    pub blended: bool,
    first_item: u32,
    copies: Range<u32>,
}

impl Draw {
    /// Takes in the next draw if one call can do both. Blended parts stay apart, to be sorted.
    fn absorb(&mut self, next: &Self) -> bool {
        let state = |draw: &Self| (draw.span.page, draw.topology, draw.texture, draw.copies.end);
        let fits = state(self) == state(next)
            && self.span.indices.end == next.span.indices.start
            && !(self.blended || next.blended);
        if fits {
            self.span.indices.end = next.span.indices.end;
        }
        fits
    }
}

impl GpuModel {
    /// Decodes a model's textures and sends it to the GPU, in `pose`. Any thread may do this.
    pub fn new(gpu: &Gpu, model: &Model, pose: &Pose) -> Result<Self, Error> {
        Self::cut(gpu, model, pose, &[])
    }

    /// The same, with a cut for each of the model's first nodes.
    pub(crate) fn cut(gpu: &Gpu, model: &Model, pose: &Pose, cuts: &[Cut]) -> Result<Self, Error> {
        gpu.checked(|| {
            let layouts = Layouts::new(gpu);
            let mut textures = Textures::new(gpu, &layouts.texture, model);
            let uploaded = upload::upload(gpu, model, &mut textures)?;
            let cuts = cuts::words(cuts);
            gpu.require_room::<u32>(cuts.len(), "numbers for section planes")?;
            gpu.require_room::<f32>(
                Posed::number_count(&uploaded.placements, model),
                "numbers for joints and weights",
            )?;
            let mut posed = Posed::default();
            posed.fill(&uploaded.placements, model, pose, &BTreeSet::new());

            let storage = wgpu::BufferUsages::STORAGE;
            let item_buffer = gpu.buffer(&posed.items, storage);
            let number_buffer = gpu.buffer(&posed.numbers, storage);
            let (look_buffer, cuts) = (gpu.buffer(&uploaded.looks.in_pose(pose), storage), gpu.buffer(&cuts, storage));
            let pages = uploaded.pages.into_iter().map(|[words, indices]| {
                let buffers = [&words, &indices, &item_buffer, &look_buffer, &number_buffer, &cuts];
                let group = gpu.bind(&layouts.page, &buffers.map(wgpu::Buffer::as_entire_binding));
                GpuPage { indices, group }
            });
            Ok(Self {
                gpu: gpu.clone(),
                pages: pages.collect(),
                textures: textures.groups,
                draws: uploaded.draws,
                placements: uploaded.placements,
                posed,
                looks: uploaded.looks,
                look_buffer,
                has_posed_looks: !pose.materials.is_empty(),
                item_buffer,
                number_buffer,
                selection_buffer: gpu.buffer(&vec![0u32; model.nodes.len() / 32 + 1], storage),
                has_selection: false,
                version: next_version(),
                warnings: textures.warnings,
            })
        })
    }

    /// The images that could not be decoded, and so are drawn white.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How many pairs of buffers the geometry is spread over.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// Poses the model that this was made from, and leaves out the `hidden` nodes as well as the pose's own.
    pub fn set_pose(&mut self, model: &Model, pose: &Pose, hidden: &BTreeSet<usize>) {
        self.posed.fill(&self.placements, model, pose, hidden);
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.item_buffer, 0, bytemuck::cast_slice(&self.posed.items));
        queue.write_buffer(&self.number_buffer, 0, bytemuck::cast_slice(&self.posed.numbers));
        if std::mem::replace(&mut self.has_posed_looks, !pose.materials.is_empty()) || self.has_posed_looks {
            queue.write_buffer(&self.look_buffer, 0, bytemuck::cast_slice(&self.looks.in_pose(pose)));
        }
        self.version = next_version();
    }

    /// Outlines these nodes.
    pub fn set_selection(&mut self, nodes: &BTreeSet<usize>) {
        let mut words = vec![0u32; self.selection_buffer.size() as usize / 4];
        for id in nodes.iter().map(|node| node + 1) {
            if let Some(word) = words.get_mut(id / 32) {
                *word |= 1 << (id % 32);
            }
        }
        self.gpu.queue.write_buffer(&self.selection_buffer, 0, bytemuck::cast_slice(&words));
        self.has_selection = !nodes.is_empty();
    }

    pub(super) fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.draws.iter()
    }

    /// One draw for each copy of each blended part, the farthest along `forward` first.
    pub(super) fn blended_draws(&self, forward: DVec3) -> Vec<Draw> {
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
    pub(super) fn record<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        draws: impl IntoIterator<Item = &'a Draw>,
    ) {
        let mut bound = None;
        for draw in draws.into_iter().filter(|draw| draw.topology == stage.topology) {
            if bound.is_none() {
                pass.set_pipeline(stage.pipeline());
            }
            if bound.replace((draw.span.page, draw.texture)) != Some((draw.span.page, draw.texture)) {
                let page = &self.pages[draw.span.page];
                pass.set_bind_group(1, &page.group, &[]);
                pass.set_bind_group(2, &self.textures[draw.texture], &[]);
                pass.set_index_buffer(page.indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            let Range { start, end } = draw.span.indices;
            let corners = draw.topology.corners() as u32;
            match stage.vertices_per_primitive {
                None => pass.draw_indexed(start..end, 0, draw.copies.clone()),
                Some(each) => {
                    pass.draw(start / corners * each..end / corners * each, draw.copies.clone());
                }
            }
        }
    }
}

fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
