//! A bound on where any pose can put a set of vertices, which costs time by joints to evaluate.
//!
//! With M₀ the set's main joint and weights that sum to 1, a vertex v lands at `M₀v + Σ (Mⱼ - M₀) wⱼv`. Each `wⱼv` lies
//! in a box that no pose changes, and neighbouring joints differ little near the set, so the sum stays tight even
//! where the weights are broad.
//!
//! Joints that touch the set only here and there would each add their worst case to that sum. They are bounded together
//! instead, by the most weight that any one vertex gives them.

use std::ops::Range;

use glam::{Vec3A, Vec4};

use super::pool::{append, prefetch_all, slice};
use super::skinning::{Joint, Skinning};

/// A box, by its middle and half its size.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub center: Vec3A,
    pub half: Vec3A,
}

impl Span {
    #[inline(always)]
    pub fn between(min: Vec3A, max: Vec3A) -> Self {
        Self { center: (min + max) * 0.5, half: (max - min) * 0.5 }
    }
}

/// The bound for one set of vertices.
pub(super) struct SkinnedBounds {
    /// The middle of the box around its rest positions, and half that box's size.
    pub rest: [[f32; 3]; 2],
    /// The most weight that one vertex gives to joints that have no term.
    pub stray_weight: f32,
    pub terms: Range<u32>,
    pub morphs: Range<u32>,
}

/// The box around one joint's `w · (v - center, 1)`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub center: [f32; 4],
    pub half: [f32; 4],
    pub joint: u16,
}

/// The box around one morph target's offsets.
#[derive(Clone, Copy)]
pub(super) struct MorphTerm {
    pub span: [[f32; 3]; 2],
    pub target: u32,
}

/// The terms of many sets of vertices.
#[derive(Default)]
pub(super) struct Terms {
    pub joints: Vec<Term>,
    pub morphs: Vec<MorphTerm>,
}

impl Terms {
    /// A box around a set's vertices once they are morphed.
    #[inline(always)]
    pub fn morphed(&self, bounds: &SkinnedBounds, weights: &[f32]) -> Span {
        let mut span = Span { center: bounds.rest[0].into(), half: bounds.rest[1].into() };
        for term in slice(&self.morphs, &bounds.morphs) {
            let weight = weights.get(term.target as usize).copied().unwrap_or(0.0);
            span.center += Vec3A::from(term.span[0]) * weight;
            span.half += Vec3A::from(term.span[1]) * weight.abs();
        }
        span
    }

    /// A box around a set's vertices once they are posed, but for rounding. `drift` holds zero, and every
    /// `(Mⱼ - M₀)v` of a joint that has no term.
    #[inline(always)]
    pub fn posed(&self, bounds: &SkinnedBounds, morphed: Span, skinning: &Skinning, main: &Joint, drift: Span) -> Span {
        let mut span = main.span(morphed);
        let morph_half = morphed.half - Vec3A::from(bounds.rest[1]);
        for term in slice(&self.joints, &bounds.terms) {
            let (center, half) = (Vec4::from(term.center), Vec4::from(term.half));
            let difference = skinning.joints[usize::from(term.joint)].minus(main);
            let at_center = difference.point(morphed.center);
            span.center += difference.vector(Vec3A::from_vec4(center)) + at_center * center.w;
            span.half += difference.spread(Vec3A::from_vec4(half) + morph_half * (center.w + half.w));
            span.half += at_center.abs() * half.w;
        }
        span.center += drift.center * bounds.stray_weight;
        span.half += drift.half * bounds.stray_weight;
        span
    }

    /// Room for exactly the terms of `other`.
    pub fn sized_like(other: &Self) -> Self {
        Self { joints: Vec::with_capacity(other.joints.len()), morphs: Vec::with_capacity(other.morphs.len()) }
    }

    /// Copies one set's terms here from `old`, and points it at them.
    pub fn adopt(&mut self, bounds: &mut SkinnedBounds, old: &Self) {
        bounds.terms = append(&mut self.joints, slice(&old.joints, &bounds.terms));
        bounds.morphs = append(&mut self.morphs, slice(&old.morphs, &bounds.morphs));
    }

    /// Starts loading the terms of a run of sets.
    #[inline(always)]
    pub fn prefetch(&self, first: &SkinnedBounds, last: &SkinnedBounds) {
        prefetch_all(slice(&self.joints, &(first.terms.start..last.terms.end)));
        prefetch_all(slice(&self.morphs, &(first.morphs.start..last.morphs.end)));
    }

    /// The bytes that it holds on the heap.
    pub fn memory(&self) -> usize {
        size_of_val(&self.joints[..]) + size_of_val(&self.morphs[..])
    }
}
