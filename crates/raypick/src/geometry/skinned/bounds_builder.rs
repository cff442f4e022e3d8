//! Measuring the bounds of a set of vertices.

use glam::{Vec3A, Vec4};

use super::Binding;
use super::skinned_bounds::{MorphTerm, SkinnedBounds, Span, Term, Terms};
use crate::bvh::TimeSlice;

/// The most joints with a term of their own. A pose's margin allows for the rounding of this many.
const MAX_TERMS: usize = 12;

/// How one joint acts on a set of vertices.
#[derive(Clone, Copy)]
struct Tally {
    min: Vec4,
    max: Vec4,
    vertices: usize,
    total_weight: f32,
    has_term: bool,
}

impl Tally {
    const NONE: Self =
        Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY, vertices: 0, total_weight: 0.0, has_term: false };

    /// Whether it moves much of the set, or moves a part of it strongly.
    fn is_regular(&self, set_size: usize) -> bool {
        3 * self.vertices >= set_size || (self.max.w >= 0.125 && 32 * self.vertices >= set_size)
    }
}

/// Measures one set of vertices after another, reusing its scratch space.
pub(super) struct BoundsBuilder<'a> {
    binding: &'a Binding,
    pub terms: Terms,
    /// By joint; all [`Tally::NONE`] between sets.
    tallies: Vec<Tally>,
    /// The joints, other than the main one, that move the last set.
    pub joints: Vec<u16>,
}

impl<'a> BoundsBuilder<'a> {
    pub fn new(binding: &'a Binding) -> Self {
        let tallies = vec![Tally::NONE; binding.joint_bounds.len()];
        Self { binding, terms: Terms::default(), tallies, joints: Vec::new() }
    }

    /// The bounds of some vertices, whose rest positions are finite.
    pub async fn skinned_bounds(&mut self, vertices: &[u32], main: u16, time: &mut TimeSlice) -> SkinnedBounds {
        let binding = self.binding;
        let rest = span_of(vertices, |vertex| binding.rest(vertex), time).await;

        let first_morph = self.terms.morphs.len() as u32;
        for (target, offsets) in (0..).zip(binding.targets.iter()) {
            // A vertex with an offset that is not finite is either not moved by it, or never hit.
            let offset =
                |vertex: u32| Some(Vec3A::from(offsets.positions()[vertex as usize])).filter(|at| at.is_finite());
            let span = span_of(vertices, |vertex| offset(vertex).unwrap_or_default(), time).await;
            let span = [span.center.into(), span.half.into()];
            self.terms.morphs.extend((span != [[0.0; 3]; 2]).then_some(MorphTerm { span, target }));
        }

        let first_term = self.terms.joints.len() as u32;
        self.tally(vertices, main, rest.center, time).await;
        let all_have_terms = self.add_terms(vertices.len()) == self.joints.len();
        let stray_weight = if all_have_terms { 0.0 } else { self.stray_weight(vertices, main, time).await };
        self.joints.iter().for_each(|&joint| self.tallies[usize::from(joint)] = Tally::NONE);

        SkinnedBounds {
            rest: [rest.center.into(), rest.half.into()],
            stray_weight,
            terms: first_term..self.terms.joints.len() as u32,
            morphs: first_morph..self.terms.morphs.len() as u32,
        }
    }

    async fn tally(&mut self, vertices: &[u32], main: u16, center: Vec3A, time: &mut TimeSlice) {
        self.joints.clear();
        for run in time.runs(vertices.len()) {
            time.spend(4 * run.len()).await;
            for &vertex in &vertices[run] {
                let offset = (self.binding.rest(vertex) - center).extend(1.0);
                for influence in self.binding.influences(vertex).iter().filter(|influence| influence.joint != main) {
                    let (tally, weighted) =
                        (&mut self.tallies[usize::from(influence.joint)], offset * influence.weight);
                    self.joints.extend((tally.vertices == 0).then_some(influence.joint));
                    (tally.min, tally.max) = (tally.min.min(weighted), tally.max.max(weighted));
                    tally.vertices += 1;
                    tally.total_weight += influence.weight;
                }
            }
        }
    }

    /// Gives a term to the heaviest of the regular joints, and returns how many got one.
    fn add_terms(&mut self, set_size: usize) -> usize {
        let (tallies, before) = (&mut self.tallies, self.terms.joints.len());
        let weight = |joint: &u16| tallies[usize::from(*joint)].total_weight;
        self.joints.sort_unstable_by(|a, b| weight(b).total_cmp(&weight(a)));
        for &joint in self.joints.iter().take(MAX_TERMS) {
            let tally = &mut tallies[usize::from(joint)];
            tally.has_term = tally.is_regular(set_size);
            if tally.has_term {
                // A vertex that the joint does not move adds zero.
                let Tally { min, max, .. } = *tally;
                let (min, max) =
                    if tally.vertices < set_size { (min.min(Vec4::ZERO), max.max(Vec4::ZERO)) } else { (min, max) };
                self.terms.joints.push(Term {
                    center: ((min + max) * 0.5).into(),
                    half: ((max - min) * 0.5).into(),
                    joint,
                });
            }
        }
        self.terms.joints.len() - before
    }

    async fn stray_weight(&self, vertices: &[u32], main: u16, time: &mut TimeSlice) -> f32 {
        let is_stray = |joint: u16| joint != main && !self.tallies[usize::from(joint)].has_term;
        let weight = |vertex: u32| {
            let strays = self.binding.influences(vertex).iter().filter(|influence| is_stray(influence.joint));
            strays.map(|influence| influence.weight).sum::<f32>()
        };
        let mut most = 0.0;
        for run in time.runs(vertices.len()) {
            time.spend(2 * run.len()).await;
            most = vertices[run].iter().map(|&vertex| weight(vertex)).fold(most, f32::max);
        }
        most
    }
}

async fn span_of(vertices: &[u32], point: impl Fn(u32) -> Vec3A, time: &mut TimeSlice) -> Span {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for run in time.runs(vertices.len()) {
        time.spend(run.len()).await;
        for point in vertices[run].iter().map(|&vertex| point(vertex)) {
            (min, max) = (min.min(point), max.max(point));
        }
    }
    Span::between(min, max)
}
