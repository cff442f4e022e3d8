//! Which of two hits wins, and by which rule.
//!
//! A gap on screen and a depth each stand for an interval, as wide as their rounding. Where intervals overlap they tie, and
//! the next rule decides. So rounding never does, and nor does the order of a search.

use std::cmp::Ordering;

use super::Query;
use super::rounding::f64_error;
use crate::bvh::SpatialTest;
use crate::camera::PickFrustum;
use crate::math::{Vec3, lesser};
use crate::scene::{InstanceRef, Pass};
use crate::tolerance::{MOST_ROUNDING, SAME_PIXEL};

/// What puts one hit before another, in the order that they are asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Overlay,
    LineOrPoint,
    Thin,
    NearerOnScreen,
    Nearer,
    Priority,
    InsertedFirst,
    FrontFace,
    LowerPrimitive,
}

/// Where the gap and the depth are in a [`Limits`], and among a rank's intervals.
pub(super) const GAP: usize = 0;
pub(super) const DEPTH: usize = 1;

/// A gap in pixels and a depth, beyond which nothing is wanted.
pub(super) type Limits = [f64; 2];

/// All that decides how a hit fares against others.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pass: Pass,
    is_stroke: bool,
    /// Whether it is reached over what lies behind it.
    is_thin: bool,
    /// The least and the most that its gap and its depth may be.
    intervals: [[f64; 2]; 2],
    priority: i32,
    order: u64,
    front_face: bool,
    primitive: Option<u32>,
}

impl Rank {
    /// For a hit that lies under the pointer, or is not measured on screen at all.
    #[inline]
    pub fn new(instance: InstanceRef, depth: f64, error: f64, front_face: bool, primitive: Option<u32>) -> Self {
        let (pass, is_stroke, priority) =
            (instance.placement.pass, instance.form().is_strokes(), instance.object.priority);
        let intervals = [[0.0; 2], [depth - error, depth + error]];
        Self { pass, is_stroke, is_thin: false, intervals, priority, order: instance.order, front_face, primitive }
    }

    /// For a point that is drawn `gap` pixels from the pointer, and that rounding may have moved by `error` on each axis.
    pub(super) fn on_screen(
        instance: InstanceRef,
        frustum: &PickFrustum,
        (point, error): (Vec3, Vec3),
        gap: f64,
        (front_face, primitive): (bool, Option<u32>),
    ) -> Self {
        let error = error.length().min(MOST_ROUNDING * frustum.camera.pixel_size_at(point).abs());
        let pixels = if gap > 0.0 { frustum.pixel_error(&[point], error, 0.0).min(SAME_PIXEL) } else { 0.0 };
        let mut rank = Self::new(instance, frustum.depth(point), error, front_face, primitive);
        rank.intervals[GAP] = [gap - pixels, gap + pixels];
        rank
    }

    /// The same, on an object that the pick may treat as thin.
    pub fn with_thin(self, is_thin: bool) -> Self {
        Self { is_thin, ..self }
    }

    /// How it fares against another in a pick. `Less` wins.
    pub fn compare(&self, other: &Self) -> (Ordering, Rule) {
        // Each pass asks for strokes, thin objects and what is under the pointer. Other surfaces come after both passes.
        let stage = |it: &Self| {
            (!it.is_stroke && !it.is_thin && it.intervals[GAP][1] > 0.0, it.pass as u8, !it.is_stroke, !it.is_thin)
        };
        let (order, winner, loser) = match stage(self).cmp(&stage(other)) {
            Ordering::Equal => return self.compare_places(other),
            Ordering::Less => (Ordering::Less, self, other),
            Ordering::Greater => (Ordering::Greater, other, self),
        };
        let rule = match winner.compare_places(loser) {
            _ if (winner.pass, loser.pass) == (Pass::Overlay, Pass::World) => Rule::Overlay,
            (Ordering::Less, Rule::Nearer) => Rule::Nearer,
            _ if winner.is_stroke => Rule::LineOrPoint,
            (Ordering::Less, Rule::NearerOnScreen) => Rule::NearerOnScreen,
            _ if winner.is_thin => Rule::Thin,
            _ => Rule::NearerOnScreen,
        };
        (order, rule)
    }

    /// [`compare`](Self::compare), within one stage.
    pub(super) fn compare_places(&self, other: &Self) -> (Ordering, Rule) {
        for (key, rule) in [(GAP, Rule::NearerOnScreen), (DEPTH, Rule::Nearer)] {
            let ([start, end], [other_start, other_end]) = (self.intervals[key], other.intervals[key]);
            if end < other_start || other_end < start {
                return (start.total_cmp(&other_start), rule);
            }
        }
        self.break_tie(other)
    }

    /// [`compare`](Self::compare), for two that are in the same place.
    pub(super) fn break_tie(&self, other: &Self) -> (Ordering, Rule) {
        let rules = [
            (other.priority.cmp(&self.priority), Rule::Priority),
            (self.order.cmp(&other.order), Rule::InsertedFirst),
            (other.front_face.cmp(&self.front_face), Rule::FrontFace),
        ];
        let first = rules.into_iter().find(|(order, _)| order.is_ne());
        first.unwrap_or((self.primitive.cmp(&other.primitive), Rule::LowerPrimitive))
    }
}

/// Hears of a candidate, and returns the limits for the rest.
pub(super) type Enter<'e, T> = dyn FnMut(&T, &Rank) -> Limits + 'e;

/// The best of the candidates of one stage that `counts`, which is asked only about those that would lead.
///
/// The *horizon* of the gap is the least end of its intervals, and all that start before it are tied. Among those the
/// same goes for the depth, and then the tie is broken. Each step takes a search, and the next runs only after a tie.
/// `search` is given the horizons so far, and must enter at least all whose intervals start before them.
#[inline]
pub(super) fn winner<T: Copy>(
    mut search: impl FnMut(Limits, &mut Enter<T>),
    mut counts: impl FnMut(&T) -> bool,
) -> Option<T> {
    let (mut key, mut horizons, mut leader) = (GAP, [f64::INFINITY; 2], None::<(T, Rank)>);
    while key <= DEPTH {
        let (mut leader_start, mut rival_start) = (f64::INFINITY, f64::INFINITY);
        search(horizons, &mut |candidate, rank| {
            let [start, end] = rank.intervals[key];
            if rank.intervals[GAP][0] > horizons[GAP] {
                return horizons;
            }
            if end >= horizons[key] {
                rival_start = rival_start.min(start);
            } else if counts(candidate) {
                rival_start = rival_start.min(leader_start);
                (leader, leader_start, horizons[key]) = (Some((*candidate, *rank)), start, end);
                // No gap is less than zero. If none so far ties with it, this search can go on with the depth.
                if key == GAP && end == 0.0 && rival_start > 0.0 {
                    [leader_start, horizons[DEPTH]] = rank.intervals[DEPTH];
                    (key, rival_start) = (DEPTH, f64::INFINITY);
                }
            }
            horizons
        });
        if leader.is_none() || rival_start > horizons[key] {
            return leader.map(|(candidate, _)| candidate);
        }
        key += 1;
    }
    let mut leader = leader?;
    search(horizons, &mut |candidate, rank| {
        let is_tied = [GAP, DEPTH].iter().all(|&key| rank.intervals[key][0] <= horizons[key]);
        if is_tied && rank.break_tie(&leader.1).0.is_lt() && counts(candidate) {
            leader = (*candidate, *rank);
        }
        horizons
    });
    Some(leader.0)
}

impl<'a> Query<'a> {
    /// The [`winner`] among each object's nearest hit, for a query whose limit is a distance from `origin`, up to `end`.
    /// `nearest_on` is given an object, and the distance up to which it could still tie.
    #[inline]
    pub(super) fn nearest_among<T: Copy>(
        &self,
        passes: &[Pass],
        test: &dyn SpatialTest,
        (origin, end): (Vec3, f64),
        mut nearest_on: impl FnMut(InstanceRef<'a>, f64) -> Option<T>,
        (distance, rank): (impl Fn(&T) -> f64, impl Fn(&T) -> Rank),
    ) -> Option<T> {
        let mut nearest = Nearest::new(origin, end);
        self.scene.traverse(passes, test, end, &mut |instance, _| {
            if let Some(hit) = nearest_on(instance, nearest.end_for(instance)) {
                nearest.add(instance, distance(&hit), hit);
            }
            nearest.limit
        });
        nearest.winner(rank)
    }
}

/// The nearest of some objects' hits, and those that may tie with it.
pub(super) struct Nearest<T> {
    /// The latest hit, and the earlier ones that may tie with it. Each has the least distance at which it could.
    latest: Option<(f64, T)>,
    rivals: Vec<(f64, T)>,
    /// No object whose box is farther than this can win.
    pub limit: f64,
    origin: Vec3,
    end: f64,
}

impl<T: Copy> Nearest<T> {
    /// For distances from `origin`, up to `end`.
    #[inline(always)]
    pub fn new(origin: Vec3, end: f64) -> Self {
        Self { latest: None, rivals: Vec::new(), limit: end, origin, end }
    }

    /// The distance up to which an object could still tie.
    #[inline(always)]
    pub fn end_for(&self, instance: InstanceRef) -> f64 {
        lesser(self.limit + instance.placement.tie_limit(), self.end)
    }

    /// Adds an object's nearest hit.
    #[inline(always)]
    pub fn add(&mut self, instance: InstanceRef, distance: f64, hit: T) {
        // An object's box has room for its own rounding, so the search need allow only for that of `f64`.
        let rounding = instance.placement.tie_limit();
        let horizon = distance + rounding;
        self.limit = lesser(horizon + 4.0 * f64_error(self.origin, horizon), self.limit);
        if let Some(rival) = self.latest.as_ref().filter(|&&(least, _)| least <= self.limit) {
            self.rivals.push(*rival);
        }
        self.latest = Some((distance - rounding, hit));
    }

    #[inline(always)]
    pub fn winner(&self, rank: impl Fn(&T) -> Rank) -> Option<T> {
        if self.rivals.is_empty() {
            return self.latest.map(|(_, hit)| hit);
        }
        let tied = self.rivals.iter().chain(&self.latest).filter(|&&(least, _)| least <= self.limit);
        winner(|_, enter| tied.clone().for_each(|(_, hit)| _ = enter(hit, &rank(hit))), |_| true)
    }
}
