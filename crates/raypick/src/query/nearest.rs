//! The nearest surface along a ray, with ties settled by rule and not by rounding.
//!
//! Each object's nearest contact stands for an interval: its distance, give or take its slack. The *horizon* is the
//! least of their far ends. Every contact whose interval starts before the horizon could be the nearest, and among
//! those the higher priority wins, then the earlier object. None of that depends on the order of the search.

use std::cmp::Reverse;

use super::observer::report_boxes;
use super::surface::Want;
use super::world_hit::{WorldHit, noise};
use super::{Observer, Query};
use crate::bvh::Node;
use crate::math::{Ray, Vec3};
use crate::scene::{InstanceRef, ObjectVisitor, Pass};

impl<'a> Query<'a> {
    /// The winning contact among one pass's surfaces, blockers included. The ray is already limited to the range.
    #[inline]
    pub(crate) fn nearest(&self, pass: Pass, ray: &Ray, observer: &mut impl Observer) -> Option<WorldHit<'a>> {
        let mut contest = Contest::new(self, ray, f64::INFINITY, observer);
        self.scene.along(pass, ray, &mut contest);
        if contest.unsure { self.recount(pass, ray, contest.horizon) } else { contest.leader }
    }

    /// With the horizon known from the start, no leader can drop out.
    #[cold]
    fn recount(&self, pass: Pass, ray: &Ray, horizon: f64) -> Option<WorldHit<'a>> {
        let mut nobody = ();
        let mut contest = Contest::new(self, ray, horizon, &mut nobody);
        self.scene.along(pass, ray, &mut contest);
        contest.leader
    }
}

/// The order in which tied objects win.
pub(crate) fn tie_rank(instance: InstanceRef) -> impl Ord + use<> {
    (Reverse(instance.object.priority), instance.order)
}

impl WorldHit<'_> {
    /// Whether it would win if there were only the one rival.
    pub(super) fn wins_over(&self, rival: &WorldHit, ray: &Ray) -> bool {
        let lead = rival.crossing.distance - self.crossing.distance;
        let is_tie = lead.abs() <= self.slack(ray) + rival.slack(ray);
        if is_tie { tie_rank(self.instance) < tie_rank(rival.instance) } else { lead > 0.0 }
    }
}

struct Contest<'a, 'c, O> {
    query: &'c Query<'a>,
    ray: &'c Ray,
    observer: &'c mut O,
    horizon: f64,
    leader: Option<WorldHit<'a>>,
    /// Where the leader's interval starts.
    leader_start: f64,
    /// The earliest start among those that lost a tie.
    loser_start: f64,
    /// Whether a leader fell behind the horizon while one that it had beaten did not.
    unsure: bool,
}

impl<'a, 'c, O> Contest<'a, 'c, O> {
    #[inline]
    fn new(query: &'c Query<'a>, ray: &'c Ray, horizon: f64, observer: &'c mut O) -> Self {
        let never = f64::INFINITY;
        Self { query, ray, observer, horizon, leader: None, leader_start: never, loser_start: never, unsure: false }
    }

    #[inline]
    fn enter(&mut self, world_hit: WorldHit<'a>) {
        let (distance, slack) = (world_hit.crossing.distance, world_hit.slack(self.ray));
        let start = distance - slack;
        if start > self.horizon {
            return;
        }
        self.horizon = self.horizon.min(distance + slack);
        match &self.leader {
            Some(leader) if self.leader_start <= self.horizon => {
                if tie_rank(leader.instance) < tie_rank(world_hit.instance) {
                    self.loser_start = self.loser_start.min(start);
                    return;
                }
                self.loser_start = self.loser_start.min(self.leader_start);
            }
            _ => self.unsure |= self.loser_start <= self.horizon,
        }
        (self.leader, self.leader_start) = (Some(world_hit), start);
    }

    /// The distance beyond which only an object's own rounding could bring it into the tie.
    #[inline]
    fn reach(&self) -> f64 {
        self.horizon + 2.0 * noise(self.ray, self.horizon)
    }
}

impl<'a, O: Observer> ObjectVisitor<'a> for Contest<'a, '_, O> {
    #[inline(never)]
    fn object(&mut self, instance: InstanceRef<'a>) -> f64 {
        let end = self.ray.end.min(self.reach() + instance.placement.tie_limit());
        let (query, ray) = (self.query, self.ray);
        let mut the_long_way = || query.nearest_on(instance, ray, end, Want::Nearest, self.observer);
        let nearest = if O::ACTIVE {
            the_long_way()
        } else {
            query.try_nearest_on(instance, ray, end, |&world_hit| Some(world_hit), the_long_way)
        };
        if let Some(world_hit) = nearest {
            self.enter(world_hit);
        }
        self.reach()
    }

    #[inline(always)]
    fn boxes(&mut self, node: &Node, met: u32, anchor: Vec3) {
        if O::ACTIVE {
            report_boxes(self.observer, None, node, met, anchor);
        }
    }
}
