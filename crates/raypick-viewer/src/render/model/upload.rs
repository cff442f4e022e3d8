//! From a model to buffers and draw calls.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec3};
use raypick_io::{AlphaMode, Model, Part, Topology};

use super::Draw;
use super::coloring::is_points;
use super::items::{Item, Placement};
use super::look::{Look, Looks};
use super::pack::{Packer, Source};
use super::splats::{self, SplatPacker};
use super::textures::Textures;
use crate::Error;
use crate::render::Gpu;

/// All of a model that no pose changes.
#[derive(Default)]
pub struct Uploaded {
    /// The vertex words and the indices of each page.
    pub pages: Vec<[wgpu::Buffer; 2]>,
    pub looks: Looks,
    pub placements: Vec<Placement>,
    pub draws: Vec<Draw>,
    pub point_parts: Vec<(Part, Range<usize>)>,
    pub splats: SplatPacker,
}

/// Packs each part once, however many nodes use it.
pub fn upload(gpu: &Gpu, model: &Model, textures: &mut Textures<'_>) -> Result<Uploaded, Error> {
    let mut users = BTreeMap::<usize, Vec<usize>>::new();
    for node in model.objects() {
        users.entry(model.nodes[node].mesh.unwrap_or_default()).or_default().push(node);
    }
    let mut parts = Vec::new();
    for (&mesh, nodes) in &users {
        let copies = |part| nodes.iter().map(|&node| model.nodes[node].copies_of(part).len()).sum::<usize>();
        parts.extend(model.meshes[mesh].parts.iter().map(|part| (part, nodes, copies(part))));
    }
    gpu.require_room::<Item>(parts.iter().map(|&(_, _, copies)| copies).sum(), "placed parts")?;
    // Neighbours that differ in none of these merge into one draw call.
    parts.sort_by_cached_key(|&(part, _, copies)| {
        let material = model.material_of(part);
        let image = material.texture.map(|texture| texture.image);
        (part.topology.corners(), material.alpha_mode == AlphaMode::Blend, image, copies > 1)
    });

    let mut uploaded = Uploaded::default();
    let mut packer = Packer::new(gpu.storage_limit(), |page| {
        let storage = wgpu::BufferUsages::STORAGE;
        let indices = gpu.buffer(&page.indices, storage | wgpu::BufferUsages::INDEX);
        uploaded.pages.push([gpu.buffer(&page.words, storage), indices]);
        gpu.queue.submit([]);
    });
    for (part, nodes, copies) in parts {
        let centres = splats::centres_of(part);
        let part = centres.as_ref().unwrap_or(part);
        let material = model.material_of(part);
        let texture = material.texture.filter(|texture| texture.uv_set < part.uv_sets.len());
        let first_item = uploaded.placements.len() as u32;
        let source = Source { part, texture, centre: centre(part), first_item };
        for &node in nodes {
            uploaded.placements.extend(model.nodes[node].copies_of(part).map(|instance| Placement {
                node,
                instance,
                look: uploaded.looks.0.len() as u32,
                centre: DVec3::from(part.origin) + source.centre.as_dvec3(),
                has_influences: part.influences.is_some(),
                morph_targets: part.morph_targets.len(),
            }));
        }
        if is_points(part) {
            uploaded.point_parts.push((part.clone(), first_item as usize..uploaded.placements.len()));
        }
        uploaded.looks.0.push((Look::new(&source, &material), part.material));
        if let Some(splats) = &part.splats {
            uploaded.splats.add(gpu, &source, splats, copies)?;
            continue;
        }
        let texture = texture.map_or(0, |texture| textures.group_of(&texture));
        let topology = part.topology;
        let blended = material.alpha_mode == AlphaMode::Blend && topology == Topology::Triangles;
        for span in packer.add(&source)? {
            let draw = Draw { span, topology, texture, blended, first_item, copies: 0..copies as u32, job: None };
            if !uploaded.draws.last_mut().is_some_and(|last| last.absorb(&draw)) {
                uploaded.draws.push(draw);
            }
        }
    }
    packer.turn_page();
    Ok(uploaded)
}

/// The middle of a part's box. Joints act on the part's own coordinates, so those stay as they are.
fn centre(part: &Part) -> Vec3 {
    let grow = |(low, high): (Vec3, Vec3), position: &[f32; 3]| match Vec3::from(*position) {
        position if position.is_finite() => (low.min(position), high.max(position)),
        _ => (low, high),
    };
    let empty = (Vec3::MAX, Vec3::MIN);
    let (low, high) = match &part.indices {
        _ if part.influences.is_some() => empty,
        Some(indices) if indices.len() < part.positions.len() => {
            indices.iter().map(|&index| &part.positions[index as usize]).fold(empty, grow)
        }
        _ => part.positions.iter().fold(empty, grow),
    };
    low * 0.5 + high * 0.5
}
