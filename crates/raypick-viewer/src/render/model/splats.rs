//! Gaussian splats on the GPU, and their order from back to front.
//!
//! They are blended in one order, so they share one buffer. Each is its three scales and its rotation (2 words), and
//! then a vertex as `pack.rs` lays it out, with its opacity for an alpha.

use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use glam::{DVec3, Vec3, Vec4};
use rayon::slice::ParallelSliceMut as _;
use raypick_io::{Part, Splats};
use wgpu::BufferUsages;

use super::GpuModel;
use super::pack::Source;
use crate::Error;
use crate::math::dvec3;
use crate::render::programs::Pipeline;
use crate::render::{Gpu, View};

/// The words of a splat that come before its vertex.
const SHAPE_WORDS: usize = 5;

/// Where a splat's vertex starts, and which copy of its part it is in.
type Entry = [u32; 2];

/// A list of entries, as `splats` in `splats.wgsl` reads it.
pub const SPLAT_ORDER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Entry>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x2],
};

/// A part of splats with only what its vertices are to hold, and no material.
pub fn centres_of(part: &Part) -> Option<Part> {
    let colors = part.splats.as_ref()?.opacities.iter().enumerate().map(|(splat, &opacity)| {
        let [red, green, blue, _] = part.colors.as_ref().map_or([0.6; 4], |colors| colors[splat]);
        [red, green, blue, opacity]
    });
    Some(Part { colors: Some(Arc::new(colors.collect())), normals: None, material: None, ..part.clone() })
}

/// What it takes to sort the splats of one part.
#[derive(Clone)]
struct Cloud {
    positions: Arc<Vec<[f32; 3]>>,
    centre: Vec3,
    first_start: usize,
    stride: usize,
    first_item: usize,
    copies: usize,
}

#[derive(Default)]
pub struct SplatPacker {
    words: Vec<u32>,
    clouds: Vec<Cloud>,
}

impl SplatPacker {
    pub fn add(&mut self, gpu: &Gpu, source: &Source<'_>, splats: &Splats, copies: usize) -> Result<(), Error> {
        let (positions, stride) = (source.part.positions.clone(), SHAPE_WORDS + source.words_per_vertex());
        let most = (gpu.storage_limit() / 4 - self.words.len()) / stride;
        if positions.len() > most {
            return Err(Error::TooLarge(format!("{} splats, where {most} fit", positions.len())));
        }
        let (first_start, first_item) = (self.words.len() + SHAPE_WORDS, source.first_item as usize);
        for (splat, (scales, &rotation)) in splats.scales.iter().zip(splats.rotations.iter()).enumerate() {
            let rotation = (Vec4::from(rotation).normalize_or(Vec4::W) * 32767.0).round();
            let [x, y, z, w] = rotation.to_array().map(|value| u32::from(value as i16 as u16));
            self.words.extend(scales.map(f32::to_bits).into_iter().chain([x | y << 16, z | w << 16]));
            source.write(splat, &mut self.words);
        }
        self.clouds.push(Cloud { positions, centre: source.centre, first_start, stride, first_item, copies });
        Ok(())
    }

    /// `bind` makes the group of a page from its words.
    pub fn finish(
        self,
        gpu: &Gpu,
        bind: impl Fn(&wgpu::Buffer) -> wgpu::BindGroup,
    ) -> Result<Option<GpuSplats>, Error> {
        let Self { words, clouds } = self;
        let count = clouds.iter().map(|cloud| cloud.positions.len() * cloud.copies).sum();
        gpu.require_room::<Entry>(count, "placed splats")?;
        Ok((count > 0).then(|| GpuSplats {
            count,
            clouds,
            group: bind(&gpu.buffer(&words, BufferUsages::STORAGE)),
            entries: gpu.zeros(count * size_of::<Entry>(), BufferUsages::VERTEX),
            order: Mutex::default(),
        }))
    }
}

pub struct GpuSplats {
    /// In all copies.
    pub count: usize,
    clouds: Vec<Cloud>,
    group: wgpu::BindGroup,
    entries: wgpu::Buffer,
    order: Mutex<Order>,
}

#[derive(Default)]
struct Order {
    /// How many entries the GPU has.
    len: usize,
    /// The direction of view and the model's version, if the entries are known to be in order for those.
    exact_for: Option<(DVec3, u64)>,
    sorting: Option<JoinHandle<Vec<Entry>>>,
}

impl GpuModel {
    /// Puts the splats in order for a view. A draft does not wait for that, and takes the latest order that is ready.
    pub(in crate::render) fn sort_splats(&self, view: &View, is_draft: bool) {
        let Some(splats) = &self.splats else { return };
        let (forward, mut order) = (dvec3(view.camera.forward()), splats.order.lock().expect("sorting does not panic"));
        if order.exact_for == Some((forward, self.version)) {
            return;
        }
        // A splat's depth is `rates · position + constant`.
        let copies = splats.clouds.iter().flat_map(|cloud| (0..cloud.copies).map(move |copy| (cloud, copy)));
        let depths = copies.map(|(cloud, copy)| {
            let item = &self.posed.items[cloud.first_item + copy];
            (cloud.clone(), copy, item.rates_along(forward), (item.place() - view.origin).dot(forward) as f32)
        });
        let depths: Vec<_> = depths.collect();

        let is_exact = !is_draft || order.len == 0;
        let entries = if is_exact {
            order.sorting = None;
            Some(back_to_front(&depths))
        } else {
            let ready = order.sorting.take_if(|sorting| sorting.is_finished()).and_then(|sorting| sorting.join().ok());
            order.sorting.get_or_insert_with(|| std::thread::spawn(move || back_to_front(&depths)));
            ready
        };
        order.exact_for = is_exact.then_some((forward, self.version));
        if let Some(entries) = entries {
            self.gpu.queue.write_buffer(&splats.entries, 0, bytemuck::cast_slice(&entries));
            order.len = entries.len();
        }
    }

    /// Records the splats, in their last order.
    pub(in crate::render) fn record_splats(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &Pipeline) {
        let Some(splats) = &self.splats else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &splats.group, &[]);
        pass.set_vertex_buffer(0, splats.entries.slice(..));
        pass.draw(0..4, 0..splats.order.lock().expect("sorting does not panic").len as u32);
    }
}

/// The finite splats of some copies, by their centres before any skin or morph.
fn back_to_front(copies: &[(Cloud, usize, Vec3, f32)]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (cloud, copy, rates, constant) in copies {
        let depths = cloud.positions.iter().map(|&position| rates.dot(Vec3::from(position) - cloud.centre) + constant);
        let starts = (cloud.first_start as u32..).step_by(cloud.stride);
        let finite = depths.zip(starts).filter(|(depth, _)| depth.is_finite());
        entries.extend(finite.map(|(depth, start)| (depth, [start, *copy as u32])));
    }
    entries.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    entries.into_iter().map(|(_, entry)| entry).collect()
}
