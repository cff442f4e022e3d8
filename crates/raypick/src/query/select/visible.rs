//! What can be seen in a region.

use std::ops::ControlFlow;

use super::bits::Bits;
use super::frustum::{Candidate, Frustum};
use super::pixels::Goal;
use super::probes::{Probe, Probes};
use crate::geometry::Geometry;
use crate::math::Vec3;
use crate::query::primitive::{Facing, Primitive};
use crate::query::{Coverage, Depth};

impl<'a> Frustum<'a, '_> {
    pub fn visible_objects(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut probes = Probes::new(self, self.pixel_winners(&candidates, Goal::Objects));
        for (slot, &Candidate { placed, .. }) in candidates.iter().enumerate() {
            if matches!(placed.object.geometry, Geometry::Lines(_) | Geometry::Points(_)) {
                _ = self.query.primitives(placed, &self.sides, &mut |primitive, _| {
                    probes.push(slot, 0, primitive, Probe::Anywhere);
                    if probes.found[slot].is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
            }
        }
        let seen = candidates.into_iter().zip(probes.finish()).filter(|(_, found)| !found.is_empty());
        seen.map(|(candidate, _)| candidate).collect()
    }

    pub fn visible_primitives(&self, candidates: &[Candidate<'a>]) -> Vec<Bits> {
        let winners = self.pixel_winners(candidates, Goal::Primitives);
        let touching = self.region.coverage == Coverage::Touching;
        let mut probes =
            Probes::new(self, if touching { winners.clone() } else { vec![Bits::default(); winners.len()] });
        for (slot, &Candidate { placed, .. }) in candidates.iter().enumerate() {
            _ = self.query.primitives(placed, &self.sides_for(placed), &mut |primitive, _| {
                if winners[slot].contains(primitive.index) {
                    if !touching && self.is_covered(primitive) {
                        probes.found[slot].insert(primitive.index);
                    }
                } else if !matches!(placed.object.geometry, Geometry::Sprites(_))
                    && self.query.facing(primitive, self.camera) == Facing::Drawn
                    && self.is_covered(primitive)
                {
                    let probe = if primitive.corners.len() == 2 { Probe::Anywhere } else { Probe::Centroid };
                    probes.push(slot, primitive.index, primitive, probe);
                }
                ControlFlow::Continue(())
            });
        }
        probes.finish()
    }

    /// The vertices of each candidate that the region selects, at its depth.
    pub fn vertices(&self, candidates: &[Candidate<'a>]) -> Vec<Bits> {
        let mut probes = Probes::new(self, vec![Bits::default(); candidates.len()]);
        for (slot, &Candidate { placed, .. }) in candidates.iter().enumerate() {
            let mut met = Bits::default();
            if self.region.depth == Depth::Through {
                _ = self.query.primitives(placed, &self.sides, &mut |primitive, _| {
                    if !self.is_culled(primitive) {
                        self.meet_vertices(primitive, &mut met, |_, _| {});
                    }
                    ControlFlow::Continue(())
                });
                probes.found[slot] = met;
                continue;
            }
            // A vertex is looked at from just inside its lowest drawn triangle.
            self.query.primitives_in_order(placed, &self.sides, |primitive| {
                if self.query.facing(primitive, self.camera) == Facing::Drawn {
                    let probe = |vertex, corner| probes.push(slot, vertex, primitive, Probe::Vertex(corner));
                    self.meet_vertices(primitive, &mut met, probe);
                }
            });
        }
        probes.finish()
    }

    /// Adds a primitive's vertices in the region to `met`, and passes on those that are new.
    fn meet_vertices(&self, primitive: &Primitive<'a>, met: &mut Bits, mut each: impl FnMut(u32, Vec3)) {
        for (vertex, &corner) in primitive.vertices().into_iter().zip(&primitive.corners) {
            if !met.contains(vertex) && self.meets(primitive, &[corner]) {
                met.insert(vertex);
                each(vertex, corner);
            }
        }
    }
}
