//! The winner among what is near the pointer, with ties settled by rule and not by rounding.
//!
//! The smallest gap on screen wins, then the least depth, then priority, insertion order and the lower primitive. A gap
//! or a depth stands for an interval, as wide as its rounding, and all that start before the least far end are tied.
//! Each rule takes one search, and the next runs only if there was a tie. So the order of the search never matters.

use super::sight::Sight;
use super::{Quarry, ScreenHit};
use crate::camera::PickFrustum;
use crate::math::power_of_two;
use crate::query::{Observer, Query};
use crate::scene::Pass;

/// The most pixels by which rounding is taken to have moved a point on screen.
const TIE_LIMIT: f64 = power_of_two(-8);

/// The rules, in order.
const GAP: usize = 0;
const DEPTH: usize = 1;

impl ScreenHit<'_> {
    /// The intervals of its gap and of its depth.
    fn intervals(&self, frustum: &PickFrustum) -> [[f64; 2]; 2] {
        let (point, slack) =
            (self.hit.point, self.rounding.length().min(0.5 * self.ray.pixel_size_at(self.hit.distance)));
        let pixel_error = frustum.pixel_error(&[point], slack, 0.0).min(TIE_LIMIT);
        [[self.gap - pixel_error, self.gap + pixel_error], [frustum.depth(point) - slack, frustum.depth(point) + slack]]
    }
}

impl<'a> Query<'a> {
    /// The best that a search finds and the user can see.
    pub(super) fn winner(
        &self,
        pass: Pass,
        quarry: Quarry,
        frustum: &PickFrustum,
        observer: &mut impl Observer,
    ) -> Option<ScreenHit<'a>> {
        self.reach(quarry)?;
        let sight = Sight::new(self, frustum, quarry);
        let mut contest = Contest { query: self, pass, quarry, frustum, sight, horizons: [f64::INFINITY; 2] };
        let (nearest, tied) = contest.round(GAP, observer)?;
        if !tied {
            return Some(nearest);
        }
        let (foremost, tied) = contest.round(DEPTH, observer)?;
        Some(if tied { contest.first_in_rank(foremost, observer) } else { foremost })
    }
}

struct Contest<'a, 'c> {
    query: &'c Query<'a>,
    pass: Pass,
    quarry: Quarry,
    frustum: &'c PickFrustum<'c>,
    sight: Sight<'a, 'c>,
    /// For each rule, the least far end among those that are visible and tied under the rules before it.
    horizons: [f64; 2],
}

impl<'a> Contest<'a, '_> {
    /// Finds the horizon of one rule. It returns the one that set it, and whether another may be tied with that.
    fn round(&mut self, rule: usize, observer: &mut impl Observer) -> Option<(ScreenHit<'a>, bool)> {
        let Self { query, pass, quarry, frustum, ref mut sight, ref mut horizons } = *self;
        let (mut leader, mut leader_start, mut rival_start) = (None, f64::INFINITY, f64::INFINITY);
        query.search(pass, quarry, frustum, horizons[GAP] + TIE_LIMIT, observer, &mut |near, observer| {
            let intervals = near.intervals(frustum);
            let [start, end] = intervals[rule];
            if intervals[GAP][0] <= horizons[GAP] {
                // A ray costs far more than a projection, so only one that would lead is looked at.
                if end >= horizons[rule] {
                    rival_start = rival_start.min(start);
                } else if sight.sees(near, observer) {
                    rival_start = rival_start.min(leader_start);
                    (leader, leader_start, horizons[rule]) = (Some(*near), start, end);
                }
            }
            horizons[GAP] + TIE_LIMIT
        });
        Some((leader?, rival_start <= horizons[rule]))
    }

    fn first_in_rank(&mut self, mut leader: ScreenHit<'a>, observer: &mut impl Observer) -> ScreenHit<'a> {
        let Self { query, pass, quarry, frustum, ref mut sight, horizons } = *self;
        query.search(pass, quarry, frustum, horizons[GAP] + TIE_LIMIT, observer, &mut |near, observer| {
            let ties = near.intervals(frustum).iter().zip(horizons).all(|([start, _], horizon)| *start <= horizon);
            if ties && near.rank() < leader.rank() && sight.sees(near, observer) {
                leader = *near;
            }
            f64::INFINITY
        });
        leader
    }
}
