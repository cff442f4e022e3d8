//! The verdict on one object, from the query's own rules.

use super::{Collision, Filter, Finding, Question, Subject, TieRule, Verdict};
use crate::camera::{Aim, Camera};
use crate::geometry::Geometry;
use crate::math::Ray;
use crate::query::{Hit, Observer, Options, Query, Rejection, Want};
use crate::scene::{Handle, Object, Placed, Presence};

/// The most collisions that are kept with one object: those nearest to the camera.
const MOST_COLLISIONS: usize = 64;

pub(super) struct Judge<'a> {
    pub query: Query<'a>,
    pub camera: &'a Camera,
    pub question: &'a Question<'a>,
    /// From the near plane to the far plane, whatever the query's range.
    pub ray: Ray,
    /// What the pick found, or the blocker that it stopped at.
    winner: Option<(Placed<'a>, Hit)>,
}

impl<'a> Judge<'a> {
    pub fn new(query: Query<'a>, camera: &'a Camera, question: &'a Question, ray: Ray, winner: Option<Hit>) -> Self {
        let winner = winner.and_then(|hit| Some((query.scene.placed(hit.object)?, hit)));
        Self { query, camera, question, ray, winner }
    }

    /// Every crossing of an object by the pointer's whole line, in order.
    pub fn collisions(&self, placed: Placed) -> Vec<Collision> {
        // An object that takes no part is still in the line's way.
        let admitted = Object { presence: Presence::Visible, layers: u64::MAX, ..placed.object.clone() };
        let options = Options { layers: u64::MAX, exclude: &[], ..self.query.options };
        let (line, mut heard) = (self.ray.whole_line(), Heard::default());
        let stand_in = Placed { object: &admitted, ..placed };
        self.query.scene.query(options).contacts(stand_in, &line, line.end, &mut heard, |_| f64::INFINITY);
        heard.trim();
        let mut hits = heard.0;
        hits.sort_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance).then(a.primitive().cmp(&b.primitive())));
        // Triangles that share an edge are crossed there together.
        hits.dedup_by_key(|(hit, reason)| (hit.distance, hit.front_face, reason.is_some()));
        let verdict = |hit: &Hit, reason: Option<Rejection>| {
            let reason = reason.map(|reason| self.rejection(placed, hit, reason));
            let excuse = self.exclusion(placed).or_else(|| self.clipping(hit)).or(reason);
            excuse.unwrap_or_else(|| self.against_winner(placed, hit))
        };
        hits.into_iter().map(|(hit, reason)| Collision { verdict: verdict(&hit, reason), hit }).collect()
    }

    pub fn finding(&self, placed: Placed<'a>, collisions: &[Collision]) -> Finding {
        let (verdict, hit) = self.verdict(placed, collisions);
        let inside_out = hit.is_some() && super::objects::is_entered_inside_out(placed, collisions);
        Finding { subject: self.question.subject(placed), verdict, hit, inside_out }
    }

    fn verdict(&self, placed: Placed<'a>, collisions: &[Collision]) -> (Verdict, Option<Hit>) {
        let ahead = collisions.iter().filter(|at| at.hit.distance >= -self.camera.setback);
        if let Some(verdict) = self.exclusion(placed) {
            return (verdict, ahead.map(|at| at.hit).next());
        }
        let ray = self.query.options.limit(&self.ray);
        let own_win = self.winner.filter(|(winner, _)| winner.handle == placed.handle).map(|(_, hit)| hit);
        let counting = || Some(self.query.nearest_on(placed, &ray, ray.end, Want::Nearest, &mut ())?.hit(&ray));
        if let Some(hit) = own_win.or_else(counting) {
            return (self.against_winner(placed, &hit), Some(hit));
        }
        let mut heard = Heard::default();
        if let Some(hit) = self.reach(placed).and_then(|reach| self.within(placed, reach, &mut heard)) {
            return (self.within_reach(placed, &hit), Some(hit));
        }
        // That the far side of a solid is culled says less than what became of its near side.
        let is_drawn = |at: &&Collision| !self.query.culls(placed.object, at.hit.front_face);
        if let Some(Collision { hit, verdict }) = ahead.clone().find(is_drawn).or(ahead.clone().next()) {
            return (verdict.clone(), Some(*hit));
        }
        let rejected = heard.0.into_iter().filter_map(|(hit, reason)| Some((hit, reason?)));
        match rejected.min_by(|(a, _), (b, _)| a.pixels.total_cmp(&b.pixels).then(a.distance.total_cmp(&b.distance))) {
            Some((hit, reason)) => (self.rejection(placed, &hit, reason), Some(hit)),
            None => match self.miss(placed) {
                (Verdict::BehindCamera, _) => (Verdict::BehindCamera, collisions.last().map(|at| at.hit)),
                other => other,
            },
        }
    }

    /// How many pixels from the pointer an object can be picked; `None` if only the ray counts.
    pub fn reach(&self, placed: Placed) -> Option<f64> {
        let Options { radius, surface_radius, .. } = self.query.options;
        let reach = match placed.object.geometry {
            Geometry::Lines(_) | Geometry::Points(_) => radius.max(0.0),
            Geometry::Sprites(_) => surface_radius.max(0.0),
            _ => Some(surface_radius).filter(|&radius| radius > 0.0)?,
        };
        Some(if placed.object.presence == Presence::Blocker { 0.0 } else { reach })
    }

    fn within(&self, placed: Placed<'a>, reach: f64, heard: &mut Heard) -> Option<Hit> {
        self.query.nearest_on_screen(placed, &Aim::new(self.camera, self.question.pointer), reach, heard)
    }

    /// Why an object takes no part, if it does not.
    fn exclusion(&self, placed: Placed) -> Option<Verdict> {
        Some(match self.query.admit(placed).err()? {
            Rejection::Hidden => Verdict::Hidden,
            Rejection::Layer => Verdict::Filtered { by: Filter::Layer },
            _ => Verdict::Filtered { by: Filter::Exclusion },
        })
    }

    /// Why a hit's distance rules it out, if it does.
    pub fn clipping(&self, hit: &Hit) -> Option<Verdict> {
        let own_ray = || self.camera.ray(self.camera.project(hit.point)?.pixel()).ok();
        let ray = (hit.pixels > 0.0).then(own_ray).flatten().unwrap_or(self.ray);
        let ([least, most], distance) = (self.query.options.range, hit.distance);
        if distance < -self.camera.setback {
            Some(Verdict::BehindCamera)
        } else if distance < ray.start {
            Some(Verdict::NearClipped { gap: ray.start - distance })
        } else if distance > ray.end {
            Some(Verdict::FarClipped { gap: distance - ray.end })
        } else {
            (distance < least || distance > most).then_some(Verdict::Filtered { by: Filter::Range })
        }
    }

    pub fn rejection(&self, placed: Placed, hit: &Hit, reason: Rejection) -> Verdict {
        match reason {
            Rejection::Hidden => Verdict::Hidden,
            Rejection::Layer => Verdict::Filtered { by: Filter::Layer },
            Rejection::Excluded => Verdict::Filtered { by: Filter::Exclusion },
            Rejection::Filter => Verdict::Filtered { by: Filter::Callback },
            Rejection::CulledFace => Verdict::BackFace,
            Rejection::Section(plane) => Verdict::SectionClipped { plane, gap: -plane.signed_distance(hit.point) },
            Rejection::CutOut { alpha } => {
                Verdict::CutOut { alpha, cutoff: placed.object.cutout.as_ref().map_or(0.0, |cutout| cutout.cutoff) }
            }
            Rejection::Behind(hider) => self.behind(hider, hit),
        }
    }

    /// The verdict on a hit that counts, and lies on the pointer's ray or is the winner.
    fn against_winner(&self, placed: Placed, hit: &Hit) -> Verdict {
        let Some((winner, won)) = self.winner.filter(|_| placed.object.presence != Presence::Blocker) else {
            return Verdict::Filtered { by: Filter::Blocker };
        };
        let (rival, gap) = (self.question.subject(winner), hit.distance - won.distance);
        if won == *hit {
            Verdict::Picked
        } else if winner.placement.pass != placed.placement.pass
            || gap > self.slack(placed, hit) + self.slack(winner, &won)
        {
            Verdict::Occluded { by: rival, gap }
        } else if is_mark(winner) {
            Verdict::LostTie { to: rival, rule: TieRule::LineOrPoint }
        } else {
            Verdict::LostTie { to: rival, rule: tie_rule(winner, placed) }
        }
    }

    /// The verdict on a hit that counts and was measured on screen, for an object that is not the winner.
    fn within_reach(&self, placed: Placed<'a>, hit: &Hit) -> Verdict {
        if placed.object.presence == Presence::Blocker {
            return Verdict::Filtered { by: Filter::Blocker };
        }
        let hider = self.query.hider(self.camera, placed, hit.point);
        let (winner, won) = match (hider.filter(|&hider| hider != placed.handle), self.winner) {
            (None, Some(winner)) => winner,
            (other, _) => return self.behind(other.unwrap_or(placed.handle), hit),
        };
        let gap_on_screen = |placed: Placed, hit: &Hit| {
            let halo = placed.object.geometry.halo().filter(|_| is_mark(placed)).unwrap_or_default();
            (hit.pixels - halo.pixels).max(0.0)
        };
        let rule = if winner.placement.pass != placed.placement.pass && winner.object.overlay {
            return self.against_winner(placed, hit);
        } else if is_mark(winner) && !is_mark(placed) {
            TieRule::LineOrPoint
        } else if gap_on_screen(placed, hit) - gap_on_screen(winner, &won) > SAME_PIXEL {
            TieRule::NearerOnScreen
        } else if hit.distance - won.distance > self.slack(placed, hit) + self.slack(winner, &won) {
            return self.against_winner(placed, hit);
        } else {
            tie_rule(winner, placed)
        };
        Verdict::LostTie { to: self.question.subject(winner), rule }
    }

    /// A hit is hidden at its own pixel.
    fn behind(&self, hider: Handle, hit: &Hit) -> Verdict {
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

    /// How far rounding may have moved a hit along the ray, as the query reckons it.
    fn slack(&self, placed: Placed, hit: &Hit) -> f64 {
        let around = Ray { start: hit.distance, end: hit.distance, ..self.ray };
        let contact = self.query.nearest_on(placed, &around, around.end, Want::Nearest, &mut ());
        contact.map_or_else(|| placed.placement.tie_limit(), |contact| contact.slack(&self.ray))
    }
}

/// Distances on screen that differ by less than this many pixels differ by rounding alone.
const SAME_PIXEL: f64 = 1e-6;

fn is_mark(placed: Placed) -> bool {
    matches!(placed.object.geometry, Geometry::Lines(_) | Geometry::Points(_))
}

fn tie_rule(winner: Placed, loser: Placed) -> TieRule {
    if winner.object.priority > loser.object.priority { TieRule::Priority } else { TieRule::InsertedFirst }
}

/// The hits on one object, each with the reason if it was rejected.
#[derive(Default)]
struct Heard(Vec<(Hit, Option<Rejection>)>);

impl Heard {
    fn push(&mut self, hit: &Hit, reason: Option<Rejection>) {
        self.0.push((*hit, reason));
        if self.0.len() >= 4 * MOST_COLLISIONS {
            self.trim();
        }
    }

    fn trim(&mut self) {
        let key = |hit: &Hit| (hit.distance < 0.0, hit.pixels, hit.distance.abs(), hit.primitive());
        self.0.sort_by(|(a, _), (b, _)| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        self.0.truncate(MOST_COLLISIONS);
    }
}

impl Observer for Heard {
    fn rejected(&mut self, hit: &Hit, reason: Rejection) {
        self.push(hit, Some(reason));
    }

    fn accepted(&mut self, hit: &Hit) {
        self.push(hit, None);
    }
}
