//! Where a measure first touches an analytic surface: by a formula, on its flat facets, or by halving its round patches.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::contacts::Subject;
use super::{Bulge, Contact, Measure, Part, Touch};
use crate::geometry::{Analytic, Patch, Surface, halves, is_sound};
use crate::math::Vec3;
use crate::query::facets::MAX_DEPTH;
use crate::tolerance::{F64_ERROR, LISTED_FACET_ERROR, SEARCHED_FACET_ERROR};

/// How many patches may be halved at each depth. More are in doubt only where a whole circle or sphere is about equally
/// good, and the choice among them then matters by no more than their bulge. So the fine ones are given fewer.
fn most_halvings(coarseness: f64) -> u32 {
    if coarseness > LISTED_FACET_ERROR { 64 } else { 8 }
}

/// A patch that may hold the first touch.
struct Candidate {
    /// No touch on it has a lesser [`order`](Touch::order).
    bound: [f64; 2],
    /// How many times it has been halved.
    depth: usize,
    /// Its bulge, as a share of that of a whole quarter.
    coarseness: f64,
    /// Its place among all that were queued.
    number: u32,
    face: usize,
    patch: Patch,
}

/// The least bound comes first, and then the finest patch, so that a tie is followed to its end. No two are equal, or
/// their order would depend on what else is in the queue.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (Reverse(it.bound), it.depth, it.number);
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

impl<'a> Subject<'a, '_> {
    /// The first contact with a surface that counts. One beyond `limit` may be left out, but no other is changed by it, so
    /// the answer is the same on every path.
    pub fn on_shape(&self, measure: &dyn Measure, surface: &dyn Analytic, limit: f64) -> Option<Contact<'a>> {
        if let Some(answer) = self.by_formula(measure, surface)
            && answer.is_none_or(|contact| contact.touch.distance > limit || self.accepts(measure, &contact))
        {
            return answer;
        }
        let (kind, mut faces) = (surface.surface(), surface.patches());
        if kind == Surface::RaysOnly {
            return self.on_samples(measure);
        } else if faces.is_empty() {
            return self.on_flat_facets(measure, surface, kind, limit);
        }
        loop {
            let (contact, face) = self.on_patches(measure, &faces, limit)?;
            if self.accepts(measure, &contact) {
                return Some(contact);
            }
            // A surface with no rim is all one face.
            surface.rims().first()?;
            faces.remove(face);
        }
    }

    /// The placed point of a surface that is closest to another in the surface's own space, and its own normal there.
    pub fn closest_in_own_space(&self, surface: &dyn Analytic, point: Vec3) -> Option<[Vec3; 2]> {
        let local = self.local_ray(point, Vec3::X)?;
        surface.closest_point(local.origin).map(|[point, normal]| [self.placement().point(point), normal])
    }

    /// The answer for a round measure, if no uneven scale or section is in a formula's way. It may be that there is no contact.
    fn by_formula(&self, measure: &dyn Measure, surface: &dyn Analytic) -> Option<Option<Contact<'a>>> {
        const MOST_STEPS: usize = 32;
        let contact = |normal, touch| Some(Contact { instance: self.instance, part: Part::Surface(normal), touch });
        (measure.is_round() && self.placement().is_similarity()).then_some(())?;
        let Some(ray) = measure.path() else {
            let [point, normal] = self.closest_in_own_space(surface, Vec3::ZERO)?;
            return Some(contact(normal, self.touch(measure, &[point], f64::INFINITY)?));
        };
        // A round solid is convex, so it lies wholly beyond the plane that touches it at its closest point. A sphere outside it
        // can be moved up to that plane, again and again, which is Newton's method.
        let is_whole = !self.has_sections && !self.query.culls(self.instance.object, true);
        (surface.surface() == Surface::RoundSolid && is_whole).then_some(())?;
        let mut distance = ray.start;
        for step in 0..MOST_STEPS {
            let center = ray.direction * distance;
            let [point, normal] = self.closest_in_own_space(surface, center)?;
            let away = (center - point).normalized().filter(|away| away.dot(self.placement().normal(normal)) >= 0.0)?;
            let (gap, rate) = (center.distance(point) - measure.size(), -away.dot(ray.direction));
            if step == 0 && gap <= 0.0 {
                return None;
            } else if gap.abs() <= F64_ERROR * (center.length() + point.length()) {
                return Some(contact(normal, Touch { distance, point, normal: away }));
            } else if rate <= 0.0 {
                return (gap > 0.0).then_some(None);
            }
            distance += gap / rate;
        }
        None
    }

    /// The flat facets of a surface, as a query of this size needs them.
    pub fn flat_facets(&self, surface: &dyn Analytic, size: f64) -> impl Iterator<Item = [Vec3; 3]> + use<> {
        // What is left of an endless plane may lie beyond its sections.
        let to_sections = self.query.sections_of(self.instance.object).map(|plane| -plane.signed_distance(self.origin));
        let size = to_sections.fold(size, f64::max);
        let size = if size > 0.0 { size } else { F64_ERROR } + F64_ERROR * self.origin.length_of_any_size();
        surface.flat_facets(self.instance.world_from_local(), self.origin, size).into_iter()
    }

    fn on_flat_facets(
        &self,
        measure: &dyn Measure,
        surface: &dyn Analytic,
        kind: Surface,
        limit: f64,
    ) -> Option<Contact<'a>> {
        let mut best = None;
        for corners @ [a, b, c] in self.flat_facets(surface, measure.size()) {
            let part = match kind {
                Surface::OneTriangle => Part::primitive(0, &corners),
                _ => Part::Surface((b - a).cross(c - a)),
            };
            if !self.is_culled(measure, &part, a) {
                best = self
                    .if_better(measure, &corners, part, best, limit)
                    .filter(|it| self.accepts(measure, it))
                    .or(best);
            }
        }
        best
    }

    /// The contact with a facet, if it comes before `best`.
    fn if_better(
        &self,
        measure: &dyn Measure,
        stored: &[Vec3],
        part: Part<'a>,
        best: Option<Contact>,
        limit: f64,
    ) -> Option<Contact<'a>> {
        let touch = self.touch(measure, &self.place(stored), best.map_or(limit, |best| best.touch.distance))?;
        let leads = best.is_none_or(|best| touch.order(measure) < best.touch.order(measure));
        (leads && is_sound(stored) && !self.has_collapsed(&part)).then_some(Contact {
            instance: self.instance,
            part,
            touch,
        })
    }

    /// The first contact with some round faces, and which of them it is on. The most promising patch is halved each time.
    fn on_patches(&self, measure: &dyn Measure, faces: &[[Patch; 4]], limit: f64) -> Option<(Contact<'a>, usize)> {
        let path =
            self.culling(measure).and_then(|path| Some((self.local_ray(Vec3::ZERO, path.direction)?, path.start)));
        let is_culled = |patch: &Patch| {
            let front_face = path.and_then(|(ray, start)| match start.is_finite() {
                true => patch.faces(|corner| corner - ray.origin - ray.direction * start, patch.bulge()),
                false => patch.faces(|_| ray.direction, 0.0),
            });
            front_face.is_some_and(|front_face| self.query.culls(self.instance.object, front_face))
        };
        let coarsest: ArrayVec<f64, 3> = faces.iter().map(|quarters| quarters[0].bulge()).collect();
        let size = self.placement().bounds(self.instance.object.geometry.bounds()).reach();
        let rounding = 4.0 * F64_ERROR * (size + measure.size());

        let (mut best, mut best_face, mut queued) = (None::<Contact>, 0, 0);
        let (mut queue, mut halvings, mut depth) = (BinaryHeap::new(), [0; MAX_DEPTH as usize], 0);
        let mut fresh: ArrayVec<_, 12> =
            faces.iter().enumerate().flat_map(|(face, quarters)| quarters.map(|patch| (patch, face))).collect();
        loop {
            for (patch, face) in fresh.drain(..).filter(|(patch, _)| !is_culled(patch)) {
                let coarseness = patch.bulge() / coarsest[face];
                let is_fine = coarseness <= SEARCHED_FACET_ERROR || depth == halvings.len();
                // The facets of a flat patch lie on it, however coarse they are.
                if is_fine || patch.is_flat() {
                    let corners @ [a, b, c, d] = patch.corners();
                    let part = Part::Surface((c - a).cross(d - b));
                    if patch.is_flat() && self.is_culled(measure, &part, a) {
                        continue;
                    }
                    for half in halves(corners) {
                        if let Some(contact) = self.if_better(measure, &half, part, best, f64::INFINITY) {
                            (best, best_face) = (Some(contact), face);
                        }
                    }
                }
                if !is_fine && let Some(bound) = self.bound(measure, &patch).filter(|bound| bound[0] <= limit) {
                    queued += 1;
                    queue.push(Candidate { bound, depth, coarseness, number: queued, face, patch });
                }
            }
            let could_lead = |&Candidate { bound: [distance, gap], .. }: &Candidate| {
                best.map(|best| best.touch.order(measure)).is_none_or(|[least, least_gap]| {
                    distance < least - rounding || (distance <= least && gap < least_gap - rounding)
                })
            };
            let Some(next) = queue.pop().filter(could_lead) else { return best.map(|best| (best, best_face)) };
            if halvings[next.depth] < most_halvings(next.coarseness) {
                halvings[next.depth] += 1;
                depth = next.depth + 1;
                fresh.extend(next.patch.halves().map(|half| (half, next.face)));
            }
        }
    }

    /// No touch on a patch has a lesser order than this. `None` if there is none.
    fn bound(&self, measure: &dyn Measure, patch: &Patch) -> Option<[f64; 2]> {
        let (corners, bulge) = patch.hull();
        let (bulge, mut least) = (Bulge(bulge.map(|axis| self.placement().vector(axis))), None::<[f64; 2]>);
        for half in halves(corners.map(|corner| self.placement().point(corner))) {
            self.pieces(&half, &bulge, |piece| {
                let Some(distance) = measure.soonest(piece, &bulge) else { return };
                let bound = [distance, measure.center_if_at_start(distance).map_or(0.0, |at| bulge.gap(piece, at).0)];
                least = least.filter(|&least| least <= bound).or(Some(bound));
            });
        }
        least
    }
}
