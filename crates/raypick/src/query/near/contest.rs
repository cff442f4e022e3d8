//! The winner among what is near the pointer, with ties settled by rule and not by rounding.
//!
//! The smallest gap on screen wins, then the least depth, then priority, insertion order and the lower primitive. A gap
//! or a depth stands for an interval, as wide as its rounding, and all that start before the least far end are tied.
//! Each rule takes one search, and the next runs only if there was a tie. So the order of the search never matters.

use super::{Near, Quarry};
use crate::camera::Aim;
use crate::math::power_of_two;
use crate::query::nearest::tie_rank;
use crate::query::{Observer, Query};
use crate::scene::Pass;

/// The most pixels by which rounding is taken to have moved a point on screen.
const TIE_LIMIT: f64 = power_of_two(-8);

impl Near<'_> {
    /// The intervals of its gap and of its depth.
    fn intervals(&self, aim: &Aim) -> [[f64; 2]; 2] {
        let (point, slack) = (self.hit.point, self.rounding.length());
        let blur = aim.blur(&[point], slack, 0.0).min(TIE_LIMIT);
        [[self.gap - blur, self.gap + blur], [aim.depth(point) - slack, aim.depth(point) + slack]]
    }
}

impl<'a> Query<'a> {
    /// The best that a search finds and the user can see.
    pub(super) fn winner(
        &self,
        pass: Pass,
        quarry: Quarry,
        aim: &Aim,
        observer: &mut impl Observer,
    ) -> Option<Near<'a>> {
        let mut horizons = [f64::INFINITY; 2];
        let (nearest, tied) = self.round(pass, quarry, aim, 0, &mut horizons, observer)?;
        if !tied {
            return Some(nearest);
        }
        let (mut leader, tied) = self.round(pass, quarry, aim, 1, &mut horizons, &mut ())?;
        if tied {
            let rank = |near: &Near| (tie_rank(near.placed), near.hit.primitive());
            self.search(pass, quarry, aim, horizons[0] + TIE_LIMIT, &mut (), &mut |near, _| {
                let ties = near.intervals(aim).iter().zip(horizons).all(|([start, _], horizon)| *start <= horizon);
                if ties && rank(near) < rank(&leader) && self.is_seen(aim.camera, near, &mut ()) {
                    leader = *near;
                }
                f64::INFINITY
            });
        }
        Some(leader)
    }

    /// Finds the horizon of one rule, among those tied under the rules before it. It returns the one that set it, and
    /// whether another may be tied with that.
    fn round(
        &self,
        pass: Pass,
        quarry: Quarry,
        aim: &Aim,
        rule: usize,
        horizons: &mut [f64; 2],
        observer: &mut impl Observer,
    ) -> Option<(Near<'a>, bool)> {
        let (mut leader, mut leader_start, mut rival_start) = (None, f64::INFINITY, f64::INFINITY);
        self.search(pass, quarry, aim, horizons[0] + TIE_LIMIT, observer, &mut |near, observer| {
            let intervals = near.intervals(aim);
            let [start, end] = intervals[rule];
            if intervals[0][0] <= horizons[0] {
                // A ray costs far more than a projection, so only one that would lead is looked at.
                if end >= horizons[rule] {
                    rival_start = rival_start.min(start);
                } else if self.is_seen(aim.camera, near, observer) {
                    rival_start = rival_start.min(leader_start);
                    (leader, leader_start, horizons[rule]) = (Some(*near), start, end);
                }
            }
            horizons[0] + TIE_LIMIT
        });
        Some((leader?, rival_start <= horizons[rule]))
    }
}
