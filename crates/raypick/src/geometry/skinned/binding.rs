//! A mesh at rest, bound to its joints and morph targets.

use std::sync::Arc;

use glam::Vec3A;

use super::{Influence, MorphTarget, Skin};
use crate::bvh::prefetch;
use crate::geometry::positions::origin_near;
use crate::geometry::{Mesh, Primitives};
use crate::math::{Aabb, Vec3};

/// All of a rig but its index. The skin and the targets have as many vertices as the mesh.
#[derive(Clone)]
pub(super) struct Binding {
    pub mesh: Mesh,
    pub skin: Option<Skin>,
    pub targets: Arc<[MorphTarget]>,
    /// Rest positions are measured from this stored offset, so that a mesh far from zero loses no digits to a joint's
    /// rotation. Subtracting it is exact.
    pub pivot: Vec3A,
    /// For each joint, a box around the finite rest positions that it moves.
    pub joint_bounds: Arc<[Aabb]>,
}

impl Binding {
    pub fn new(mesh: Mesh, skin: Option<Skin>, targets: Arc<[MorphTarget]>) -> Self {
        let bounds = mesh.triangles().stored_bounds();
        let pivot: Vec3A = origin_near(bounds).to();
        let joint_bounds = match &skin {
            Some(skin) => joint_bounds(skin, mesh.positions().offsets(), pivot),
            None => [bounds.translated(-Vec3::of(pivot))].into(),
        };
        Self { mesh, skin, targets, pivot, joint_bounds }
    }

    /// A vertex at rest, measured from the pivot.
    #[inline(always)]
    pub fn rest(&self, vertex: u32) -> Vec3A {
        Vec3A::from(self.mesh.positions().offsets()[vertex as usize]) - self.pivot
    }

    /// Never empty: with no skin, every vertex follows one joint that stands still.
    #[inline(always)]
    pub fn influences(&self, vertex: u32) -> &[Influence] {
        self.skin.as_ref().map_or(&[Influence { joint: 0, weight: 1.0 }], |skin| skin.influences(vertex as usize))
    }

    /// Starts loading all that skinning these vertices will read, so that their waits for memory overlap.
    #[inline(always)]
    pub fn prefetch(&self, vertices: &[u32], morphs: &[(usize, f32)]) {
        for &vertex in vertices {
            prefetch(self.mesh.positions().offsets(), vertex as usize);
            morphs.iter().for_each(|&(target, _)| prefetch(self.targets[target].positions(), vertex as usize));
            prefetch(self.influences(vertex), 0);
        }
    }

    #[inline(always)]
    pub fn vertices(&self, triangle: usize) -> [u32; 3] {
        self.mesh.indices().primitive(triangle)
    }
}

fn joint_bounds(skin: &Skin, offsets: &[[f32; 3]], pivot: Vec3A) -> Arc<[Aabb]> {
    let mut boxes = vec![(Vec3A::INFINITY, Vec3A::NEG_INFINITY); skin.joint_count()];
    let rests = offsets.iter().map(|&offset| Vec3A::from(offset) - pivot);
    for (vertex, rest) in rests.enumerate().filter(|(_, rest)| rest.is_finite()) {
        for influence in skin.influences(vertex) {
            let (min, max) = &mut boxes[usize::from(influence.joint)];
            (*min, *max) = (min.min(rest), max.max(rest));
        }
    }
    boxes.into_iter().map(|(min, max)| Aabb::new(min, max)).collect()
}
