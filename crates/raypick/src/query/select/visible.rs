//! What can be seen in a region.

use std::ops::ControlFlow;

use super::frustum::{Candidate, RegionFrustum};
use super::pixels::Goal;
use super::samples::{Sample, Samples};
use crate::math::Vec3;
use crate::query::number_set::NumberSet;
use crate::query::primitive::{Facing, Primitive};
use crate::query::{Coverage, Depth};

impl<'a> RegionFrustum<'a, '_> {
    pub fn visible_objects(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut samples = Samples::new(self, self.pixel_winners(&candidates, Goal::Objects));
        for (slot, &Candidate { instance, .. }) in candidates.iter().enumerate() {
            if instance.form().is_strokes() {
                _ = self.query.primitives(instance, &self.sides, &mut |primitive, _| {
                    samples.push(slot, 0, primitive, Sample::Anywhere);
                    if samples.found[slot].is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
            }
        }
        let seen = candidates.into_iter().zip(samples.finish()).filter(|(_, found)| !found.is_empty());
        seen.map(|(candidate, _)| candidate).collect()
    }

    pub fn visible_primitives(&self, candidates: &[Candidate<'a>]) -> Vec<NumberSet> {
        let winners = self.pixel_winners(candidates, Goal::Primitives);
        let touching = self.region.coverage == Coverage::Touching;
        let mut samples =
            Samples::new(self, if touching { winners.clone() } else { vec![NumberSet::default(); winners.len()] });
        for (slot, &Candidate { instance, .. }) in candidates.iter().enumerate() {
            _ = self.query.primitives(instance, &self.sides_for(instance), &mut |primitive, _| {
                if winners[slot].contains(primitive.index) {
                    if !touching && self.is_covered(primitive) {
                        samples.found[slot].insert(primitive.index);
                    }
                } else if instance.form().billboards().is_none()
                    && self.query.facing(primitive, self.camera) == Facing::Drawn
                    && self.is_covered(primitive)
                {
                    let sample = if primitive.corners.len() == 2 { Sample::Anywhere } else { Sample::Centroid };
                    samples.push(slot, primitive.index, primitive, sample);
                }
                ControlFlow::Continue(())
            });
        }
        samples.finish()
    }

    /// The vertices of each candidate that the region selects, at its depth.
    pub fn vertices(&self, candidates: &[Candidate<'a>]) -> Vec<NumberSet> {
        let mut samples = Samples::new(self, vec![NumberSet::default(); candidates.len()]);
        for (slot, &Candidate { instance, .. }) in candidates.iter().enumerate() {
            let mut met = NumberSet::default();
            if self.region.depth == Depth::Through {
                _ = self.query.primitives(instance, &self.sides, &mut |primitive, _| {
                    if !self.is_culled(primitive) {
                        self.meet_vertices(primitive, &mut met, |_, _| {});
                    }
                    ControlFlow::Continue(())
                });
                samples.found[slot] = met;
                continue;
            }
            // A vertex is looked at from just inside its lowest drawn triangle.
            self.query.primitives_in_order(instance, &self.sides, |primitive| {
                if self.query.facing(primitive, self.camera) == Facing::Drawn {
                    let sample = |vertex, corner| samples.push(slot, vertex, primitive, Sample::Vertex(corner));
                    self.meet_vertices(primitive, &mut met, sample);
                }
            });
        }
        samples.finish()
    }

    /// Adds a primitive's vertices in the region to `met`, and passes on those that are new.
    fn meet_vertices(&self, primitive: &Primitive<'a>, met: &mut NumberSet, mut each: impl FnMut(u32, Vec3)) {
        for (vertex, &corner) in
            primitive.instance.primitives().vertices(primitive.index).into_iter().zip(&primitive.corners)
        {
            if !met.contains(vertex) && self.meets(primitive, &[corner]) {
                met.insert(vertex);
                each(vertex, corner);
            }
        }
    }
}
