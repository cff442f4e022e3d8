//! Running the real query under watch, and gathering the verdicts.

use std::collections::{BTreeMap, BTreeSet};

use super::explanation::{Exhibit, OwnWork};
use super::judge::Judge;
use super::observers::{Watch, nearness};
use super::question::Topic;
use super::{Collision, Explanation, Finding, Question, Subject, Verdict};
use crate::camera::Camera;
use crate::query::{Hit, Options, Query, TestedBox};
use crate::scene::{Handle, Pass, Presence, Scene};

/// The most collisions in one explanation.
const MOST_COLLISIONS: usize = 10_000;

impl Scene {
    /// Why a pick finds what it does: [`Query::explain`].
    #[doc(alias = "debug", alias = "why")]
    pub fn explain<'q>(&self, camera: &Camera, question: impl Into<Question<'q>>) -> Explanation {
        self.query(Options::new()).explain(camera, question)
    }
}

impl Query<'_> {
    /// Why [`pick`](Self::pick) finds what it does, at a [`Pixel`](crate::Pixel) or for a fuller [`Question`]. It takes
    /// about as long as a thousand picks.
    pub fn explain<'q>(&self, camera: &Camera, question: impl Into<Question<'q>>) -> Explanation {
        self.inquire(camera, &question.into()).0
    }

    /// The explanation, and every object that had a bearing on it.
    pub(super) fn inquire(&self, camera: &Camera, question: &Question) -> (Explanation, BTreeSet<Handle>) {
        let mut watch = Watch::default();
        let hit = self.pick_observed(camera, question.pointer, &mut watch);
        let ray = camera.ray(question.pointer).ok();
        let winner = hit.or_else(|| self.blocker(&watch.accepted));
        let judge = ray.map(|ray| Judge::new(*self, camera, question, ray, winner));

        let obstacle = match &question.held_by {
            Some(ui) => Some(Verdict::BlockedByUi { by: ui.clone() }),
            None => (!camera.viewport().contains(question.pointer)).then_some(Verdict::OutsideViewport),
        };
        let finding = |instance, collisions: &[Collision]| match judge.as_ref().filter(|_| obstacle.is_none()) {
            Some(judge) => judge.finding(instance, collisions),
            None => Finding::bare(question.subject(instance), obstacle.clone().unwrap_or(Verdict::OutsideViewport)),
        };

        let (mut subjects, absent) = self.resolve(&question.topics);
        let is_open = question.topics.is_empty();
        subjects.extend(winner.map(|hit| hit.object).filter(|_| is_open));
        // An object is judged as soon as it is met, so that its collisions need not be kept.
        let (mut judged, mut collisions, mut shown) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        if let Some(judge) = &judge {
            self.each_along(&Pass::IN_ORDER, &judge.ray.whole_line(), |instance| {
                let own = judge.collisions(instance);
                shown.extend(own.first().map(|_| instance.handle));
                let is_met = own.iter().any(|at| at.verdict != Verdict::BehindCamera);
                if is_open && (is_met || !judge.splat_layers(instance).is_empty()) {
                    subjects.insert(instance.handle);
                }
                if subjects.contains(&instance.handle) {
                    judged.insert(instance.handle, finding(instance, &own));
                }
                collisions.extend(own);
                if collisions.len() >= 2 * MOST_COLLISIONS {
                    keep_nearest(&mut collisions);
                }
            });
            subjects.extend(if is_open { judge.nearest_others(&subjects) } else { Vec::new() });
        }
        let late =
            |instance| finding(instance, &judge.as_ref().map_or_else(Vec::new, |judge| judge.collisions(instance)));
        let all = subjects
            .iter()
            .filter_map(|handle| judged.remove(handle).or_else(|| self.scene.instance(*handle).map(late)));
        let mut findings: Vec<_> = all.collect();
        findings.sort_by(|a, b| a.rank().0.cmp(&b.rank().0).then(a.rank().1.total_cmp(&b.rank().1)));
        findings.extend(absent.into_iter().map(|subject| Finding::bare(subject, Verdict::NoGeometry)));

        shown.extend(subjects.into_iter().chain(winner.map(|hit| hit.object)));
        shown.extend(findings.iter().filter_map(|finding| finding.verdict.rival()?.handle));
        keep_nearest(&mut collisions);
        collisions.sort_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance));
        if let Some(obstacle) = &obstacle {
            collisions.iter_mut().for_each(|collision| collision.verdict = obstacle.clone());
        }
        let world_from_box = |tested: &TestedBox| tested.object.and_then(|handle| self.scene.transform(handle));
        let explanation = Explanation {
            camera: *camera,
            pointer: question.pointer,
            ray,
            held_by: question.held_by.clone(),
            hit: hit.filter(|_| obstacle.is_none()),
            findings,
            collisions,
            box_spaces: watch.boxes.iter().filter_map(|tested| tested.object.zip(world_from_box(tested))).collect(),
            boxes: watch.boxes,
            boxes_tested: watch.box_count,
            primitives_tested: watch.primitives,
            exhibits: shown.iter().filter_map(|&handle| self.scene.instance(handle)).map(Exhibit::of).collect(),
            own: OwnWork::default(),
        };
        shown.extend(watch.involved);
        // Any splats on the ray may have had a share in where it stopped.
        if let Some(ray) = ray.filter(|_| self.scene.splat_objects() > 1) {
            self.each_along(&Pass::IN_ORDER, &ray, |it| shown.extend(it.is_splats().then_some(it.handle)));
        }
        (explanation, shown)
    }

    /// The blocker that kept a pick from finding anything, among the hits that counted.
    fn blocker(&self, accepted: &BTreeMap<Handle, Hit>) -> Option<Hit> {
        let blocks = accepted.values().filter_map(|hit| Some((self.scene.get(hit.object)?, hit)));
        let blocks = blocks.filter(|(object, _)| object.presence == Presence::Blocker);
        let first = blocks.min_by(|(a, a_hit), (b, b_hit)| {
            b.overlay.cmp(&a.overlay).then(a_hit.distance.total_cmp(&b_hit.distance)).then(b.priority.cmp(&a.priority))
        });
        first.map(|(_, hit)| *hit)
    }

    /// The objects that were asked about, and those of the topics that name none.
    fn resolve(&self, topics: &[Topic]) -> (BTreeSet<Handle>, Vec<Subject>) {
        let (mut found, mut absent) = (BTreeSet::new(), Vec::new());
        let ids: BTreeSet<_> = topics.iter().filter_map(Topic::id).collect();
        let mut unused = ids.clone();
        for (handle, object) in
            self.scene.iter().take_while(|_| !ids.is_empty()).filter(|(_, object)| ids.contains(&object.id))
        {
            found.insert(handle);
            unused.remove(&object.id);
        }
        for topic in topics {
            match *topic {
                Topic::Object(handle) if self.scene.get(handle).is_some() => _ = found.insert(handle),
                Topic::Object(handle) => absent.push(Subject { handle: Some(handle), id: None, name: None }),
                Topic::Id(id) if unused.remove(&id) => absent.push(Subject { handle: None, id: Some(id), name: None }),
                Topic::Id(_) => {}
            }
        }
        (found, absent)
    }
}

fn keep_nearest(collisions: &mut Vec<Collision>) {
    collisions.sort_by_cached_key(|at| (nearness(&at.hit), at.hit.object));
    collisions.truncate(MOST_COLLISIONS);
}

impl Finding {
    pub(super) fn bare(subject: Subject, verdict: Verdict) -> Self {
        Self { subject, verdict, hit: None, inside_out: false, splats: Vec::new() }
    }

    /// Its place in the list.
    fn rank(&self) -> (u8, f64) {
        match (&self.verdict, self.hit) {
            (Verdict::Picked, _) => (0, 0.0),
            (Verdict::BehindCamera | Verdict::NoGeometry, _) => (4, 0.0),
            (Verdict::Missed(miss), _) => (2, miss.pixels),
            (Verdict::Faint { .. }, _) => (1, f64::INFINITY),
            (_, Some(hit)) => (1, hit.distance),
            (_, None) => (3, 0.0),
        }
    }
}
