//! The centres of circles and arcs.
//!
//! A circle whose rim is near the pointer is found as an edge is. One whose centre is near may have nothing there at all,
//! but its rim surrounds the pointer. So it is looked for along *spokes*: lines on screen that run out from the pointer.

use std::ops::ControlFlow;

use super::candidate::{SnapCandidate, Source};
use super::edges::{Edge, real_edges};
use super::outline::Cutter;
use super::search::Search;
use super::{Circle, Snap, SnapKind};
use crate::bvh::{ConvexRegion, GO_ON};
use crate::geometry::Demand;
use crate::math::{Angle, HalfSpace};
use crate::query::primitive::Primitive;
use crate::scene::{InstanceRef, Presence};
use crate::tolerance::{MOST_ROUNDING, OUT_OF_ROUND, SAME_PIXEL};

const SPOKES: u32 = 8;

/// A spoke ends once it has crossed this many visible edges.
const EDGES_TO_A_SPOKE: usize = 4;

/// A spoke is searched in stretches, which end so many pixels from the pointer, or at the side of the viewport.
const STRETCHES: [f64; 5] = [0.0, 32.0, 128.0, 512.0, f64::INFINITY];

impl<'a> Search<'a, '_> {
    pub fn circle_along(&self, edge: Source<'_, 'a>) -> Option<Circle> {
        let circle = self.arcs.borrow_mut().along(edge, self.query, self.camera, self.snapping.crease)?;
        Some(circle.facing(self.camera.sight_to(circle.center)))
    }

    /// The snap to the centre of the circle that a point of an edge is on.
    pub fn center_of(&self, rim: SnapCandidate<'_, 'a>) -> Option<Snap> {
        let circle = self.circle_along(rim.source)?;
        Some(Snap { point: circle.center, edge: None, circle: Some(circle), ..rim.into_snap(SnapKind::Center) })
    }

    /// The visible centre that is nearest to the pointer. Of those in line it is the front one, and then the smallest circle's.
    pub fn nearest_center(&self) -> Option<Snap> {
        let mut found = Vec::new();
        for spoke in 0..SPOKES {
            let (direction, mut left) = (Angle::degrees(360 * spoke / SPOKES), EDGES_TO_A_SPOKE);
            for sides in STRETCHES.windows(2).map_while(|ends| self.frustum.spoke(direction, [ends[0], ends[1]])) {
                self.visible_edges_across(&sides, &mut left, &mut |rim| found.extend(self.center_in_reach(rim)));
                if left == 0 {
                    break;
                }
            }
        }
        let mut keep_least = |measure: &dyn Fn(&Snap) -> f64, margin: &dyn Fn(&Snap) -> f64| {
            let least = found.iter().map(measure).fold(f64::INFINITY, f64::min);
            found.retain(|snap| measure(snap) <= least + margin(snap));
        };
        keep_least(&|snap| snap.pixels, &|_| MOST_ROUNDING);
        keep_least(&|snap| self.frustum.depth(snap.point), &|snap| {
            MOST_ROUNDING * self.camera.pixel_size_at(snap.point)
        });
        keep_least(&|snap| snap.circle.map_or(0.0, |circle| circle.radius), &|_| 0.0);
        found.first().copied()
    }

    fn center_in_reach(&self, rim: SnapCandidate<'_, 'a>) -> Option<Snap> {
        let (snap, Primitive { instance, stored, .. }) = (self.center_of(rim)?, rim.source.primitive());
        let (Circle { center, radius, axis, .. }, pixels) = (snap.circle?, self.pixels_to(snap.point)?);
        // The face that the circle bounds may be as far out of its plane as its vertices are.
        let is_clear =
            || self.visibility.occluder(*instance, stored, center + axis * (OUT_OF_ROUND * radius), 0.0).is_none();
        (pixels <= self.snapping.radius + SAME_PIXEL && is_clear()).then_some(Snap { pixels, ..snap })
    }

    /// Visits the points at which visible edges cross a stretch of a spoke, outward, and counts `left` down to zero.
    fn visible_edges_across(
        &self,
        sides: &[HalfSpace; 6],
        left: &mut usize,
        each: &mut dyn FnMut(SnapCandidate<'_, 'a>),
    ) {
        let (mut primitives, mut outlines, query) = (Vec::new(), Vec::new(), &self.query);
        query.scene.traverse_all(&ConvexRegion::within(sides), GO_ON, &mut |instance, _| {
            if query.admit(instance).is_ok() && instance.object.presence == Presence::Visible {
                self.gather_across(instance, sides, &mut primitives);
                if query.has_sections(instance.object) && instance.form().analytic().is_none() {
                    outlines.extend(Cutter { query, camera: self.camera, instance, sides }.edges());
                }
            }
        });
        let share_at_spoke = |ends| HalfSpace::clip_segment(sides, ends).map(|[start, end]| 0.5 * (start + end));
        let is_across = |side: &Edge| share_at_spoke(side.corners()).is_some();
        let edges = real_edges(&primitives, self.snapping.crease, is_across).into_iter().map(Source::Edge);
        let at_spoke = |edge| self.candidate(edge, Source::along(edge, share_at_spoke(edge.ends()?)?, query)?);
        let mut crossed: Vec<_> = edges.chain(outlines.iter().map(Source::Outline)).filter_map(at_spoke).collect();
        crossed.sort_unstable_by(SnapCandidate::order);
        let mut last = f64::NEG_INFINITY;
        for rim in crossed {
            // The triangles along one edge, and the edges at one vertex, count once.
            let is_new = rim.pixels > last + MOST_ROUNDING;
            if is_new && *left == 0 {
                break;
            } else if self.is_drawn(rim.source) && self.is_clear(&rim) && self.counts(&rim) {
                (*left, last) = (*left - usize::from(is_new), if is_new { rim.pixels } else { last });
                each(rim);
            }
        }
    }

    /// Adds those of an object's triangles, segments and chords of rims that may touch a volume.
    fn gather_across(&self, instance: InstanceRef<'a>, sides: &[HalfSpace; 6], found: &mut Vec<Primitive<'a>>) {
        let (primitives, region) = (instance.primitives(), &ConvexRegion::within(sides));
        if let Some(surface) = instance.form().analytic() {
            self.query.analytic_features(self.camera, instance, surface, &mut |it| {
                found.extend((!sides.iter().any(|side| side.excludes(&it.corners))).then(|| it.clone()));
            });
        } else if instance.form().is_surface() && !instance.is_splats()
            || primitives.count() > 0 && primitives.corners(0).len() == 2
        {
            _ = self.query.primitives_in((instance, primitives), region, Demand::All, &mut |primitive, _| {
                found.push(primitive.clone());
                ControlFlow::Continue(())
            });
        }
    }
}
