//! The model without its hidden points and faces, and with its selected ones in colour.
//!
//! A hidden primitive keeps its place in its list, so the others keep the file's numbers. It is only made into something
//! that is neither drawn nor picked: a point that is not finite, or a triangle with no area.

use std::sync::Arc;

use raypick_io::{Material, Model, Part, Topology};

use super::Primitives;

/// In linear RGBA: a magenta, which no ramp of heights or values has.
const SELECTED: [f32; 4] = [1.0, 0.03, 0.6, 1.0];

/// The model without some primitives.
pub fn without(model: &Arc<Model>, hidden: &Primitives) -> Arc<Model> {
    edited(model, hidden, |model, [node, part], numbers| blank(&mut own_parts(model, node)[part], numbers))
}

/// The model with some primitives moved to new parts, of the selection's colour. It is only for drawing.
pub fn highlighting(model: &Arc<Model>, selected: &Primitives) -> Arc<Model> {
    let material = selection_material(model);
    edited(model, selected, |model, [node, index], numbers| {
        model
            .materials
            .resize(material + 1, Material { base_color: SELECTED, double_sided: true, ..Material::default() });
        let parts = own_parts(model, node);
        let part = &mut parts[index];
        // Splats have no material, and stay where they are.
        if part.splats.is_some() {
            let grey = || Arc::new(vec![[0.6; 4]; part.positions.len()]);
            let colors = Arc::make_mut(part.colors.get_or_insert_with(grey));
            return numbers.iter().for_each(|&splat| colors[splat as usize] = SELECTED);
        }
        let indices = vertices_of(part, numbers).collect();
        let coloured = Part {
            topology: part.topology,
            origin: part.origin,
            positions: part.positions.clone(),
            indices: Some(Arc::new(indices)),
            normals: part.normals.clone(),
            influences: part.influences.clone(),
            morph_targets: part.morph_targets.clone(),
            material: Some(material),
            size: part.size,
            ..Part::default()
        };
        blank(part, numbers);
        parts.push(coloured);
    })
}

/// The material that [`highlighting`] adds.
pub fn selection_material(model: &Model) -> usize {
    model.materials.len()
}

/// A copy in which `edit` has been done to each part of a set. Each of their nodes first gets a mesh of its own.
fn edited(model: &Arc<Model>, set: &Primitives, edit: impl Fn(&mut Model, [usize; 2], &[u32])) -> Arc<Model> {
    let (mut copy, mut last_node) = (model.clone(), None);
    for ([node, part], numbers) in set.iter() {
        let copy = Arc::make_mut(&mut copy);
        if last_node.replace(node) != Some(node)
            && let Some(shared) = copy.nodes[node].mesh.replace(copy.meshes.len())
        {
            copy.meshes.push(copy.meshes[shared].clone());
        }
        edit(copy, [node, part], numbers);
    }
    copy
}

fn own_parts(model: &mut Model, node: usize) -> &mut Vec<Part> {
    &mut model.meshes[model.nodes[node].mesh.expect("a node with primitives has a mesh")].parts
}

fn vertices_of(part: &Part, primitives: &[u32]) -> impl Iterator<Item = u32> {
    primitives.iter().flat_map(|&primitive| part.vertices_of(primitive))
}

fn blank(part: &mut Part, primitives: &[u32]) {
    if part.topology == Topology::Points {
        let mut positions = part.positions.to_vec();
        vertices_of(part, primitives).for_each(|vertex| positions[vertex as usize] = [f32::NAN; 3]);
        part.positions = Arc::new(positions);
    } else {
        let mut indices: Vec<_> = (0..part.primitive_count() as u32).flat_map(|it| part.vertices_of(it)).collect();
        // They shrink to a corner of a triangle that stays, so that the object's box shrinks too.
        let kept = (0..).zip(primitives).find(|&(place, &number)| place != number as usize);
        let kept = kept.map_or(primitives.len(), |(place, _)| place);
        let vertex = indices.get(3 * kept).copied().unwrap_or(indices[0]);
        primitives.iter().for_each(|&triangle| indices[3 * triangle as usize..][..3].fill(vertex));
        part.indices = Some(Arc::new(indices));
    }
}
