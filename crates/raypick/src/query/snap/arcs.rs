//! The circle that an edge is a chord of. It is followed both ways, for as long as it stays round.

use std::collections::HashMap;

use super::Circle;
use super::candidate::Source;
use super::curves::Curves;
use crate::bvh::Indexing;
use crate::camera::Camera;
use crate::math::{Angle, Place, Vec3};
use crate::query::Query;
use crate::query::primitive::Primitive;
use crate::scene::Handle;
use crate::tolerance::{OUT_OF_ROUND, WIDEST_CHORD};

/// An arc is followed for at most this many chords.
const MOST_CHORDS: usize = 4096;

/// Following an arc takes about this many searches, which a mesh with no index would answer by a scan each.
const SEARCHES: usize = 64;

/// An edge is followed until it is out of round by this share of its size, which is more than an arc may be. So an ellipse
/// or a spline, which drifts off its circle, is turned down whole, while a true arc ends with a clear step.
const DRIFT: f64 = 4.0 * OUT_OF_ROUND;

/// The arcs that one snap has looked for.
#[derive(Default)]
pub(super) struct Arcs<'a, 'c> {
    /// By object, and by whether they are its outlines.
    tracers: HashMap<(Handle, bool), Tracer<'a, 'c>>,
}

struct Tracer<'a, 'c> {
    curves: Curves<'a, 'c>,
    by_chord: HashMap<[Place; 2], Option<Circle>>,
}

/// A circle, and the corners that lie along it.
type Arc = (Circle, Vec<Vec3>);

impl<'a, 'c> Arcs<'a, 'c> {
    pub fn along(
        &mut self,
        edge: Source<'_, 'a>,
        query: Query<'a>,
        camera: &'c Camera,
        crease: Angle,
    ) -> Option<Circle> {
        let (primitive @ &Primitive { instance, .. }, ends) = (edge.primitive(), edge.ends()?);
        let are_outlines = matches!(edge, Source::Outline(_));
        let rounding = instance.position_error(&primitive.stored, ends[0], camera.position).max_element();
        if instance.form().analytic().is_some() {
            // A transform may have stretched the rim into an ellipse.
            let rim = primitive.rim()?;
            let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|eighth| rim.point_at(Angle::degrees(45 * eighth)));
            return Circle::along(&corners.map(|at| instance.world_from_local().point(at)), true, rounding);
        }
        let tracer = self.tracers.entry((instance.handle, are_outlines)).or_insert_with(|| {
            if query.scene.indexing() != Indexing::Manual && !instance.primitives().is_indexed() {
                instance.primitives().prepare(Some(SEARCHES));
            }
            let curves = Curves { query, camera, crease, instance, are_outlines, rounding, neighbours: HashMap::new() };
            Tracer { curves, by_chord: HashMap::new() }
        });
        tracer.circle_along(ends)
    }
}

impl Tracer<'_, '_> {
    fn circle_along(&mut self, edge: [Vec3; 2]) -> Option<Circle> {
        let key = |from, to| [Place::of(from).min(Place::of(to)), Place::of(from).max(Place::of(to))];
        let [from, to] = self.curves.whole_line(edge);
        if let Some(&known) = self.by_chord.get(&key(from, to)) {
            return known;
        }
        let arc = [[from, to], [to, from]].into_iter().find_map(|[from, to]| {
            self.curves.bends([from, to], from).into_iter().find_map(|next| self.arc_through([from, to, next]))
        });
        let (circle, corners) = arc.unzip();
        let corners = corners.unwrap_or_else(|| vec![from, to]);
        self.by_chord.extend(corners.windows(2).map(|chord| (key(chord[0], chord[1]), circle)));
        circle
    }

    fn arc_through(&mut self, corners: [Vec3; 3]) -> Option<Arc> {
        match self.grow(corners, DRIFT) {
            Some(whole) if whole.0.is_whole() => Some(whole),
            // Where an arc runs on into another curve with no corner, only exact vertices show where it ends.
            rough => self.grow(corners, 0.0).or(rough),
        }
    }

    /// Adds corners at both ends, while they are out of round by no more than rounding and a share of its size.
    fn grow(&mut self, corners: [Vec3; 3], share: f64) -> Option<Arc> {
        let (mut corners, rounding) = (corners.to_vec(), self.curves.rounding);
        for _ in 0..2 {
            while let Some(next) = self.next_corner(&corners, share) {
                if self.curves.is_same(next, corners[0]) {
                    return Circle::along(&corners, true, rounding).map(|circle| (circle, corners));
                }
                corners.push(next);
            }
            corners.reverse();
        }
        Circle::along(&corners, false, rounding).map(|circle| (circle, corners))
    }

    /// Of the ways on from the last corner, the one that fits best. A few corners stand for the rest.
    fn next_corner(&mut self, corners: &[Vec3], share: f64) -> Option<Vec3> {
        let last = Some(corners.len() - 1).filter(|&chords| chords < MOST_CHORDS)?;
        let [a, b, c, d, end] = [0, 1, 2, 3, 4].map(|quarters| corners[last * quarters / 4]);
        let tolerance = self.curves.rounding + share * 0.5 * a.distance(end).max(a.distance(c));
        let fitting = self.curves.bends([corners[last - 1], end], a).into_iter().filter_map(|next| {
            let samples = [a, b, c, d, end, next];
            let circle = Circle::fit(&samples).filter(|it| it.angle_over(end.distance(next)) <= WIDEST_CHORD)?;
            Some((circle.misfit(&samples), next)).filter(|&(misfit, _)| misfit <= tolerance)
        });
        fitting.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, next)| next)
    }
}
