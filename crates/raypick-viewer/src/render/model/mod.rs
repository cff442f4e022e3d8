//! A model on the GPU.

mod coloring;
mod cuts;
mod draws;
mod items;
mod look;
mod pack;
mod section;
mod splats;
mod textures;
mod upload;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use raypick_io::{Model, Part, Pose};

pub(super) use self::coloring::is_cloud;
pub use self::coloring::{Coloring, Ramp};
pub(crate) use self::cuts::Cut;
pub(super) use self::draws::{Draw, Job};
use self::items::{Placement, Posed};
use self::look::Looks;
use self::section::Section;
use self::splats::GpuSplats;
pub(super) use self::splats::SPLAT_ORDER;
use self::textures::Textures;
use super::Gpu;
use super::pipelines::Layouts;
use crate::Error;

/// A model with this many primitives is slow enough on some GPUs to be drawn as a draft while it moves.
const FEWEST_FOR_DRAFTS: u64 = 1_000_000;
/// Moved items that are at most this far apart are sent in one piece, with those between them.
const ITEMS_BETWEEN: usize = 64;

/// A model's geometry, textures and pose, ready for a [`Renderer`](super::Renderer) to draw.
pub struct GpuModel {
    gpu: Gpu,
    pages: Vec<GpuPage>,
    textures: Vec<wgpu::BindGroup>,
    draws: Vec<Draw>,
    placements: Vec<Placement>,
    /// The indices of the placements, in the order of their nodes.
    by_node: Vec<usize>,
    posed: Posed,
    looks: Looks,
    look_buffer: wgpu::Buffer,
    /// Whether that buffer holds materials that a pose has changed.
    has_posed_looks: bool,
    item_buffer: wgpu::Buffer,
    number_buffer: wgpu::Buffer,
    cut_buffer: wgpu::Buffer,
    section: Option<Section>,
    splats: Option<GpuSplats>,
    /// The parts that are points, in the order of packing, with their placements.
    point_parts: Vec<(Part, Range<usize>)>,
    /// How many are drawn, in all copies.
    points: usize,
    widest_point: f64,
    pub(super) coloring: Coloring,
    ramp: Option<Ramp>,
    /// One bit for each id, which is one more than a node's index.
    pub(super) selection_buffer: wgpu::Buffer,
    /// If any is set, a number that differs for each selection.
    pub(super) selection: Option<u64>,
    /// Differs between any two models, and between any two poses of one.
    pub(super) version: u64,
    warnings: Vec<String>,
}

struct GpuPage {
    indices: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl GpuModel {
    /// Decodes a model's textures and sends it to the GPU, in `pose`. Any thread may do this.
    pub fn new(gpu: &Gpu, model: &Model, pose: &Pose) -> Result<Self, Error> {
        Self::cut(gpu, model, pose, &[])
    }

    /// The same, with a cut for each of the model's first nodes.
    pub(crate) fn cut(gpu: &Gpu, model: &Model, pose: &Pose, cuts: &[Cut]) -> Result<Self, Error> {
        let cuts = cuts::words(cuts);
        gpu.require_room::<u32>(cuts.len(), "numbers for section planes")?;
        Self::with_cuts(gpu, model, pose, gpu.checked(|| Ok(gpu.buffer(&cuts, wgpu::BufferUsages::STORAGE)))?)
    }

    fn with_cuts(gpu: &Gpu, model: &Model, pose: &Pose, cut_buffer: wgpu::Buffer) -> Result<Self, Error> {
        gpu.checked(|| {
            let layouts = Layouts::new(gpu);
            let mut textures = Textures::new(gpu, &layouts.texture, model);
            let mut uploaded = upload::upload(gpu, model, &mut textures)?;
            draws::add_jobs(gpu, &layouts.job, &mut uploaded.draws)?;
            gpu.require_room::<f32>(
                Posed::number_count(&uploaded.placements, model),
                "numbers for joints and weights",
            )?;
            let mut posed = Posed::default();
            posed.fill(&uploaded.placements, model, pose, &BTreeSet::new());

            let storage = wgpu::BufferUsages::STORAGE;
            let item_buffer = gpu.buffer(&posed.items, storage);
            let number_buffer = gpu.buffer(&posed.numbers, storage);
            let look_buffer = gpu.buffer(&uploaded.looks.in_pose(pose), storage);
            let bind_page = |words: &wgpu::Buffer, indices: &wgpu::Buffer| {
                let buffers = [words, indices, &item_buffer, &look_buffer, &number_buffer, &cut_buffer];
                gpu.bind(&layouts.page, &buffers.map(wgpu::Buffer::as_entire_binding))
            };
            let pages = uploaded
                .pages
                .into_iter()
                .map(|[words, indices]| GpuPage { group: bind_page(&words, &indices), indices });
            let splats = uploaded.splats.finish(gpu, |words| bind_page(words, words))?;
            let mut by_node = Vec::from_iter(0..uploaded.placements.len());
            by_node.sort_by_key(|&index| uploaded.placements[index].node);
            let point_parts = uploaded.point_parts.iter();
            Ok(Self {
                gpu: gpu.clone(),
                pages: pages.collect(),
                textures: textures.groups,
                draws: uploaded.draws,
                placements: uploaded.placements,
                by_node,
                posed,
                looks: uploaded.looks,
                look_buffer,
                has_posed_looks: !pose.materials.is_empty(),
                item_buffer,
                number_buffer,
                cut_buffer,
                section: None,
                splats,
                points: point_parts.clone().map(|(part, copies)| part.primitive_count() * copies.len()).sum(),
                widest_point: point_parts.map(|(part, _)| part.drawn_size()).fold(0.0, f64::max),
                point_parts: uploaded.point_parts,
                coloring: Coloring::File,
                ramp: None,
                selection_buffer: gpu.buffer(&vec![0u32; model.nodes.len() / 32 + 1], storage),
                selection: None,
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
            self.send_looks(pose);
        }
        (self.section, self.version) = (None, next_version());
    }

    fn send_looks(&self, pose: &Pose) {
        self.gpu.queue.write_buffer(&self.look_buffer, 0, bytemuck::cast_slice(&self.looks.in_pose(pose)));
    }

    /// Like [`set_pose`](Self::set_pose), where the pose differs from the last only in the places of these nodes, and
    /// none of them is skinned or a joint.
    pub(crate) fn move_nodes(&mut self, model: &Model, pose: &Pose, nodes: &[usize]) {
        let node_of = |index: &usize| self.placements[*index].node;
        let placed = |&node: &usize| {
            let from_first = &self.by_node[self.by_node.partition_point(|index| node_of(index) < node)..];
            from_first.iter().copied().take_while(move |index| node_of(index) == node)
        };
        let mut moved: Vec<_> = nodes.iter().flat_map(placed).collect();
        moved.sort_unstable();
        for run in moved.chunk_by(|before, after| after - before <= ITEMS_BETWEEN) {
            run.iter().for_each(|&index| self.posed.items[index].follow(&self.placements[index], model, pose));
            let items = &self.posed.items[run[0]..=run[run.len() - 1]];
            let offset = size_of_val(&self.posed.items[..run[0]]) as u64;
            self.gpu.queue.write_buffer(&self.item_buffer, offset, bytemuck::cast_slice(items));
        }
        (self.section, self.version) = (None, next_version());
    }

    /// Whether it is worth drawing as a [draft](super::Renderer::draft) while the picture changes.
    pub(crate) fn is_large(&self) -> bool {
        let splats = self.splats.as_ref().map(|splats| splats.count as u64);
        self.draws().filter(|draw| draw.job.is_some()).map(Draw::total).chain(splats).sum::<u64>() >= FEWEST_FOR_DRAFTS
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
        self.selection = (!nodes.is_empty()).then(next_version);
    }
}

fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
