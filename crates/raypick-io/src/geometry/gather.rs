//! Copying some of a part's vertices, with all their attributes.

use std::sync::Arc;

use crate::{Column, Influences, MorphTarget, Part, Per, Splats};

impl Part {
    /// The most that one vertex takes, with all its attributes.
    pub(crate) fn bytes_per_vertex(&self) -> usize {
        let influences = self.influences.as_ref().map_or(0, |influences| influences.per_vertex);
        let splat = if self.splats.is_some() { 32 } else { 0 };
        44 + splat + 8 * self.uv_sets.len() + 6 * influences + 24 * self.morph_targets.len()
    }

    /// The same primitives with no indices, and so with no vertex that they do not use.
    pub(crate) fn unindexed(self) -> Self {
        match &self.indices {
            Some(order) => self.with_vertices(order),
            None => self,
        }
    }

    /// A part that has these of its vertices, in this order, and no indices.
    pub(super) fn with_vertices(&self, order: &[u32]) -> Self {
        let targets = self.morph_targets.iter().map(|target| MorphTarget {
            positions: gather(&target.positions, 1, order),
            normals: target.normals.as_ref().map(|normals| gather(normals, 1, order)),
        });
        let columns = self.properties.iter().map(|column| {
            let gathered = || order.iter().filter_map(|&vertex| column.values.get(vertex as usize)).collect();
            let values = if column.per == Per::Vertex { Arc::new(gathered()) } else { column.values.clone() };
            Column { values, ..column.clone() }
        });
        Self {
            indices: None,
            vertex_ids: Some(Arc::new(order.iter().map(|&vertex| self.vertex_in_file(vertex)).collect())),
            properties: columns.collect(),
            positions: gather(&self.positions, 1, order),
            normals: self.normals.as_ref().map(|normals| gather(normals, 1, order)),
            uv_sets: self.uv_sets.iter().map(|uvs| gather(uvs, 1, order)).collect(),
            colors: self.colors.as_ref().map(|colors| gather(colors, 1, order)),
            influences: self.influences.as_ref().map(|influences| Influences {
                per_vertex: influences.per_vertex,
                joints: gather(&influences.joints, influences.per_vertex, order),
                weights: gather(&influences.weights, influences.per_vertex, order),
            }),
            morph_targets: targets.collect(),
            splats: self.splats.as_ref().map(|splats| Splats {
                scales: gather(&splats.scales, 1, order),
                rotations: gather(&splats.rotations, 1, order),
                opacities: gather(&splats.opacities, 1, order),
                ..*splats
            }),
            ..self.clone()
        }
    }
}

pub(super) fn gather<T: Copy>(values: &[T], per_vertex: usize, order: &[u32]) -> Arc<Vec<T>> {
    let mut gathered = Vec::with_capacity(order.len() * per_vertex);
    for &vertex in order {
        gathered.extend_from_slice(&values[vertex as usize * per_vertex..][..per_vertex]);
    }
    Arc::new(gathered)
}
