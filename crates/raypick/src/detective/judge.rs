//! The verdict on one object, from the query's own rules.

use std::cell::OnceCell;

use super::objects::Windings;
use super::observers::Heard;
use super::{Collision, Filter, Finding, Question, Verdict};
use crate::bvh::GO_ON;
use crate::camera::{Camera, PickFrustum};
use crate::math::Ray;
use crate::query::{Hit, Listener, Options, Query, Rank, Rejection, SharedBlend};
use crate::scene::{InstanceRef, Object, Presence};

pub(super) struct Judge<'a> {
    pub query: Query<'a>,
    pub camera: &'a Camera,
    pub question: &'a Question<'a>,
    /// From the near plane to the far plane, whatever the query's range.
    pub ray: Ray,
    /// What the pick found, or the blocker that it stopped at.
    pub winner: Option<(InstanceRef<'a>, Hit)>,
    /// Its rank, once a rival has needed it.
    pub winner_rank: OnceCell<Rank>,
    pub frustum: PickFrustum<'a>,
    pub blend: SharedBlend<'a>,
    windings: Windings,
}

impl<'a> Judge<'a> {
    pub fn new(query: Query<'a>, camera: &'a Camera, question: &'a Question, ray: Ray, winner: Option<Hit>) -> Self {
        let winner = winner.and_then(|hit| Some((query.scene.instance(hit.object)?, hit)));
        let frustum = PickFrustum::new(camera, question.pointer);
        Self {
            query,
            camera,
            question,
            ray,
            winner,
            winner_rank: OnceCell::new(),
            frustum,
            blend: SharedBlend::new(),
            windings: Windings::default(),
        }
    }

    /// Every crossing of an object by the pointer's whole line, in order.
    pub fn collisions(&self, instance: InstanceRef<'a>) -> Vec<Collision> {
        if instance.is_splats() {
            return self.stop_in_splats(instance).into_iter().collect();
        }
        let (line, mut heard) = (self.ray.whole_line(), Heard::default());
        Listener::with(&mut heard, |listener| {
            self.admitted(instance, |query, instance| {
                query.hits_on(instance, &line, line.end, listener, &mut |_| GO_ON)
            });
        });
        heard.trim();
        let mut hits = heard.0;
        hits.sort_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance).then(a.primitive().cmp(&b.primitive())));
        // Triangles that share an edge are crossed there together.
        hits.dedup_by_key(|(hit, reason)| (hit.distance, hit.front_face, reason.is_some()));
        let verdict = |hit: &Hit, reason: Option<Rejection>| {
            let reason = reason.map(|reason| self.rejection(instance, hit, reason));
            let excuse = self.exclusion(instance).or_else(|| self.clipping(hit)).or(reason);
            excuse.unwrap_or_else(|| self.against_winner(instance, hit))
        };
        hits.into_iter().map(|(hit, reason)| Collision { verdict: verdict(&hit, reason), hit }).collect()
    }

    pub fn finding(&self, instance: InstanceRef<'a>, collisions: &[Collision]) -> Finding {
        let (verdict, hit) = self.verdict(instance, collisions);
        let inside_out = hit.is_some() && self.windings.is_entered_inside_out(&self.query, instance, collisions);
        Finding {
            subject: self.question.subject(instance),
            verdict,
            hit,
            inside_out,
            splats: self.splat_layers(instance),
        }
    }

    fn verdict(&self, instance: InstanceRef<'a>, collisions: &[Collision]) -> (Verdict, Option<Hit>) {
        let ahead = collisions.iter().filter(|at| at.hit.distance >= -self.camera.setback);
        if let Some(verdict) = self.exclusion(instance) {
            let nearby =
                || self.admitted(instance, |query, instance| self.within_radius(query, instance, Listener::NOBODY));
            return (verdict, ahead.map(|at| at.hit).next().or_else(nearby));
        }
        let ray = self.query.options.limit(&self.ray);
        let own_win = self.winner.filter(|(winner, _)| winner.handle == instance.handle).map(|(_, hit)| hit);
        let counting = || match instance.is_splats() {
            true => collisions.first().map(|at| at.hit),
            false => Some(self.query.nearest_on(instance, &ray, ray.end, Listener::NOBODY)?.hit(&ray)),
        };
        if let Some(hit) = own_win.or_else(counting) {
            return (self.against_winner(instance, &hit), Some(hit));
        } else if instance.is_splats() {
            return self.through_splats(instance);
        }
        let mut heard = Heard::default();
        if let Some(hit) = Listener::with(&mut heard, |listener| self.within_radius(self.query, instance, listener)) {
            return (self.within_reach(instance, &hit), Some(hit));
        }
        // That the far side of a solid is culled says less than what became of its near side.
        let is_drawn = |Collision { hit, .. }: &&Collision| {
            !self.query.culls_side(instance.object.sides_at(hit.primitive()), hit.front_face)
        };
        if let Some(Collision { hit, verdict }) = ahead.clone().find(is_drawn).or(ahead.clone().next()) {
            return (verdict.clone(), Some(*hit));
        }
        let rejected = heard.0.into_iter().filter_map(|(hit, reason)| Some((hit, reason?)));
        match rejected.min_by(|(a, _), (b, _)| a.pixels.total_cmp(&b.pixels).then(a.distance.total_cmp(&b.distance))) {
            Some((hit, reason)) => (self.rejection(instance, &hit, reason), Some(hit)),
            None => match self.miss(instance) {
                (Verdict::BehindCamera, _) => (Verdict::BehindCamera, collisions.last().map(|at| at.hit)),
                other => other,
            },
        }
    }

    fn within_radius<'q>(&self, query: Query<'q>, instance: InstanceRef<'q>, listener: Listener) -> Option<Hit> {
        let reach = query.reach_of(instance.object)?;
        query.nearest_on_screen(instance, &self.frustum, reach, listener)
    }

    /// Asks about an object as if it took part. One that does not is still under the pointer.
    fn admitted<T>(&self, instance: InstanceRef, ask: impl for<'q> FnOnce(Query<'q>, InstanceRef<'q>) -> T) -> T {
        let object = &Object { presence: Presence::Visible, layers: u64::MAX, ..instance.object.clone() };
        let options = Options { layers: u64::MAX, exclude: &[], ..self.query.options };
        ask(self.query.scene.query(options), InstanceRef { object, ..instance })
    }

    /// Why an object takes no part, if it does not.
    pub fn exclusion(&self, instance: InstanceRef) -> Option<Verdict> {
        self.query.admit(instance).err().map(exclusion)
    }

    /// Why a hit's distance rules it out, if it does.
    pub fn clipping(&self, hit: &Hit) -> Option<Verdict> {
        let own_line = (hit.pixels > 0.0).then(|| self.camera.sightline(hit.point)).flatten();
        let (ray, distance) = (own_line.map_or(self.ray, |line| line.ray), hit.distance);
        if distance < -self.camera.setback {
            Some(Verdict::BehindCamera)
        } else if distance < ray.start {
            Some(Verdict::NearClipped { gap: ray.start - distance })
        } else if distance > ray.end {
            Some(Verdict::FarClipped { gap: distance - ray.end })
        } else {
            (!self.query.options.is_in_range(distance)).then_some(Verdict::Filtered { by: Filter::Range })
        }
    }

    pub fn rejection(&self, instance: InstanceRef, hit: &Hit, reason: Rejection) -> Verdict {
        match reason {
            Rejection::Hidden | Rejection::Layer | Rejection::Excluded => exclusion(reason),
            Rejection::Filter => Verdict::Filtered { by: Filter::Callback },
            Rejection::CulledFace => Verdict::BackFace,
            Rejection::Section(plane) => Verdict::SectionClipped { plane, gap: -plane.signed_distance(hit.point) },
            Rejection::CutOut { alpha } => Verdict::CutOut {
                alpha,
                cutoff: instance.object.cutout_at(hit.primitive()).map_or(0.0, |cutout| cutout.cutoff),
            },
            Rejection::Behind(occluder) => self.behind(occluder, hit),
        }
    }
}

/// For the reasons that leave a whole object out.
fn exclusion(reason: Rejection) -> Verdict {
    match reason {
        Rejection::Hidden => Verdict::Hidden,
        Rejection::Layer => Verdict::Filtered { by: Filter::Layer },
        _ => Verdict::Filtered { by: Filter::Exclusion },
    }
}
