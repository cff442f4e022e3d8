//! The verdict on a hit that counts: it won, something hides it, or it lost a tie.

use super::judge::Judge;
use super::{Filter, Subject, TieRule, Verdict};
use crate::camera::Aim;
use crate::geometry::Geometry;
use crate::math::Ray;
use crate::query::{Hit, Want, noise};
use crate::scene::{Handle, Placed, Presence};

impl<'a> Judge<'a> {
    /// The verdict on a hit that counts, and lies on the pointer's ray or is the winner.
    pub fn against_winner(&self, placed: Placed, hit: &Hit) -> Verdict {
        let Some((winner, won)) = self.winner.filter(|_| placed.object.presence != Presence::Blocker) else {
            return Verdict::Filtered { by: Filter::Blocker };
        };
        let (rival, gap) = (self.question.subject(winner), hit.distance - won.distance);
        // A line or a point that won by the radius covers nothing at the pointer.
        let is_beside = is_mark(winner) && !is_mark(placed) && gap_on_screen(winner, &won) > SAME_PIXEL;
        if won == *hit {
            Verdict::Picked
        } else if winner.placement.pass != placed.placement.pass || (!is_beside && self.is_beyond_tie(placed, hit, gap))
        {
            Verdict::Occluded { by: rival, gap }
        } else if is_mark(winner) {
            Verdict::LostTie { to: rival, rule: TieRule::LineOrPoint }
        } else {
            Verdict::LostTie { to: rival, rule: tie_rule(winner, placed) }
        }
    }

    /// The verdict on a hit that counts and was measured on screen, for an object that is not the winner.
    pub fn within_reach(&self, placed: Placed<'a>, hit: &Hit) -> Verdict {
        if placed.object.presence == Presence::Blocker {
            return Verdict::Filtered { by: Filter::Blocker };
        }
        let hider = self.query.hider_of_hit(self.camera, placed, hit);
        let (winner, won) = match (hider.filter(|&hider| hider != placed.handle), self.winner) {
            (None, Some(winner)) => winner,
            (other, _) => return self.behind(other.unwrap_or(placed.handle), hit),
        };
        let rule = if winner.placement.pass != placed.placement.pass && winner.object.overlay {
            return self.against_winner(placed, hit);
        } else if is_mark(winner) && !is_mark(placed) {
            TieRule::LineOrPoint
        } else if gap_on_screen(placed, hit) - gap_on_screen(winner, &won) > SAME_PIXEL {
            TieRule::NearerOnScreen
        } else if self.is_beyond_tie(placed, hit, hit.distance - won.distance) {
            return self.against_winner(placed, hit);
        } else {
            tie_rule(winner, placed)
        };
        Verdict::LostTie { to: self.question.subject(winner), rule }
    }

    /// A hit is hidden at its own pixel.
    pub fn behind(&self, hider: Handle, hit: &Hit) -> Verdict {
        let unknown = Subject { handle: Some(hider), id: None, name: None };
        let Some(hider) = self.query.scene.placed(hider) else { return Verdict::Occluded { by: unknown, gap: 0.0 } };
        let front = self.camera.project(hit.point).and_then(|at| {
            let ray = self.query.options.limit(&self.camera.ray(at.pixel()).ok()?);
            let surface = self.query.nearest_on(hider, &ray, ray.end, Want::Nearest, &mut ());
            let sprite = || self.query.nearest_on_screen(hider, &Aim::new(self.camera, at.pixel()), 1.0, &mut ());
            surface.map(|contact| contact.hit(&ray)).or_else(sprite)
        });
        let gap = front.map_or(0.0, |front| hit.distance - front.distance);
        Verdict::Occluded { by: self.question.subject(hider), gap }
    }

    /// Whether a hit that lies `gap` behind the winner's is too far to tie with it. Its slack takes a search of its
    /// object, which is spared where bounds settle the matter.
    fn is_beyond_tie(&self, placed: Placed, hit: &Hit, gap: f64) -> bool {
        let most = placed.placement.tie_limit() + noise(&self.ray, hit.distance);
        gap > self.winner_slack && (gap > most + self.winner_slack || gap > self.slack(placed, hit) + self.winner_slack)
    }

    /// How far rounding may have moved a hit along the ray, as the query reckons it.
    pub fn slack(&self, placed: Placed, hit: &Hit) -> f64 {
        let around = Ray { start: hit.distance, end: hit.distance, ..self.ray };
        let contact = self.query.nearest_on(placed, &around, around.end, Want::Nearest, &mut ());
        let most = placed.placement.tie_limit().min(0.5 * self.ray.pixel_size_at(hit.distance));
        contact.map_or(most, |contact| contact.slack(&self.ray))
    }
}

/// Distances on screen that differ by less than this many pixels differ by rounding alone.
const SAME_PIXEL: f64 = 1e-6;

fn is_mark(placed: Placed) -> bool {
    matches!(placed.object.geometry, Geometry::Lines(_) | Geometry::Points(_))
}

/// How many pixels lie between the pointer and what is drawn at a hit.
fn gap_on_screen(placed: Placed, hit: &Hit) -> f64 {
    let halo = placed.object.geometry.halo().filter(|_| is_mark(placed)).unwrap_or_default();
    (hit.pixels - halo.pixels).max(0.0)
}

fn tie_rule(winner: Placed, loser: Placed) -> TieRule {
    if winner.object.priority > loser.object.priority { TieRule::Priority } else { TieRule::InsertedFirst }
}
