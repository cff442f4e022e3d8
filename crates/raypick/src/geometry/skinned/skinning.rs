//! The one computation that moves a vertex. Every route uses it, so every route sees the same triangles.
//!
//! Joint matrices are recentred in `f64`, on the way in and on the way out, and only then narrowed. The blend is in
//! `f32`, with no fused multiply-add, so that its bits are the same on every machine.

use glam::Vec3A;

use super::skinned_bounds::Span;
use super::{Binding, Pose, Skin};
use crate::bvh::MAX_COORDINATE;
use crate::geometry::positions::origin_near;
use crate::math::{Aabb, Affine, F32_ROUNDING, Vec3};

/// A joint's matrix, from rest positions about the pivot to posed offsets.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub axes: [Vec3A; 3],
    pub translation: Vec3A,
}

impl Joint {
    #[inline(always)]
    pub fn vector(&self, v: Vec3A) -> Vec3A {
        self.axes[0] * v.x + self.axes[1] * v.y + self.axes[2] * v.z
    }

    #[inline(always)]
    pub fn point(&self, p: Vec3A) -> Vec3A {
        self.vector(p) + self.translation
    }

    /// How far an offset of up to `half` on each axis can reach.
    #[inline(always)]
    pub fn spread(&self, half: Vec3A) -> Vec3A {
        self.axes[0].abs() * half.x + self.axes[1].abs() * half.y + self.axes[2].abs() * half.z
    }

    /// The box around a moved one.
    #[inline(always)]
    pub fn span(&self, span: Span) -> Span {
        Span { center: self.point(span.center), half: self.spread(span.half) }
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        let axes = [self.axes[0] - other.axes[0], self.axes[1] - other.axes[1], self.axes[2] - other.axes[2]];
        Self { axes, translation: self.translation - other.translation }
    }
}

/// A pose, made ready for one rig.
pub(super) struct Skinning {
    pub joints: Vec<Joint>,
    /// The morph targets whose weights are not zero.
    pub morphs: Vec<(usize, f32)>,
    /// The point that posed offsets are measured from.
    pub origin: Vec3,
    /// Around the posed offsets, and around the place where any one joint would put a vertex that it moves.
    pub bounds: Aabb,
    /// The most by which rounding can put a vertex outside the box that its cluster's bounds give.
    pub margin: f32,
    /// Whether the bounds of clusters stay within the range that boxes may have.
    pub is_moderate: bool,
}

impl Skinning {
    /// The pose fits the rig.
    pub fn new(binding: &Binding, pose: &Pose) -> Self {
        let weights = pose.morph_weights().iter().copied().take(binding.targets.len());
        let morphs: Vec<_> = weights.enumerate().filter(|&(_, weight)| weight != 0.0).collect();
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for &(target, weight) in &morphs {
            // A negative weight swaps the ends.
            let Aabb { min, max } = binding.targets[target].bounds;
            let (a, b) = (min * weight.into(), max * weight.into());
            (least, most) = (least + a.min(b), most + a.max(b));
        }

        // A vertex is a weighted mean of the places where its joints would put it, so it lies in any box around those.
        let pivot = binding.mesh.positions().origin() + Vec3::of(binding.pivot);
        let local_from_pivot =
            |joint| Affine { translation: matrix(binding, pose, joint).point(pivot), ..*matrix(binding, pose, joint) };
        let used = || binding.joint_bounds.iter().enumerate().filter(|(_, rest)| !rest.is_empty());
        let morphed = |rest: &Aabb| Aabb { min: rest.min + least, max: rest.max + most };
        let (mut bounds, mut stretch) = (Aabb::EMPTY, 0.0f64);
        for (joint, rest) in used() {
            bounds = bounds.union(local_from_pivot(joint).bounds(morphed(rest)));
            stretch = stretch.max(matrix(binding, pose, joint).spread(Vec3::splat(1.0)).max_element());
        }
        let origin = origin_near(bounds);
        let bounds = bounds.translated(-origin);

        let reach = used().map(|(_, rest)| morphed(rest).reach().max(rest.reach())).fold(0.0, f64::max);
        let reach = reach + (most - least).max_element();
        // No partial result in a blend, or in a bound on one, is more than a few times this.
        let magnitude = stretch * reach + bounds.reach();
        let is_moderate = [magnitude, stretch, reach].iter().all(|size| 256.0 * size <= MAX_COORDINATE);
        // Each target and each joint adds a few roundings to a vertex, and the same again to a cluster's bound.
        let steps = 256 + 8 * (morphs.len() + binding.skin.as_ref().map_or(0, Skin::most_per_vertex));
        let margin = steps as f64 * (F32_ROUNDING * magnitude + f64::from(f32::MIN_POSITIVE));

        let narrowed =
            |Affine { axes, translation }| Joint { axes: axes.map(Vec3::to), translation: (translation - origin).to() };
        let joints = (0..binding.joint_bounds.len()).map(local_from_pivot).map(narrowed).collect();
        let bounds = Aabb { min: bounds.min - Vec3::splat(margin), max: bounds.max + Vec3::splat(margin) };
        Self { joints, morphs, origin, bounds, margin: margin as f32, is_moderate }
    }

    /// A posed vertex, measured from the origin.
    #[inline(always)]
    pub fn position(&self, binding: &Binding, vertex: u32) -> [f32; 3] {
        let mut rest = binding.rest(vertex);
        for &(target, weight) in &self.morphs {
            rest += Vec3A::from(binding.targets[target].positions()[vertex as usize]) * weight;
        }
        // In this form the weights sum to exactly 1, and joints that agree blend with no rounding.
        let influences = binding.influences(vertex);
        let first = self.joints[usize::from(influences[0].joint)].point(rest);
        let mut pull = Vec3A::ZERO;
        for influence in &influences[1..] {
            pull += (self.joints[usize::from(influence.joint)].point(rest) - first) * influence.weight;
        }
        (first + pull).into()
    }

    /// A posed vertex normal, through the inverse transpose of the blended matrix: of unit length, or zero.
    pub fn normal(&self, binding: &Binding, normals: &[[f32; 3]], vertex: u32) -> Vec3 {
        let mut normal = Vec3::of(normals[vertex as usize]);
        for &(target, weight) in &self.morphs {
            if let Some(offsets) = binding.targets[target].normals() {
                normal += Vec3::of(offsets[vertex as usize]) * weight.into();
            }
        }
        let mut blend = Affine { axes: [Vec3::ZERO; 3], translation: Vec3::ZERO };
        for influence in binding.influences(vertex) {
            for (sum, axis) in blend.axes.iter_mut().zip(self.joints[usize::from(influence.joint)].axes) {
                *sum += Vec3::of(axis) * influence.weight.into();
            }
        }
        blend.normal(normal).normalized().unwrap_or_default()
    }
}

fn matrix<'a>(binding: &Binding, pose: &'a Pose, joint: usize) -> &'a Affine {
    pose.local_from_rest.get(joint).filter(|_| binding.skin.is_some()).unwrap_or(&Affine::IDENTITY)
}
