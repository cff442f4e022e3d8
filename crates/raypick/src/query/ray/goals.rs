//! What the rays of a batch are cast for: their nearest hit, any hit, or all of them.

use super::WorldHit;
use super::all_hits::{put_in_order, up_to_a_blocker};
use super::flight::Goal;
use crate::bvh::{GO_ON, STOP};
use crate::math::{Ray, Vec3};
use crate::query::enclosure::Crossings;
use crate::query::ranking::Nearest;
use crate::query::{Hit, Listener, Query};
use crate::scene::{InstanceRef, Pass};

pub(super) struct NearestHit<'a> {
    /// On the object that the ray is in, and on those before.
    own: Option<WorldHit<'a>>,
    others: Nearest<WorldHit<'a>>,
    /// An only object has no rival to tie with.
    has_rivals: bool,
}

impl Default for NearestHit<'_> {
    fn default() -> Self {
        Self { own: None, others: Nearest::new(Vec3::ZERO, 0.0), has_rivals: false }
    }
}

impl NearestHit<'_> {
    #[inline(always)]
    pub fn answer(&self, ray: &Ray) -> Option<Hit> {
        match &self.own {
            Some(own) => own.answer(ray),
            None if self.has_rivals => self.others.winner(|hit| hit.rank(ray))?.answer(ray),
            None => None,
        }
    }
}

impl<'a> Goal<'a> for NearestHit<'a> {
    #[inline(always)]
    fn begin(&mut self, query: &Query<'a>, ray: &Ray) -> bool {
        (self.own, self.has_rivals) = (None, query.scene.len() > 1);
        if self.has_rivals {
            self.others = Nearest::new(ray.origin, ray.end);
        }
        if query.scene.has_any(Pass::Overlay) {
            self.own = query.nearest(Pass::Overlay, ray, Listener::NOBODY);
        }
        self.own.is_none()
    }

    #[inline(always)]
    fn end_for(&self, instance: InstanceRef, ray: &Ray) -> f64 {
        if self.has_rivals { self.others.end_for(instance) } else { ray.end }
    }

    #[inline(always)]
    fn add(&mut self, hit: &WorldHit<'a>) -> f64 {
        hit.keep_if_nearer(&mut self.own)
    }

    #[inline(always)]
    fn leave(&mut self) -> f64 {
        if let Some(own) = self.own.take_if(|_| self.has_rivals) {
            self.others.add(own.instance, own.local.distance, own);
        }
        self.others.limit
    }
}

#[derive(Default)]
pub(super) struct AnyHit(pub bool);

impl<'a> Goal<'a> for AnyHit {
    #[inline(always)]
    fn begin(&mut self, query: &Query<'a>, ray: &Ray) -> bool {
        self.0 = query.scene.has_any(Pass::Overlay) && query.hits_anything_in(&[Pass::Overlay], ray);
        !self.0
    }

    #[inline(always)]
    fn add(&mut self, _hit: &WorldHit<'a>) -> f64 {
        self.0 = true;
        STOP
    }

    #[inline(always)]
    fn leave(&mut self) -> f64 {
        if self.0 { STOP } else { GO_ON }
    }
}

#[derive(Default)]
pub(super) struct AllHits<'a> {
    overlays: Vec<WorldHit<'a>>,
    world: Vec<WorldHit<'a>>,
}

impl AllHits<'_> {
    pub fn answer(&mut self, ray: &Ray) -> Vec<Hit> {
        put_in_order(&mut self.world, ray);
        self.world.splice(..0, self.overlays.drain(..));
        up_to_a_blocker(&self.world, ray)
    }
}

impl<'a> Goal<'a> for AllHits<'a> {
    fn begin(&mut self, query: &Query<'a>, ray: &Ray) -> bool {
        self.world.clear();
        if query.scene.has_any(Pass::Overlay) {
            self.overlays = query.all_hits(Pass::Overlay, ray, usize::MAX).unwrap_or_default();
        }
        true
    }

    #[inline(always)]
    fn add(&mut self, hit: &WorldHit<'a>) -> f64 {
        self.world.push(*hit);
        GO_ON
    }

    fn leave(&mut self) -> f64 {
        GO_ON
    }
}

/// Where a line crosses surfaces, on both sides of its origin.
#[derive(Default)]
pub(super) struct AllCrossings {
    line: Option<Ray>,
    pub crossings: Crossings,
}

impl<'a> Goal<'a> for AllCrossings {
    #[inline(always)]
    fn begin(&mut self, _query: &Query<'a>, ray: &Ray) -> bool {
        (self.line, self.crossings.is_doubtful) = (Some(*ray), false);
        self.crossings.list.clear();
        true
    }

    #[inline(always)]
    fn add(&mut self, hit: &WorldHit<'a>) -> f64 {
        if let Some(line) = &self.line {
            self.crossings.add(hit, line, 0.0);
        }
        GO_ON
    }

    #[inline(always)]
    fn leave(&mut self) -> f64 {
        GO_ON
    }
}
