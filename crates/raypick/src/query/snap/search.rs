//! The nearest visible vertex, crossing, midpoint or point of an edge.
//!
//! The search widens in rings, since on a dense mesh the answer is within a pixel. Within a ring, points are looked at
//! nearest first, because a ray costs far more than a projection.

use std::cell::RefCell;

use super::arcs::Arcs;
use super::candidate::{SnapCandidate, Source};
use super::edges::{Edge, real_edges};
use super::outline::{Cutter, OutlinePiece};
use super::{Snap, SnapKind, Snapping};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::math::{HalfSpace, Vec3};
use crate::query::buffer::Content;
use crate::query::primitive::Primitive;
use crate::query::region::Screen;
use crate::query::region::convex::{Spot, distance_squared, lerp, nearest_share, turn};
use crate::query::visibility::Visibility;
use crate::query::{Query, Rank};
use crate::scene::InstanceRef;
use crate::tolerance::SAME_PIXEL;

/// The radius of the first ring, in pixels. The next are at most 1.5, 3 and 10.5: a dense mesh that has nothing in one ring
/// has something just outside it, and a sparse one should not need many.
const FIRST_RING: f64 = 1.0;

/// The quick tests that drop what passes a ring by allow it this many pixels, which covers their rounding and a rim's bulge.
const SLACK: f64 = 1.0;

pub(super) struct Search<'a, 'c> {
    pub query: Query<'a>,
    pub camera: &'c Camera,
    pub frustum: PickFrustum<'c>,
    pointer: Spot,
    pub screen: Screen,
    pub snapping: Snapping,
    /// For the first ring, which mostly has the answer and takes few pixels; or, if wide, for all of the radius.
    pub visibility: Visibility<'a, 'c>,
    is_wide: bool,
    /// Those so far, which all kinds but vertices share.
    rings: Vec<Ring<'a>>,
    pub arcs: RefCell<Arcs<'a, 'c>>,
}

/// What may touch a ring or lie within it.
struct Ring<'a> {
    sides: [HalfSpace; 6],
    primitives: Vec<Primitive<'a>>,
    /// The objects that have sections.
    sectioned: Vec<InstanceRef<'a>>,
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(query: Query<'a>, camera: &'c Camera, pixel: Pixel, snapping: Snapping) -> Self {
        let ([width, height], pointer) = (camera.viewport().size(), camera.viewport().logical(pixel));
        let snapping = snapping.with_radius(snapping.radius.max(0.0).min((width + height) / camera.viewport().scale()));
        let frustum = PickFrustum::new(camera, pixel);
        Self {
            query,
            camera,
            frustum,
            pointer,
            screen: Screen::new(camera),
            snapping,
            visibility: Visibility::new(&query, &frustum, FIRST_RING.min(snapping.radius), Content::Drawn),
            is_wide: false,
            rings: Vec::new(),
            arcs: RefCell::default(),
        }
    }

    pub fn nearest(&mut self, kind: SnapKind) -> Option<Snap> {
        let (mut ring, mut searched, mut reach) = (0, 0.0, FIRST_RING.min(self.snapping.radius));
        loop {
            if ring > 0 && !std::mem::replace(&mut self.is_wide, true) {
                self.visibility = self.visibility.widened(&self.frustum, self.snapping.radius);
            }
            let (vertices, with_ties) = (&mut None, [searched - 3.0 * SAME_PIXEL, reach + 2.0 * SAME_PIXEL]);
            let gathered = if kind == SnapKind::Vertex {
                &*vertices.insert(self.gather(kind, with_ties))
            } else {
                if ring == self.rings.len() {
                    self.rings.push(self.gather(kind, with_ties));
                }
                &self.rings[ring]
            };
            // What is in line with the winner must be in the ring too.
            let found = self.nearest_among(gathered, kind, [searched - 2.0 * SAME_PIXEL, reach + SAME_PIXEL]);
            let found =
                found.filter(|snap| snap.pixels <= reach + if reach < self.snapping.radius { 0.0 } else { SAME_PIXEL });
            if found.is_some() || reach >= self.snapping.radius {
                return found;
            }
            (ring, searched, reach) = (ring + 1, reach, self.next_reach(kind, reach));
        }
    }

    /// Where a ring costs no scan, vertices get narrow ones, since most of a ring's vertices go to waste.
    fn next_reach(&self, kind: SnapKind, reach: f64) -> f64 {
        let most = if kind == SnapKind::Vertex && !self.visibility.has_scanned() {
            1.25 * reach + 0.25
        } else {
            f64::INFINITY
        };
        (reach * (reach + 0.5)).min(most).min(self.snapping.radius)
    }

    fn gather(&self, kind: SnapKind, [searched, reach]: [f64; 2]) -> Ring<'a> {
        let (sides, mut primitives) = (self.frustum.region(reach), Vec::with_capacity(16));
        let is_in_ring = |vertex| self.pixels_to(vertex).is_some_and(|pixels| (searched..=reach).contains(&pixels));
        let sectioned =
            self.query.features(self.camera, (&sides, &self.visibility), &is_in_ring, kind, &mut |primitive| {
                if !sides.iter().any(|side| side.excludes(&primitive.corners))
                    && (kind == SnapKind::Vertex || !self.passes_by(primitive, reach))
                {
                    primitives.push(primitive.clone());
                }
            });
        Ring { sides, primitives, sectioned }
    }

    /// Whether one of a triangle's edges keeps it farther than `reach` from the pointer, as those of a long thin one do.
    fn passes_by(&self, primitive: &Primitive, reach: f64) -> bool {
        let [a, b, c] = primitive.corners[..] else { return false };
        let (Some(a), Some(b), Some(c)) = (self.project(a), self.project(b), self.project(c)) else { return false };
        let is_beyond = |side: [Spot; 2], sign: f64| {
            let height = sign * turn(side, self.pointer);
            height > 0.0 && height * height > (reach + SLACK).powi(2) * distance_squared(side[0], side[1])
        };
        // Inside, it would be on the same side of all three.
        let is_in_doubt = |sign: f64| ![[a, b], [b, c], [c, a]].into_iter().any(|side| is_beyond(side, sign));
        !is_in_doubt(1.0) && !is_in_doubt(-1.0)
    }

    fn may_come_within(&self, side: &Edge, reach: f64) -> bool {
        let [from, to] = side.corners();
        let (Some(from), Some(to)) = (self.project(from), self.project(to)) else { return true };
        distance_squared(lerp([from, to], nearest_share([from, to], self.pointer)), self.pointer)
            <= (reach + SLACK).powi(2)
    }

    /// The corners or the edges of the outlines in a ring.
    fn outlines(&self, ring: &Ring<'a>, kind: SnapKind) -> Vec<OutlinePiece<'a>> {
        let pieces = ring.sectioned.iter().flat_map(|&instance| {
            let cutter = Cutter { query: &self.query, camera: self.camera, instance, sides: &ring.sides };
            match kind {
                SnapKind::Vertex => cutter.corners(self.snapping.crease),
                SnapKind::Edge | SnapKind::Crossing | SnapKind::Center => cutter.edges(),
                _ => Vec::new(),
            }
        });
        pieces.collect()
    }

    /// The vertices nearer than `searched` are known not to count.
    fn candidates<'p>(
        &self,
        primitives: &'p [Primitive<'a>],
        outlines: &'p [OutlinePiece<'a>],
        kind: SnapKind,
        [searched, reach]: [f64; 2],
    ) -> Vec<SnapCandidate<'p, 'a>> {
        let edges = |is_near: &dyn Fn(&Edge) -> bool| real_edges(primitives, self.snapping.crease, is_near).into_iter();
        let midpoint = |side: &Edge| side.primitive.along(side.ends, 0.5);
        match kind {
            SnapKind::Vertex => {
                let straight = primitives.iter().filter(|primitive| !primitive.is_chord());
                let own =
                    straight.flat_map(|it| it.corners.iter().filter_map(|&at| self.candidate(Source::Corner(it), at)));
                let cut = outlines.iter().filter_map(|corner| self.candidate(Source::Outline(corner), corner.ends[0]));
                let mut candidates: Vec<_> =
                    own.filter(|candidate| (searched..=reach).contains(&candidate.pixels)).collect();
                candidates.extend(cut.filter(|candidate| candidate.pixels <= reach));
                candidates
            }
            SnapKind::Midpoint => {
                let is_near = |side: &Edge| self.pixels_to(midpoint(side)).is_some_and(|pixels| pixels <= reach);
                let straight = edges(&is_near).filter(|side| !side.primitive.is_chord());
                straight.filter_map(|side| self.candidate(Source::Edge(side), midpoint(&side))).collect()
            }
            _ => {
                let sources = edges(&|side| self.may_come_within(side, reach))
                    .map(Source::Edge)
                    .chain(outlines.iter().map(Source::Outline));
                if kind == SnapKind::Crossing {
                    return self.crossings(sources, reach);
                }
                let nearest = sources.filter_map(|source| self.nearest_on(source, &self.frustum));
                nearest.filter(|candidate| candidate.pixels <= reach).collect()
            }
        }
    }

    fn nearest_among(&self, ring: &Ring<'a>, kind: SnapKind, range @ [_, reach]: [f64; 2]) -> Option<Snap> {
        let outlines = self.outlines(ring, kind);
        let mut candidates = self.candidates(&ring.primitives, &outlines, kind, range);
        // Few are looked at, so those that are equally near are put in order only when their turn comes.
        candidates.sort_unstable_by_key(|candidate| candidate.pixels.to_bits());
        let candidates = candidates.chunk_by_mut(|a, b| a.pixels == b.pixels).flat_map(|equals| {
            equals.sort_unstable_by(SnapCandidate::order);
            equals.iter().copied()
        });

        let (mut best, mut hidden): (Option<SnapCandidate>, _) = (None, None);
        for candidate in candidates {
            if best.is_some_and(|best| candidate.pixels > best.pixels + SAME_PIXEL) {
                break;
            }
            let (place, primitive) = (Some(candidate.place()), candidate.source.primitive());
            if place == hidden && !primitive.instance.object.has_cutout() && self.query.options.filter.is_none()
                || !self.is_drawn(candidate.source)
                || best.is_some_and(|best| !self.beats(&candidate, &best))
            {
                continue;
            }
            let is_known = best.is_some_and(|best| Some(best.place()) == place);
            let is_of_kind = || kind != SnapKind::Center || self.circle_along(candidate.source).is_some();
            if (is_known || self.is_clear(&candidate)) && self.counts(&candidate) && is_of_kind() {
                best = Some(candidate);
                continue;
            }
            hidden = place;
            let limit = best.map_or(reach, |best| best.pixels);
            let emerging = (kind == SnapKind::Edge).then(|| self.emerging(&candidate, limit)).flatten();
            best = emerging.filter(|candidate| best.is_none_or(|best| self.beats(candidate, &best))).or(best);
        }
        best.and_then(|best| if kind == SnapKind::Center { self.center_of(best) } else { Some(best.into_snap(kind)) })
    }

    /// Nearer on screen wins; in line, nearer to the camera; and at the same place, the order of ties in a pick.
    fn beats(&self, candidate: &SnapCandidate, best: &SnapCandidate) -> bool {
        // Two that are in line are equally near on screen, whatever rounding says.
        let apart = distance_squared(self.screen.project(candidate.point), self.screen.project(best.point)).sqrt();
        if apart > SAME_PIXEL && candidate.pixels != best.pixels {
            return candidate.pixels < best.pixels;
        }
        let rank = |&SnapCandidate { source, point, .. }: &SnapCandidate| {
            let (primitive, error) = (source.primitive(), source.primitive().rounding(self.camera));
            Rank::on_screen(primitive.instance, &self.frustum, (point, error), 0.0, (true, Some(primitive.index)))
        };
        rank(candidate).compare_places(&rank(best)).0.is_lt()
    }

    /// Where a point appears, if it is in front of the eye.
    #[inline]
    pub fn project(&self, point: Vec3) -> Option<Spot> {
        (self.screen.w(point) > 0.0).then(|| self.screen.project(point))
    }

    #[inline]
    pub fn pixels_to(&self, point: Vec3) -> Option<f64> {
        Some(distance_squared(self.project(point)?, self.pointer).sqrt())
    }

    #[inline]
    pub fn candidate<'p>(&self, source: Source<'p, 'a>, point: Vec3) -> Option<SnapCandidate<'p, 'a>> {
        Some(SnapCandidate { source, point, pixels: self.pixels_to(point)? })
    }
}
