//! The points at which two edges cross in space. Those that only appear to, one behind the other, have none.

use super::candidate::{SnapCandidate, Source};
use super::search::Search;
use crate::math::{Aabb, HalfSpace, Vec3};
use crate::tolerance::{MOST_ROUNDING, SAME_PIXEL, STRAIGHT};

/// Steps from where two chords cross to where their curves do. Each doubles the digits.
const CURVE_STEPS: usize = 3;

/// A curve's tangent is taken over this share of its chord, to each side.
const TANGENT_SHARE: f64 = 1.0 / 1024.0;

/// An edge near the pointer.
struct Span<'p, 'a> {
    source: Source<'p, 'a>,
    ends: [Vec3; 2],
    /// How far it may be out of place.
    error: f64,
    /// Around the part of it that is near the pointer.
    bounds: Aabb,
}

impl<'a> Search<'a, '_> {
    /// The crossings of some edges within `reach` of the pointer. Each is offered by both its edges.
    pub fn crossings<'p>(&self, edges: impl Iterator<Item = Source<'p, 'a>>, reach: f64) -> Vec<SnapCandidate<'p, 'a>> {
        let sides = self.frustum.region(reach + 1.0);
        let mut spans: Vec<_> = edges.filter_map(|edge| self.span(edge, &sides)).collect();
        // Only those whose boxes overlap can cross. They are swept along the axis on which they are most spread out.
        let axis = Aabb::around(spans.iter().map(|span| span.bounds.center())).size().dominant_axis();
        spans.sort_unstable_by(|a, b| a.bounds.min[axis].total_cmp(&b.bounds.min[axis]));
        let mut found = Vec::new();
        for (place, one) in spans.iter().enumerate() {
            let Aabb { min, max } = one.bounds;
            let later = spans[place + 1..].iter().take_while(|other| other.bounds.min[axis] <= max[axis]);
            for other in
                later.filter(|other| (other.bounds.min.max(min) - other.bounds.max.min(max)).max_element() <= 0.0)
            {
                let Some(pair) = self.crossing([one, other]) else { continue };
                if pair.iter().all(|it| it.pixels <= reach && self.counts(it)) {
                    found.extend(pair);
                }
            }
        }
        found
    }

    fn span<'p>(&self, source: Source<'p, 'a>, sides: &[HalfSpace]) -> Option<Span<'p, 'a>> {
        let ends @ [from, to] = source.ends().filter(|_| self.is_drawn(source))?;
        let near = HalfSpace::clip_segment(sides, ends)?.map(|share| from.lerp(to, share));
        let pixel = self.camera.pixel_size_at(near[0]).min(self.camera.pixel_size_at(near[1]));
        let error = source.primitive().rounding(self.camera).max_element().min(MOST_ROUNDING * pixel)
            + 0.5 * SAME_PIXEL * pixel;
        let bulge = if source.is_straight() { 0.0 } else { 0.125 * from.distance(to) };
        Some(Span { source, ends, error, bounds: Aabb::around(near).grown(error + bulge) })
    }

    /// Where two edges cross, on each of them. One may end there; where both do, it is only a vertex.
    fn crossing<'p>(&self, spans: [&Span<'p, 'a>; 2]) -> Option<[SnapCandidate<'p, 'a>; 2]> {
        let along = |which: usize, share: f64| spans[which].source.along(share, &self.query);
        let mut shares = closest_shares(spans.map(|span| span.ends))?;
        for _ in (0..CURVE_STEPS).filter(|_| spans.iter().any(|span| !span.source.is_straight())) {
            let tangent = |which| {
                Some([along(which, shares[which] - TANGENT_SHARE)?, along(which, shares[which] + TANGENT_SHARE)?])
            };
            let steps = closest_shares([tangent(0)?, tangent(1)?])?;
            shares = [0, 1].map(|which| shares[which] + (2.0 * steps[which] - 1.0) * TANGENT_SHARE);
        }
        let points = [along(0, shares[0].clamp(0.0, 1.0))?, along(1, shares[1].clamp(0.0, 1.0))?];
        let error = spans[0].error + spans[1].error;
        let ends_there = |which: usize| spans[which].ends.iter().any(|end| end.distance(points[which]) <= error);
        // The chords of one rim or outline end at each other, but its curve goes on.
        let is_one_curve = spans[0].source.primitive().instance.handle == spans[1].source.primitive().instance.handle;
        let stops = |which: usize| ends_there(which) && (is_one_curve || spans[which].source.is_straight());
        if points[0].distance(points[1]) > error || stops(0) && stops(1) {
            return None;
        }
        Some([self.candidate(spans[0].source, points[0])?, self.candidate(spans[1].source, points[1])?])
    }
}

/// How far along each of two segments their lines come closest. `None` if they run the same way.
fn closest_shares([one, other]: [[Vec3; 2]; 2]) -> Option<[f64; 2]> {
    let (first, second, between) = (one[1] - one[0], other[1] - other[0], other[0] - one[0]);
    let normal = first.cross(second);
    let is_askew = normal.dot(normal) > STRAIGHT * STRAIGHT * first.dot(first) * second.dot(second);
    is_askew.then(|| [second, first].map(|along| between.cross(along).dot(normal) / normal.dot(normal)))
}
