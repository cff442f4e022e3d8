//! The verdict on a hit that counts: it won, something hides it, or it lost by one of the pick's own rules.

use std::cmp::Ordering;

use super::judge::Judge;
use super::{Filter, Subject, TieRule, Verdict};
use crate::camera::PickFrustum;
use crate::math::{Ray, Vec3};
use crate::query::{Hit, Listener, Rank, Rule};
use crate::scene::{Handle, InstanceRef, Presence};

impl<'a> Judge<'a> {
    /// The verdict on a hit that counts and is not hidden at its own pixel, or that lies on the pointer's ray.
    pub fn against_winner(&self, instance: InstanceRef, hit: &Hit) -> Verdict {
        let Some((winner, won)) = self.winner.filter(|_| instance.object.presence != Presence::Blocker) else {
            return Verdict::Filtered { by: Filter::Blocker };
        };
        if won == *hit {
            return Verdict::Picked;
        }
        // A thin object that wins from beside the pointer is not what hides another.
        if won.pixels > 0.0
            && self.query.is_thin(instance.object)
            && let Some((front, at)) = self.query.before_thin(&(instance, *hit), &self.ray, &self.frustum)
        {
            return Verdict::Occluded { by: self.question.subject(front), gap: hit.distance - at.distance };
        }
        let rank = |on: InstanceRef, hit, exact| self.rank(on, hit, exact).with_thin(self.query.is_thin(on.object));
        let winner_rank = self.winner_rank.get_or_init(|| rank(winner, &won, true));
        // The exact rank takes a search of the object, which is spared where it would lose even with the most rounding.
        let outcome = Some(winner_rank.compare(&rank(instance, hit, false)))
            .filter(|&outcome| outcome == (Ordering::Less, Rule::Nearer))
            .unwrap_or_else(|| winner_rank.compare(&rank(instance, hit, true)));
        let (rival, gap) = (self.question.subject(winner), hit.distance - won.distance);
        let rule = match outcome {
            // One that would win against the winner alone is plainly behind a third, which ties with the winner.
            (Ordering::Greater, _) | (_, Rule::Overlay | Rule::Nearer) => return Verdict::Occluded { by: rival, gap },
            (_, Rule::LineOrPoint) => TieRule::LineOrPoint,
            (_, Rule::Thin) => TieRule::Thin,
            (_, Rule::NearerOnScreen) => TieRule::NearerOnScreen,
            (_, Rule::Priority) => TieRule::Priority,
            (_, Rule::InsertedFirst) => TieRule::InsertedFirst,
            (_, Rule::FrontFace) => TieRule::FrontFace,
            (_, Rule::LowerPrimitive) => TieRule::LowerPrimitive,
        };
        Verdict::LostTie { to: rival, rule }
    }

    /// The verdict on a hit that counts and was measured on screen, for an object that is not the winner.
    pub fn within_reach(&self, instance: InstanceRef<'a>, hit: &Hit) -> Verdict {
        let occluder = self.query.occluder_of_hit(&self.frustum, instance, hit);
        match occluder.filter(|&occluder| occluder != instance.handle) {
            _ if instance.object.presence == Presence::Blocker => Verdict::Filtered { by: Filter::Blocker },
            None if self.winner.is_some() => self.against_winner(instance, hit),
            other => self.behind(other.unwrap_or(instance.handle), hit),
        }
    }

    /// A hit is hidden at its own pixel.
    pub fn behind(&self, occluder: Handle, hit: &Hit) -> Verdict {
        let unknown = Subject { handle: Some(occluder), id: None, name: None };
        let Some(occluder) = self.query.scene.instance(occluder) else {
            return Verdict::Occluded { by: unknown, gap: 0.0 };
        };
        let front = self.camera.sightline(hit.point).and_then(|line| {
            let (ray, frustum) = (self.query.options.limit(&line.ray), PickFrustum::new(self.camera, line.pixel));
            let surface = self.query.nearest_on(occluder, &ray, ray.end, Listener::NOBODY).map(|it| it.hit(&ray));
            surface.or_else(|| self.query.nearest_on_screen(occluder, &frustum, 1.0, Listener::NOBODY))
        });
        let gap = front.map_or(0.0, |front| hit.distance - front.distance);
        Verdict::Occluded { by: self.question.subject(occluder), gap }
    }

    /// The rank that the pick gives to a hit; or, if not `exact`, one with at least as much rounding.
    fn rank(&self, instance: InstanceRef, hit: &Hit, exact: bool) -> Rank {
        if !instance.form().is_surface() || hit.pixels > 0.0 {
            return self.query.rank_on_screen(&self.frustum, instance, hit);
        }
        let around = Ray { start: hit.distance, end: hit.distance, ..self.ray };
        // Splats stop a ray only if it has come through those before.
        let found = (exact && !instance.is_splats())
            .then(|| self.query.nearest_on(instance, &around, around.end, Listener::NOBODY))
            .flatten();
        // A zero normal is edge on to every ray, which gives the largest error.
        let most = || instance.distance_error(&[], Vec3::ZERO, &self.ray, hit.distance);
        let error = found.map_or_else(most, |found| found.distance_error(&self.ray));
        let depth_per_distance = self.ray.direction.dot(self.camera.forward());
        Rank::new(instance, self.frustum.depth(hit.point), error * depth_per_distance, hit.front_face, hit.primitive())
    }
}
