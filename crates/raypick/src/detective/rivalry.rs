//! The verdict on a hit that counts: it won, something hides it, or it lost a tie.

use super::judge::Judge;
use super::{Filter, Subject, TieRule, Verdict};
use crate::camera::PickFrustum;
use crate::geometry::Geometry;
use crate::math::Ray;
use crate::query::{Hit, Want, noise};
use crate::scene::{Handle, InstanceRef, Presence};

impl<'a> Judge<'a> {
    /// The verdict on a hit that counts, and lies on the pointer's ray or is the winner.
    pub fn against_winner(&self, instance: InstanceRef, hit: &Hit) -> Verdict {
        let Some((winner, won)) = self.winner.filter(|_| instance.object.presence != Presence::Blocker) else {
            return Verdict::Filtered { by: Filter::Blocker };
        };
        let (rival, gap) = (self.question.subject(winner), hit.distance - won.distance);
        // A line or a point that won by the radius covers nothing at the pointer.
        let is_beside = is_mark(winner) && !is_mark(instance) && gap_on_screen(winner, &won) > SAME_PIXEL;
        if won == *hit {
            Verdict::Picked
        } else if winner.placement.pass != instance.placement.pass
            || (!is_beside && self.is_beyond_tie(instance, hit, gap))
        {
            Verdict::Occluded { by: rival, gap }
        } else if is_mark(winner) {
            Verdict::LostTie { to: rival, rule: TieRule::LineOrPoint }
        } else {
            Verdict::LostTie { to: rival, rule: tie_rule(winner, instance) }
        }
    }

    /// The verdict on a hit that counts and was measured on screen, for an object that is not the winner.
    pub fn within_reach(&self, instance: InstanceRef<'a>, hit: &Hit) -> Verdict {
        if instance.object.presence == Presence::Blocker {
            return Verdict::Filtered { by: Filter::Blocker };
        }
        let occluder = self.query.occluder_of_hit(self.camera, instance, hit);
        let (winner, won) = match (occluder.filter(|&occluder| occluder != instance.handle), self.winner) {
            (None, Some(winner)) => winner,
            (other, _) => return self.behind(other.unwrap_or(instance.handle), hit),
        };
        let rule = if winner.placement.pass != instance.placement.pass && winner.object.overlay {
            return self.against_winner(instance, hit);
        } else if is_mark(winner) && !is_mark(instance) {
            TieRule::LineOrPoint
        } else if gap_on_screen(instance, hit) - gap_on_screen(winner, &won) > SAME_PIXEL {
            TieRule::NearerOnScreen
        } else if self.is_beyond_tie(instance, hit, hit.distance - won.distance) {
            return self.against_winner(instance, hit);
        } else {
            tie_rule(winner, instance)
        };
        Verdict::LostTie { to: self.question.subject(winner), rule }
    }

    /// A hit is hidden at its own pixel.
    pub fn behind(&self, occluder: Handle, hit: &Hit) -> Verdict {
        let unknown = Subject { handle: Some(occluder), id: None, name: None };
        let Some(occluder) = self.query.scene.instance(occluder) else {
            return Verdict::Occluded { by: unknown, gap: 0.0 };
        };
        let front = self.camera.project(hit.point).and_then(|at| {
            let ray = self.query.options.limit(&self.camera.ray(at.pixel()).ok()?);
            let surface = self.query.nearest_on(occluder, &ray, ray.end, Want::Nearest, &mut ());
            let sprite =
                || self.query.nearest_on_screen(occluder, &PickFrustum::new(self.camera, at.pixel()), 1.0, &mut ());
            surface.map(|world_hit| world_hit.hit(&ray)).or_else(sprite)
        });
        let gap = front.map_or(0.0, |front| hit.distance - front.distance);
        Verdict::Occluded { by: self.question.subject(occluder), gap }
    }

    /// Whether a hit that lies `gap` behind the winner's is too far to tie with it. Its slack takes a search of its
    /// object, which is spared where bounds settle the matter.
    fn is_beyond_tie(&self, instance: InstanceRef, hit: &Hit, gap: f64) -> bool {
        let most = instance.placement.tie_limit() + noise(&self.ray, hit.distance);
        gap > self.winner_slack
            && (gap > most + self.winner_slack || gap > self.slack(instance, hit) + self.winner_slack)
    }

    /// How far rounding may have moved a hit along the ray, as the query reckons it.
    pub fn slack(&self, instance: InstanceRef, hit: &Hit) -> f64 {
        let around = Ray { start: hit.distance, end: hit.distance, ..self.ray };
        let world_hit = self.query.nearest_on(instance, &around, around.end, Want::Nearest, &mut ());
        let most = instance.placement.tie_limit().min(0.5 * self.ray.pixel_size_at(hit.distance));
        world_hit.map_or(most, |world_hit| world_hit.slack(&self.ray))
    }
}

/// Distances on screen that differ by less than this many pixels differ by rounding alone.
const SAME_PIXEL: f64 = 1e-6;

fn is_mark(instance: InstanceRef) -> bool {
    matches!(instance.object.geometry, Geometry::Lines(_) | Geometry::Points(_))
}

/// How many pixels lie between the pointer and what is drawn at a hit.
fn gap_on_screen(instance: InstanceRef, hit: &Hit) -> f64 {
    let padding = instance.object.geometry.padding().filter(|_| is_mark(instance)).unwrap_or_default();
    (hit.pixels - padding.pixels).max(0.0)
}

fn tie_rule(winner: InstanceRef, loser: InstanceRef) -> TieRule {
    if winner.object.priority > loser.object.priority { TieRule::Priority } else { TieRule::InsertedFirst }
}
